//! `carrycost work spawn|event|pr-ready|merged`, and the recording that the hook shares with them.

use std::fs;

use crate::sandbox::{Sandbox, assert_has};
use crate::work_agent::{Agent, card, events, exclusions, rows, state};

fn work(sandbox: &Sandbox, words: &str) -> String {
    sandbox.ok(&["work"].into_iter().chain(words.split(' ')).collect::<Vec<_>>()).trim().to_owned()
}

fn live(sandbox: &Sandbox, part: &str) -> Option<String> {
    fs::read_to_string(state(sandbox).join(format!("t1.busy-{part}"))).ok()
}

#[test]
fn rows_follow_the_live_records_seq() {
    let sandbox = Sandbox::new();
    let generation = work(&sandbox, "event t1 arm --source mate --event user-prompt-submit");
    assert_eq!(live(&sandbox, "gen"), Some(format!("{generation}\n")));
    work(&sandbox, &format!("event t1 idle --gen {generation} --event stop"));
    let record = live(&sandbox, "state").unwrap();
    assert!(
        record.starts_with(&format!("v1 gen={generation} seq=2 state=idle ")) && record.lines().count() == 1
    );
    work(&sandbox, "event t1 BUSY");
    work(&sandbox, "event t1 retire");
    assert_eq!(
        rows(&sandbox, "t1", "row seq state source event"),
        [
            "arm 1 busy mate user-prompt-submit",
            "turn 2 idle command stop",
            "turn 3 busy command",
            "retire 4 retired command"
        ]
    );
    assert_eq!(live(&sandbox, "gen"), None);
    assert_has(&sandbox.command(&["work", "event", "t1", "idle"]).refused(), "t1 has no live worker");
}

#[test]
fn a_relaunch_keeps_both_incarnations_and_refuses_the_stale_one() {
    let sandbox = Sandbox::new();
    let [old, new] = [(); 2].map(|()| work(&sandbox, "event t1 arm-idle"));
    for change in ["busy", "idle", "retire"] {
        assert_has(&sandbox.command(&["work", "event", "t1", change, "--gen", &old]).refused(), "superseded");
    }
    work(&sandbox, &format!("event t1 busy --gen {new}"));
    assert_eq!(rows(&sandbox, "t1", "gen seq"), [format!("{old} 1"), format!("{new} 1"), format!("{new} 2")]);
}

#[test]
fn a_spawn_freezes_the_rating_and_parent_and_an_unseen_agent_is_unmeasured() {
    let sandbox = Sandbox::new();
    for title in ["Secret plan (rating: 3 by=R) (parent: epic)", "Secret plan (rating: 8)"] {
        sandbox.ok(&["work", "spawn", "t1", "--title", title, "--harness", "pi", "--capture", "unsupported"]);
    }
    work(&sandbox, "spawn t2");
    assert_eq!(rows(&sandbox, "t1", "harness parent rating rater"), ["pi epic 3 R", "pi 8"]);
    assert!(!events(&sandbox, "t1").contains("Secret"));
    let epic = card(&sandbox, "epic");
    assert_eq!((epic["rating"].as_f64(), epic["minutes"].as_f64()), (Some(3.0), None));
    assert_eq!(exclusions(&epic), ["unmeasured"]);
    assert_eq!(exclusions(&card(&sandbox, "t2"))[0], "unrated");
    let mistyped = sandbox.command(&["work", "spawn", "t3", "--title", "(rating: hard)"]).outcome();
    assert_has(&mistyped.stderr, "the task is unrated");
}

