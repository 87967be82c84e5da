//! Load tokens and the model-free draft.

use std::collections::HashSet;

use carrycost::handoff::{Request, load_token};
use carrycost::{Session, Settings};
use serde_json::json;

use crate::support::Script;

fn session(text: &str) -> Session {
    let mut session = Session::new(Settings::default());
    session.push(text.as_bytes());
    session
}

fn draft(script: &Script) -> Request {
    session(&script.text()).draft().unwrap()
}

#[test]
fn a_token_is_two_content_words_and_a_random_one() {
    for (task, start) in [
        ("Refactor the baseline, then test it", "refactor-baseline"),
        ("Fix it, fix it", "fix-next"),
        ("续写测试 🙂", "next-task"),
        ("", "next-task"),
    ] {
        let tokens: HashSet<String> = (0..40).map(|_| load_token(task).unwrap()).collect();
        assert!(tokens.len() > 10, "{tokens:?}");
        assert!(tokens.iter().all(|token| token.rsplit_once('-').unwrap().0 == start), "{tokens:?}");
    }
}

#[test]
fn a_draft_has_the_last_requests_and_the_latest_files_first() {
    let mut script = Script::in_folder("/shop");
    for number in 1..=7 {
        script.prompt(&format!("request {number}")).call(1_000);
    }
    script.read("big.rs", 90).read("/etc/hosts", 5).read("small.rs", 5);
    script.prompt("<command-name>/sw-handoff</command-name><command-args>now</command-args>");
    let draft = draft(&script);
    assert_eq!(draft.next_task, "request 7");
    assert!(draft.summary.contains("first:\n- request 3\n- request 4"), "{}", draft.summary);
    assert!(draft.markdown().ends_with("## Files to read\n\n- `small.rs`\n- `big.rs`\n"));
    assert_eq!(session("").draft(), None);
}

#[test]
fn a_rewound_request_is_left_out() {
    let mut script = Script::in_folder("/shop");
    script.prompt("start").call(1_000).prompt("wrong turn").call(100);
    script.row(json!({"type": "user", "parentUuid": "u1", "message": {"content": "right turn"}}));
    assert!(draft(&script).summary.ends_with("- start\n- right turn"));
}

#[test]
fn open_todos_are_the_next_task() {
    let mut listed = Script::in_folder("/shop");
    let todos =
        json!([{"content": "Done", "status": "completed"}, {"content": "Add tax", "status": "pending"}]);
    listed.prompt("go").tool("TodoWrite", json!({"todos": [{"content": "Old"}]}), "ok");
    listed.tool("TodoWrite", json!({"todos": todos}), "ok");
    assert_eq!(draft(&listed).next_task, "- Add tax");

    let mut tasks = Script::in_folder("/shop");
    for (id, subject) in [(7, "One"), (8, "Two"), (9, "Three")] {
        tasks.tool("TaskCreate", json!({"subject": subject}), &format!("Task #{id} created successfully"));
    }
    tasks.tool("TaskUpdate", json!({"taskId": "7", "status": "completed"}), "ok");
    tasks.tool("TaskUpdate", json!({"taskId": "9", "subject": "Last", "status": "in_progress"}), "ok");
    assert_eq!(draft(&tasks).next_task, "- Two\n- Last");
}

#[test]
fn codex_and_pi_have_drafts_too() {
    let plan =
        json!({"plan": [{"step": "Read", "status": "completed"}, {"step": "Write", "status": "pending"}]});
    let rows = [
        ("event_msg", json!({"type": "user_message", "message": "older form"})),
        (
            "event_msg",
            json!({"type": "item_completed", "item": {"type": "UserMessage", "content": [{"text": "newer"}]}}),
        ),
        (
            "response_item",
            json!({"type": "function_call", "call_id": "c", "name": "update_plan", "arguments": plan.to_string()}),
        ),
        ("response_item", json!({"type": "function_call_output", "call_id": "c", "output": "Plan updated"})),
    ];
    let text =
        rows.map(|(kind, payload)| format!("{}\n", json!({"type": kind, "payload": payload}))).concat();
    let codex = session(&text).draft().unwrap();
    assert!(codex.summary.ends_with("- older form\n- newer"), "{}", codex.summary);
    assert_eq!(codex.next_task, "- Write");

    let pi = json!({"type": "message", "message": {"role": "user", "content": [{"type": "text", "text": "Add tax"}]}});
    assert_eq!(session(&format!("{pi}\n")).draft().unwrap().next_task, "Add tax");
}

#[test]
fn a_draft_keeps_the_limits_and_its_text_stays_out_of_checkpoints_and_reports() {
    let mut script = Script::in_folder("/shop");
    for number in 0..60 {
        script.prompt(&format!("{number} {}", "secret é ".repeat(3_000))).read(&format!("{number}.rs"), 2);
    }
    script.tool("TodoWrite", json!({"todos": vec![json!({"content": "secret ".repeat(99)}); 300]}), "ok");
    let session = session(&script.text());
    let draft = session.draft().unwrap();
    draft.check().unwrap();
    assert!(draft.summary.contains("secret") && draft.next_task.ends_with('…'));
    assert!(!String::from_utf8_lossy(&session.checkpoint()).contains("secret"));
    assert!(!serde_json::to_string(&session.report()).unwrap().contains("secret"));
}
