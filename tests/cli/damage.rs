//! Damage to the history is found, mended without being asked, and never summed.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::store::{by_session, database, delete_transcripts, everything};
use crate::support::{Dice, START};
use crate::usage::{DAY, as_session, busy_home, calls_at, file};

const PAGE: usize = 4_096;

fn copy(sandbox: &Sandbox) -> PathBuf {
    database(sandbox).with_file_name("history.copy.db")
}

fn damaged_files(sandbox: &Sandbox) -> Vec<PathBuf> {
    let files = fs::read_dir(database(sandbox).parent().unwrap()).unwrap().map(|file| file.unwrap().path());
    files.filter(|file| file.to_str().unwrap().contains("damaged")).collect()
}

/// Twelve sessions of 60 calls over three days, stored. Returns the report on them.
fn stored_home() -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    for number in 0..12 {
        let times = Vec::from_iter((0..60).map(|call| START + number + call * DAY / 24));
        let id = format!("n{number}");
        file(&sandbox, &id, as_session(&id, &calls_at("/srv/shop", &times)));
    }
    let report = everything(&sandbox);
    (sandbox, report)
}

/// Changes the file as a failing disk does: in place, and with its time left as it was.
fn harm(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let (mut bytes, time) = (fs::read(path).unwrap(), path.metadata().unwrap().modified().unwrap());
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
    fs::File::open(path).unwrap().set_modified(time).unwrap();
}

fn some_harm(dice: &mut Dice, bytes: &mut Vec<u8>) {
    let (page, place) = (dice.below(bytes.len() / PAGE) * PAGE, dice.below(bytes.len()));
    match dice.below(6) {
        0 | 1 => bytes[page..][..PAGE].fill(0),
        2 => bytes[place] ^= 1 << dice.below(8),
        // The pointers and lengths by which SQLite finds its rows.
        3 => bytes[page + 100 * usize::from(page == 0) + dice.below(24)] ^= 1 << dice.below(8),
        4 => bytes.copy_within(page..page + PAGE, (place / PAGE).max(1) * PAGE),
        _ => bytes.truncate(place),
    }
}

/// The report, and what was said beside it.
fn answer(sandbox: &Sandbox) -> (Value, String) {
    let by = "day,project,branch,model,session,thread";
    let outcome = sandbox.command(&["usage", "--since", "all", "--by", by, "--json"]).outcome();
    assert_eq!(outcome.code, Some(0), "{outcome:?}");
    (serde_json::from_str(&outcome.stdout).unwrap(), outcome.stderr)
}

#[test]
fn seeded_damage_to_one_file_changes_no_figure_though_the_transcripts_are_gone() {
    let (sandbox, before) = stored_home();
    let audit = sandbox.ever(&["audit"]);
    delete_transcripts(&sandbox);
    let mut dice = Dice(22);
    for round in 0..40 {
        let target = if round % 4 == 3 { copy(&sandbox) } else { database(&sandbox) };
        harm(&target, |bytes| some_harm(&mut dice, bytes));
        assert_eq!(answer(&sandbox).0, before, "round {round}");
        assert!(!sandbox.command(&["doctor"]).outcome().stdout.contains("FAIL  carrycost"), "round {round}");
    }
    assert_eq!(sandbox.ever(&["audit"]), audit);
    assert!(damaged_files(&sandbox).len() > 20);
}

#[test]
fn seeded_damage_with_no_copy_is_mended_from_the_transcripts_or_told_exactly() {
    let (sandbox, before) = stored_home();
    let (whole, mut dice, mut exact) = (fs::read(database(&sandbox)).unwrap(), Dice(7), 0);
    for round in 0..40 {
        if round == 10 {
            delete_transcripts(&sandbox);
        }
        fs::remove_file(copy(&sandbox)).unwrap();
        sandbox.write(database(&sandbox), &whole);
        harm(&database(&sandbox), |bytes| some_harm(&mut dice, bytes));
        let (report, said) = answer(&sandbox);
        let (calls, lost) =
            (report["total"]["calls"].as_u64().unwrap(), report["missing"]["lost"].as_array().unwrap());
        match lost.iter().map(|loss| loss["calls"].as_u64()).sum::<Option<u64>>() {
            _ if round < 10 => assert_eq!(report["rows"], before["rows"], "round {round}"),
            Some(lost) => assert_eq!(calls + lost, 720, "round {round}"),
            None => assert_has(&said, "an unknown number of calls"),
        }
        exact += usize::from(said.contains("calls of session"));
    }
    assert!(exact > 3, "only {exact} rounds lost calls");
}

