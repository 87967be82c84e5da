//! Folding finished work away, and the drafts that a kill leaves.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::worker::Worker;
use crate::work_agent::{Agent, card, cards, rows, shell};
use crate::work_check::{Home, runaway};

fn files(folder: &Path) -> Vec<walkdir::DirEntry> {
    walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()).collect()
}

fn every_row(folder: &Path) -> BTreeSet<String> {
    let events = files(folder).into_iter().filter(|file| file.path().extension() == Some("events".as_ref()));
    let texts: Vec<String> = events.map(|file| fs::read_to_string(file.path()).unwrap()).collect();
    texts.iter().flat_map(|text| text.lines().map(str::to_owned)).collect()
}

fn board(home: &Home) -> Value {
    home.work(&["cards", "--json"]).json()
}

fn unrated(id: &str, minute: i64) -> Worker {
    Worker::spawned(id, "rating=none").turn(minute, minute + 3).retire(minute + 3)
}

fn crowd(home: &Home, numbers: std::ops::Range<i64>) {
    numbers.for_each(|n| home.put(&unrated(&format!("u{n}"), n * 7)));
}

#[test]
fn a_check_folds_finished_tasks_once_there_are_many_and_loses_no_row() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    home.put(&runaway("t1"));
    crowd(&home, 0..99);
    home.check();
    assert!(home.source("u0").exists());
    crowd(&home, 99..120);
    sandbox.write(home.source("torn"), "v1 ts=1 id=torn row=spawn rating=1");
    sandbox.append(home.source("u1"), "no row\nv1 ts=1 id=u1 row=review\n");
    let before = (board(&home), every_row(&home.root));
    assert_eq!(home.check(), "");
    assert_eq!((board(&home), every_row(&home.root)), before);
    assert!(home.source("t1").exists() && home.source("torn").exists());
    assert_eq!(files(&home.root).len(), 9, "{:?}", files(&home.root));
}

#[test]
fn a_tidied_ledger_tells_what_an_untidied_one_tells() {
    let sandbox = Sandbox::new();
    let [tidied, plain] = ["tidied", "plain"].map(|name| Home::new(&sandbox, name));
    let mut steps: Vec<Vec<Worker>> = (1..=16)
        .map(|n| {
            let other = unrated(&format!("u{n}"), n * 60 - 50).row(n * 60 - 40, "merged");
            vec![Worker::done(&format!("c{n}"), 2, n * 60 - 10 - n, n * 60), other]
        })
        .collect();
    let part = |id, parent| Worker::spawned(id, &format!("parent={parent} rating=1"));
    let (first, resumed) =
        (part("a", "epic").turn(0, 20).retire(20), Worker::rated("r", 1).turn(0, 25).retire(25));
    steps.push(vec![first, resumed.clone()]);
    steps.push(vec![part("b", "a").turn(30, 45)]);
    let mut again = resumed.clone().row(30, "spawn rating=9").turn(30, 45);
    again.rows.drain(..resumed.rows.len());
    steps.push(vec![again, runaway("t1")]);
    let mut told = String::new();
    for workers in &steps {
        for home in [&tidied, &plain] {
            workers.iter().for_each(|worker| home.put(worker));
        }
        tidied.work(&["tidy"]).ok();
        let lines = tidied.check();
        assert_eq!(lines, plain.check());
        told += &lines;
    }
    assert_eq!(board(&tidied), board(&plain));
    for part in [
        "digest @primary c11..c15 ",
        "epic in @primary (rated 1): 35 ",
        " r in @primary (rated 1): 40 ",
        "ledger median",
    ] {
        assert_has(&told, part);
    }
}

#[test]
fn a_check_reads_no_finished_rows_and_makes_a_lost_index_again() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    (1..=15).for_each(|n| home.put(&Worker::done(&format!("c{n}"), 1, 0, 5)));
    assert_has(&home.work(&["tidy"]).ok(), "Packed 15 finished tasks.");
    assert_eq!([(); 4].map(|()| home.check().lines().count()), [1, 1, 1, 0]);
    let index = home.stored(".finished-index");
    for damaged in ["", &index[..index.len() - 9], "work-ledger-index v2\n"] {
        sandbox.write(home.store(".finished-index"), damaged);
        assert_eq!((home.check(), home.stored(".finished-index")), (String::new(), index.clone()));
    }
    let bundle = files(&home.store("@primary")).remove(0).into_path();
    fs::write(&bundle, " ".repeat(fs::read(&bundle).unwrap().len())).unwrap();
    home.put(&runaway("t1"));
    assert_has(&home.check(), "(post hoc ledger median 5.0 min/pt)");
}

