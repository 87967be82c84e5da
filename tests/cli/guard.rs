//! The guard against a cold cache, and the line around a handoff.

use serde_json::{Value, json};

use crate::hook::{due_for_a_restart, hook};
use crate::sandbox::{Sandbox, assert_has};

fn prompt(file: &str, text: &str) -> Value {
    json!({"hook_event_name": "UserPromptSubmit", "session_id": "s1", "transcript_path": file, "prompt": text})
}

/// Resuming it costs $0.72.
fn cold(sandbox: &Sandbox) -> String {
    sandbox.write("s.jsonl", due_for_a_restart(sandbox, 1_790_000_000_000).text())
}

fn waiting(sandbox: &Sandbox) -> String {
    sandbox.json(&["handoff", "list"]).to_string()
}

#[test]
fn one_prompt_is_held_with_a_draft_and_the_second_goes_through_without_it() {
    let sandbox = Sandbox::new();
    let file = cold(&sandbox);
    let mut asked = prompt(&file, "Round the discounts to whole cents");
    asked["cwd"] = json!(sandbox.project);
    sandbox.settings("guard = 0.7");
    let answer = hook(&sandbox, asked.clone());
    assert_eq!(answer["decision"], "block");
    assert_has(answer["reason"].as_str().unwrap(), "116k tokens again costs about $0.72.\nPress Enter");
    assert_has(&waiting(&sandbox), "Round the discounts");
    for _ in 0..2 {
        assert_eq!(hook(&sandbox, asked.clone()), Value::Null);
        assert!(!waiting(&sandbox).contains("Round"));
    }
    sandbox.write(&file, due_for_a_restart(&sandbox, 1_790_000_000_000).call(100).text());
    assert_eq!(hook(&sandbox, asked)["decision"], "block", "a later pause is guarded too");
}

#[test]
fn nothing_is_held_unasked_below_the_sum_or_where_nobody_can_answer() {
    let sandbox = Sandbox::new();
    let (file, now) = (cold(&sandbox), crate::support::now().as_millisecond());
    let holds = |payload: Value, variable: &str, value: &str| {
        sandbox.command(&["hook"]).env(variable, value).stdin(payload).ok().contains("block")
    };
    let plainly = |payload| holds(payload, "CLAUDE_CODE_SESSION_ATTENDED", "1");
    assert!(!plainly(prompt(&file, "Go")));
    for settings in ["guard = 0.73", "guard = 'on'"] {
        sandbox.settings(settings);
        assert!(!plainly(prompt(&file, "Go")), "{settings}");
    }
    sandbox.settings("guard = 0.01");
    let warm = sandbox.write("warm.jsonl", due_for_a_restart(&sandbox, now).text());
    assert!(!plainly(prompt(&warm, "Go")) && !plainly(prompt(&file, "<task-notification>done")));
    assert!(!holds(prompt(&file, "Go"), "CLAUDE_CODE_SESSION_ATTENDED", "0"));
    assert!(
        !holds(prompt(&file, "Go"), "XDG_CACHE_HOME", &file),
        "it could never let the second one through"
    );
    assert!(plainly(prompt(&file, "Go")));
}

#[test]
fn the_line_names_the_installed_skill_and_follows_the_handoff() {
    let sandbox = Sandbox::new();
    let mut script = due_for_a_restart(&sandbox, crate::support::now().as_millisecond());
    let file = sandbox.write("s.jsonl", script.text());
    let line = |session: &str, file: &str| {
        let payload = json!({"session_id": session, "transcript_path": file});
        sandbox.command(&["statusline", "--style", "plain"]).stdin(payload).ok()
    };
    let says = |words| assert_has(&line("s1", &file), words);
    says("\nRun `carrycost handoff draft");
    sandbox.ok(&["install", "--yes"]);
    says("\nRun /carrycost-handoff");

    hook(&sandbox, prompt(&file, "/carrycost-handoff the tax"));
    says("⚪ Saving a handoff ·");
    hook(&sandbox, json!({"hook_event_name": "Stop", "session_id": "s1"}));
    says("🟡 Hand off");
    sandbox.ok(&["handoff", "draft", &file]);
    says("🟡 Saved. Run /clear ·");
    assert_has(&line("another", &file), "🟡 Hand off");

    let start = json!({"hook_event_name": "SessionStart", "source": "startup", "session_id": "s2", "cwd": sandbox.project});
    hook(&sandbox, start);
    assert_eq!(line("s2", "absent.jsonl"), "⚪ A handoff waits: /carrycost-load\n");
    sandbox.write(&file, script.calls(4, 100).text());
    says("🟡 Hand off");
}
