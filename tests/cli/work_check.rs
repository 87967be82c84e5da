//! `carrycost work check`, `copy` and `cards` in one home.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, assert_has};
use crate::support::worker::{START, Worker};

pub struct Home<'a> {
    pub sandbox: &'a Sandbox,
    pub root: PathBuf,
}

impl<'a> Home<'a> {
    pub fn new(sandbox: &'a Sandbox, name: &str) -> Self {
        let root = sandbox.home.join(name);
        fs::create_dir_all(&root).unwrap();
        Self { sandbox, root }
    }

    pub fn path(&self) -> &str {
        self.root.to_str().unwrap()
    }

    pub fn work(&self, arguments: &[&str]) -> Run {
        self.sandbox.command(&[&["work", "--home", self.path()], arguments].concat())
    }

    #[track_caller]
    pub fn check(&self) -> String {
        self.work(&["check"]).ok()
    }

    /// Each card as `lane/id`, in order.
    #[track_caller]
    pub fn cards(&self) -> Vec<String> {
        let board = self.work(&["cards", "--json"]).json();
        let name = |card: &Value| format!("{}/{}", card["lane"], card["id"]).replace('"', "");
        let mut names: Vec<String> = board["cards"].as_array().unwrap().iter().map(name).collect();
        names.sort();
        names
    }

    pub fn source(&self, id: &str) -> PathBuf {
        self.root.join(format!("state/work-ledger/{id}.events"))
    }

    pub fn store(&self, path: &str) -> PathBuf {
        self.root.join("data/work-ledger").join(path)
    }

    #[track_caller]
    pub fn stored(&self, path: &str) -> String {
        fs::read_to_string(self.store(path)).unwrap()
    }

    pub fn put(&self, worker: &Worker) {
        self.sandbox.write(self.source(&worker.id), &worker.rows);
        if let Some((generation, state)) = &worker.live {
            self.sandbox.write(self.root.join(format!("state/{}.busy-gen", worker.id)), generation);
            self.sandbox.write(self.root.join(format!("state/{}.busy-state", worker.id)), state);
        }
    }
}

/// In flight, at 3.5 times its budget.
pub fn runaway(id: &str) -> Worker {
    Worker::rated(id, 2).turn(0, 70)
}

/// Everything under `folder`, with its time and content.
pub fn contents(folder: &Path) -> Vec<String> {
    let describe = |entry: walkdir::DirEntry| {
        let modified = entry.metadata().unwrap().modified().unwrap();
        format!("{:?} {modified:?} {:?}", entry.path(), fs::read_to_string(entry.path()).ok())
    };
    walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap).map(describe).collect()
}

#[test]
fn with_no_ledger_there_are_no_cards_and_nothing_is_made() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok(&["work", "check"]), "");
    assert_eq!(sandbox.json(&["work", "cards"])["cards"], json!([]));
    assert_has(&sandbox.ok(&["work", "cards"]), "No cards in ");
    assert_eq!(fs::read_dir(&sandbox.home).unwrap().count(), 0);
}

#[test]
fn an_edge_is_printed_once_and_a_quiet_check_writes_nothing() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    home.put(&runaway("t1"));
    assert_eq!(
        home.check(),
        "work-ledger: over-budget t1 in @primary (rated 2): 70 worker-min = 3.5x budget, crossed 3x \
         (post hoc inherited median 9.9 min/pt); capture complete\n"
    );
    assert!(home.stored(".cursor").starts_with("work-ledger-cursor v1\n"));
    let before = contents(&home.root);
    assert_eq!([home.check(), home.check()], ["", ""]);
    assert_eq!(contents(&home.root), before);
}

#[test]
fn a_live_record_ahead_of_the_ledger_is_dead_capture_at_the_second_check() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    home.put(&Worker::rated("t1", 2).turn(0, 1).unrecorded("busy").unrecorded("idle"));
    let dead = "work-ledger: capture dead in @primary: 1 tasks, ledger 2 rows behind\n";
    assert_eq!([home.check(), home.check(), home.check()], ["", dead, ""]);
}

#[test]
fn a_copy_is_idempotent_and_a_partial_line_waits() {
    let sandbox = Sandbox::new();
    let (home, whole) = (Home::new(&sandbox, "main"), runaway("t1").row(71, "review mood=calm").rows);
    sandbox.write(home.source("t1"), format!("{whole}v1 ts={START} id=t1 row=mer"));
    assert_eq!(home.work(&["copy"]).ok(), "Copied 4 new lines.\n");
    assert_eq!(home.work(&["copy"]).ok(), "Copied 0 new lines.\n");
    assert_eq!(home.stored("@primary/t1.events"), whole);
    assert_has(&home.work(&["cards"]).ok(), "Skipped 1 line");
    sandbox.append(home.source("t1"), "ged\n");
    assert_eq!(home.work(&["copy"]).ok(), "Copied 1 new line.\n");
    assert_eq!(home.stored("@primary/t1.events"), fs::read_to_string(home.source("t1")).unwrap());
}

#[test]
fn a_source_that_is_cut_rewritten_or_deleted_loses_nothing_stored() {
    let sandbox = Sandbox::new();
    let (home, first) = (Home::new(&sandbox, "main"), Worker::rated("t1", 2).turn(0, 5).retire(5));
    let both = first.clone().turn(10, 12).retire(12).rows;
    let (first, second) = both.split_at(first.rows.len());
    let resaved = format!("\u{feff}{}", both.replace('\n', "\r\n"));
    for (source, stored) in [
        (first, first),
        (&first[..100], first),
        ("", first),
        (second, &both),
        (second, &both),
        (&resaved, &both),
    ] {
        sandbox.write(home.source("t1"), source);
        assert_eq!(home.check(), "");
        assert_eq!(home.stored("@primary/t1.events"), stored);
    }
    fs::remove_dir_all(home.root.join("state")).unwrap();
    assert_eq!(home.work(&["cards", "--json"]).json()["cards"][0]["minutes"], 7.0);
}

#[test]
fn cards_are_current_without_a_copy_and_write_nothing() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    let open = Worker::rated("t1", 2).turn(0, 5);
    home.put(&open);
    home.check();
    let now = (crate::support::now().as_second() - START) / 60;
    home.put(&open.begin(now - 30));
    let before = contents(&home.store(""));
    let card = &home.work(&["cards", "--json"]).json()["cards"][0];
    assert!((35.0..45.0).contains(&card["minutes"].as_f64().unwrap()), "{card}");
    assert_eq!((&card["stage"], &card["inFlight"]), (&json!("working"), &json!(true)));
    assert_eq!(contents(&home.store("")), before);
}

#[test]
fn the_table_shows_budgets_exclusions_and_digests() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, ".local/share/carrycost");
    (1..=5).for_each(|n| home.put(&Worker::done(&format!("c{n}"), 2, n * 60 - 20, n * 60)));
    home.put(&runaway("runaway"));
    home.put(&Worker::spawned("unrated", "rating=none").turn(0, 9).end(9).row(9, "pr-ready"));
    home.put(&Worker::spawned("unseen", "capture=unsupported rating=0.5"));
    insta::assert_snapshot!("cards", sandbox.ok(&["work", "cards"]));
}
