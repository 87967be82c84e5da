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

fn says<'a>(script: &'a mut Script, text: &str) -> &'a mut Script {
    script.reply(json!({"input_tokens": 9, "output_tokens": 9}), json!([{"type": "text", "text": text}]))
}

#[test]
fn a_draft_is_the_log_with_the_latest_files_first_and_no_tools_output() {
    let mut script = Script::in_folder("/shop");
    for words in ["Add gift cards. Never touch the tax module.", "do 1, do the push", "Merge 38-40", "ok"] {
        script.prompt(words).call(1_000);
    }
    script.read("big.rs", 90).read("/etc/hosts", 5).read("small.rs", 5);
    says(&mut script, "Which next?\n3. Expiry dates").prompt("3");
    let draft = draft(&script);
    let conversation = "<user>\ndo 1, do the push\n</user>\nagent: Done.\n<user>\nMerge 38-40\n</user>\n";
    assert!(
        draft.summary.starts_with("<carrycost-log>\n") && draft.summary.contains(conversation),
        "{draft:?}"
    );
    assert!(draft.summary.contains("agent: Which next?\n| 3. Expiry dates\n<user>\n3\n</user>\n"));
    assert!(draft.next_task.starts_with("3\n\nThe agent had not finished") && !draft.summary.contains("xxx"));
    assert_eq!(session("").draft(), None);
    let files = self::draft(Script::in_folder("/shop").call(900).read("big.rs", 90).read("small.rs", 5));
    assert!(files.markdown().ends_with("## Files to read\n\n- `small.rs`\n- `big.rs`\n"));
}

#[test]
fn finished_work_is_not_the_next_task() {
    let next_task = |more: &dyn Fn(&mut Script)| {
        let mut script = Script::in_folder("/shop");
        script.prompt("Round the totals to cents").tool("Bash", json!({"command": "ls"}), "a.rs");
        more(&mut script);
        draft(&script).next_task
    };
    assert!(next_task(&|_| {}).starts_with("Round the totals to cents\n\nThe agent had not finished"));
    let model = "<command-name>/model</command-name><command-args>opus</command-args>";
    for task in [
        next_task(&|script| _ = script.call(9)),
        next_task(&|script| _ = script.call(9).prompt("Commit it").call(9)),
        next_task(&|script| _ = script.call(9).prompt("<command-name>/exit</command-name>")),
        next_task(&|script| _ = script.call(9).prompt(model).prompt("<local-command-stdout>Set")),
    ] {
        assert!(task.starts_with("No request is open"), "{task}");
    }
    let review = |script: &mut Script| {
        script.call(9).prompt("<command-name>/review</command-name>").tool("Bash", json!({}), "diff");
    };
    assert!(next_task(&review).starts_with("/review\n"));
}

#[test]
fn a_rewound_request_is_left_out() {
    let mut script = Script::in_folder("/shop");
    script
        .prompt("start on the cart's totals")
        .call(1_000)
        .prompt("Never mind that, always take the wrong turn")
        .call(100);
    script
        .row(json!({"type": "user", "parentUuid": "u1", "message": {"content": "take the right turn now"}}));
    let summary = draft(&script).summary;
    assert!(summary.contains("take the right turn now") && !summary.contains("wrong"), "{summary}");
}

