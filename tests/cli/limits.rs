//! Input past the limits, under a memory cap of 256 MB.
#![cfg(target_os = "linux")]

use std::fs::{self, File};

use serde_json::json;

use crate::sandbox::{Run, Sandbox, assert_has};
use crate::statusline::{MEASURING, statusline};
use crate::support::Script;

fn capped(run: Run) -> Run {
    run.under("ulimit -v 262144")
}

/// Reads what `middle` adds between calls that end at a context of 50,000.
fn read_capped(command: &str, middle: impl Fn(&mut Script) -> &mut Script) -> serde_json::Value {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    let growth = 50_000 - middle(script.call(20_000)).context;
    let file = sandbox.write("s.jsonl", script.call(growth).text());
    capped(sandbox.command(&[command, &file, "--json"])).json()
}

#[test]
fn every_reader_skips_a_long_a_deep_and_an_absurd_line() {
    let sandbox = Sandbox::new();
    let good = sandbox.script().hours_ago(0).prompt("Go").call(40_000).calls(59, 2_000).text();
    let (before, after) = good.split_at(good[..good.len() / 2].rfind('\n').unwrap() + 1);
    let file = sandbox.write(sandbox.home.join(".claude/projects/shop/a.jsonl"), before);
    File::options().write(true).open(&file).unwrap().set_len(34 << 20).unwrap();
    let absurd =
        |count| format!(r#"{{"type":"assistant","message":{{"usage":{{"input_tokens":{count}}}}}}}"#);
    let deep = format!("{{\"a\":{}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    let bad = [deep, absurd("1e999"), absurd("18446744073709551616"), absurd("1000000001"), absurd("-1")];
    sandbox.append(&file, format!("\n{}\n{after}", bad.join("\n")));
    for fork in ["b", "c", "d"] {
        fs::copy(&file, file.replace("a.jsonl", &format!("{fork}.jsonl"))).unwrap();
    }
    let clean = sandbox.write("clean.jsonl", &good);

    let mut expected = sandbox.json(&["status", &clean]);
    expected["skippedLines"] = 6.into();
    assert_eq!(capped(sandbox.command(&["status", &file, "--json"])).json(), expected);
    let listed = capped(sandbox.command(&["sessions", "--days", "99999", "--json"])).json();
    assert_eq!(listed["sessions"][0]["skippedLines"], 6);
    assert!((listed["cost"].as_f64().unwrap() - expected["cost"].as_f64().unwrap()).abs() < 1e-6);
    assert_eq!(capped(sandbox.command(&["backtest", &file])).ok(), sandbox.ok(&["backtest", &clean]));

    let line = (0..500).map(|_| capped(statusline(&sandbox, &file, &[])).ok()).find(|line| line != MEASURING);
    assert_has(&line.unwrap(), "L158k/b40k");
    let payload = json!({"hook_event_name": "SessionStart", "transcript_path": file});
    assert_has(&capped(sandbox.command(&["hook"]).stdin(payload)).ok(), "systemMessage");
}

#[test]
fn the_largest_counts_and_the_ends_of_the_calendar_add_up() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    let most = 1_000_000_000;
    let usage = json!({"input_tokens": most, "cache_read_input_tokens": most, "output_tokens": most});
    let times = ["9999-12-31T23:59:59-23:59", "0000-01-01T00:00:00+23:59", "+275760-09-13T00:00:00Z"];
    for time in times.iter().cycle().take(10) {
        script.reply(usage.clone(), json!([])).rows.last_mut().unwrap()["timestamp"] = json!(time);
    }
    let file = sandbox.write(sandbox.home.join(".claude/projects/shop/s.jsonl"), script.text());
    assert_eq!(sandbox.json(&["status", &file])["main"]["tokens"]["output"], 10_000_000_000_u64);
    for command in ["status", "history", "buckets", "sessions", "backtest", "report"] {
        capped(sandbox.command(&[command])).ok();
    }
    assert_has(&capped(statusline(&sandbox, &file, &["--style", "plain"])).ok(), " context at ");
}

#[test]
fn a_flood_of_empty_lines_takes_no_memory() {
    let sandbox = Sandbox::new();
    let calls = sandbox.script().call(20_000).call(1_000).text();
    let file = sandbox.write("s.jsonl", calls.replacen('\n', &"\n".repeat(600_000), 1));
    assert_eq!(capped(sandbox.command(&["status", &file, "--json"])).json()["L"], 21_000);
}

#[test]
fn a_path_is_cut_at_4096_bytes_however_deep_it_goes() {
    let buckets = read_capped("buckets", |script| script.read(&"a/".repeat(100_000), 10));
    assert_eq!(buckets["files"][0]["name"], "a/".repeat(2_048).trim_end_matches('/'));
}

#[test]
fn a_search_names_files_in_its_first_50000_lines() {
    let hits = "\n".repeat(49_999) + "near.rs:1:x\nfar.rs:1:x\n";
    let files = read_capped("buckets", |script| script.tool("Grep", json!({}), &hits))["files"].take();
    assert_eq!((files.as_array().unwrap().len(), files[0]["name"].as_str()), (1, Some("near.rs")));
}

#[test]
fn a_result_over_1_mb_is_not_decoded_as_a_handoff() {
    for (padding, is_followed) in [(0, true), (1 << 20, false)] {
        let package =
            json!({"load_token": "a", "origin": {"context": 90_000}, "summary": "x".repeat(padding)});
        let status = read_capped("status", |script| script.tool("load", json!({}), &package.to_string()));
        assert_eq!(status["receipt"].is_object(), is_followed);
    }
}

/// `bytes` of the shortest words, which cost the most to search for secrets.
fn words(bytes: usize) -> String {
    "a ".repeat(bytes / 2)
}

#[test]
fn a_prompt_and_a_title_near_the_limit_of_a_line_are_read() {
    let sandbox = Sandbox::new();
    let long = words(31 << 20);
    let mut script = sandbox.script();
    script
        .prompt("Fix it. LONG\nThen stop.")
        .call(20_000)
        .row(json!({"type": "custom-title", "customTitle": "LONG"}));
    let file = sandbox.write("s.jsonl", script.call(1_000).text().replace("LONG", &long));
    let status = capped(sandbox.command(&["status", &file, "--json"])).json();
    assert_eq!((&status["L"], &status["skippedLines"]), (&json!(21_000), &json!(0)));
    let draft = capped(sandbox.command(&["handoff", "draft", &file])).ok();
    assert_has(&draft, "Fix it. a a");
    assert_has(&draft, "Then stop.");
}

#[test]
fn a_large_payload_keeps_the_fields_around_its_bulk() {
    let sandbox = Sandbox::new();
    let file = sandbox
        .write("s.jsonl", sandbox.script().hours_ago(0).prompt("Go").call(40_000).calls(59, 2_000).text());
    let list = format!("{{\"list\":[{}0]}}", "{\"a\":0},".repeat(1 << 20));
    for bulk in [format!("\"{}\"", words(20 << 20)), list] {
        let rest = json!({"hook_event_name": "SessionStart", "transcript_path": file}).to_string();
        let payload = format!("{{\"tool_input\":{bulk},{}", &rest[1..]);
        assert_has(
            &capped(sandbox.command(&["statusline", "--style", "line"]).stdin(&payload)).ok(),
            "L158k",
        );
        capped(sandbox.command(&["hook"]).stdin(&payload)).ok();
    }
}
