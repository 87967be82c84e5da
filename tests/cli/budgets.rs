//! Budgets, as the hook tells them.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::quota::spend_a_dollar;
use crate::sandbox::{Sandbox, assert_has};

fn now() -> i64 {
    crate::support::now().as_millisecond()
}

/// What the user is told after a tool. Anything else in the answer would reach the agent.
fn told(sandbox: &Sandbox, file: &str) -> String {
    let payload = json!({"hook_event_name": "PostToolUse", "transcript_path": file});
    let text = sandbox.command(&["hook"]).stdin(payload).ok();
    let Ok(Value::Object(answer)) = serde_json::from_str(&text) else { return text };
    assert_eq!(Vec::from_iter(answer.keys()), ["systemMessage"]);
    answer["systemMessage"].as_str().unwrap().to_owned()
}

#[test]
fn a_sessions_budget_is_told_once_at_each_line_and_counts_its_subagents() {
    let sandbox = Sandbox::new();
    let dollars = |sum: f64| json!({"input_tokens": (sum * 200_000.0) as u64, "output_tokens": 0});
    let mut script = sandbox.script().hours_ago(0);
    let file = sandbox
        .write("s1.jsonl", script.prompt("Fix it (budget: $0.50)").reply(dollars(0.25), json!([])).text());
    assert_eq!(told(&sandbox, &file), "");

    let message = json!({"id": "child", "model": "claude-opus-4-6", "content": [], "usage": dollars(0.15)});
    let child =
        sandbox.script().row(json!({"type": "assistant", "isSidechain": true, "message": message})).text();
    sandbox.write("s1/subagents/agent-a.jsonl", child);
    assert_eq!(
        told(&sandbox, &file),
        "carrycost: This session has cost $0.40 at list price, 80% of its $0.50 budget. \
         Nothing is stopped; `carrycost status s1` shows where it went."
    );
    sandbox.write(&file, script.reply(dollars(0.1), json!([])).text());
    assert_eq!(told(&sandbox, &file), "", "all of it is spent, and no more");
    sandbox.write(&file, script.reply(dollars(0.1), json!([])).text());
    assert_has(&told(&sandbox, &file), "$0.60 at list price, which is past its $0.50 budget");
    sandbox.write(&file, script.reply(dollars(0.1), json!([])).text());
    assert_eq!(told(&sandbox, &file), "");
    assert_has(&sandbox.ok(&["status", &file]), "$0.70 at list price, which is past its $0.50 budget");
}

#[test]
fn a_budget_in_another_currency_is_named_once() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("s.jsonl", sandbox.script().prompt("Fix it (budget: €5)").call(1_000).text());
    assert_has(&told(&sandbox, &file), "not a sum in US dollars");
    assert_eq!(told(&sandbox, &file), "");
}

#[test]
fn the_settings_budgets_are_for_all_sessions_and_for_the_present_period() {
    let sandbox = Sandbox::new();
    sandbox.settings(include_str!("../formats/2/config.toml"));
    spend_a_dollar(&sandbox, "old", now() - 40 * 86_400_000);
    let spend = |session| {
        let file = spend_a_dollar(&sandbox, session, now());
        // `usage catch-up` would return at once while the hook's own process is at that job.
        sandbox.ok(&["quota"]);
        told(&sandbox, &file)
    };
    assert_eq!(spend("a"), "");
    assert_eq!(
        spend("b"),
        "carrycost: Today has cost $2.00 at list price, 80% of its $2.50 budget. \
         Nothing is stopped; `carrycost usage --by session --since today` shows where it went."
    );
    assert_has(&spend("a"), "Today has cost $3.00 at list price, which is past its $2.50 budget.");
    let both = spend("c");
    assert_has(&both, "This week has cost $4.00 at list price, which is past its $3.90 budget.");
    assert_has(&both, "This month has cost $4.00 at list price, 80% of its $5.00 budget.");
    assert_eq!((both.lines().count(), spend("c")), (2, String::new()));
    assert_has(&sandbox.ok(&["quota"]), "This month has cost $5.00 at list price, 100% of its $5.00 budget.");

    sandbox.settings("[budget]\ndaily = 7");
    assert_has(&spend("c"), "85% of its $7.00 budget");
}

#[test]
fn within_a_turn_the_hook_alone_brings_the_notice_and_with_no_budget_it_stores_nothing() {
    let sandbox = Sandbox::new();
    let file = spend_a_dollar(&sandbox, "a", now());
    assert_eq!(told(&sandbox, &file), "");
    let cached = std::fs::read_dir(sandbox.home.join(".cache/carrycost")).unwrap();
    assert!(cached.flatten().all(|entry| entry.path().extension().is_some_and(|end| end == "checkpoint")));

    sandbox.settings("[budget]\ndaily = 0.5");
    let deadline = Instant::now() + Duration::from_secs(60);
    while !told(&sandbox, &file).contains("past its $0.50 budget") {
        assert!(Instant::now() < deadline, "the notice never came");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn a_bad_sum_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("daily = 0", "US dollars from 0.01"),
        ("daily = \"$5\"", "expected a number"),
        ("daily = $5", "with no $"),
        ("daily = 1,000 # a day", "such as 1500"),
        ("daily = 5 USD", "such as 1500"),
        ("daily = .5", "or 0.5"),
        ("daily =\u{a0}5", "no-break space"),
        ("yearly = 5", "unknown setting"),
    ] {
        sandbox.settings(&format!("[budget]\n{line}"));
        let refusal = sandbox.command(&["quota"]).refused();
        ["line 2", cause].iter().for_each(|part| assert_has(&refusal, part));
    }
}
