//! Every billed call is one record, whatever rows and files describe it.

use std::collections::BTreeMap;

use carrycost::record::{Call, CallId, ThreadKind, Tier};
use carrycost::{Session, Settings};
use serde_json::{Value, json};

use crate::fixtures::{case_text, expect, fed, lines, pi, read, started};
use crate::support::rollout::Rollout;
use crate::support::{Script, corpus};

fn recording() -> Session {
    Session::new(Settings::default()).wanting(carrycost::Extent::EVERYTHING)
}

fn calls_in(text: impl AsRef<[u8]>) -> Vec<Call> {
    fed(recording(), text).take_records().calls
}

fn ids_in(text: String) -> Vec<CallId> {
    calls_in(text).iter().map(|call| call.id).collect()
}

fn assistant(id: &str, message: Value) -> Value {
    let mut row = json!({"type": "assistant", "message": {"id": id, "model": "claude-opus-4-6"}});
    row["message"].as_object_mut().unwrap().extend(message.as_object().unwrap().clone());
    row
}

#[test]
fn a_record_has_the_branch_of_its_time_and_the_thread_that_made_it() {
    let mut script = Script::in_folder("/p");
    script.row(json!({"type": "user", "gitBranch": "main", "message": {"role": "user", "content": "Go"}}));
    script.call(20_000).row(json!({"type": "system", "gitBranch": "fix/tax"})).call(500);
    let mut child = assistant("c1", json!({"usage": {"input_tokens": 900, "service_tier": "batch"}}));
    child
        .as_object_mut()
        .unwrap()
        .extend([("isSidechain".into(), true.into()), ("gitBranch".into(), "main".into())]);
    child["message"]["role"] = "assistant".into();
    let mut session = fed(recording(), script.text());
    session.push_subagent("s1/subagents/agent-a7.jsonl", lines(&[child]).as_bytes());
    let calls = session.take_records().calls;
    let found =
        Vec::from_iter(calls.iter().map(|call| (call.branch.as_deref().unwrap(), &*call.thread, call.kind)));
    let (main, subagent) = (ThreadKind::Main, ThreadKind::Subagent);
    assert_eq!(found, [("main", "", main), ("fix/tax", "", main), ("main", "agent-a7", subagent)]);
    assert!(calls.iter().all(|call| (call.agent, &*call.session, call.project.as_deref()) == ("claude", "s1", Some("/p"))));
    assert_eq!(calls[2].usage.tier, Tier::Batch);
    assert_eq!(session.take_records().calls, []);
}

