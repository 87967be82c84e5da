//! Every writer, killed at seeded moments and on a disk that fills at a seeded byte.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use carrycost::present::statusline::{LiveFacts, Look, render};
use carrycost::settings::Style;
use carrycost::{Session, Settings};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::apply::wasteful;
use crate::autopilot::{OFF, ON, claude_settings, write_codex_history};
use crate::ledger_run::Trial;
use crate::progress::{open, progress};
use crate::sandbox::{Outcome, Run, Sandbox, assert_has};
use crate::statusline::{MEASURING, first, settled, statusline};
use crate::store::{by_session, delete_transcripts};
use crate::support::case;
use crate::usage::{as_session, file};
use crate::work_agent::{Agent, card, events, exclusions};
use crate::work_check::{Home, runaway};

const ROUNDS: u64 = 16;
const PLAIN: &[&str] = &["--style", "plain"];

/// Runs `command` once unharmed, then kills it and fills its disk in turn. A file may have up to `room`
/// bytes. `check` gets each round's outcome, which has no code after a kill.
fn harm(room: u64, mut command: impl FnMut(u64) -> Run, mut check: impl FnMut(u64, Outcome)) {
    let (run, began) = (command(0), Instant::now());
    let unharmed = run.outcome();
    let usual = began.elapsed();
    assert_eq!(unharmed.code, Some(0), "{unharmed:?}");
    check(0, unharmed);
    for round in 1..=ROUNDS {
        let share = (xxh3_64(&round.to_le_bytes()) % 1_000) as f64 / 1_000.0;
        let outcome = if round % 2 == 1 {
            command(round).killed_after(usual.mul_f64(share))
        } else {
            let outcome = on_a_disk_of((room as f64 * share) as u64, command(round)).outcome();
            let is_explained = outcome.code == Some(1) && outcome.stderr.starts_with("carrycost: ");
            assert!(outcome.code == Some(0) || is_explained, "{outcome:?}");
            outcome
        };
        check(round, outcome);
    }
}

/// A write past `bytes` stops there and fails, as on a full disk.
fn on_a_disk_of(bytes: u64, run: Run) -> Run {
    run.under(&format!("trap '' XFSZ; /usr/bin/prlimit --pid $$ --fsize={bytes}"))
}

/// Harms a command that adds a name to a store, which `stored` reads.
fn keeps_what_it_acknowledged(room: u64, add: impl Fn(&str) -> Run, stored: impl Fn() -> String) {
    let (name, mut acknowledged) = (|round| format!("entry{round}x"), Vec::new());
    harm(
        room,
        |round| add(&name(round)),
        |round, outcome| {
            acknowledged.extend((outcome.code == Some(0)).then(|| name(round)));
            let stored = stored();
            acknowledged.iter().for_each(|name| assert_has(&stored, name));
        },
    );
    assert!(acknowledged.len() as u64 <= ROUNDS, "nothing was harmed");
    add("afterwards").ok();
    assert_has(&stored(), "afterwards");
}

#[test]
fn overrides() {
    let sandbox = Sandbox::new();
    let name = carrycost::project::Overrides::file_name(sandbox.project.to_str().unwrap());
    let file = sandbox.home.join(".local/share/carrycost").join(name);
    keeps_what_it_acknowledged(
        600,
        |name| sandbox.command(&["exclude", name]),
        || serde_json::from_slice::<Value>(&fs::read(&file).unwrap()).unwrap().to_string(),
    );
}

#[test]
fn handoffs() {
    let sandbox = Sandbox::new();
    keeps_what_it_acknowledged(
        60_000,
        |name| sandbox.command(&["handoff", "prepare", "--summary", "Done", "--next-task", name]),
        || sandbox.ok(&["handoff", "list", "--json"]),
    );
}

#[test]
fn progress_records() {
    let sandbox = Sandbox::new();
    open(&sandbox, "");
    keeps_what_it_acknowledged(
        1_000,
        |name| progress(&sandbox, &format!("record risk Risky --name {name}")),
        || progress(&sandbox, "show --json").ok(),
    );
}

#[test]
fn the_step_ledger() {
    let trial = Trial::outside_git(&[]);
    let step = |name: &str| trial.run(&format!("step {name} --outcome PASS"));
    keeps_what_it_acknowledged(5_000, step, || trial.texts()[0].clone());
    let rows = |text: &str| carrycost::ledger::steps::check(text).rows;
    let before = rows(&trial.texts()[0]);
    for room in [0, 1_500, 3_000] {
        assert_has(&on_a_disk_of(room, trial.run("finalize")).refused(), "cannot write ");
    }
    assert_eq!(rows(&trial.finish("")), before);
}

