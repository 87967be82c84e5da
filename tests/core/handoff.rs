//! Load tokens and the model-free draft.

use std::collections::HashSet;

use carrycost::handoff::{Request, load_token};
use carrycost::{Session, Settings};
use serde_json::json;

use crate::support::{Script, corpus};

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
fn a_draft_has_the_first_and_the_last_requests_and_the_latest_files_first() {
    let mut script = Script::in_folder("/shop");
    for number in 1..=7 {
        script.prompt(&format!("Please see to request {number}")).call(1_000);
    }
    script.read("big.rs", 90).read("/etc/hosts", 5).read("small.rs", 5);
    let draft = draft(&script);
    assert!(draft.summary.contains("The first request:\n> Please see to request 1\n"), "{}", draft.summary);
    assert!(draft.summary.contains("first:\n- Please see to request 3\n- Please see to request 4"));
    assert!(draft.markdown().ends_with("## Files to read\n\n- `small.rs`\n- `big.rs`\n"));
    assert_eq!(session("").draft(), None);
}

#[test]
fn short_replies_push_out_neither_the_goal_nor_the_rules() {
    let mut script = Script::in_folder("/shop");
    let opened = "<ide_opened_file>The user opened a.rs in the IDE.</ide_opened_file>";
    let first =
        format!("{opened}\nAdd gift cards to the checkout. Never touch the tax module.\n<button> is ugly");
    script.row(json!({"type": "user", "gitBranch": "cards", "message": {"role": "user", "content": first}}));
    script.call(1_000).prompt("I don't know why it fails. Oh, and always run the linter").call(100).compact();
    script.row(
        json!({"type": "user", "isCompactSummary": true, "message": {"content": "Cards are modelled."}}),
    );
    for reply in ["Yes", "continue", "ok", "go on", "Commit it"] {
        script.prompt(reply).call(100);
    }
    says(&mut script, "Which next?\n1. Refunds\n3. Expiry dates").prompt("3");
    let draft = draft(&script);
    for part in [
        "Project: /shop\nBranch: cards",
        "The first request:\n> Add gift cards to the checkout.",
        "> <button> is ugly",
        "instructions:\n- Never touch the tax module.\n- Oh, and always run the linter\n\n",
        "> Cards are modelled.",
        "The agent's last message:\n> Which next?",
    ] {
        assert!(draft.summary.contains(part), "{part} is not in {}", draft.summary);
    }
    assert!(!draft.summary.contains("ide_"));
    assert!(
        draft.next_task.starts_with("Act on the user's reply \"3\"") && draft.next_task.contains("Expiry")
    );
}

#[test]
fn finished_work_is_not_the_next_task() {
    let next_task = |more: &dyn Fn(&mut Script)| {
        let mut script = Script::in_folder("/shop");
        script.prompt("Round the totals to cents").tool("Bash", json!({"command": "ls"}), "a.rs");
        more(&mut script);
        draft(&script).next_task
    };
    let hand_off = |script: &mut Script| {
        script.prompt("<command-name>/carrycost-handoff</command-name><command-args>now</command-args>");
        says(script.tool("mcp__carrycost__prepare_handoff", json!({}), "{}"), "Saved.");
    };
    let is_open = |task: String| task.starts_with("Round the totals to cents\n\nThis was not finished");
    assert!(is_open(next_task(&|_| {})) && is_open(next_task(&hand_off)));
    for task in [
        next_task(&|script| _ = script.call(9)),
        next_task(&|script| _ = script.call(9).prompt("Excellent work, thank you!")),
        next_task(&|script| _ = script.call(9).prompt("Commit it").call(9)),
        next_task(&|script| _ = script.call(9).prompt("<command-name>/exit</command-name>")),
    ] {
        assert!(task.starts_with("No task is open"), "{task}");
    }
    let review = |script: &mut Script| {
        script.call(9).prompt("<command-name>/review</command-name>").tool("Bash", json!({}), "diff");
    };
    assert!(next_task(&review).starts_with("/review\n"));
}