#[test]
fn twelve_processes_neither_interleave_nor_skip_a_seq_and_stamp_once() {
    let sandbox = Sandbox::new();
    let generation = work(&sandbox, "event t1 arm");
    let agent = Agent::new(&sandbox, "s1");
    std::thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| {
                agent.prompt("Go on");
                for words in [
                    "event t1 busy",
                    "event t1 idle",
                    "pr-ready t1 --pr https://example.invalid/pr/1",
                    "merged t1",
                ] {
                    work(&sandbox, words);
                }
            });
        }
    });
    let (turns, stamps): (Vec<_>, Vec<_>) =
        rows(&sandbox, "t1", "gen seq pr").into_iter().partition(|row| row.starts_with(&generation));
    assert_eq!(turns, (1..=25).map(|seq| format!("{generation} {seq}")).collect::<Vec<_>>());
    assert_eq!(stamps, ["https://example.invalid/pr/1", ""]);
    assert!(events(&sandbox, "t1").lines().all(|line| line.rfind("v1 ts=") == Some(0)));
    assert_eq!(agent.rows("seq")[1..], (1..=12).map(|seq| seq.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_failed_append_is_silent_and_counted_and_leaves_the_card_incomplete() {
    let sandbox = Sandbox::new();
    work(&sandbox, "event t1 arm");
    let (file, aside) = (state(&sandbox).join("work-ledger/t1.events"), sandbox.home.join("aside"));
    fs::rename(&file, &aside).unwrap();
    fs::create_dir(&file).unwrap();
    for words in ["event t1 idle", "spawn t1", "merged t1"] {
        assert_eq!(work(&sandbox, words), "");
    }
    assert_has(&live(&sandbox, "state").unwrap(), " seq=2 state=idle ");
    let errors = fs::read_to_string(file.with_file_name(".errors")).unwrap();
    assert_eq!(errors.lines().filter(|line| line.contains(" id=t1 cannot append to ")).count(), 3);
    fs::remove_dir(&file).and_then(|()| fs::rename(&aside, &file)).unwrap();
    work(&sandbox, "event t1 busy");
    assert_eq!(rows(&sandbox, "t1", "seq"), ["1", "3"]);
    assert!(exclusions(&card(&sandbox, "t1")).contains(&"incomplete"));
}

#[test]
fn no_row_is_written_without_its_live_record() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(state(&sandbox).join("t1.busy-state")).unwrap();
    assert_has(&sandbox.command(&["work", "event", "t1", "arm"]).refused(), "t1.busy-state");
    assert_eq!((events(&sandbox, "t1"), live(&sandbox, "gen")), (String::new(), None));
}

#[test]
fn a_torn_row_and_an_edited_record_spoil_no_later_row() {
    let sandbox = Sandbox::new();
    sandbox.write(state(&sandbox).join("work-ledger/t1.events"), "v1 ts=17");
    sandbox.write(state(&sandbox).join("t1.busy-gen"), "\u{feff}g1\r\n");
    sandbox.write(state(&sandbox).join("t1.busy-state"), "\u{feff}v1 gen=g1 seq=7 state=busy\r\nmore\r\n");
    work(&sandbox, "event t1 idle --gen g1");
    assert_eq!(rows(&sandbox, "t1", "gen seq"), ["", "g1 8"]);
}

#[test]
fn an_id_names_no_path_outside_the_ledger() {
    let sandbox = Sandbox::new();
    for id in ["../t1", "/t1", "..", "", "a b"] {
        for words in
            [&["spawn", id][..], &["event", id, "arm"], &["merged", id], &["spawn", "t1", "--parent", id]]
        {
            assert_has(&sandbox.command(&[&["work"], words].concat()).refused(), "expected a task id");
        }
    }
    assert!(!state(&sandbox).exists());
    let mut agent = Agent::new(&sandbox, "../../s1");
    agent.variables.push(("CARRYCOST_CARD", "../../card"));
    agent.prompt("(parent: ../../epic)");
    assert_eq!(
        [rows(&sandbox, "s1", "parent")[0].clone(), rows(&sandbox, "card", "parent")[0].clone()],
        ["card", "epic"]
    );
}

#[test]
fn a_hook_gives_up_on_a_held_lock_and_the_file_alone_locks_nothing() {
    let sandbox = Sandbox::new();
    let lock = fs::File::open(sandbox.write(state(&sandbox).join("s1.busy-lock"), "")).unwrap();
    lock.lock().unwrap();
    let agent = Agent::new(&sandbox, "s1");
    assert_eq!(agent.prompt("Go").rows("row"), [""; 0]);
    assert_has(&fs::read_to_string(state(&sandbox).join("work-ledger/.errors")).unwrap(), "cannot lock");
    lock.unlock().unwrap();
    assert_eq!(agent.prompt("Go").rows("row"), ["spawn", "arm"]);
}
