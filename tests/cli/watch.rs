//! `watch`.

use std::io::{BufRead, BufReader};
use std::sync::mpsc;
use std::time::Duration;

use crate::sandbox::{Running, Sandbox};

/// A running `watch`, and a function that waits until it has printed a text.
fn watching(sandbox: &Sandbox) -> (Running, impl Fn(&str) + use<>) {
    let mut running = sandbox.command(&["watch"]).spawn();
    let output = BufReader::new(running.0.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    (running, move |part| while !lines.recv_timeout(Duration::from_secs(30)).expect(part).contains(part) {})
}

fn comes_to_store(sandbox: &Sandbox, calls: u64) -> bool {
    (0..300).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        // With the agent's folder out of sight, `usage` tells only what is stored.
        let usage = sandbox.command(&["usage", "--since", "all", "--json"]);
        usage.env("CLAUDE_CONFIG_DIR", sandbox.home.join("elsewhere")).json()["total"]["calls"] == calls
    })
}

#[test]
fn a_transcript_that_is_deleted_before_the_history_is_free_loses_no_call() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    let start = script.call(40_000).text();
    let file = sandbox.write(sandbox.home.join(".claude/projects/shop/s.jsonl"), &start);
    let lock = sandbox.write(sandbox.home.join(".local/share/carrycost/history.lock"), "");
    let lock = std::fs::File::open(lock).unwrap();
    lock.lock().unwrap();
    let (_running, expect) = watching(&sandbox);
    expect("L40k");
    sandbox.append(&file, &script.call(15_000).text()[start.len()..]);
    std::fs::remove_file(file).unwrap();
    drop(lock);
    assert!(comes_to_store(&sandbox, 2));
}

#[test]
fn it_waits_for_a_session_and_follows_and_stores_it_to_its_end() {
    let sandbox = Sandbox::new();
    let (_running, expect) = watching(&sandbox);
    expect("Waiting for a session");
    let mut script = sandbox.script();
    let start = script.call(40_000).text();
    let file = sandbox.write(sandbox.home.join(".claude/projects/shop/s.jsonl"), &start);
    expect("L40k");
    sandbox.append(file, &script.call(15_000).text()[start.len()..]);
    expect("L55k");
    assert!(comes_to_store(&sandbox, 2));
    sandbox.command(&["hook"]).stdin(r#"{"hook_event_name": "SessionEnd", "session_id": "s1"}"#).ok();
    expect("This session has ended");
}
