//! `view` and its HTTP API.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::Script;
use crate::viewer::{Viewer, data_of};

const FILE: &str = "s.jsonl";

fn viewing() -> (Sandbox, Script, Viewer) {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    script.call(30_000).read(&sandbox.write("src/cart.rs", ""), 500).calls(5, 2_000);
    sandbox.write(FILE, script.text());
    let viewer = Viewer::start(&sandbox, &[FILE]);
    (sandbox, script, viewer)
}

#[test]
fn the_api_gives_what_the_commands_print() {
    let (sandbox, _, viewer) = viewing();
    let whole = viewer.get("/api/report").json();
    assert_eq!((&whole["name"], &whole["problem"]), (&json!(FILE), &Value::Null));
    for part in ["status", "history", "buckets"] {
        let printed = sandbox.json(&[part, FILE]);
        assert_eq!(viewer.get(&format!("/api/{part}")).json(), printed);
        assert_eq!(whole["report"][part], printed);
    }
    assert_eq!(data_of(&viewer.get("/").body), r#"{"mode":"live"}"#);
    assert_eq!(viewer.get("/api/nothing").code, 404);
}

#[test]
fn every_route_needs_this_runs_token_and_a_loopback_host_and_origin() {
    let (sandbox, _, viewer) = viewing();
    let (host, token) = (format!("Host: {}\r\n", viewer.host), &viewer.token);
    let stale = Viewer::start(&sandbox, &[FILE]).token;
    let parts = ["status", "history", "buckets", "report", "events", "steps", "revision"];
    let reads = parts.map(|part| format!("api/{part}")).into_iter().chain(["", "nothing"].map(String::from));
    let writes = ["overrides", "prices", "follow", "draft"].map(|name| format!("POST /api/{name}"));
    for route in reads.map(|path| format!("GET /{path}")).chain(writes) {
        for (shown, headers, code) in [
            ("", host.clone(), 401),
            (&token[..31], host.clone(), 401),
            (&stale, format!("{host}Authorization: Bearer {stale}\r\n"), 401),
            (token, String::new(), 403),
            (token, "Host: localhost.example\r\n".to_owned(), 403),
            (token, format!("{host}Origin: http://127.0.0.1\r\n"), 403),
            (token, format!("{host}Origin: null\r\n"), 403),
        ] {
            let answer = viewer.send(&format!("{route}?token={shown}"), &headers, "");
            assert_eq!(answer.code, code, "{route} {headers}");
            assert!(answer.json()["error"].is_string());
        }
    }
    let forwarded = "Host: localhost:7070\r\nOrigin: http://localhost:7070\r\n";
    let answer = viewer.send(&format!("GET /?token={token}"), forwarded, "");
    assert_eq!(answer.code, 200);
    assert_eq!(answer.header("cache-control"), Some("no-store"));
    assert_eq!(answer.header("referrer-policy"), Some("no-referrer"));
    assert_eq!(answer.header("x-content-type-options"), Some("nosniff"));
    assert_eq!(answer.header("content-security-policy"), Some("frame-ancestors 'none'"));
}

#[test]
fn an_append_brings_a_scan_and_a_new_etag() {
    let (sandbox, mut script, viewer) = viewing();
    let mut events = viewer.events();
    let mut opening: Vec<String> = events.by_ref().take(2).collect();
    opening.sort();
    assert_eq!(opening, ["scan", "tick"]);
    let known = format!("If-None-Match: {}\r\n", viewer.get("/api/report").header("etag").unwrap());
    let poll = || viewer.send("GET /api/report", &(viewer.credentials() + &known), "");
    assert_eq!(poll().code, 304);
    sandbox.append(FILE, format!("{}\n", script.call(7_000).rows.last().unwrap()));
    assert!(events.any(|name| name == "scan"));
    assert_eq!(poll().json()["report"]["status"]["L"], script.context);
}

#[test]
fn overrides_are_shared_with_the_commands() {
    let (sandbox, _, viewer) = viewing();
    let file = || viewer.get("/api/buckets").json()["files"][0].clone();
    for (choice, reason) in [(json!("exclude"), "user_excluded"), (Value::Null, "in_project")] {
        assert_eq!(
            viewer.post("/api/overrides", json!({"paths": [file()["path"]], "choice": choice})).code,
            204
        );
        assert_eq!(file()["reason"], reason);
        assert_eq!(sandbox.json(&["buckets", FILE])["files"][0]["reason"], reason);
    }
    let mut scans = viewer.events().filter(|name| name == "scan");
    scans.next().unwrap();
    sandbox.ok(&["exclude", "src"]);
    assert!(scans.any(|_| file()["reason"] == "user_excluded"));
}

#[test]
fn a_price_wins_over_the_settings_until_it_is_cleared_and_is_not_saved() {
    let (sandbox, ..) = viewing();
    sandbox.settings("[aliases]\n\"anthropic/claude-opus-4.6\" = \"claude-haiku-4-5\"");
    let viewer = Viewer::start(&sandbox, &[FILE]);
    let before = viewer.get("/api/status").json();
    let reprice =
        |price| viewer.post("/api/prices", json!({"model": "claude-opus-4-6", "price": price})).code;
    assert_eq!(reprice(json!({"input": 70, "output": 90, "cacheRead": 7})), 204);
    assert_eq!(viewer.get("/api/status").json()["rates"]["input"], 70.0);
    assert_eq!(sandbox.json(&["status", FILE]), before);
    assert_eq!(reprice(Value::Null), 204);
    assert_eq!(viewer.get("/api/status").json(), before);
}

#[test]
fn a_tried_price_leaves_nothing_for_the_statusline_or_the_hooks() {
    let sandbox = Sandbox::new();
    sandbox.settings("[budget]\nmonthly = 100");
    let file = crate::quota::steady_hour(&sandbox);
    sandbox.ok(&["quota"]);
    let left = || {
        let files = std::fs::read_dir(sandbox.home.join(".cache/carrycost")).unwrap().flatten();
        let is_priced =
            |path: &PathBuf| path.extension().is_some_and(|it| it == "quota-rate" || it == "spent");
        let priced = files.map(|file| file.path()).filter(is_priced);
        BTreeMap::from_iter(priced.map(|path| (path.clone(), std::fs::read(path).unwrap())))
    };
    let (before, viewer) = (left(), Viewer::start(&sandbox, &[]));
    let tenth = json!({"input": 0.5, "output": 2.5, "cacheRead": 0.05});
    viewer.post("/api/prices", json!({"model": "claude-opus-4-6", "price": tenth}));
    let cost = viewer.post("/api/overview", json!({})).json()["audit"]["pricedCost"].as_f64().unwrap();
    assert_eq!(format!("{cost:.2}"), "0.70");
    assert_eq!(viewer.get("/api/report").json()["trial"]["models"], json!(["claude-opus-4-6"]));
    assert_eq!((before.len(), &before), (2, &left()));
    assert_has(&sandbox.ok(&["status", &file]), "about 14% of your 5-hour window");
}

#[test]
fn a_named_file_from_elsewhere_stays_out_of_the_history() {
    let (sandbox, _, viewer) = viewing();
    assert_eq!(viewer.get("/api/status").code, 200);
    assert_eq!(sandbox.json(&["usage", "--since", "all"])["rows"], json!([]));
}

#[test]
fn a_bad_body_is_refused_with_its_cause_and_changes_nothing() {
    let (_sandbox, _, viewer) = viewing();
    let before = viewer.get("/api/report").body;
    for (route, body, cause) in [
        ("/api/overrides", "{ oops", "JSON"),
        ("/api/overrides", r#"{"paths": ["src"]}"#, "choice"),
        ("/api/overrides", r#"{"paths": ["src"], "choice": "drop"}"#, "exclude"),
        ("/api/overrides", r#"{"paths": ["src", ""], "choice": "exclude"}"#, "empty"),
        ("/api/follow", r#"{"source": "other.jsonl"}"#, "among this project's"),
        ("/api/draft", r#"{"source": "other.jsonl"}"#, "no longer followed"),
        ("/api/prices", r#"{"model": " ", "price": null}"#, "empty"),
        ("/api/prices", r#"{"model": "m", "price": {"input": -1, "output": 1, "cacheRead": 1}}"#, "found -1"),
    ] {
        let answer = viewer.post(route, body);
        assert_eq!(answer.code, 400, "{body}");
        assert_has(answer.json()["error"].as_str().unwrap(), cause);
    }
    assert_eq!(viewer.get("/api/report").body, before);
}

#[test]
fn it_waits_for_a_session_and_says_when_the_file_is_gone() {
    let sandbox = Sandbox::new();
    let viewer = Viewer::start(&sandbox, &[]);
    let waiting = viewer.get("/api/report").json();
    assert_eq!(waiting["report"], Value::Null);
    assert_has(waiting["problem"].as_str().unwrap(), "Waiting for a session");
    let single = viewer.get("/api/history");
    assert_eq!((single.code, &single.json()["error"]), (503, &waiting["problem"]));
    assert_eq!(viewer.post("/api/overrides", json!({"paths": ["a"], "choice": null})).code, 400);

    let mut scans = viewer.events().filter(|name| name == "scan");
    let transcript = sandbox.script().call(30_000).text();
    let file = sandbox.write(sandbox.home.join(".claude/projects/shop/s.jsonl"), transcript);
    assert!(scans.any(|_| viewer.get("/api/status").json()["L"] == 30_000));
    std::fs::remove_file(&file).unwrap();
    assert!(scans.any(|_| viewer.get("/api/status").code == 503));
    assert_has(&viewer.get("/api/status").body, &file);
}

#[test]
fn a_taken_port_and_a_file_that_is_no_transcript_are_named() {
    let (sandbox, _, viewer) = viewing();
    let port = viewer.host.split_once(':').unwrap().1;
    assert_has(&sandbox.command(&["view", FILE, "--port", port]).refused(), &format!("port {port}"));
    sandbox.write("notes.txt", "hello\n");
    assert_has(&sandbox.command(&["view", "notes.txt"]).refused(), "notes.txt is not a transcript");
}
