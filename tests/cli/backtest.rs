//! `carrycost backtest`.

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn a_folder_is_replayed_and_a_bad_file_is_named_and_skipped() {
    let sandbox = Sandbox::new();
    let demo = carrycost::demo::transcript(0);
    sandbox.write("logs/session.jsonl", &demo);
    sandbox.write("logs/fork.jsonl", &demo);
    sandbox.write("logs/notes.jsonl", "not a transcript\n");
    let outcome = sandbox.command(&["backtest", "logs", "absent.jsonl"]).outcome();
    assert_eq!(outcome.code, Some(0));
    assert_has(&outcome.stdout, "A simulation of 206 calls in 2 segments");
    assert_has(&outcome.stderr, "notes.jsonl is not a transcript");
    assert_has(&outcome.stderr, "absent.jsonl");

    let policies = &sandbox.json(&["backtest", "logs/session.jsonl"])["policies"];
    let names: Vec<_> =
        policies.as_array().unwrap().iter().map(|policy| policy["name"].as_str().unwrap()).collect();
    assert_eq!(
        names,
        [
            "never",
            "100k",
            "150k",
            "200k",
            "amber",
            "red",
            "advice",
            "hindsight",
            "window",
            "autopilot",
            "limit"
        ]
    );
    assert_eq!(policies[7]["share"], 1.0);
}

#[test]
fn with_no_path_it_takes_the_users_own_transcripts() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.command(&["backtest"]).refused(), "found no transcript");
    sandbox.write(sandbox.home.join(".claude/projects/shop/s.jsonl"), carrycost::demo::transcript(0));
    sandbox.write(sandbox.home.join(".claude/projects/shop/just-opened.jsonl"), "");
    assert_eq!(sandbox.json(&["backtest"])["calls"], 206);
}