#[test]
fn a_shared_report_is_the_old_one_or_the_new() {
    let (sandbox, transcript) = (Sandbox::new(), case("steady-early"));
    let old = r#"<!doctype html><script id="carrycost-data">{"mode":"report"}</script>"#.as_bytes();
    harm(
        200_000,
        |_| {
            sandbox.write("report.html", old);
            sandbox.command(&["report", transcript.to_str().unwrap()])
        },
        |_, outcome| {
            let page = fs::read(sandbox.project.join("report.html")).unwrap();
            assert!(outcome.code != Some(0) || page != old);
            assert!(page == old || page.trim_ascii_end().ends_with(b"</html>"));
        },
    );
}

#[test]
fn a_broken_off_install_can_be_finished_and_undone() {
    let sandbox = Sandbox::new();
    let own = "{\n  \"theme\": \"dark\"\n}\n";
    let files =
        [".claude/settings.json", ".claude.json"].map(|file| sandbox.write(sandbox.home.join(file), own));
    let texts = || files.each_ref().map(|file| fs::read_to_string(file).unwrap());
    let mut installed = None;
    harm(
        3_000,
        |_| sandbox.command(&["install", "--yes"]),
        |round, _| {
            let (now, installed) = (texts(), installed.get_or_insert_with(texts));
            assert!(now.iter().zip(&*installed).all(|(now, new)| now == own || now == new), "{now:?}");
            if round % 4 < 2 {
                sandbox.ok(&["install", "--yes"]);
                assert_eq!(texts(), *installed);
            }
            sandbox.ok(&["uninstall", "--yes"]);
            assert_eq!(texts(), [own, own]);
        },
    );
}

/// Files a session of 50 calls where the history finds it.
fn add_session(sandbox: &Sandbox, id: &str) {
    file(sandbox, id, as_session(id, sandbox.script().calls(50, 100)));
}

/// How many calls the history has of each session.
fn calls_stored(sandbox: &Sandbox) -> BTreeMap<String, u64> {
    BTreeMap::from_iter(serde_json::from_value::<Vec<_>>(by_session(sandbox)).unwrap())
}

#[test]
fn the_history_keeps_what_it_reported_and_counts_nothing_twice() {
    let (sandbox, mut expected) = (Sandbox::new(), BTreeMap::new());
    harm(
        150_000,
        |round| {
            add_session(&sandbox, &format!("n{round}"));
            sandbox.command(&["usage"])
        },
        |round, outcome| {
            expected.insert(format!("n{round}"), 50);
            if outcome.code != Some(0) {
                assert_eq!(calls_stored(&sandbox), expected);
            }
            delete_transcripts(&sandbox);
            assert_eq!(calls_stored(&sandbox), expected);
        },
    );
}

#[test]
fn a_session_is_forgotten_whole_or_not_at_all() {
    let sandbox = Sandbox::new();
    (0..=ROUNDS).for_each(|round| add_session(&sandbox, &format!("n{round}x")));
    let mut expected = calls_stored(&sandbox);
    delete_transcripts(&sandbox);
    harm(
        150_000,
        |round| sandbox.command(&["usage", "forget", "--yes", "--session", &format!("n{round}x")]),
        |round, outcome| {
            let (id, stored) = (format!("n{round}x"), calls_stored(&sandbox));
            if outcome.code == Some(0) || !stored.contains_key(&id) {
                expected.remove(&id);
            }
            assert_eq!(stored, expected);
        },
    );
}

#[test]
fn an_export_is_the_old_one_or_the_new() {
    let sandbox = Sandbox::new();
    (0..10).for_each(|number| add_session(&sandbox, &format!("s{number}")));
    let old = include_str!("../formats/2/export/calls.csv");
    harm(
        120_000,
        |_| {
            sandbox.write("calls.csv", old);
            sandbox.command(&["usage", "export", "calls.csv", "--since", "all"])
        },
        |_, outcome| {
            let text = fs::read_to_string(sandbox.project.join("calls.csv")).unwrap();
            assert!((text == old && outcome.code != Some(0)) || text.matches('\n').count() == 501, "{text}");
        },
    );
}

