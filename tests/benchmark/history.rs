//! `usage`: beside ccusage on a well-used home, and alone on a store of millions of calls.

use std::fmt::Write;
use std::fs;

use crate::bench::{self, Bench, Contender, race};
use crate::transcript;

pub const SESSIONS: usize = 500;
pub const HOME_BYTES: usize = 600_000_000;
const CALLS_IN_SESSION: u64 = 200;
/// The transcripts of this many calls are written, stored and deleted at a time.
const CALLS_AT_ONCE: u64 = 500_000;

fn stored_calls(bench: &Bench) -> u64 {
    let report = bench::run(bench.carrycost(&["usage", "--by", "agent", "--since", "all", "--json"]), "").1;
    serde_json::from_str::<serde_json::Value>(&report).unwrap()["total"]["calls"].as_u64().unwrap()
}

pub fn against_ccusage(bench: &Bench) {
    let source = transcript::write_sessions(bench, SESSIONS, HOME_BYTES / SESSIONS);
    println!("\n## {SESSIONS} sessions and 600 MB of {source}, with {} calls", stored_calls(bench));
    let later = || bench.carrycost(&["usage", "--since", "all"]);
    let first = || {
        bench.forget_history();
        later()
    };
    let ccusage = || bench.peer("ccusage", &["daily", "--offline"]);
    let peer = ccusage().map(|_| Contender::new("ccusage daily", 7, || ccusage().unwrap()));
    let ours =
        [Contender::new("carrycost, first read", 7, first), Contender::new("carrycost, later", 7, later)];
    race("Usage by day", peer.into_iter().chain(ours).collect(), "", || {});
    println!("\nPeak memory: first read {}, ccusage {}", bench.peak(Some(first())), bench.peak(ccusage()));
}

/// On a home that [`against_ccusage`] has filled.
pub fn later_reports(bench: &Bench) {
    let commands: [&[&str]; 7] = [
        &["audit"],
        &["sessions"],
        &["backtest"],
        &["usage"],
        &["audit", "--compare", "--period", "7d"],
        &["quota"],
        &["report", "--overview", "-o", "overview.html"],
    ];
    let names = commands.map(|arguments| arguments.join(" "));
    let later = |(name, arguments): (_, &'static [&str])| {
        bench::run(bench.carrycost(arguments), "");
        Contender::new(name, 9, move || bench.carrycost(arguments))
    };
    race("A later report", names.iter().map(String::as_str).zip(commands).map(later).collect(), "", || {});
}

pub fn millions(small: &Bench, large: &Bench) {
    println!();
    for (bench, calls) in [(small, 1_000_000), (large, 10_000_000)] {
        for first in (0..calls).step_by(CALLS_AT_ONCE as usize) {
            let folder = transcript::folder(bench);
            for session in first / CALLS_IN_SESSION..(first + CALLS_AT_ONCE) / CALLS_IN_SESSION {
                fs::write(folder.join(format!("{session}.jsonl")), bare_session(session)).unwrap();
            }
            assert_eq!(stored_calls(bench), first + CALLS_AT_ONCE);
            fs::remove_dir_all(folder).unwrap();
        }
        println!(
            "{calls} stored calls: {} MB on disk",
            fs::metadata(bench.store()).unwrap().len() / 1_000_000
        );
    }
    let by_month = |bench: &Bench| bench.carrycost(&["usage", "--by", "month", "--since", "all"]);
    let contenders = vec![
        Contender::new("a million calls", 7, || by_month(small)),
        Contender::new("ten million", 7, || by_month(large)),
    ];
    race("Usage by month", contenders, "", || {});
}

/// Ten times the sessions should take ten times as long. A tenth of them are forks, and each has a subagent beside it.
pub fn many_sessions(few: &Bench, many: &Bench) {
    for (bench, sessions) in [(few, 3_000), (many, 30_000)] {
        let folder = transcript::folder(bench);
        for session in 0..sessions {
            let calls = |session| String::from_iter(bare_session(session).split_inclusive('\n').take(5));
            let (id, parent) = (format!("{session:036}"), format!("{:036}", session.max(1) - 1));
            let copied =
                if session % 10 == 9 { calls(session - 1).replace(&parent, &id) } else { String::new() };
            fs::write(folder.join(format!("{id}.jsonl")), copied + &calls(session)).unwrap();
            fs::write(folder.join(format!("agent-{session}.jsonl")), calls(session).replace("msg_", "msg_a"))
                .unwrap();
        }
    }
    let commands: [&[&str]; 3] =
        [&["usage", "--since", "all"], &["sessions", "--days", "9999"], &["backtest"]];
    for arguments in commands {
        let first = |bench: &Bench| {
            bench.forget_history();
            bench.carrycost(arguments)
        };
        let contenders = vec![
            Contender::new("3,000 sessions", 3, || first(few)),
            Contender::new("30,000 sessions", 3, || first(many)),
        ];
        race(&format!("A first `{}`", arguments[0]), contenders, "", || {});
    }
}

/// Calls and nothing else. Sessions begin half an hour apart, and change their branch every 50 calls.
fn bare_session(session: u64) -> String {
    let mut text = String::new();
    for call in 0..CALLS_IN_SESSION {
        let at = jiff::Timestamp::from_second(1_700_000_000 + (session * 1_800 + call * 20) as i64).unwrap();
        let (project, branch, read) = (session % 20, call / 50, 20_000 + call * 900);
        let _ = writeln!(
            text,
            r#"{{"type":"assistant","sessionId":"{session:036}","cwd":"/srv/project-{project}","gitBranch":"feat/{branch}","timestamp":"{at}","message":{{"id":"msg_{session}_{call}","role":"assistant","model":"claude-opus-4-6","usage":{{"input_tokens":3,"cache_read_input_tokens":{read},"cache_creation_input_tokens":900,"output_tokens":400}}}}}}"#
        );
    }
    text
}
