//! `(budget: 30m)`, which tells as a sum does.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::CLOCK_OFFSET;
use crate::work_agent::{Agent, shell};

/// What the user is told at an event, so many minutes into the test.
fn told(agent: &Agent, minute: i64, event: &str, prompt: &str) -> String {
    let offset = (*CLOCK_OFFSET + minute * 60_000).to_string();
    let answer = agent.hook(event, json!({"prompt": prompt})).env("CARRYCOST_CLOCK_OFFSET_MS", &offset).ok();
    let Ok(answer) = serde_json::from_str::<Value>(&answer) else { return answer };
    assert_eq!(answer.as_object().unwrap().len(), 1, "the model is told nothing: {answer}");
    answer["systemMessage"].as_str().unwrap().to_owned()
}

fn turn(agent: &Agent, [from, to]: [i64; 2], prompt: &str) -> String {
    told(agent, from, "UserPromptSubmit", prompt) + &told(agent, to, "Stop", "")
}

#[test]
fn a_typed_time_tells_once_at_each_line_with_no_arming() {
    let sandbox = Sandbox::new();
    let (agent, other) = (Agent::new(&sandbox, "timed"), Agent::new(&sandbox, "other"));
    assert_eq!(told(&other, 0, "UserPromptSubmit", "Work beside it"), "");
    assert_eq!(turn(&agent, [0, 20], "Fix the cart (budget: 30m)"), "");
    assert_eq!(told(&agent, 100, "UserPromptSubmit", "Go on"), "", "the pause is no work");
    assert_eq!(told(&other, 105, "PostToolUse", ""), "");
    assert_has(
        &told(&agent, 105, "PostToolUse", ""),
        "has taken 25 minutes, 83% of its budget of 30 minutes.",
    );
    assert_eq!(told(&agent, 109, "PostToolUse", ""), "");
    assert_has(&told(&agent, 111, "Stop", ""), "31 minutes, which is past its budget of 30 minutes.");
    assert_eq!(turn(&agent, [120, 400], "Go on"), "");
}

#[test]
fn later_sessions_on_the_branch_count_until_one_has_its_own_time() {
    let sandbox = Sandbox::new();
    shell(&sandbox, "git init -q -b main; git commit -q --allow-empty -m start; git checkout -q -b cart");
    let [earlier, first, next, anew] =
        ["earlier", "first", "next", "anew"].map(|id| Agent::new(&sandbox, id));
    assert_eq!(turn(&earlier, [0, 90], "Look around"), "");
    assert_eq!(turn(&first, [100, 120], "Fix the cart (budget: 30m)"), "");
    assert_has(&turn(&next, [130, 145], "Go on"), "35 minutes, which is past");
    assert_eq!(turn(&first, [150, 151], "And you?"), "");
    assert_has(&turn(&anew, [160, 185], "Now the tax (budget: 30m)"), "25 minutes, 83%");
    let cards = sandbox.ok(&["work", "cards"]);
    assert!(cards.contains("budget set later") && !cards.contains("no budget"), "{cards}");
}

#[test]
fn a_time_that_cannot_be_kept_is_named_once() {
    let sandbox = Sandbox::new();
    let (vague, untimed) =
        (Agent::new(&sandbox, "vague"), Agent { name: "pi", ..Agent::new(&sandbox, "untimed") });
    assert_eq!(
        turn(&vague, [0, 5], "Fix it (budget: a while)").matches("neither a time nor a sum").count(),
        1
    );
    assert_eq!(turn(&untimed, [0, 5], "Fix it (budget: 30m)").matches("cannot be timed").count(), 1);
}