/// Harms a `change` to the agents' `files`, and then its `undo`. Each file is the old one or the new, and either
/// command finishes the job afterwards.
fn can_be_finished_and_undone(sandbox: &Sandbox, files: &[PathBuf], change: &[&str], undo: &[&str]) {
    let texts = || Vec::from_iter(files.iter().map(|file| fs::read_to_string(file).unwrap()));
    let after = |command| {
        sandbox.ok(command);
        texts()
    };
    let (own, changed) = (texts(), after(change));
    assert!(own.iter().zip(&changed).all(|(own, changed)| own != changed), "{changed:?}");
    let recover = |tries_again: bool| {
        let now = texts();
        assert!((0..now.len()).all(|at| now[at] == own[at] || now[at] == changed[at]), "{now:?}");
        if tries_again {
            assert_eq!(after(change), changed);
        }
        assert_eq!(after(undo), own);
    };
    recover(false);
    harm(2_500, |_| sandbox.command(change), |round, _| recover(round % 4 < 2));
    let undoing = |_| {
        sandbox.ok(change);
        sandbox.command(undo)
    };
    harm(2_500, undoing, |round, _| recover(round % 4 < 2));
    for tries_again in [false, true] {
        stopped_before_the_settings(sandbox, change);
        recover(tries_again);
    }
}

/// Fails `command` between its record and the agents' files, which a kill seldom hits: there it makes its backups.
pub fn stopped_before_the_settings(sandbox: &Sandbox, command: &[&str]) {
    let backups = sandbox.home.join(".local/share/carrycost/backups");
    let _ = fs::remove_dir_all(&backups);
    sandbox.write(&backups, "");
    assert_has(&sandbox.command(command).outcome().stderr, "backups");
    fs::remove_file(backups).unwrap();
}

const OWN_CLAUDE: &str = "{\n  \"autoCompactWindow\": 250000,\n  \"fastMode\": true\n}\n";
const OWN_CODEX: &str = "model_auto_compact_token_limit = 250000 # mine\n";

fn with_codex(sandbox: &Sandbox) -> PathBuf {
    write_codex_history(sandbox);
    sandbox.write(sandbox.home.join(".codex/config.toml"), OWN_CODEX).into()
}

#[test]
fn a_broken_off_autopilot_can_be_finished_and_undone() {
    let sandbox = Sandbox::new();
    sandbox.write(claude_settings(&sandbox), OWN_CLAUDE);
    can_be_finished_and_undone(&sandbox, &[with_codex(&sandbox)], ON, OFF);
    assert!(!sandbox.home.join(".claude/skills").exists());
}

#[test]
fn a_broken_off_audit_apply_can_be_finished_and_undone() {
    let (sandbox, file) = wasteful(Some(OWN_CLAUDE));
    can_be_finished_and_undone(&sandbox, &[file], &["audit", "apply", "--yes"], &["audit", "undo", "--yes"]);
}

#[test]
fn a_broken_off_change_of_size_keeps_the_users_own() {
    for was_written in [false, true] {
        let sandbox = Sandbox::new();
        let (file, record) = (with_codex(&sandbox), ".local/share/carrycost/autopilot/record.json");
        let text = |file: &Path| fs::read_to_string(sandbox.home.join(file)).unwrap();
        sandbox.ok(ON);
        let first_size = text(&file);
        // Reads that cost next to nothing make another size the cheapest.
        sandbox.settings("models.\"gpt-5.2\" = {input = 1.75, output = 14, cacheRead = 0.08}");
        stopped_before_the_settings(&sandbox, ON);
        if was_written {
            let meanwhile = text(record.as_ref());
            sandbox.ok(ON);
            assert_ne!(text(&file), first_size);
            sandbox.write(sandbox.home.join(record), meanwhile);
        }
        sandbox.ok(OFF);
        assert_eq!(text(&file), OWN_CODEX);
    }
}

#[test]
fn a_full_disk_does_not_tear_settings_that_have_a_second_name() {
    let sandbox = Sandbox::new();
    let own = format!("{{\n  \"theme\": \"{}\"\n}}\n", "dark".repeat(500));
    let file = sandbox.write(claude_settings(&sandbox), &own);
    fs::hard_link(&file, sandbox.home.join("dotfile")).unwrap();
    let outcome = on_a_disk_of(own.len() as u64 + 50, sandbox.command(&["install", "--yes"])).outcome();
    assert_has(&outcome.stderr, "settings.json");
    assert_eq!(fs::read_to_string(file).unwrap(), own);
}

#[test]
fn the_work_check_copies_every_row_and_tells_no_edge_twice() {
    let sandbox = Sandbox::new();
    let home = Home::new(&sandbox, "main");
    let worker = |round| runaway(&format!("t{round}"));
    let mut told = String::new();
    harm(
        600,
        |round| {
            home.put(&worker(round));
            home.work(&["check"])
        },
        |_, outcome| told += &outcome.stdout,
    );
    told += &home.check();
    assert_has(&told, &format!("over-budget t{ROUNDS} "));
    for round in 0..=ROUNDS {
        assert_eq!(home.stored(&format!("@primary/t{round}.events")), worker(round).rows);
        let times = told.matches(&format!("over-budget t{round} ")).count();
        // A kill between storing the cursor and printing loses the line, never the card.
        assert!(times <= 1, "{told}");
    }
}

