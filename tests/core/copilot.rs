//! Copilot CLI's events: what each version records of a call, and that it counts once.

use carrycost::Session;
use carrycost::present::cost::in_full;
use carrycost::present::gaps::in_words;
use carrycost::present::statusline::{LiveFacts, signal};
use serde_json::{Value, json};

use crate::fixtures::{expect, lines, read};

const SONNET: &str = "claude-sonnet-4.5";

fn event(kind: &str, data: Value) -> Value {
    json!({"type": kind, "data": data})
}

/// A session of these events, one a second. The first `copied` are older than it.
fn fork(copied: usize, events: &[Value]) -> Session {
    let time = |second: usize| format!("2026-12-01T10:00:{second:02}Z");
    let start = json!({"sessionId": "s", "startTime": time(copied), "selectedModel": SONNET});
    let mut rows = vec![event("session.start", start)];
    for (index, event) in events.iter().enumerate() {
        let row = rows.push_mut(event.clone());
        (row["id"], row["timestamp"]) = (json!(format!("e{index}")), json!(time(index)));
    }
    read(lines(&rows))
}

fn session(events: &[Value]) -> Session {
    fork(0, events)
}

fn usage(prompt: u64, output: u64) -> Value {
    json!({"model": SONNET, "inputTokens": prompt, "outputTokens": output, "cacheReadTokens": 0})
}

fn record(prompt: u64) -> Value {
    event("session.usage_record", json!({"usage": usage(prompt, 10)}))
}

fn reply() -> Value {
    event("assistant.message", json!({"content": "Done"}))
}

fn shutdown(requests: u64, prompt: u64, output: u64) -> Value {
    let total = json!({"requests": {"count": requests}, "usage": usage(prompt, output)});
    event("session.shutdown", json!({"modelMetrics": {SONNET: total}}))
}

fn resume() -> Value {
    event("session.resume", json!({}))
}

fn billed(input: u64, output: u64, unknown: u64) -> Value {
    json!({"main": {"tokens": {"input": input, "output": output}}, "unknownCalls": unknown, "skippedLines": 0})
}

#[test]
fn totals_count_once_whether_they_run_on_or_start_again() {
    for second in [shutdown(3, 5_000, 50), shutdown(2, 4_000, 40)] {
        let rows = [reply(), shutdown(1, 1_000, 10), resume(), reply(), reply(), second.clone(), second];
        expect(&session(&rows), billed(5_000, 50, 0));
    }
}

#[test]
fn totals_are_no_context_and_pay_no_price_of_a_long_one() {
    let session = session(&[reply(), shutdown(20, 1_000_000, 0)]);
    expect(&session, json!({"cost": 3.0, "reliable": false}));
    let signal = signal::now(Some(&session.status()), &LiveFacts::default());
    assert_eq!(signal.reason, "The agent recorded no call's context, which advice needs.");
}

#[test]
fn a_session_that_is_resumed_by_a_newer_version_counts_both_runs_once() {
    let rows = [reply(), shutdown(1, 1_000, 10), resume(), record(2_000), reply(), shutdown(2, 3_000, 20)];
    expect(&session(&rows), billed(3_000, 20, 0));
}

#[test]
fn a_run_with_no_totals_is_unknown_but_for_the_output_that_its_replies_state() {
    let stated = |model: &str| event("assistant.message", json!({"model": model, "outputTokens": 7}));
    let killed = session(&[stated(SONNET), reply(), resume(), reply(), shutdown(1, 1_000, 10)]);
    expect(&killed, billed(1_000, 17, 2));
    assert_eq!(
        in_words(killed.gaps()).unwrap(),
        "The cost may be too low: the agent kept no full usage of at least 2 calls."
    );
    assert_eq!(in_full(&session(&[reply()]).status()), ["Its cost is unknown."]);
    expect(&session(&[stated(SONNET), stated("sonnet"), shutdown(2, 1_000, 20)]), billed(1_000, 20, 0));
}

#[test]
fn a_rewind_and_a_count_that_is_gone_are_told() {
    let rewind = event("session.info", json!({"infoType": "rewind"}));
    expect(&session(&[record(1_000), rewind]), billed(1_000, 10, 1));
    let renamed = event("session.usage_record", json!({"usage": {"promptTokens": 5, "outputTokens": 1}}));
    expect(&session(&[record(1_000), renamed]), json!({"skippedLines": 1}));
}

#[test]
fn a_summary_is_billed_once_from_either_of_its_rows() {
    let counts = json!({"prompt_tokens": 900, "completion_tokens": 9});
    let call =
        event("model.model_call_success", json!({"modelCall": {"model": SONNET}, "responseUsage": counts}));
    let used = json!({"input": 900, "output": 9, "cachedInput": 0});
    let end = event("session.compaction_complete", json!({"success": true, "compactionTokensUsed": used}));
    for middle in [call, reply()] {
        let start = event("session.compaction_start", json!({}));
        let session = session(&[record(1_000), start, middle, end.clone(), record(800)]);
        let summary = json!({"calls": 1, "unpricedCalls": 0, "tokens": {"input": 900}});
        expect(&session, json!({"segment": 1, "subagents": summary}));
    }
}

#[test]
fn a_fork_neither_pays_for_its_copy_nor_lacks_what_that_does() {
    let rows = [reply(), resume(), record(1_000), resume(), record(2_000)];
    expect(&fork(3, &rows), json!({"cost": 0.00615, "inherited": {"calls": 1}, "unknownCalls": 0}));
}

#[test]
fn copilots_names_for_models_have_prices() {
    let cost = |model: &str| {
        let mut row = record(1_000);
        row["data"]["usage"]["model"] = json!(model);
        session(&[row]).status().cost.unwrap_or_else(|| panic!("{model} has no price"))
    };
    assert_eq!(cost("claude-opus-4.6-1m"), cost("claude-opus-4-6"));
    assert_eq!(cost("claude-opus-4.7-1m-internal"), cost("claude-opus-4-7"));
    assert!(cost("claude-opus-4.8-fast") > cost("claude-opus-4.8"));
    for model in ["claude-haiku-4.5", "claude-sonnet-4", "gpt-5.3-codex", "gpt-4.1", "gemini-3-pro-preview"] {
        assert!(cost(model) > 0.0);
    }
}
