//! The handoff database under several writers, kills, locks and damage.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rusqlite::Connection;
use serde_json::Value;

use crate::sandbox::{Run, Sandbox, assert_has};

fn database(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".local/share/carrycost/handoffs.db")
}

fn writer(sandbox: &Sandbox, summary: &str) -> Run {
    sandbox.command(&["handoff", "prepare", "--json", "--summary", summary, "--next-task", "Add tax"])
}

fn summary_of(sandbox: &Sandbox, prepared: &Value) -> Value {
    sandbox.json(&["handoff", "load", prepared["load_token"].as_str().unwrap()])["summary"].take()
}

#[test]
fn reading_creates_nothing_and_writing_creates_private_files() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["handoff", "list"]), "no handoff");
    assert_has(&sandbox.command(&["handoff", "load"]).refused(), "no handoff");
    assert_eq!(fs::read_dir(&sandbox.home).unwrap().count(), 0);
    writer(&sandbox, "one").ok();
    let mode = |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let file = database(&sandbox);
    assert_eq!((mode(&file), mode(file.parent().unwrap())), (0o600, 0o700));
}

#[test]
fn twelve_writers_lose_nothing_and_outlast_the_list_of_words() {
    let sandbox = &Sandbox::new();
    let written: Vec<(String, Value)> = std::thread::scope(|scope| {
        let write = move |summary: String| (summary.clone(), writer(sandbox, &summary).json());
        let work = |one| {
            scope.spawn(move || (0..11).map(|round| write(format!("{one} {round}"))).collect::<Vec<_>>())
        };
        (0..12).map(work).collect::<Vec<_>>().into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(
        written.iter().map(|(_, prepared)| &prepared["load_token"]).collect::<HashSet<_>>().len(),
        132
    );
    for (summary, prepared) in &written {
        assert_eq!(summary_of(sandbox, prepared), *summary);
    }
}

#[test]
fn a_kill_in_mid_write_loses_no_acknowledged_handoff() {
    let sandbox = Sandbox::new();
    let summary = "word ".repeat(1_900);
    let mut acknowledged = vec![writer(&sandbox, &summary).json()];
    let journal = database(&sandbox).with_extension("db-journal");
    let (mut cut_short, deadline) = (0, Instant::now() + Duration::from_secs(60));
    while cut_short < 5 {
        assert!(Instant::now() < deadline, "no kill fell inside a write");
        let mut running = writer(&sandbox, &summary).spawn();
        while !journal.exists() && running.0.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(cut_short * 50));
        running.0.kill().and_then(|()| running.0.wait()).unwrap();
        cut_short += u64::from(journal.exists());
        let mut printed = String::new();
        running.0.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        acknowledged.extend(serde_json::from_str::<Value>(&printed));
        acknowledged.push(writer(&sandbox, &summary).json());
    }
    assert!(acknowledged.iter().all(|prepared| summary_of(&sandbox, prepared) == summary));
    let check =
        Connection::open(database(&sandbox))
            .unwrap()
            .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0));
    assert_eq!(check.unwrap(), "ok");
}

#[test]
fn a_locked_database_gives_a_message() {
    let sandbox = Sandbox::new();
    let prepared = writer(&sandbox, "kept").json();
    let holder = Connection::open(database(&sandbox)).unwrap();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert_has(&writer(&sandbox, "late").refused(), "is locked by another program");
    drop(holder);
    assert_eq!(summary_of(&sandbox, &prepared), "kept");
}

#[test]
fn a_damaged_or_newer_database_is_named_and_left_as_it_is() {
    let sandbox = Sandbox::new();
    writer(&sandbox, "kept").ok();
    let file = database(&sandbox);
    let sound = fs::read(&file).unwrap();
    let with_version = |version: u8| [&sound[..63], &[version], &sound[64..]].concat();
    for (content, message) in [
        (b"not a database, but somebody's notes".to_vec(), "is damaged"),
        (sound[..5_000].to_vec(), "is damaged"),
        (with_version(3), "has version 3"),
        (with_version(0), "is no handoff database"),
    ] {
        fs::write(&file, &content).unwrap();
        for run in [
            writer(&sandbox, "new"),
            sandbox.command(&["handoff", "load"]),
            sandbox.command(&["handoff", "list"]),
        ] {
            assert_has(&run.refused(), message);
        }
        assert_eq!(fs::read(&file).unwrap(), content);
    }
}
