//! The hook and the statusline with the autopilot on.

use std::fs;

use serde_json::json;

use crate::bench::{self, Bench, Contender, race};
use crate::transcript::Transcript;

const ROUNDS: usize = 400;

/// Times the answer that the client gets before nearly every call: not yet.
pub fn holding_back(bench: &Bench, transcript: &Transcript) {
    // So reluctant, and with so much room, that no round lets a compaction through.
    let settings = bench.home().join(".config/carrycost/config.toml");
    fs::create_dir_all(settings.parent().unwrap()).unwrap();
    fs::write(settings, "reluctance = 100000").unwrap();
    fs::write(bench.home().join(".claude/settings.json"), r#"{"autoCompactWindow": 100000000}"#).unwrap();
    for arguments in [&["install", "--yes"][..], &["autopilot", "on", "--yes"]] {
        bench::run(bench.carrycost(arguments), "");
    }
    let payload = json!({
        "hook_event_name": "PreCompact", "trigger": "auto", "session_id": "session", "transcript_path": transcript.path,
        "cwd": bench.home().join("shop"), "context_window": {"context_window_size": 100_000_000},
    })
    .to_string();
    let (hook, statusline) = (|| bench.carrycost(&["hook"]), || bench.carrycost(&["statusline"]));
    let has_reading = || !bench::run(statusline(), &payload).1.contains("measuring");
    assert!((0..200).any(|_| has_reading()), "the first scan never finished");
    for (name, command) in
        [("carrycost hook, holding back", &hook as &dyn Fn() -> _), ("carrycost statusline", &statusline)]
    {
        let contenders = vec![
            Contender::new("empty process", ROUNDS, || bench.empty()),
            Contender::new(name, ROUNDS, command),
        ];
        race("On the autopilot, after one new call", contenders, &payload, || transcript.append_call());
    }
    assert!(bench::run(hook(), &payload).1.contains("block"), "the hook let a compaction through");
}
