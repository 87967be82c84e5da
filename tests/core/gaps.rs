//! Subagents' calls in their parent's file, and what a session's files visibly lack.

use carrycost::present::gaps::in_words;
use carrycost::record::Gaps;
use carrycost::{Session, Settings};
use serde_json::{Value, json};

use crate::fixtures::{codex, expect, fed, lines, read, started};
use crate::support::Script;

const CHILD: &str = "s/subagents/agent-a1.jsonl";

fn reply(id: &str, cache_read: u64, output: u64) -> Value {
    let usage = json!({"input_tokens": 3, "cache_read_input_tokens": cache_read, "output_tokens": output});
    json!({"type": "assistant", "isSidechain": true, "agentId": "a1", "timestamp": "2026-12-01T10:00:00Z",
        "message": {"id": id, "role": "assistant", "model": "claude-haiku-4-5", "usage": usage}})
}

fn progress(reply: Value) -> Value {
    json!({"type": "progress", "data": {"type": "agent_progress", "agentId": "a1", "message": reply}})
}

/// A session whose subagent made three calls, of which `relayed` are in progress rows.
fn parent(relayed: usize, outcome: Value) -> Script {
    let mut script = started();
    script.tool("Task", json!({}), "Found them.");
    let mut result = script.rows.pop().unwrap();
    result["toolUseResult"] = outcome;
    script
        .rows
        .extend([reply("c1", 1_000, 1), reply("c2", 2_000, 1)].map(progress).into_iter().take(relayed));
    script.rows.push(result);
    script.call(500);
    script
}

fn finished() -> Value {
    json!({"status": "completed", "agentId": "a1", "usage": reply("c3", 3_000, 70)["message"]["usage"]})
}

fn child(calls: usize) -> String {
    lines(&[reply("c1", 1_000, 10), reply("c2", 2_000, 20), reply("c3", 3_000, 70)][..calls])
}

fn resumed(session: &Session) -> Session {
    let mut session = Session::new(Settings::default()).resume(&session.checkpoint()).unwrap();
    session.flush();
    session
}

#[test]
fn relayed_calls_are_the_childs_spend_and_leave_the_context_alone() {
    let mut session = fed(read("").wanting(carrycost::Extent::EVERYTHING), parent(2, Value::Null).text());
    let mut alone = parent(2, Value::Null);
    alone.rows.retain(|row| row["type"] != "progress");
    let alone = read(alone.text());
    assert_eq!(
        (session.status().main, session.history().calls),
        (alone.status().main, alone.history().calls)
    );
    expect(&session, json!({"subagents": {"calls": 2}, "unknownChildren": 0}));
    assert_eq!(session.status().children[0].id, "agent-a1");
    let threads = Vec::from_iter(session.take_records().calls.iter().map(|call| call.thread.to_string()));
    assert_eq!(threads, ["", "", "agent-a1", "agent-a1", ""]);
}

#[test]
fn a_relayed_call_counts_once_whichever_file_is_read_first_and_after_a_resume() {
    let mut whole = read(parent(0, finished()).text());
    whole.push_subagent(CHILD, child(3).as_bytes());
    expect(&whole, json!({"subagents": {"calls": 3, "tokens": {"output": 100}}, "unknownChildren": 0}));
    let relaying = parent(2, finished()).text();

    let mut parent_first = resumed(&read(&relaying));
    parent_first.push_subagent(CHILD, child(3).as_bytes());
    assert_eq!(parent_first.status(), whole.status());

    let mut child_first = read("");
    child_first.push_subagent(CHILD, child(3).as_bytes());
    assert_eq!(fed(resumed(&child_first), &relaying).status(), whole.status());
}

#[test]
fn a_fork_neither_pays_for_its_parents_subagent_nor_misses_it() {
    let original = parent(2, finished());
    let calls = fed(read("").wanting(carrycost::Extent::EVERYTHING), original.text()).take_records().calls;
    let mut unmarked = read("");
    unmarked.inherit_calls("parent", calls.iter().map(|call| call.id));
    let mut marked = original.clone();
    for row in &mut marked.rows {
        row["forkedFrom"] = json!({"sessionId": "parent"});
    }
    for fork in [fed(unmarked, original.text()), read(marked.text())] {
        expect(&fork, json!({"cost": 0, "inherited": {"calls": 5}, "unknownChildren": 0}));
    }
}

