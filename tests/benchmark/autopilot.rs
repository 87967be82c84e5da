//! The mod's question and the statusline with the autopilot on.

use std::fs;

use serde_json::json;

use crate::bench::{self, Bench, Contender, race};
use crate::transcript::Transcript;

const ROUNDS: usize = 400;

/// Times the answer that the mod gets after nearly every batch of tools: do nothing.
pub fn asking(bench: &Bench, transcript: &Transcript) {
    // So reluctant that no round asks for a restart.
    let settings = bench.home().join(".config/carrycost/config.toml");
    fs::create_dir_all(settings.parent().unwrap()).unwrap();
    fs::write(settings, "reluctance = 100000").unwrap();
    for arguments in [&["install", "--yes"][..], &["autopilot", "on", "--yes"]] {
        bench::run(bench.carrycost(arguments), "");
    }
    let payload = json!({
        "agent": "claude", "moment": "step", "session_id": "session", "transcript_path": transcript.path,
        "cwd": bench.home().join("shop"),
    })
    .to_string();
    let (ask, statusline) = (|| bench.carrycost(&["autopilot", "ask"]), || bench.carrycost(&["statusline"]));
    let has_reading = || !bench::run(statusline(), &payload).1.contains("measuring");
    assert!((0..200).any(|_| has_reading()), "the first scan never finished");
    for (name, command) in
        [("carrycost autopilot ask", &ask as &dyn Fn() -> _), ("carrycost statusline", &statusline)]
    {
        let contenders = vec![
            Contender::new("empty process", ROUNDS, || bench.empty()),
            Contender::new(name, ROUNDS, command),
        ];
        race("On the autopilot, after one new call", contenders, &payload, || transcript.append_call());
    }
    assert_eq!(bench::run(ask(), &payload).1.trim(), "{}");
}
