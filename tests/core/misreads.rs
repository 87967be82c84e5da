//! A row that looks like a call is billed in full, or counted as unread. It never raises a cost or adds a call.

use carrycost::report::Status;
use serde_json::{Value, json};

use crate::fixtures::{expect, lines, read};

/// A transcript of each agent, the pointers to the counts in its rows, and those to the words that say what a row is.
fn samples() -> [(Vec<Value>, &'static [&'static str], &'static [&'static str]); 5] {
    let at = "2026-12-01T10:00:00Z";
    let claude = |id: &str| {
        let usage = json!({"input_tokens": 3, "cache_read_input_tokens": 9_000, "cache_creation_input_tokens": 500, "output_tokens": 40});
        json!({"type": "assistant", "sessionId": "s", "message": {"id": id, "model": "claude-opus-4-6", "usage": usage}})
    };
    let relayed = json!({"type": "progress", "data": {"agentId": "a", "message": claude("c")}});
    let codex = |calls: u64| json!({"input_tokens": 9_000 * calls, "cached_input_tokens": 8_000 * calls, "output_tokens": 40 * calls, "total_tokens": 9_040 * calls});
    let counter = json!({"type": "event_msg", "payload": {"type": "token_count", "info": {"last_token_usage": codex(1), "total_token_usage": codex(2)}}});
    let record = json!({"type": "token_usage_record", "payload": {"response_id": "r", "usage": codex(1), "thread_token_usage": codex(2)}});
    let meta = json!({"type": "session_meta", "payload": {"id": "s", "model": "gpt-5.5"}});
    let pi = json!({"input": 3, "cacheRead": 9_000, "cacheWrite": 500, "output": 40, "totalTokens": 9_543});
    let gemini =
        json!({"input": 9_000, "cached": 8_000, "output": 40, "thoughts": 5, "tool": 7, "total": 9_052});
    let opencode = json!({"input": 3, "output": 40, "reasoning": 5, "cache": {"read": 9_000, "write": 500}});
    [
        (
            vec![json!({"type": "mode", "sessionId": "s"}), claude("a"), claude("a"), claude("b"), relayed],
            &["/message/usage", "/data/message/message/usage"],
            &["/type", "/data/message/type"],
        ),
        (
            vec![meta, record, counter.clone(), counter],
            &[
                "/payload/usage",
                "/payload/info",
                "/payload/info/last_token_usage",
                "/payload/info/total_token_usage",
            ],
            &["/type", "/payload/type"],
        ),
        (
            vec![
                json!({"type": "session", "id": "s", "cwd": "/p"}),
                json!({"type": "message", "id": "a", "timestamp": at, "message": {"role": "assistant", "model": "claude-opus-4-6", "usage": pi}}),
            ],
            &["/message/usage"],
            &["/type", "/message/role"],
        ),
        (
            vec![
                json!({"sessionId": "s", "projectHash": "0"}),
                json!({"id": "a", "type": "gemini", "model": "gemini-2.5-pro", "tokens": gemini}),
            ],
            &["/tokens"],
            &["/type"],
        ),
        (
            vec![
                json!({"opencodeSession": "s"}),
                json!({"opencodeMessage": {"role": "assistant", "modelID": "claude-opus-4-6", "time": {"created": 5}, "tokens": opencode}}),
                json!({"opencodePart": {"type": "step-finish", "tokens": opencode}}),
            ],
            &["/opencodeMessage/tokens", "/opencodeMessage/tokens/cache", "/opencodePart/tokens"],
            &["/opencodeMessage/role", "/opencodePart/type"],
        ),
    ]
}

/// `row` with the value at `pointer` under another key, null, and of two wrong types.
fn spoiled(row: &Value, pointer: &str) -> [Value; 4] {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    [None, Some(Value::Null), Some(json!("many")), Some(json!([1]))].map(|other| {
        let mut row = row.clone();
        let fields = row.pointer_mut(parent).unwrap().as_object_mut().unwrap();
        let value = fields.remove(key).unwrap();
        let (key, value) = other.map_or((format!("{key}2"), value), |other| (key.to_owned(), other));
        fields.insert(key, value);
        row
    })
}

fn calls(status: &Status) -> u64 {
    status.main.spend.calls + status.subagents.calls
}

#[test]
fn a_spoiled_count_or_row_type_never_raises_a_cost_and_never_lowers_it_in_silence() {
    for (rows, usages, types) in samples() {
        let whole = read(lines(&rows)).status();
        assert!(whole.priced_cost > 0.0 && whole.skipped_lines == 0, "{rows:?}");
        for (at, row) in rows.iter().enumerate().skip(1) {
            let mut variants = Vec::new();
            for (pointer, usage) in usages.iter().filter_map(|usage| Some((usage, row.pointer(usage)?))) {
                variants.extend(spoiled(row, pointer));
                for key in usage.as_object().unwrap().keys() {
                    variants.extend(spoiled(row, &format!("{pointer}/{key}")));
                }
            }
            for pointer in types.iter().filter(|pointer| row.pointer(pointer).is_some()) {
                *variants.push_mut(row.clone()).pointer_mut(pointer).unwrap() = json!("renamed");
            }
            for variant in variants {
                let text = lines(&[&rows[..at], std::slice::from_ref(&variant), &rows[at + 1..]].concat());
                let status = read(&text).status();
                assert!(status.priced_cost <= whole.priced_cost && calls(&status) <= calls(&whole), "{text}");
                // Anthropic's API writes null for a prompt count of 0, and Gemini CLI for a reply that was no call.
                let means_none =
                    text.contains("input_tokens\":null") || variant.get("tokens") == Some(&Value::Null);
                assert!(
                    status.priced_cost == whole.priced_cost || status.skipped_lines > 0 || means_none,
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn an_empty_reply_of_gemini_has_the_model_of_the_one_before() {
    let reply = |id: &str| json!({"id": id, "type": "gemini", "tokens": {"input": 8_000, "output": 0}});
    let mut first = reply("a");
    first["model"] = json!("gemini-2.5-pro");
    expect(&read(lines(&[first, reply("b")])), json!({"cost": 0.02, "skippedLines": 0}));
}