#[test]
fn a_subagent_is_unknown_until_its_last_call_is_found() {
    let launched = || json!({"status": "async_launched", "agentId": "a1"});
    for (outcome, relayed, in_file, unknown) in [
        (finished(), 0, 0, 1),
        (finished(), 2, 0, 1),
        (finished(), 0, 2, 1),
        (finished(), 0, 3, 0),
        (launched(), 0, 0, 1),
        (launched(), 0, 1, 0),
        (json!({"agentId": "another"}), 0, 3, 1),
        (Value::Null, 0, 0, 1),
        (Value::Null, 0, 1, 0),
    ] {
        let mut session = read(parent(relayed, outcome.clone()).text());
        if in_file > 0 {
            session.push_subagent(CHILD, child(in_file).as_bytes());
        }
        assert_eq!(resumed(&session).gaps().unknown_children, unknown, "{outcome} {relayed} {in_file}");
    }
    let refused =
        parent(0, Value::Null).text().replace("\"tool_use_id\"", "\"is_error\":true,\"tool_use_id\"");
    assert!(read(refused).gaps().is_empty());
    assert!(read(parent(0, Value::Null).text() + &child(1)).gaps().is_empty());
}

#[test]
fn the_other_agents_rows_name_their_subagents_too() {
    let rollout = codex("exec", "", "");
    let in_codex = |kind: &str, payload: Value| {
        let child = rollout.replace("\"id\":\"x\"", "\"id\":\"kid\"");
        (rollout.clone() + &lines(&[json!({"type": kind, "payload": payload})]), child)
    };
    let started = |kind: &str| json!({"type": kind, "kind": "started", "agent_thread_id": "kid"});
    let spawned = json!({"agent_id": "kid", "nickname": "Ada"}).to_string();
    let task =
        json!({"type": "tool", "tool": "task", "callID": "t", "state": {"metadata": {"sessionId": "kid"}}});
    let chat = |id: &str| json!({"sessionId": id, "projectHash": "0"});
    for (parent, child) in [
        in_codex("event_msg", started("sub_agent_activity")),
        in_codex("event_msg", json!({"type": "item_completed", "item": started("SubAgentActivity")})),
        in_codex("event_msg", json!({"type": "collab_agent_spawn_end", "new_thread_id": "kid"})),
        in_codex("response_item", json!({"type": "function_call_output", "output": spawned})),
        (
            lines(&[json!({"opencodeSession": "p"}), json!({"opencodePart": task})]),
            lines(&[json!({"opencodeSession": "kid", "parent": "p"})]),
        ),
        (
            lines(&[
                chat("p"),
                json!({"id": "g", "type": "gemini", "toolCalls": [{"id": "t", "agentId": "kid"}]}),
            ]),
            lines(&[chat("kid")]),
        ),
    ] {
        let mut session = fed(read("").wanting(carrycost::Extent::RECORDS), &parent);
        assert_eq!(session.gaps(), Gaps { unknown_children: 1, ..Gaps::default() }, "{parent}");
        session.push_subagent("file", child.as_bytes());
        assert!(session.gaps().is_empty(), "{parent}");
    }
}

#[test]
fn a_cut_file_is_told_across_checkpoints_until_its_line_is_whole() {
    let (main, child) = (started().text(), child(2));
    let mut session = read(&main[..main.len() - 9]);
    session.push_subagent(CHILD, &child.as_bytes()[..child.len() - 9]);
    session.flush();
    let mut session = resumed(&session);
    assert_eq!(session.gaps(), Gaps { cut_files: 2, ..Gaps::default() });

    session.push_subagent(CHILD, child[session.offset(Some(CHILD)) as usize..].trim_end().as_bytes());
    session.flush();
    assert_eq!(session.gaps().cut_files, 1);
    let rest = &main[session.offset(None) as usize..];
    assert!(fed(session, rest).gaps().is_empty());
}

#[test]
fn gaps_have_one_wording() {
    assert_eq!(in_words(Gaps::default()), None);
    assert_eq!(
        in_words(Gaps { skipped_lines: 0, cut_files: 1, unknown_children: 2, unknown_calls: 0 }).unwrap(),
        "The cost may be too low: 1 file ends in the middle of a line and calls of 2 subagents were not found."
    );
}
