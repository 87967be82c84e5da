//! What starts a segment, what does not, and what a rewind lets go of.

use serde_json::json;

use crate::fixtures::{compare, expect, pi, read, read_with, started};
use crate::support::Script;

#[test]
fn a_compaction_starts_the_reading_again_and_totals_go_on() {
    let mut script = started();
    script.read("a.rs", 100).calls(80, 1_100).compact();
    expect(&read(script.text()), json!({"reason": "insufficient_data", "L": null, "alert": null}));
    let wanted =
        json!({"segment": 1, "B": 30_000, "g": 100, "billCycles": 0, "depth": null, "main": {"calls": 84}});
    expect(&read(script.compact().call(30_000).text()), wanted);
    expect(&read(Script::in_folder("/p").compact().call(30_000).text()), json!({"segment": 0}));
}

#[test]
fn a_root_starts_a_segment_unless_it_replays_history() {
    let mut script = started();
    script.calls(3, 1_000);
    let mut replayed = script.clone();
    replayed.rows.extend(script.rows.clone());
    expect(&read(replayed.call(1_000).text()), json!({"segment": 0, "L": 44_000, "main": {"calls": 5}}));
    script.row(json!({"type": "user", "parentUuid": null, "message": {"content": "Anew"}}));
    expect(&read(script.text()), json!({"segment": 0}));
    expect(&read(script.call(1_000).text()), json!({"segment": 1, "floor": 44_000}));
}

#[test]
fn an_unmarked_fall_by_more_than_half_starts_a_segment() {
    for (context, wanted) in [
        (50_000, json!({"segment": 0, "floor": 40_000})),
        (49_999, json!({"segment": 1, "floor": 40_000, "g": 2_000, "cacheMisses": 0})),
        (30_000, json!({"segment": 1, "floor": 30_000})),
    ] {
        let text = started().calls(30, 2_000).reply(json!({"input_tokens": context}), json!([])).text();
        expect(&read(text), wanted);
    }
}

#[test]
fn a_cache_miss_keeps_the_context_and_records_its_cost_gap_and_reason() {
    let mut script = started();
    script.clock += 600_000;
    script.reply(json!({"cache_creation_input_tokens": 41_000}), json!([]));
    script.rows[2]["message"]["diagnostics"] = json!({"cache_miss_reason": {"type": "tools_changed"}});
    let session = read(script.text());
    expect(&session, json!({"segment": 0, "L": 41_000, "cacheMisses": 1}));
    let miss = json!({"tokens": 40_000, "cost": 0.23, "reason": "tools_changed"});
    compare(&json!(session.history().calls[1]), &json!({"idleSeconds": 605, "miss": miss}), "call");
}

#[test]
fn a_rewind_drops_later_files_and_keeps_their_spend() {
    for (is_meta, files) in [(false, 1), (true, 2)] {
        let mut script = started();
        let parent = script.read("kept.rs", 100).rows.last().unwrap()["uuid"].clone();
        script.prompt("First try").read("dropped.rs", 100);
        script.row(
            json!({"type": "user", "isMeta": is_meta, "parentUuid": parent, "message": {"content": "Again"}}),
        );
        let session = read(script.call(100).text());
        assert_eq!(session.buckets().files.len(), files);
        expect(&session, json!({"segment": 0, "main": {"calls": 6}}));
    }
    expect(&read(pi("e3")), json!({"agent": "pi", "B": 21_000}));
    expect(&read(pi("e0")), json!({"B": 20_000, "main": {"calls": 4}}));
}

#[test]
fn the_floor_is_the_whole_prompt_or_by_setting_its_largest_count() {
    let mut script = Script::in_folder("/p");
    script
        .reply(json!({"cache_read_input_tokens": 14_000, "cache_creation_input_tokens": 30_000}), json!([]));
    expect(&read_with("", &script), json!({"floor": 44_000}));
    expect(&read_with("floor = 'largest'", &script), json!({"floor": 30_000, "residual": 14_000}));
}