#[test]
fn records_after_any_resume_come_to_those_of_one_pass() {
    let by_id = |calls: Vec<Call>| {
        BTreeMap::from_iter(calls.into_iter().map(|call| (call.id, (call.kind, call.usage.tokens))))
    };
    let compacted = Rollout::new("x", "/p").call(20_000).compact().call(9_000).text();
    let cases = ["one-call-three-rows", "relay-reuses-one-id", "advisor-iterations", "codex-two-usage-rows"];
    for text in cases.map(case_text).into_iter().chain([pi("e0"), compacted]) {
        for (end, _) in text.match_indices('\n') {
            let mut first = fed(recording(), &text[..=end]);
            let mut second = fed(recording().resume(&first.checkpoint()).unwrap(), &text[end + 1..]);
            let both = [first.take_records().calls, second.take_records().calls].concat();
            assert_eq!(by_id(both), by_id(calls_in(&text)), "{text}");
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "CARRYCOST_CORPUS is not set")]
fn the_records_of_real_transcripts_add_up_to_their_totals() {
    let folders = ["claude", "codex", "pi"].map(|agent| std::fs::read_dir(corpus().join(agent)).unwrap());
    for bytes in folders.into_iter().flatten().filter_map(|file| std::fs::read(file.unwrap().path()).ok()) {
        let alone =
            fed(Session::new(Settings::default()).wanting(carrycost::Extent::RECORDS), &bytes).take_records();
        let noted =
            fed(Session::new(Settings::default()).wanting(carrycost::Extent::ACCOUNT), &bytes).take_records();
        let mut session = fed(recording(), bytes);
        let (status, calls) = (session.status(), session.take_records().calls);
        let charge = |call: &Call| {
            carrycost::pricing::Tariff::of(&call.model, &Settings::default()).charge(&call.usage)
        };
        let own: f64 =
            calls.iter().filter(|call| !call.is_inherited).filter_map(|call| charge(call).cost).sum();
        assert!(noted.calls == calls, "the notes depend on the reading");
        let mut bare = noted.calls;
        bare.iter_mut().for_each(|call| call.note = None);
        assert_eq!(alone.calls, bare);
        assert_eq!(calls.len() as u64, status.main.spend.calls + status.subagents.calls);
        assert!((own - status.priced_cost).abs() < 1e-6, "{own} against {}", status.priced_cost);
    }
}

#[test]
fn a_copy_is_the_same_call_and_equal_counts_elsewhere_are_not() {
    let original = started().text();
    assert_eq!(ids_in(original.replace("\"s1\"", "\"fork\"")), ids_in(original.clone()));
    assert_ne!(ids_in(original.replace("2026-12-01", "2026-12-02")), ids_in(original));

    let mut parent = Rollout::new("x1", "/p");
    parent.counter_only(12_000);
    assert_ne!(ids_in(Rollout::new("x2", "/p").counter_only(12_000).text()), ids_in(parent.text()));
    let [one, other] = ["x3", "x4"].map(|id| calls_in(parent.copied_as(id).counter_only(500).text()));
    assert_eq!([one[0].id, other[0].id], [ids_in(parent.text())[0]; 2]);
    assert_eq!([one[0].is_inherited, one[1].is_inherited], [true, false]);
    assert_ne!(one[1].id, other[1].id);
}

#[test]
fn an_opening_estimate_counts_once_whether_or_not_a_closing_row_comes() {
    let opening =
        assistant("m", json!({"stop_reason": null, "usage": {"input_tokens": 40_700, "output_tokens": 1}}));
    let usage = json!({"input_tokens": 700, "cache_read_input_tokens": 40_000, "output_tokens": 90});
    let closing = assistant("m", json!({"stop_reason": "end_turn", "usage": usage}));
    let closed = json!({"L": 40_700, "main": {"calls": 2, "tokens": {"input": 700, "output": 190}}});
    let text = started().row(opening.clone()).row(closing.clone()).text();
    expect(&read(&text), closed.clone());
    expect(&read(text.repeat(2)), closed.clone());
    expect(&read(started().row(opening.clone()).prompt("Late").row(closing).text()), closed);
    let unclosed = json!({"L": 40_700, "main": {"calls": 2, "tokens": {"input": 40_700}}});
    expect(&read(started().row(opening).prompt("On").text()), unclosed);
}

#[test]
fn a_request_declined_before_any_output_is_billed_only_in_some_categories() {
    for (category, calls) in [("cyber", 0), ("bio", 1)] {
        let attempt = |kind, output| json!({"type": kind, "input_tokens": 41_000, "output_tokens": output});
        let iterations = [attempt("message", 0), attempt("fallback_message", 50)];
        let usage = json!({"input_tokens": 41_000, "output_tokens": 50, "iterations": iterations});
        let content = json!([{"type": "fallback", "trigger": {"category": category}}]);
        let wanted = json!({"L": 41_000, "main": {"calls": 2}, "subagents": {"calls": calls}});
        expect(&read(started().reply(usage, content).text()), wanted);
        let refusal = json!({"stop_reason": "refusal", "stop_details": {"category": category}, "usage": attempt("", 0)});
        expect(&read(started().row(assistant("m", refusal)).text()), json!({"main": {"calls": 1 + calls}}));
    }
}

#[test]
fn search_fees_that_only_the_closing_row_has_are_counted_once() {
    let row = |output, searches| {
        let usage = json!({"cache_read_input_tokens": 40_000, "output_tokens": output, "server_tool_use": {"web_search_requests": searches}});
        assistant("m", json!({"usage": usage}))
    };
    let plain = read(started().row(row(80, 0)).text()).status().priced_cost;
    expect(
        &read(started().row(row(5, 0)).row(row(40, 2)).row(row(80, 2)).text()),
        json!({"cost": plain + 0.02}),
    );
}

#[test]
fn a_tier_that_is_not_known_is_not_priced_as_the_usual_one() {
    let text =
        Rollout::new("x", "/p").call(9_000).settings(json!({"service_tier": "glacial"})).call(500).text();
    expect(&read(text), json!({"cost": null, "unpricedCalls": 1, "pricedCost": [0.01, 1]}));
}

#[test]
fn codexs_summary_call_is_no_call_of_the_conversation() {
    let session = read(Rollout::new("x", "/p").call(20_000).call(30_000).compact().call(9_000).text());
    let wanted = json!({"L": 9_000, "segment": 1, "main": {"calls": 3, "peakContext": 50_000}, "subagents": {"calls": 1}});
    expect(&session, wanted);
    assert_eq!(Vec::from_iter(session.history().segments.iter().map(|span| span.calls)), [2, 1]);
}

#[test]
fn each_changed_quota_reading_is_recorded() {
    let mut rollout = Rollout::new("x", "/p");
    for used in [10.0, 10.0, 12.5] {
        let window = |minutes, used| json!({"window_minutes": minutes, "used_percent": used, "resets_at": 1_800_000_000});
        rollout.rate_limits = json!({"primary": window(300, used), "secondary": window(10_080, 3.0)});
        rollout.call(1_000);
    }
    let mut session = fed(recording(), rollout.text());
    let quota = session.take_records().quota;
    let found = Vec::from_iter(quota.iter().map(|reading| (reading.window_minutes, reading.used_percent)));
    assert_eq!(found, [(300, 10.0), (10_080, 3.0), (300, 12.5), (10_080, 3.0)]);
    assert_eq!(session.status().quota, quota[2..]);
}

#[test]
fn a_title_stays_out_of_checkpoints_and_a_chosen_one_wins() {
    let titled = |kind: &str, field: &str, title: &str| json!({"type": kind, field: title});
    let mut script = started();
    script
        .row(titled("custom-title", "customTitle", "Voucher fraud"))
        .row(titled("ai-title", "aiTitle", "Fix"));
    let session = read(script.text());
    assert_eq!(session.title(), Some("Voucher fraud"));
    assert!(!String::from_utf8_lossy(&session.checkpoint()).contains("Voucher"));
}
