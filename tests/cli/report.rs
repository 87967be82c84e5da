//! `report`: the page to share.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::viewer::data_of;

const FILE: &str = "zebra-run.jsonl";

/// Runs `report`, and returns the page and the session in it.
fn saved(sandbox: &Sandbox, options: &[&str]) -> (String, Value) {
    assert_has(&sandbox.ok(&[&["report", FILE, "-o", "out.html"], options].concat()), "out.html");
    let page = fs::read_to_string(sandbox.project.join("out.html")).unwrap();
    let data: Value = serde_json::from_str(data_of(&page)).unwrap();
    assert_eq!((&data["mode"], &data["version"]), (&json!("report"), &json!(1)));
    (page, data["sessions"][0].clone())
}

/// `PLANTED` marks what no report may hold, and `zebra` what a redacted one may not.
fn planted() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    let output = "PLANTED output\n".repeat(100);
    script.model = "arn:aws:bedrock:us-east-1:zebra:application-inference-profile/zebra".to_owned();
    script.prompt("PLANTED prompt");
    script.reply(json!({"input_tokens": 9}), json!([{"type": "text", "text": "PLANTED reply"}])).call(30_000);
    script.read("zebra/deep/zebra.rs", 400).read("zebra/notes.zebra", 300).read("/srv/zebra/.zebra", 200);
    for (tool, input) in [
        ("Write", json!({"file_path": "zebra.md", "content": "PLANTED content"})),
        ("Edit", json!({"file_path": "zebra.md", "old_string": "PLANTED", "new_string": "PLANTED again"})),
        ("Bash", json!({"command": "KEY=PLANTED PLANTED --password PLANTED"})),
        ("Bash", json!({"command": "grep -rn PLANTED zebra"})),
        ("Grep", json!({"pattern": "PLANTED"})),
        ("Skill", json!({"skill": "zebra", "args": "PLANTED"})),
        ("mcp__zebra__search", json!({"query": "PLANTED"})),
        ("zebra_deploy", json!({})),
    ] {
        script.tool(tool, input, &output).call(2_000);
    }
    sandbox.write(FILE, script.text().replace(r#""s1""#, r#""zebra-id""#));
    sandbox
}

fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}

fn without_text(value: &Value) -> Value {
    match value {
        Value::String(_) => json!(""),
        Value::Array(items) => items.iter().map(without_text).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| (name.clone(), without_text(field))).collect()
        }
        other => other.clone(),
    }
}

#[test]
fn a_report_holds_the_figures_and_nothing_that_was_said() {
    let sandbox = planted();
    let (page, session) = saved(&sandbox, &[]);
    assert!(!page.contains("PLANTED"));
    assert_eq!(session["name"], FILE);
    for part in ["status", "history", "buckets"] {
        assert_eq!(session["report"][part], sandbox.json(&[part, FILE]));
    }
    for name in ["zebra/deep/zebra.rs", "skill:zebra", "mcp__zebra__search", "zebra_deploy", "zebra-id"] {
        assert_has(data_of(&page), name);
    }
}

#[test]
fn redacting_hides_names_and_keeps_figures_and_the_tree() {
    let sandbox = planted();
    let (page, session) = saved(&sandbox, &["--redact"]);
    for secret in ["PLANTED", "zebra", "shop", "srv", "deep/"] {
        assert!(!data_of(&page).contains(secret), "{secret}");
    }
    assert_eq!(without_text(&session), without_text(&saved(&sandbox, &[]).1));
    assert_eq!(session, saved(&sandbox, &["--redact"]).1);
    let buckets = &session["report"]["buckets"];
    let names = column(&buckets["files"], "name");
    let largest = ["folder-1/folder-2/file-1.rs", "folder-1/file-2", "/elsewhere/folder-3/folder-4/file-3"];
    assert_eq!(names[..3], largest);
    assert!(names.contains(&"skill:skill-1"));
    let tools = column(&buckets["residual"], "name");
    assert!(
        ["Bash", "conversation", "tool-1", "tool-2"].iter().all(|name| tools.contains(name)),
        "{tools:?}"
    );
}

#[test]
fn the_account_of_a_priced_session_names_no_command_and_is_redacted_too() {
    let sandbox = planted();
    sandbox.settings(
        "[aliases]\n'arn:aws:bedrock:us-east-1:zebra:application-inference-profile/zebra' = 'claude-opus-4-6'",
    );
    assert_has(&sandbox.json(&["history", FILE])["account"].to_string(), "$ PLANTED");
    let (page, session) = saved(&sandbox, &[]);
    assert!(!page.contains("PLANTED"));
    assert_has(&session["report"]["history"]["account"].to_string(), "zebra/deep/zebra.rs");
    let (page, session) = saved(&sandbox, &["--redact"]);
    assert!(["PLANTED", "zebra", "shop", "srv"].iter().all(|secret| !data_of(&page).contains(secret)));
    assert_eq!(session["report"]["history"]["account"]["results"][0]["label"], "folder-1/folder-2/file-1.rs");
}

#[test]
fn markup_in_a_path_or_model_stays_data() {
    let (sandbox, markup) = (Sandbox::new(), "<!--<script></script><img src=x onerror=alert(1)>");
    let mut script = sandbox.script();
    script.model = markup.to_owned();
    sandbox.write(FILE, script.call(30_000).read(markup, 100).text());
    let (page, session) = saved(&sandbox, &[]);
    assert!(!data_of(&page).contains('<'));
    assert_eq!(session["report"]["status"]["model"], markup);
    assert_eq!(session["report"]["buckets"]["files"][0]["name"], markup);
}

#[test]
fn no_transcript_is_overwritten_under_any_name() {
    let sandbox = planted();
    let at = |name| sandbox.project.join(name);
    let transcript = fs::read(at(FILE)).unwrap();
    std::os::unix::fs::symlink(FILE, at("link.html")).unwrap();
    sandbox.write("other.jsonl", &transcript);
    for target in [FILE, "link.html", "other.jsonl"] {
        assert_has(&sandbox.command(&["report", FILE, "-o", target]).refused(), "is not a carrycost report");
        assert_eq!(fs::read(at(target)).unwrap(), transcript);
    }
    assert_has(&sandbox.command(&["report", FILE, "-o", ".git"]).refused(), "not a regular file");
    sandbox.write("notes.txt", "hello\n");
    assert_has(&sandbox.command(&["report", "notes.txt"]).refused(), "notes.txt is not a transcript");
    assert!(!at("report.html").exists());
}
