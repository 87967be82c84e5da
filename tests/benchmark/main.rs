//! Times the binary beside an empty process and its peers, and prints ratios. `docs/reference/speed.md` has the method.
//!
//! Arguments pick the parts: transcript sizes in MB, `history` for `usage` and `audit`, `many` for many
//! sessions, `millions` for large stores, `team` for a team's exports, and `page` for the static page.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod audit;
mod autopilot;
mod bench;
mod capture;
mod files;
mod history;
mod interfaces;
mod ledger;
mod page;
mod read;
mod team;
mod transcript;
mod work;

use bench::{Bench, Contender, race};
use serde_json::json;
use transcript::Transcript;

fn main() {
    let mut sizes: Vec<u64> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let is_named = |part: &str| std::env::args().any(|argument| argument == part);
    let is_whole =
        sizes.is_empty() && !["history", "many", "millions", "team", "page"].into_iter().any(is_named);
    if is_whole || is_named("history") {
        let bench = Bench::new();
        history::against_ccusage(&bench);
        history::later_reports(&bench);
        interfaces::mcp(&bench);
        interfaces::http(&bench);
        audit::against_codeburn(&bench);
    }
    if is_whole || is_named("many") {
        history::many_sessions(&Bench::new(), &Bench::new());
    }
    if is_whole || is_named("millions") {
        history::millions(&Bench::new(), &Bench::new());
    }
    if is_whole || is_named("team") {
        team::fifty_peoples_year(&Bench::new());
    }
    if is_whole || is_named("page") {
        page::opening(&Bench::new(), &Bench::new());
    }
    if is_whole {
        sizes = vec![4, 100, 1_000];
    }
    if sizes.is_empty() {
        return;
    }
    ledger::check(&Bench::new());
    work::check(&Bench::new());
    files::refresh(&Bench::new());
    read::many_sessions(&Bench::new());
    for megabytes in sizes {
        let bench = Bench::new();
        let transcript = Transcript::write(&bench, megabytes);
        let slow_rounds = if megabytes > 500 { 3 } else { 9 };
        println!("\n## {megabytes} MB of {}", transcript.source);
        read::against_ccusage(&bench, &transcript, slow_rounds);
        read::as_wasm(&bench, &transcript, slow_rounds);
        refresh(&bench, &transcript, slow_rounds);
        capture::hooks(&bench, &transcript);
        autopilot::asking(&bench, &transcript);
    }
}

fn refresh(bench: &Bench, transcript: &Transcript, slow_rounds: usize) {
    let payload = json!({
        "hook_event_name": "PostToolUse", "session_id": "session", "transcript_path": transcript.path, "cwd": bench.home(),
        "model": {"id": "claude-opus-4-6", "display_name": "Opus 4.6"},
        "workspace": {"current_dir": bench.home(), "project_dir": bench.home()},
        // A subscriber's line also keeps its quota readings.
        "rate_limits": {"five_hour": {"used_percentage": 42, "resets_at": 4_000_000_000_u64}},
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
        contenders.push(Contender::new(name, slow_rounds, move || bench.peer(name, arguments).unwrap()));
    }
    race("Refresh after one new call", contenders, &payload, || transcript.append_call());
    let hook = Contender::new("carrycost hook", 400, || bench.carrycost(&["hook"]));
    race("Hook after one new call", vec![empty(), hook], &payload, || transcript.append_call());
    let plain = || bench.carrycost(&["statusline", "--style", "plain"]);
    assert!((0..200).any(|_| !bench::run(plain(), &payload).1.contains("measuring")));
    let contenders = vec![empty(), Contender::new("carrycost statusline", 400, plain)];
    race("Refresh in the plain style", contenders, &payload, || transcript.append_call());
    assert!(has_reading(), "the refreshes lost the reading");
}