#[test]
fn a_capturing_hook_stays_silent_and_leaves_whole_rows() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    let mut stored = String::new();
    harm(
        2_000,
        |round| agent.hook(["UserPromptSubmit", "Stop"][round as usize % 2], json!({"prompt": "Go"})),
        |_, outcome| {
            assert!(
                outcome.code.is_none_or(|code| code == 0) && (outcome.stdout + &outcome.stderr).is_empty()
            );
            let now = events(&sandbox, "s1");
            assert!(now.starts_with(&stored) && now.ends_with('\n'), "{now}");
            stored = now;
        },
    );
    assert!(exclusions(&card(&sandbox, "s1")).contains(&"incomplete"), "{stored}");
}

#[test]
fn a_row_that_the_disk_cuts_short_is_taken_back() {
    let sandbox = Sandbox::new();
    let spawn = |id| sandbox.command(&["work", "spawn", id, "--title", "(rating: 13)"]);
    spawn("a").ok();
    let first_digit = events(&sandbox, "a").find("rating=13").unwrap() + "rating=1".len();
    on_a_disk_of(first_digit as u64, spawn("b")).ok();
    sandbox.ok(&["work", "event", "b", "arm"]);
    assert_eq!(card(&sandbox, "b")["rating"], Value::Null);
}

/// A transcript in pieces, and the plain line after each. Each piece repeats the first call, which must count once.
fn growing(sandbox: &Sandbox, pieces: usize, calls: usize) -> Vec<(String, String)> {
    let text = sandbox.script().call(40_000).calls(pieces * calls - 1, 1_000).text();
    let rows: Vec<&str> = text.split_inclusive('\n').collect();
    let replay = rows[0].replace("\"parentUuid\":null", "\"parentUuid\":\"u0\"");
    let (mut session, mut host) = (Session::new(Settings::default()), LiveFacts::default());
    host.now = Some(crate::work_agent::now());
    let with_line = |piece: &[&str]| {
        let piece = piece.concat() + &replay;
        session.push(piece.as_bytes());
        let line = render(Some(&session.status()), &host, Look { style: Style::Plain, ..Look::default() });
        (piece, first(&line).to_owned())
    };
    rows.chunks(calls).map(with_line).collect()
}

#[test]
fn a_harmed_checkpoint_never_shows_a_wrong_line() {
    let sandbox = Sandbox::new();
    let pieces = growing(&sandbox, ROUNDS as usize + 1, 50);
    harm(
        12_000,
        |round| {
            sandbox.append("s.jsonl", &pieces[round as usize].0);
            statusline(&sandbox, "s.jsonl", PLAIN)
        },
        |round, Outcome { code, stdout, stderr }| {
            let expected = &pieces[round as usize].1;
            let is_right = stdout.starts_with(expected) || stdout.starts_with(MEASURING);
            assert!(code.is_none() || (code == Some(0) && is_right && stderr.is_empty()), "{stdout}{stderr}");
            if round % 3 == 0 {
                assert_eq!(first(&settled(&sandbox, "s.jsonl", PLAIN)), expected);
            }
        },
    );
}

#[test]
fn twenty_statuslines_on_a_growing_transcript_show_only_true_readings() {
    let sandbox = Sandbox::new();
    let (pieces, written) = (growing(&sandbox, 400, 1), AtomicUsize::new(0));
    sandbox.write("s.jsonl", &pieces[0].0);
    let watch = || {
        while let from = written.load(Ordering::SeqCst)
            && from + 1 < pieces.len()
        {
            let line = statusline(&sandbox, "s.jsonl", PLAIN).ok();
            let is_true = |(_, expected): &(String, String)| first(&line) == expected;
            assert!(line == MEASURING || pieces[from..].iter().any(is_true), "{line}");
        }
    };
    std::thread::scope(|scope| {
        (0..20).for_each(|_| drop(scope.spawn(watch)));
        for (piece, _) in &pieces[1..] {
            piece.as_bytes().chunks(250).for_each(|part| sandbox.append("s.jsonl", part));
            written.fetch_add(1, Ordering::SeqCst);
            std::thread::sleep(Duration::from_millis(4));
        }
    });
    assert_eq!(first(&settled(&sandbox, "s.jsonl", PLAIN)), pieces[399].1);
}
