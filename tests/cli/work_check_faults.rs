//! `carrycost work check` when files fail, and beside other checks.

use std::fs::{self, File};
use std::process::Command;

use crate::sandbox::{Sandbox, assert_has};
use crate::work_check::{Home, runaway};

#[test]
fn a_cursor_that_cannot_be_written_means_silence_and_the_edge_comes_later() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    home.put(&runaway("t1"));
    for _ in 0..2 {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" work check --home \"$1\""]);
        shell
            .args([env!("CARGO_BIN_EXE_carrycost"), home.path()])
            .env_clear()
            .envs(crate::support::clock_variables())
            .env("HOME", &sandbox.home);
        let output = shell.output().unwrap();
        assert_eq!((output.status.code(), output.stdout, output.stderr), (Some(0), vec![], vec![]));
    }
    assert_has(&home.check(), "over-budget t1");
}

#[test]
fn with_no_store_the_check_is_silent_and_the_other_commands_say_why() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    home.put(&runaway("t1"));
    sandbox.write(home.root.join("data"), "");
    assert_eq!(home.check(), "");
    assert_has(&home.work(&["copy"]).refused(), "Not a directory");
    assert_has(&home.work(&["arm"]).refused(), "Not a directory");
    let cards = home.work(&["cards"]).outcome();
    assert_has(&cards.stdout, "over 3x");
    assert_has(&cards.stderr, "cannot read ");
}

#[test]
fn a_ledger_that_cannot_be_read_is_not_an_empty_one() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    sandbox.write(home.root.join("state/work-ledger"), "");
    assert_has(&home.work(&["cards", "--json"]).refused(), "cannot read ");
}

#[test]
fn a_cursor_of_another_version_is_told_once_and_kept() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    home.put(&runaway("t1"));
    let cursor = sandbox.write(home.store(".cursor"), "work-ledger-cursor v2\n");
    assert_has(&home.check(), &format!("newer carrycost; to start again, delete {cursor}\n"));
    assert_eq!([home.check(), home.stored(".cursor")], ["", "work-ledger-cursor v2\n"]);
    fs::remove_file(&cursor).unwrap();
    assert_has(&home.check(), "over-budget t1");
    sandbox.write(&cursor, b"\xff");
    assert_has(&home.check(), "check error: the cursor ");
}

#[test]
fn a_file_that_cannot_be_read_is_told_once_and_hides_no_other() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    sandbox.write(home.source("bytes"), b"\xff\xfe\n");
    home.put(&runaway("t1"));
    std::os::unix::fs::symlink(sandbox.write("secret", "secret\n"), home.source("link")).unwrap();
    let told = home.check();
    assert_has(&told, "over-budget t1");
    assert_has(&told, "link.events: it is not a plain file");
    assert!(!home.store("@primary/link.events").exists());

    File::create(home.source("huge")).unwrap().set_len(65 << 20).unwrap();
    let huge = home.source("huge");
    let line = format!("work-ledger: check error: cannot read {}: it is larger than 64 MB\n", huge.display());
    assert_eq!([home.check(), home.check()], [line, String::new()]);
    assert_eq!(home.work(&["copy"]).outcome().code, Some(1));
}

#[test]
fn a_link_in_the_store_is_not_written_through() {
    let sandbox = Sandbox::new();
    let (home, outside) = (Home::new(&sandbox, "main"), sandbox.write("outside", ""));
    home.put(&runaway("t1"));
    fs::create_dir_all(home.store("@primary")).unwrap();
    std::os::unix::fs::symlink(&outside, home.store("@primary/t1.events")).unwrap();
    assert_has(&home.check(), "t1.events: it is not a plain file");
    assert_eq!(fs::read_to_string(outside).unwrap(), "");
}

#[test]
fn a_copy_that_was_cut_short_is_finished() {
    let sandbox = Sandbox::new();
    let (home, rows) = (Home::new(&sandbox, "main"), runaway("t1").rows);
    let (cut, last_row) = (&rows[..rows.len() - 9], rows.split_inclusive('\n').next_back().unwrap());
    let merged = "v1 ts=9 id=t1 row=merged\n";
    for (source, stored) in [(&*rows, &rows), (last_row, &rows), (merged, &format!("{cut}\n{merged}"))] {
        sandbox.write(home.store("@primary/t1.events"), cut);
        sandbox.write(home.source("t1"), source);
        home.work(&["copy"]).ok();
        assert_eq!(&home.stored("@primary/t1.events"), stored);
    }
}

#[test]
fn twelve_checks_at_once_tell_each_edge_once() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    (0..40).for_each(|n| home.put(&runaway(&format!("t{n}"))));
    let told: String = std::thread::scope(|scope| {
        [0; 12].map(|_| scope.spawn(|| home.check())).map(|check| check.join().unwrap()).concat()
    });
    for id in (0..40).map(|n| format!("t{n}")) {
        assert_eq!(told.matches(&format!("over-budget {id} ")).count(), 1);
        assert_eq!(home.stored(&format!("@primary/{id}.events")), runaway(&id).rows);
    }
}

#[test]
fn a_killed_check_leaves_no_lock_and_no_half_row() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    let ids: Vec<String> = (0..500).map(|n| format!("t{n}")).collect();
    ids.iter().for_each(|id| home.put(&runaway(id)));
    let mut check = home.work(&["check"]).spawn();
    // The first copy is made under the lock.
    while !home.store("@primary").exists() {
        assert!(check.0.try_wait().unwrap().is_none() || home.store("@primary").exists());
        std::thread::yield_now();
    }
    drop(check);
    home.put(&runaway("later"));
    assert_has(&home.check(), "over-budget later");
    for id in &ids {
        assert_eq!(home.stored(&format!("@primary/{id}.events")), runaway(id).rows);
    }
}
