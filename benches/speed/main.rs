//! Times the binary beside an empty process and its peers, and prints ratios. `docs/speed.md` has the method.
//!
//! `cargo bench -- 4 100` picks the transcript sizes, in MB.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod bench;
mod capture;
mod ledger;
mod transcript;
mod work;

use std::process::Command;

use bench::{Bench, Contender, race};
use serde_json::json;
use transcript::Transcript;

fn main() {
    let mut sizes: Vec<u64> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    if sizes.is_empty() {
        sizes = vec![4, 100];
    }
    ledger::check(&Bench::new());
    work::check(&Bench::new());
    for megabytes in sizes {
        let bench = Bench::new();
        let transcript =
            Transcript::write(&bench.home().join(".claude/projects/-bench/session.jsonl"), megabytes);
        println!("\n## {megabytes} MB of {}", transcript.source);
        full_read(&bench, &transcript, megabytes);
        refresh(&bench, &transcript, megabytes);
        capture::hooks(&bench, &transcript);
    }
}

fn full_read(bench: &Bench, transcript: &Transcript, megabytes: u64) {
    let ours = || bench.carrycost(&["status", transcript.path.to_str().unwrap(), "--json"]);
    let ccusage = || bench.peer("ccusage", &["claude", "session", "--offline"]);
    let rounds = if megabytes > 500 { 3 } else { 9 };
    let mut contenders = vec![Contender::new("carrycost status", rounds, ours)];
    contenders
        .extend(ccusage().map(|_| Contender::new("ccusage claude session", rounds, || ccusage().unwrap())));
    race("Full read", contenders, "", || {});
    let peak =
        |command: Command| bench.peak_memory(&command).map_or("unknown".to_owned(), |mb| format!("{mb} MB"));
    println!(
        "Peak memory: carrycost {}, ccusage {}",
        peak(ours()),
        ccusage().map_or("not run".to_owned(), peak)
    );
}

fn refresh(bench: &Bench, transcript: &Transcript, megabytes: u64) {
    let payload = json!({
        "hook_event_name": "PostToolUse", "session_id": "session", "transcript_path": transcript.path, "cwd": bench.home(),
        "model": {"id": "claude-opus-4-6", "display_name": "Opus 4.6"},
        "workspace": {"current_dir": bench.home(), "project_dir": bench.home()},
    })
    .to_string();
    let statusline = || bench.carrycost(&["statusline"]);
    let has_reading = || !bench::run(statusline(), &payload).1.contains("measuring");
    assert!((0..200).any(|_| has_reading()), "the first scan never finished");

    let empty = || Contender::new("empty process", 400, || bench.empty());
    let mut contenders = vec![empty(), Contender::new("carrycost statusline", 400, statusline)];
    let peers: [(&str, &[&str]); 3] =
        [("ccline", &[]), ("ccusage", &["statusline", "--offline", "--no-cache"]), ("ccstatusline", &[])];
    for (name, arguments) in peers.into_iter().filter(|(name, _)| bench.peer(name, &[]).is_some()) {
        let rounds = if megabytes > 500 { 3 } else { 7 };
        contenders.push(Contender::new(name, rounds, move || bench.peer(name, arguments).unwrap()));
    }
    race("Refresh after one new call", contenders, &payload, || transcript.append_call());
    let hook = Contender::new("carrycost hook", 400, || bench.carrycost(&["hook"]));
    race("Hook after one new call", vec![empty(), hook], &payload, || transcript.append_call());
    assert!(has_reading(), "the refreshes lost the reading");
}