#[test]
fn a_session_that_opens_with_a_few_words_keeps_its_goal() {
    let mut script = Script::in_folder("/shop");
    script.prompt("continue").read("cart.rs", 5).tool("Bash", json!({}), "ok");
    assert!(draft(&script).next_task.starts_with("Go on with the work"));
    script.prompt("hello there").call(9);
    for number in 1..=7 {
        script.prompt(&format!("Please see to request {number}")).call(9);
    }
    assert!(draft(&script).summary.contains("request:\n> hello there\n> Please see to request 1\n"));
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
    assert!(summary.contains("- take the right turn now") && !summary.contains("wrong"), "{summary}");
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

/// A task of under five words is bare, unless it is the request that began the session or a command.
#[test]
#[cfg_attr(not(corpus), ignore)]
fn no_real_draft_has_a_bare_reply_as_its_next_task() {
    let mut drafts = 0;
    for agent in ["claude", "codex", "pi"] {
        let files = std::fs::read_dir(corpus().join(agent)).unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|file| file.is_file()) {
            let (bytes, mut session) = (std::fs::read(&file).unwrap(), Session::new(Settings::default()));
            // A bare reply is a short row of the user's, so a draft is taken after each of those.
            for row in bytes.split_inclusive(|byte| *byte == b'\n') {
                session.push(row);
                let has = |word: &str| memchr::memmem::find(row, word.as_bytes()).is_some();
                let is_reply =
                    row.len() < 1_500 && (has("\"user\"") || has("\"user_message")) && !has("\"tool_");
                let Some(draft) = is_reply.then(|| session.draft()).flatten() else { continue };
                let task = draft.next_task.split("\n\nThis was not").next().unwrap();
                let task = task.split("\n\nStill to do").next().unwrap();
                let is_short = task.split_whitespace().count() < 5 && task.is_ascii();
                let is_first = draft
                    .summary
                    .contains(&format!("The first request:\n> {}", task.lines().next().unwrap()));
                assert!(!is_short || is_first || task.starts_with(['/', '-']), "{file:?}: {task}");
                assert!(!task.starts_with('<'), "{file:?}: {task}");
                draft.check().unwrap();
            }
            drafts += usize::from(session.draft().is_some());
        }
    }
    assert!(drafts >= 38, "{drafts}");
}

#[test]
fn open_todos_are_the_next_task() {
    let mut listed = Script::in_folder("/shop");
    let todos =
        json!([{"content": "Done", "status": "completed"}, {"content": "Add tax", "status": "pending"}]);
    listed.prompt("go").tool("TodoWrite", json!({"todos": [{"content": "Old"}]}), "ok");
    listed.tool("TodoWrite", json!({"todos": todos}), "ok");
    assert_eq!(draft(listed.call(9)).next_task, "- Add tax");
    for number in 1..=3 {
        listed.prompt(&format!("Now for other thing {number}")).call(9);
    }
    assert!(draft(&listed).summary.ends_with("To-dos left open earlier:\n- Add tax"));

    let mut tasks = Script::in_folder("/shop");
    for (id, subject) in [(7, "One"), (8, "Two"), (9, "Three")] {
        tasks.tool("TaskCreate", json!({"subject": subject}), &format!("Task #{id} created successfully"));
    }
    tasks.tool("TaskUpdate", json!({"taskId": "7", "status": "completed"}), "ok");
    tasks.tool("TaskUpdate", json!({"taskId": "9", "subject": "Last", "status": "in_progress"}), "ok");
    assert_eq!(draft(tasks.call(9)).next_task, "- Two\n- Last");
}

#[test]
fn codex_and_pi_have_drafts_too() {
    let plan =
        json!({"plan": [{"step": "Read", "status": "completed"}, {"step": "Write", "status": "pending"}]});
    let rows = [
        ("event_msg", json!({"type": "user_message", "message": "this is the older form"})),
        (
            "event_msg",
            json!({"type": "item_completed", "item": {"type": "UserMessage", "content": [{"text": "# Open tabs\n\n## My request for Codex:\nand this is the newer"}]}}),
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
    assert!(
        codex.summary.contains("> this is the older form\n")
            && codex
                .summary
                .ends_with("first:\n- and this is the newer\n\nThe agent's last message:\n> Planned."),
        "{}",
        codex.summary
    );
    assert_eq!(codex.next_task, "- Write");

    let pi = json!({"type": "message", "message": {"role": "user", "content": [{"type": "text", "text": "Add tax"}]}});
    let summary = json!({"type": "compaction", "summary": "Rates are in."});
    let pi = session(&format!("{pi}\n{summary}\n")).draft().unwrap();
    assert!(pi.next_task.starts_with("Add tax\n") && pi.summary.ends_with("> Rates are in."), "{pi:?}");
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
