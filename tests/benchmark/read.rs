//! Reading whole transcripts: against ccusage, as WebAssembly, and on one core against all.

use std::process::Command;

use crate::bench::{self, Bench, Contender, race};
use crate::transcript::{self, Transcript};

const WASM_READER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/benchmark/wasm.mjs");
/// The transcripts' calls are older than the usual 30 days.
const ALL_SESSIONS: [&str; 3] = ["sessions", "--days", "99999"];

pub fn against_ccusage(bench: &Bench, transcript: &Transcript, rounds: usize) {
    let ours = || bench.carrycost(&["status", transcript.path.to_str().unwrap(), "--json"]);
    let ccusage = || bench.peer("ccusage", &["claude", "session", "--offline"]);
    let mut contenders = vec![Contender::new("carrycost status", rounds, ours)];
    contenders
        .extend(ccusage().map(|_| Contender::new("ccusage claude session", rounds, || ccusage().unwrap())));
    race("Full read", contenders, "", || {});
    let peak =
        |command: Command| bench.peak_memory(&command).map_or("unknown".to_owned(), |mb| format!("{mb} MB"));
    println!(
        "\nPeak memory: carrycost {}, ccusage {}",
        peak(ours()),
        ccusage().map_or("not run".to_owned(), peak)
    );
}

/// Like the wasm, the binary reads on one thread here.
pub fn as_wasm(bench: &Bench, transcript: &Transcript, rounds: usize) {
    if ["node", "taskset"].iter().any(|program| bench.command(program, &["--version"]).output().is_err()) {
        return println!("\nThe wasm was not timed: that needs Node and taskset.");
    }
    let wasm = |times| bench.command("node", &[WASM_READER, transcript.path.to_str().unwrap(), times]);
    let (binary, path) = (bench::binary(), transcript.path.to_str().unwrap());
    let native = || bench.command("taskset", &["-c", "0", &binary, "status", path, "--json"]);
    let contenders = vec![
        Contender::new("carrycost status", rounds, native),
        Contender::new("wasm, first read", rounds, || wasm("1")).self_timed(),
        Contender::new("wasm, second read", rounds, || wasm("2")).self_timed(),
    ];
    race("Full read on one thread", contenders, "", || {});
}

pub fn many_sessions(bench: &Bench) {
    if bench.command("taskset", &["-c", "0", "true"]).status().ok().is_none_or(|status| !status.success()) {
        return println!("\nOne core was not timed against all: that needs taskset.");
    }
    transcript::write_sessions(bench, 32, 4_000_000);
    for arguments in [&ALL_SESSIONS[..], &["backtest"]] {
        let (command, binary) = (arguments[0], bench::binary());
        let pinned = [&["-c", "0", &*binary], arguments].concat();
        let first = |command| {
            bench.forget_history();
            command
        };
        let on_one_core = || first(bench.command("taskset", &pinned));
        let contenders = vec![
            Contender::new("every core", 7, || first(bench.carrycost(arguments))),
            Contender::new("one core", 7, on_one_core),
        ];
        race(&format!("A first `{command}` on 32 files of 4 MB"), contenders, "", || {});
    }
}
