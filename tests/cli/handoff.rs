//! Preparing, loading and drafting handoffs.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, assert_has};

fn preparing(sandbox: &Sandbox, request: Value) -> Run {
    sandbox.command(&["handoff", "prepare", "--json"]).stdin(request)
}

fn keep(sandbox: &Sandbox, paths: Value) -> Value {
    preparing(sandbox, json!({"summary": "Totals work", "next_task": "Add the tax", "paths_to_keep": paths}))
        .json()
}

fn note(sandbox: &Sandbox, summary: &str) -> Value {
    sandbox.json(&["handoff", "prepare", "--summary", summary, "--next-task", "Go on"])["load_token"].take()
}

fn load(sandbox: &Sandbox) -> Value {
    sandbox.json(&["handoff", "load"])
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn a_handoff_comes_back_with_its_files_as_they_are_now() {
    let sandbox = Sandbox::new();
    sandbox.write("cart.rs", "fn total() {}\nfn old() {}\n");
    let (same, gone) = (sandbox.write("same.txt", "same"), sandbox.write("gone.txt", "gone"));
    let prepared = keep(
        &sandbox,
        json!([{"path": "cart.rs", "symbols": ["total", "old"]}, same, "./same.txt", "gone.txt"]),
    );
    assert!(prepared["load_token"].as_str().unwrap().starts_with("add-tax-"));
    assert_has(&sandbox.ok(&["handoff", "list"]), "not yet");
    sandbox.write("cart.rs", "\n\nfn total() {\n}\n");
    fs::remove_file(gone).unwrap();
    let symbols = json!([
        {"name": "total", "line": 3, "end_line": 4, "missing": false},
        {"name": "old", "line": null, "end_line": null, "missing": true},
    ]);
    let expected = json!({
        "load_token": prepared["load_token"], "summary": "Totals work", "next_task": "Add the tax",
        "skills": [], "origin": null,
        "paths": [
            {"path": "cart.rs", "symbols": symbols, "stale": true, "missing": false},
            {"path": "same.txt", "symbols": [], "stale": false, "missing": false},
            {"path": "gone.txt", "symbols": [], "stale": false, "missing": true},
        ],
    });
    assert_eq!(load(&sandbox), expected);
    assert!(sandbox.json(&["handoff", "list"])[0]["delivered_at"].is_i64());
    assert_has(&sandbox.ok(&["handoff", "load"]), "total (lines 3-4), old (gone)");
}

#[test]
fn symbols_are_found_in_each_language() {
    for (file, source, symbols, lines) in [
        (
            "a.rs",
            "// fn sum\nstruct A<T>(T);\nimpl<T> A<T> {\nfn sum() {}\n}\nfn sum() {}",
            "A,A::sum,fn sum(),B::sum",
            json!([2, 4, 6, null]),
        ),
        (
            "a.ts",
            "interface I {}\nexport class A {\nsum() {}\n}\nconst go = () => 1;",
            "I,A.sum,sum,go",
            json!([1, 3, 3, 5]),
        ),
        ("a.JSX", "const x = <b/>;\r\nfunction App() {}\r\nexports.run = () => 1;", "App,run", json!([2, 3])),
        (
            "a.py",
            "RATE = 1\nclass A:\n  @cached\n  def sum(self): pass\nx, y = 1, 2",
            "RATE,A.sum,y",
            json!([1, 4, 5]),
        ),
        (
            "a.go",
            "package a\ntype A struct{}\nfunc (a *A) Sum() {}\nconst X, Y = 1, 2\n",
            "A,(*A).Sum,Sum,Y",
            json!([2, 3, 3, 4]),
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, source);
        sandbox.ok(&["handoff", "prepare", "--summary", "s", "--path", &format!("{file}#{symbols}")]);
        assert_eq!(each(&load(&sandbox)["paths"][0]["symbols"], "line"), lines, "{file}");
    }
}

#[test]
fn the_session_gives_weights_and_an_origin_and_a_draft_is_free() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    script.prompt("Round the totals").call(20_000).read("cart.rs", 100).read("other.rs", 50);
    sandbox.write(sandbox.home.join(".claude/projects/shop/s1.jsonl"), script.text());
    let prepared = keep(&sandbox, json!(["cart.rs", "new.rs"]));
    assert_eq!(each(&prepared["paths"], "tokens"), json!([1_000, null]));
    // The note is 35 bytes, or 10 tokens.
    assert_eq!(prepared["baseline"], 21_010);
    let origin = load(&sandbox)["origin"].take();
    assert_eq!(origin["context"], script.context);
    assert!(
        (origin["cost"].as_f64().unwrap() - (3.0 * script.context as f64 * 0.5 + 10.0 * (25.0 + 6.25)) / 1e6)
            .abs()
            < 1e-12
    );

    assert_has(&sandbox.ok(&["handoff", "draft"]), "Stored round-totals-");
    let drafted = load(&sandbox);
    assert_eq!(each(&drafted["paths"], "path"), json!(["other.rs", "cart.rs"]));
    assert_eq!(drafted["origin"], json!({"context": script.context, "cost": 0.0}));
}

