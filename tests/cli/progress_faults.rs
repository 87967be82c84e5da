//! The progress record under bad input, damage, kills and races.

use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use crate::progress::{open, progress};
use crate::sandbox::{Sandbox, assert_has};

fn names(sandbox: &Sandbox) -> Vec<String> {
    let shown = progress(sandbox, "show --json").json();
    shown["evidence"].as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_refusal_writes_nothing_and_does_not_repeat_the_secret() {
    let sandbox = Sandbox::new();
    assert_has(&progress(&sandbox, "open password=swordfish --in-repo").refused(), "a secret");
    assert!(!sandbox.project.join(".carrycost").exists());
    let file = open(&sandbox, "");
    let before = fs::read(&file).unwrap();
    let complaint = progress(&sandbox, "record risk password=swordfish --name r").refused();
    assert!(complaint.contains("a secret") && !complaint.contains("swordfish"));
    assert_eq!(fs::read(&file).unwrap(), before);
}

#[test]
fn an_id_or_a_link_cannot_lead_out_of_the_store() {
    let sandbox = Sandbox::new();
    for id in ["../x", "a/b", "a\\b", "..", "", &sandbox.home.join("x").to_string_lossy()] {
        for command in ["open Ship", "show"] {
            assert_has(&progress(&sandbox, &format!("{command} --task '{id}'")).refused(), "1 to 64 letters");
        }
    }
    let (file, outside) = (open(&sandbox, "--in-repo"), sandbox.home.join("outside"));
    fs::rename(&file, &outside).unwrap();
    std::os::unix::fs::symlink(&outside, &file).unwrap();
    assert_has(&progress(&sandbox, "record plan Go").refused(), "a link");
}

#[test]
fn damage_is_named_and_left_as_it_is() {
    let sandbox = Sandbox::new();
    let file = open(&sandbox, "");
    progress(&sandbox, "record plan Café").ok();
    let sound = fs::read_to_string(&file).unwrap();
    for (damaged, place) in [
        (&sound.as_bytes()[..sound.len() - 9], "line 3"),
        (&sound.as_bytes()[..sound.find('é').unwrap() + 1], "line 3"),
        (sound.replace("\"open\"", "\"opne\"").as_bytes(), "line 2"),
        (sound.replace("\"version\":1", "\"version\":2").as_bytes(), "line 1"),
        (b"", "line 1"),
    ] {
        fs::write(&file, damaged).unwrap();
        for command in ["record plan Go", "update", "next", "close"] {
            assert_has(&progress(&sandbox, command).refused(), &format!("{file}, {place}"));
        }
        assert_has(&progress(&sandbox, "open Ship --task task-1").refused(), "already");
        assert_has(&progress(&sandbox, "list").outcome().stderr, &file);
        assert_eq!(fs::read(&file).unwrap(), damaged);
    }
}

#[test]
fn concurrent_writers_lose_nothing() {
    let sandbox = &Sandbox::new();
    open(sandbox, "");
    thread::scope(|scope| {
        for writer in 0..16 {
            scope.spawn(move || progress(sandbox, &format!("record risk Risky --name r{writer}")).ok());
            scope.spawn(|| progress(sandbox, "update").ok());
        }
    });
    assert_eq!(names(sandbox).len(), 16);
}

#[test]
fn a_kill_keeps_what_was_acknowledged() {
    let sandbox = Sandbox::new();
    open(&sandbox, "");
    for round in 0..30 {
        let doomed = progress(&sandbox, &format!("record risk Risky --name killed{round}")).spawn();
        thread::sleep(Duration::from_micros(round * 500));
        drop(doomed);
        progress(&sandbox, &format!("record risk Risky --name kept{round}")).ok();
    }
    assert_eq!(names(&sandbox).iter().filter(|name| name.starts_with("kept")).count(), 30);
}

#[test]
fn a_closure_that_cannot_be_stored_is_unconfirmed_and_can_be_made_later() {
    let sandbox = Sandbox::new();
    open(&sandbox, "");
    progress(&sandbox, "record outcome Dropped --status cancelled").ok();
    let mut shell = Command::new("/bin/sh");
    shell.args([
        "-c",
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" progress close --json",
        env!("CARGO_BIN_EXE_carrycost"),
    ]);
    let output = shell
        .current_dir(&sandbox.project)
        .env_clear()
        .envs(crate::support::clock_variables())
        .env("HOME", &sandbox.home)
        .output()
        .unwrap();
    let failed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_eq!([&failed["readiness"], &failed["closure"]], ["not_ready", "closure_unconfirmed"]);
    let later = progress(&sandbox, "close --json").json();
    assert_eq!((&later["key"], later["closure"].as_str()), (&failed["key"], Some("closed")));
}

#[test]
fn escapes_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let raw = |line| progress(&sandbox, line).env("NO_COLOR", "").env("CLICOLOR_FORCE", "1").ok();
    raw("open 'a\u{1b}[2jb'");
    raw("record question 'c\u{1b}[2jd' --name 'e\u{1b}[2jf' --about scope");
    for command in ["next", "update --detail", "show", "list"] {
        assert_has(&raw(command), "?[2j");
    }
}