#[test]
fn a_tidied_session_resumes_on_its_card_and_a_tidied_name_is_not_used_again() {
    let sandbox = Sandbox::new();
    shell(&sandbox, "git init -b main; git commit --allow-empty -m first; git checkout -b cart");
    let agent = Agent::new(&sandbox, "s1");
    agent.prompt("Go (rating: 2)").runs("git commit --allow-empty -m a").stop().send("SessionEnd", json!({}));
    Agent::new(&sandbox, "unused").send("SessionStart", json!({})).send("SessionEnd", json!({}));
    shell(&sandbox, "git checkout main; git merge cart");
    sandbox.ok(&["work", "tidy"]);
    let left: Vec<_> =
        files(&crate::work_agent::state(&sandbox)).into_iter().map(|file| file.into_path()).collect();
    assert!(left.len() == 1 && left[0].ends_with("work-branches/.lock"), "{left:?}");

    sandbox.ok(&["work", "merged", "cart"]);
    assert_eq!(rows(&sandbox, "cart", "row"), [""; 0]);
    shell(&sandbox, "git checkout cart");
    agent.send("SessionStart", json!({"source": "resume"})).prompt("More (rating: 9)").stop();
    assert_eq!(agent.rows("row parent rating"), ["spawn cart 2", "arm", "turn"]);
    assert_eq!(cards(&sandbox).len(), 1);
    assert_eq!(card(&sandbox, "cart")["tasks"][0]["turns"].as_array().unwrap().len(), 2);
    assert_eq!(Agent::new(&sandbox, "s2").prompt("Go").rows("parent")[0], "cart.2");
}

#[test]
fn the_sample_of_packed_work_still_opens() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, ".local/share/carrycost");
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/2/work-ledger");
    for file in files(&samples) {
        let name = file.path().strip_prefix(&samples).unwrap();
        sandbox.write(home.store("").join(name), fs::read(file.path()).unwrap());
    }
    assert_eq!(Agent::new(&sandbox, "s9").prompt("Go on").rows("parent rating")[0], "gift-cards 2");
    let card = card(&sandbox, "gift-cards");
    assert_eq!(
        (&card["budgetMinutes"], card["tasks"][0]["turns"].as_array().unwrap().len()),
        (&json!(30.0), 2)
    );
}

#[test]
fn a_lane_tidies_itself_and_its_rows_outlive_it() {
    let sandbox = Sandbox::new();
    let [main, mate] = ["main", "mate"].map(|name| Home::new(&sandbox, name));
    main.work(&["lane", "add", "api", mate.path()]).ok();
    crowd(&mate, 0..3);
    assert_has(&main.work(&["tidy"]).ok(), "Packed 0 ");
    crowd(&mate, 3..5);
    let before = (board(&main), every_row(&mate.root));
    mate.work(&["tidy"]).ok();
    assert_eq!(board(&main), before.0);
    main.work(&["lane", "retire", "api"]).ok();
    fs::remove_dir_all(&mate.root).unwrap();
    main.work(&["tidy"]).ok();
    assert_eq!((board(&main), every_row(&main.root)), before);
    assert_eq!(files(&main.store("api")).len(), 1);
}

#[test]
fn a_session_start_tidies_a_home_where_no_check_runs() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, ".local/share/carrycost");
    crowd(&home, 0..120);
    let before = board(&home);
    Agent::new(&sandbox, "s1").send("SessionStart", json!({"source": "startup"}));
    let patience = Instant::now() + Duration::from_secs(120);
    while !home.store(".finished-index").exists() {
        assert!(Instant::now() < patience, "nothing was tidied");
        std::thread::sleep(Duration::from_millis(20));
    }
    // It waits for the lock, and so for the end of the tidying.
    home.work(&["copy"]).ok();
    assert_eq!((home.source("u0").exists(), board(&home)), (false, before));
}

#[test]
fn rows_that_are_written_while_it_tidies_are_kept() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            for change in ["arm", "idle", "retire"].repeat(15) {
                home.work(&["event", "t1", change]).ok();
            }
        });
        while !writer.is_finished() {
            home.work(&["tidy"]).ok();
        }
    });
    let card = &board(&home)["cards"][0];
    assert_eq!((every_row(&home.root).len(), card["exclusions"].as_array().unwrap().len()), (45, 1));
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_or_a_full_disk_while_it_tidies_loses_nothing() {
    let sandbox = Sandbox::new();
    let [home, untouched] = ["main", "untouched"].map(|name| Home::new(&sandbox, name));
    for round in 0..12 {
        [&home, &untouched].iter().for_each(|home| crowd(home, round * 30..round * 30 + 30));
        if round % 3 == 0 {
            home.work(&["tidy"]).under(&format!("trap '' XFSZ; ulimit -f {}", round * 2)).outcome();
        } else {
            home.work(&["tidy"]).killed_after(Duration::from_millis(round as u64 * 12));
        }
        assert_eq!(board(&home), board(&untouched), "round {round}");
    }
    home.work(&["tidy"]).ok();
    let stored: usize =
        files(&home.store("@primary")).iter().map(|file| fs::read(file.path()).unwrap().len()).sum();
    let rows = every_row(&untouched.root);
    assert_eq!((stored, every_row(&home.root)), (rows.iter().map(|row| row.len() + 1).sum(), rows));
}

#[cfg(target_os = "linux")]
#[test]
fn a_writer_that_is_killed_leaves_no_draft() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    // The first byte that it writes kills it.
    assert_eq!(home.work(&["arm"]).under("ulimit -c 0; ulimit -f 0").outcome().code, None);
    assert_eq!(files(&home.root).len(), 0, "{:?}", files(&home.root));
}

#[test]
fn the_next_writer_removes_a_draft_that_nobody_holds() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    let [left, held, users] = [".carrycost-1.draft", ".carrycost-0.draft", "notes.draft"]
        .map(|name| sandbox.write(home.store(name), "half"));
    let lock = File::open(&held).unwrap();
    lock.lock().unwrap();
    home.work(&["arm"]).ok();
    assert_eq!([left, held, users].map(|file| Path::new(&file).exists()), [false, true, true]);
}
