//! Which rows are calls and prompts, and what becomes of faulty ones.

use serde_json::{Value, json};

use crate::fixtures::{case_text, compare, expect, lines, read, started};

fn row(id: &str, input: impl Into<Value>, output: u64) -> Value {
    let usage = json!({"input_tokens": input.into(), "output_tokens": output});
    json!({"type": "assistant", "sessionId": "s", "message": {"id": id, "model": "claude-opus-4-6", "usage": usage}})
}

#[test]
fn rows_merge_into_calls() {
    for (rows, calls, input, output, context) in [
        ([("a", 900, 5), ("a", 900, 50)], 1, 900, 50, 900),
        ([("a", 900, 50), ("a", 900, 5)], 1, 900, 50, 900),
        ([("a", 0, 5), ("a", 900, 50)], 1, 900, 50, 900),
        ([("a", 900, 5), ("a", 0, 50)], 1, 900, 5, 900),
        ([("a", 900, 5), ("a", 950, 5)], 2, 1_850, 10, 950),
        ([("a", 900, 5), ("b", 0, 0)], 1, 900, 5, 900),
        ([("a", 900, 5), ("b", 0, 7)], 2, 900, 12, 900),
    ] {
        let status = read(lines(&rows.map(|(id, input, output)| row(id, input, output)))).status();
        let wanted =
            json!({"L": context, "main": {"calls": calls, "tokens": {"input": input, "output": output}}});
        compare(&json!(status), &wanted, &format!("{rows:?}"));
    }
}

#[test]
fn subagents_are_spend_alone_and_billed_once_across_files() {
    let mut side = row("side", 90_000, 5);
    side["isSidechain"] = json!(true);
    let mut session = read(started().row(side.clone()).text());
    session.push_subagent("one", lines(&[side, row("other", 1_000, 5)]).as_bytes());
    session.push_subagent("fork", started().text().as_bytes());
    expect(&session, json!({"L": 40_000, "g": 100, "main": {"calls": 1}, "subagents": {"calls": 2}}));
}

#[test]
fn only_a_typed_prompt_clears_an_alert() {
    let user = |text: &str| json!({"type": "user", "message": {"content": text}});
    let flagged = |flag: &str| json!({"type": "user", flag: true, "message": {"content": "Go on"}});
    for (row, clears) in [
        (user("Go on"), true),
        (user("<b>Go</b> on"), true),
        (user("[Request interrupted by user]"), false),
        (user("<task-notification>done"), false),
        (user("<teammate-message id=1>hello"), false),
        (user("<local-command-stdout>ok"), false),
        (user("<bash-stdout>ok"), false),
        (flagged("isMeta"), false),
        (flagged("isCompactSummary"), false),
        (flagged("isSidechain"), false),
        (
            json!({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t"}]}}),
            false,
        ),
    ] {
        let status = read(started().calls(80, 1_100).row(row.clone()).text()).status();
        assert_eq!(status.alert.is_none(), clears, "{row}");
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    for clean in ["rewind", "codex-two-usage-rows", "pi-branch"].map(case_text) {
        for (number, saved) in [
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            format!("\n{}", clean.replace('\n', "\n \t\r\n\n")),
            clean.trim_end().to_owned(),
            clean.replace('\n', ""),
            format!("{clean}{{\"type\":\"from-the-future\"}}\n"),
        ]
        .iter()
        .enumerate()
        {
            assert_eq!(read(saved).status(), read(&clean).status(), "variant {number}");
        }
    }
}

#[test]
fn a_bad_line_is_counted_and_costs_no_other() {
    let counts = [json!(-1), json!(1e300), json!(u64::MAX), json!("many"), json!([1])];
    let absurd = counts.map(|count| row("bad", count, 1).to_string());
    let deep = format!("{{\"type\":\"user\",\"x\":{}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    let long = format!("{{\"type\":\"user\",\"x\":\"{}\"}}", "x".repeat(33 << 20));
    for bad in absurd.iter().map(String::as_str).chain([
        deep.as_str(),
        long.as_str(),
        "not json",
        "{\"type\":\"assis",
        "\0\0\0",
    ]) {
        let status = read(format!("{}\n{bad}\n{}\n", row("a", 900, 1), row("b", 950, 1))).status();
        compare(
            &json!(status),
            &json!({"skippedLines": 1, "L": 950, "main": {"calls": 2}}),
            carrycost::base::text::clipped(bad, 80),
        );
    }
}

#[test]
fn an_odd_field_does_not_lose_the_call() {
    let clean = row("b", 950, 1).to_string();
    for (beside, field) in [
        ("\"model\"", r#""content":[{"type":"text","text":"\ud83d"}]"#),
        ("\"model\"", r#""content":"\ud83d""#),
        ("\"model\"", r#""content":[null,3,{"type":"tool_use","id":"t","name":"Read","input":[]}]"#),
        ("\"sessionId\"", r#""timestamp":{},"cwd":5,"isSidechain":"no","attachment":[]"#),
        ("\"input_tokens\"", r#""cache_creation":3,"iterations":"none","speed":null"#),
    ] {
        let odd = clean.replace(beside, &format!("{field},{beside}"));
        let status = read(format!("{}\n{odd}\n", row("a", 900, 1))).status();
        compare(&json!(status), &json!({"skippedLines": 0, "L": 950}), field);
    }
}

#[test]
fn escaped_letters_and_an_offset_with_no_colon_change_nothing() {
    let text = started().tool("café", json!({}), "Some output").call(500).text();
    let respelled = text.replace('é', "\\u00e9").replace("Z\"", "+0000\"");
    assert_eq!(read(respelled).report(), read(text).report());
}