#[test]
fn a_mend_is_told_once_and_keeps_the_damaged_file_until_something_is_forgotten() {
    let (sandbox, before) = stored_home();
    harm(&database(&sandbox), |bytes| bytes[..PAGE].fill(0));
    let damaged = fs::read(database(&sandbox)).unwrap();
    // The hook's process has nobody to tell.
    sandbox.ok(&["usage", "catch-up"]);
    let ((report, said), kept) = (answer(&sandbox), damaged_files(&sandbox).remove(0));
    for part in ["history.db was damaged", "No call was lost", kept.to_str().unwrap()] {
        assert_has(&said, part);
    }
    assert!(report == before && everything(&sandbox) == before && fs::read(&kept).unwrap() == damaged);
    assert_has(&sandbox.ok(&["usage", "forget", "--session", "n1", "--yes"]), kept.to_str().unwrap());
    assert!(!kept.exists());
}

#[test]
fn lost_calls_are_named_in_every_report_until_their_transcript_is_back() {
    let (sandbox, before) = stored_home();
    let transcript = fs::read(sandbox.home.join(".claude/projects/p/n7.jsonl")).unwrap();
    delete_transcripts(&sandbox);
    for file in [database(&sandbox), copy(&sandbox)] {
        let first_block =
            "SELECT min(key) FROM objects WHERE substr(sealed, 9, 11) = x'0206636c61756465026e37'";
        let zeroed = format!("UPDATE objects SET sealed = zeroblob(99) WHERE key = ({first_block})");
        assert_eq!(Connection::open(file).unwrap().execute(&zeroed, []), Ok(1));
    }
    let words = "14 calls of session n7 on 2026-12-01";
    assert_has(&answer(&sandbox).1, words);
    for args in [&["usage", "--since", "all"][..], &["audit", "--since", "all"], &["doctor"]] {
        assert_has(&sandbox.command(args).outcome().stdout, words);
    }
    assert!(!sandbox.ok(&["usage", "--since", "2026-12-02"]).contains("Lost"));
    file(&sandbox, "n7", transcript);
    assert_eq!(everything(&sandbox), before);
}

#[test]
fn a_deleted_store_is_put_back_and_what_was_forgotten_stays_so() {
    let sandbox = busy_home();
    sandbox.ok(&["usage", "forget", "--session", "blog-one", "--yes"]);
    let before = everything(&sandbox);
    fs::remove_file(database(&sandbox)).unwrap();
    let (report, said) = answer(&sandbox);
    assert_eq!(report, before);
    assert_has(&said, "To start anew, delete both");
}

#[test]
fn a_restored_backup_is_not_ruined_by_a_leftover_journal_and_loses_nothing_newer() {
    for keeps_copy in [true, false] {
        let sandbox = busy_home();
        everything(&sandbox);
        delete_transcripts(&sandbox);
        let backup = fs::read(database(&sandbox)).unwrap();
        file(&sandbox, "later", as_session("later", &calls_at("/srv/shop", &[START])));
        everything(&sandbox);
        delete_transcripts(&sandbox);
        let (writer, journal) = (Connection::open(database(&sandbox)).unwrap(), "db-journal");
        let broken_off = "PRAGMA cache_size = 1; BEGIN; UPDATE objects SET sealed = zeroblob(20000)";
        writer.execute_batch(broken_off).unwrap();
        let left = fs::read(database(&sandbox).with_extension(journal)).unwrap();
        drop(writer);
        sandbox.write(database(&sandbox).with_extension(journal), left);
        sandbox.write(database(&sandbox), backup);
        let mut expected = vec![json!(["shop-one", 5]), json!(["later", 1]), json!(["blog-one", 2])];
        if !keeps_copy {
            fs::remove_file(copy(&sandbox)).unwrap();
            expected.remove(1);
        }
        assert_eq!(by_session(&sandbox), json!(expected));
        assert!(damaged_files(&sandbox).is_empty());
    }
}

#[test]
fn a_newer_store_is_named_and_left_as_it_is() {
    let sandbox = busy_home();
    everything(&sandbox);
    Connection::open(database(&sandbox)).unwrap().pragma_update(None, "user_version", 3).unwrap();
    let bytes = fs::read(database(&sandbox)).unwrap();
    let new = file(&sandbox, "new", as_session("new", &calls_at("/srv/shop", &[START])));
    for args in [&["usage"][..], &["usage", "forget", "--before", "today", "--yes"]] {
        assert_has(&sandbox.command(args).refused(), "history.db is from a newer carrycost");
    }
    assert_has(&sandbox.command(&["doctor"]).outcome().stdout, "newer");
    assert_eq!(sandbox.command(&["sessions"]).outcome().code, Some(0));
    assert_eq!(sandbox.ever(&["usage", &new])["total"]["calls"], 1);
    // Someone who only runs the agent is told that nothing is being stored.
    sandbox.command(&["usage", "catch-up"]).outcome();
    let start = json!({"hook_event_name": "SessionStart", "source": "resume"});
    assert_has(&sandbox.command(&["hook"]).stdin(start).ok(), "The history was not brought up to date");
    assert!(fs::read(database(&sandbox)).unwrap() == bytes, "it was changed");
}