#[test]
fn a_revision_keeps_the_token_and_is_undelivered_again() {
    let sandbox = Sandbox::new();
    let token = note(&sandbox, "first");
    load(&sandbox);
    let revision = |token: &str| {
        preparing(&sandbox, json!({"summary": "second", "next_task": "Other", "load_token": token}))
    };
    let typed = format!(" `{}` ", token.as_str().unwrap().to_uppercase());
    assert_eq!(revision(&typed).json()["load_token"], token);
    assert_eq!(each(&sandbox.json(&["handoff", "list"]), "delivered_at"), json!([null]));
    assert_eq!(sandbox.json(&["handoff", "load", &typed])["summary"], "second");
    assert_has(&revision("no-such-elk").refused(), "no handoff called \"no-such-elk\"");
}

#[test]
fn a_query_is_text_and_stays_in_its_project() {
    let sandbox = Sandbox::new();
    let (tax, chinese) = (note(&sandbox, "Rounding of taxes in the café"), note(&sandbox, "修复登录问题"));
    note(&sandbox, "The newest");
    let ask = |query: &str| sandbox.command(&["handoff", "load", "--json", "--query", query]);
    for query in
        ["the tax", "CAFE", "NOT rounding", "\"taxes", "text:tax* AND (", "-round ^ NEAR/2", "tax'; --"]
    {
        assert_eq!(ask(query).json()["load_token"], tax, "{query}");
    }
    assert_eq!(ask("登录").json()["load_token"], chinese);
    for query in ["*", "\"", "%", "the banana"] {
        assert_has(&ask(query).refused(), "has no handoff that mentions");
    }
    let mut elsewhere = ask("tax");
    elsewhere.command.current_dir(&sandbox.home);
    assert_has(&elsewhere.refused(), "has no handoff");
}

#[test]
fn each_limit_refuses_by_name_and_nothing_is_cut() {
    let sandbox = Sandbox::new();
    let request = |summary: usize, task: usize, paths: usize| {
        let paths: Vec<String> = (0..paths).map(|number| format!("{number}.rs")).collect();
        preparing(
            &sandbox,
            json!({"summary": "é".repeat(summary), "next_task": "é".repeat(task), "paths_to_keep": paths}),
        )
    };
    assert_has(&request(32_001, 1, 1).refused(), "summary has 32001 characters; the limit is 32000");
    assert_has(&request(1, 2_001, 1).refused(), "next_task has 2001 characters; the limit is 2000");
    assert_has(&request(1, 1, 51).refused(), "paths_to_keep has 51 paths; the limit is 50");
    assert_has(&request(0, 0, 1).refused(), "both empty");
    assert_has(&preparing(&sandbox, json!({"summary": "s"})).refused(), "next_task");
    request(32_000, 2_000, 50).ok();
    assert_eq!(load(&sandbox)["summary"], "é".repeat(32_000));
}

#[test]
fn a_path_that_leaves_the_project_is_opened_only_once_included() {
    let sandbox = Sandbox::new();
    let outside = sandbox.write(sandbox.home.join("notes.rs"), "fn plan() {}");
    symlink(&outside, sandbox.project.join("link.rs")).unwrap();
    symlink(&sandbox.home, sandbox.project.join("folder")).unwrap();
    for spelling in [&outside, "../home/notes.rs", "link.rs", "folder/notes.rs", "folder/absent.rs"] {
        keep(&sandbox, json!([{"path": spelling, "symbols": ["plan"]}]));
        let kept = load(&sandbox)["paths"][0].take();
        assert_eq!(
            [&kept["missing"], &kept["stale"], &kept["symbols"][0]["line"]],
            [&Value::Null; 3],
            "{spelling}"
        );
    }
    sandbox.ok(&["include", &outside]);
    for spelling in ["../home/notes.rs", "link.rs"] {
        keep(&sandbox, json!([{"path": spelling, "symbols": ["plan"]}]));
        assert_eq!(load(&sandbox)["paths"][0]["symbols"][0]["line"], 1, "{spelling}");
    }
}

#[test]
fn a_note_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    note(&sandbox, "one\r\ntwo\x1b]0;title\x07");
    assert_has(&sandbox.ok(&["handoff", "load"]), "one\ntwo?]0;title?");
}

#[test]
fn a_restart_has_one_size_in_the_advice_the_draft_and_the_note() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    script.prompt("Round the totals").call(20_000);
    let names = Vec::from_iter((0..17).map(|number| format!("part{number}.rs")));
    for name in &names {
        script.read(name, 1_000);
    }
    let file = sandbox.write(sandbox.home.join(".claude/projects/shop/s1.jsonl"), script.text());
    let advice = sandbox.json(&["status", &file])["advice"].take();
    let handoff = &advice["options"][2];
    // The floor, 60,000 tokens of the 170,000 that the files hold, and the note.
    assert_eq!(handoff["context"], 82_000);
    assert!(handoff["paybackCalls"].is_u64());

    let draft = sandbox.json(&["handoff", "draft", &file]);
    assert_eq!(draft["context"], advice["away"]["draftContext"]);
    assert_has(&sandbox.ok(&["handoff", "draft", &file]), "will hold about 92k tokens");
    let kept = each(&draft["paths"], "path");
    assert_eq!(kept, json!(Vec::from_iter(names[11..].iter().rev())));
    assert_eq!(keep(&sandbox, kept)["context"], handoff["context"]);
    assert_eq!(keep(&sandbox, json!(names))["context"], 192_000);
}