#[test]
fn secrets_are_masked_in_drafts_tokens_and_titles() {
    let key = format!("sk-ant-api03-{}", "aB3x".repeat(12));
    for (typed, shown) in [
        ("The password is hunter2.", "The password is [masked]."),
        ("password hunter2 fails", "password [masked] fails"),
        ("The password for the staging db is hunter2", "The password for the staging db is [masked]"),
        ("PGPASSWORD='two words' psql", "PGPASSWORD='[masked]' psql"),
        ("{\"password\": \"swordfish\"}", "{\"password\": \"[masked]\"}"),
        ("postgres://app:p@ss@db/shop", "postgres://app:[masked]@db/shop"),
        ("https://a.test/x?token=abcd1234&page=2", "https://a.test/x?token=[masked]&page=2"),
        ("my API key is 0123456789abcdef0123", "my API key is [masked]"),
        ("STRIPE_KEY=abcd1234", "STRIPE_KEY=[masked]"),
        ("Authorization: Basic YWRhOnB3", "Authorization: Basic [masked]"),
        (&format!("use «{key}», é"), "use «[masked]», é"),
        ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln", "[masked]"),
        ("aB3xaB3xaB3x/aB3xaB3xaB3x+aB3xaB3xaB3x", "[masked]"),
        ("https://hooks.a.test/T0/aB3xaB3xaB3xaB3xaB3xaB3xaB3xaB3x", "https://hooks.a.test/T0/[masked]"),
        (
            "-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY----- here",
            "-----BEGIN PRIVATE KEY-----[masked]-----END PRIVATE KEY----- here",
        ),
        ("https://docs.google.com/document/d/1aB3xaB3xaB3xaB3xaB3xaB3xaB3xaB3xaB3x/edit", ""),
        ("Reset the password form, then token::parse in 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b", ""),
        ("PASSWORD=$FROM_ENV and if token == other", ""),
    ] {
        let shown = if shown.is_empty() { typed } else { shown };
        let mut script = Script::in_folder("/shop");
        script.prompt(typed).row(json!({"type": "ai-title", "aiTitle": typed}));
        assert_eq!(session(&script.text()).title(), Some(shown));
        assert!(draft(&script).next_task.starts_with(shown), "{:?}", draft(&script));
    }
    assert!(load_token("Password: hunter2 fails").unwrap().starts_with("password-fails-"));
}

#[test]
fn open_todos_join_the_next_task() {
    let mut listed = Script::in_folder("/shop");
    let todos =
        json!([{"content": "Done", "status": "completed"}, {"content": "Add tax", "status": "pending"}]);
    listed.prompt("go").tool("TodoWrite", json!({"todos": [{"content": "Old"}]}), "ok");
    listed.tool("TodoWrite", json!({"todos": todos}), "ok");
    assert!(draft(listed.call(9)).next_task.ends_with("left open:\n- Add tax"));

    let mut tasks = Script::in_folder("/shop");
    for (id, subject) in [(7, "One"), (8, "Two"), (9, "Three")] {
        tasks.tool("TaskCreate", json!({"subject": subject}), &format!("Task #{id} created successfully"));
    }
    tasks.tool("TaskUpdate", json!({"taskId": "7", "status": "completed"}), "ok");
    tasks.tool("TaskUpdate", json!({"taskId": "9", "subject": "Last", "status": "in_progress"}), "ok");
    assert!(draft(tasks.call(9)).next_task.ends_with("left open:\n- #8 Two\n- #9 Last"));
}

#[test]
fn codex_and_pi_have_drafts_too() {
    let plan =
        json!({"plan": [{"step": "Read", "status": "completed"}, {"step": "Write", "status": "pending"}]});
    let rows = [
        ("event_msg", json!({"type": "user_message", "message": "this is the older form"})),
        (
            "event_msg",
            json!({"type": "item_completed", "item": {"type": "UserMessage", "content": [{"text": "# Context from my IDE setup:\n\n## My request for Codex:\nand this is the newer"}]}}),
        ),
        (
            "response_item",
            json!({"type": "function_call", "call_id": "c", "name": "update_plan", "arguments": plan.to_string()}),
        ),
        ("response_item", json!({"type": "function_call_output", "call_id": "c", "output": "Plan updated"})),
        ("response_item", json!({"type": "message", "role": "assistant", "content": [{"text": "Planned."}]})),
    ];
    let text =
        rows.map(|(kind, payload)| format!("{}\n", json!({"type": kind, "payload": payload}))).concat();
    let codex = session(&text).draft().unwrap();
    let said = "<user>\nthis is the older form\n</user>\n<user>\nand this is the newer\n</user>\n";
    assert!(codex.summary.contains(&format!("{said}tool: update_plan\nagent: Planned.\n")), "{codex:?}");
    assert!(codex.next_task.ends_with("\n- Write"));

    let pi = json!({"type": "message", "message": {"role": "user", "content": [{"type": "text", "text": "Add tax"}]}});
    let summary = json!({"type": "compaction", "summary": "Rates are in."});
    let pi = session(&format!("{pi}\n{summary}\n")).draft().unwrap();
    assert!(pi.summary.contains("Add tax\n</user>\nsummary of earlier work: Rates are in.\n"), "{pi:?}");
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
