//! `watch`.

use std::io::{BufRead, BufReader};
use std::sync::mpsc;
use std::time::Duration;

use crate::sandbox::Sandbox;

#[test]
fn it_waits_for_a_session_and_follows_and_stores_it_to_its_end() {
    let sandbox = Sandbox::new();
    let mut running = sandbox.command(&["watch"]).spawn();
    let output = BufReader::new(running.0.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let expect =
        |part: &str| while !lines.recv_timeout(Duration::from_secs(30)).expect(part).contains(part) {};
    expect("Waiting for a session");
    let mut script = sandbox.script();
    let start = script.call(40_000).text();
    let file = sandbox.write(sandbox.home.join(".claude/projects/shop/s.jsonl"), &start);
    expect("L40k");
    sandbox.append(file, &script.call(15_000).text()[start.len()..]);
    expect("L55k");

    // With the agent's folder out of sight, `usage` tells only what is stored.
    let stored = || {
        let usage = sandbox.command(&["usage", "--since", "all", "--json"]);
        usage.env("CLAUDE_CONFIG_DIR", sandbox.home.join("elsewhere")).json()["total"]["calls"].clone()
    };
    assert!((0..300).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        stored() == 2
    }));
    sandbox.command(&["hook"]).stdin(r#"{"hook_event_name": "SessionEnd", "session_id": "s1"}"#).ok();
    expect("This session has ended");
}
