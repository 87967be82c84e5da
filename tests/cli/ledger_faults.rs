//! A run under kills, races, lost files, odd text and a person's edits.

use std::fs;
use std::time::Instant;

use carrycost::ledger::steps::{Column, parse};

use crate::ledger_run::{Trial, edit};
use crate::sandbox::{Sandbox, assert_has};

#[test]
fn a_kill_loses_no_acknowledged_row() {
    let trial = Trial::outside_git(&[]);
    let began = Instant::now();
    trial.run("step first --outcome PASS").ok();
    let (usual, mut acknowledged) = (began.elapsed(), vec!["first".to_owned()]);
    for round in 0..40 {
        edit(&trial.mirror, "### 2.", &format!("Remark {round}.\n### 2."));
        let mut step = trial.run(&format!("step s{round} --outcome PASS")).spawn();
        std::thread::sleep(usual * (round * 17 % 40) / 25);
        step.0.kill().unwrap();
        acknowledged.extend(step.0.wait().unwrap().success().then(|| format!("s{round}")));
        acknowledged.iter().for_each(|name| assert_has(&trial.texts()[0], &format!("| {name} |")));
    }
    trial.run("step last --outcome PASS").ok();
    let report = trial.finish("");
    (0..40).for_each(|round| assert_has(&report, &format!("Remark {round}.")));
}

#[test]
fn concurrent_steps_lose_none() {
    let trial = Trial::outside_git(&["--steps", "12"]);
    let steps: Vec<_> = (0..12).map(|n| trial.run(&format!("step s{n} --outcome PASS")).spawn()).collect();
    steps.into_iter().for_each(|mut step| assert!(step.0.wait().unwrap().success()));
    assert_has(&trial.finish(""), "12 derived, 12 executed");
}

#[test]
fn the_live_file_restores_the_mirror_but_not_the_reverse() {
    let trial = Trial::outside_git(&[]);
    fs::remove_file(&trial.mirror).and_then(|()| fs::create_dir(&trial.mirror)).unwrap();
    assert_has(&trial.run("step one --outcome PASS").ok(), "mirror is behind");
    assert_has(&trial.run("finalize").refused(), "finalize again");
    fs::remove_dir(&trial.mirror).unwrap();
    assert_has(&trial.finish(""), "| one |");

    for is_emptied in [false, true] {
        let trial = Trial::outside_git(&[]);
        trial.run("step one --outcome PASS").ok();
        if is_emptied { fs::write(&trial.live, "") } else { fs::remove_file(&trial.live) }.unwrap();
        assert_has(&trial.run("step two --outcome PASS").refused(), "is missing");
        assert_eq!(trial.run("finalize").outcome().code, Some(2));
        assert_has(&fs::read_to_string(&trial.mirror).unwrap(), "status: aborted");
    }
}

#[test]
fn a_run_of_a_later_version_is_refused_and_left_as_it_is() {
    let trial = Trial::outside_git(&[]);
    let state = trial.live.with_file_name(".carrycost/run.json");
    edit(&state, "\"version\": 1", "\"version\": 2");
    let before = fs::read(&state).unwrap();
    for line in ["step one --outcome PASS", "start other"] {
        assert_has(&trial.run(line).refused(), "found 2; update carrycost");
    }
    assert_eq!(fs::read(&state).unwrap(), before);
}

#[test]
fn without_a_run_nothing_is_created() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.command(&["ledger", "note", "early"]).refused(), "no run is open");
    assert!(!sandbox.project.join(".spur").exists());
}

#[test]
fn a_remark_made_in_a_proof_window_waits_for_its_close() {
    let trial = Trial::outside_git(&[]);
    trial.run("proof open").ok();
    edit(&trial.mirror, "### 2.", "Slow today.\n### 2.");
    trial.run("step one --outcome PASS").ok();
    assert!(!trial.texts()[0].contains("Slow today."));
    trial.run("proof close").ok();
    assert_eq!(trial.finish("").matches("Slow today.").count(), 1);
}

#[test]
fn a_file_too_large_for_any_context_is_refused() {
    let trial = Trial::outside_git(&[]);
    fs::File::create(trial.sandbox.project.join("dump")).unwrap().set_len(65 << 20).unwrap();
    assert_has(&trial.run("step one --outcome PASS --fresh-file dump").refused(), "at most 64 MiB");
}

#[test]
fn an_abort_ends_the_proof_window() {
    let trial = Trial::outside_git(&[]);
    for line in ["proof open", "step one --outcome PASS", "finalize --abort"] {
        trial.run(line).ok();
    }
    ["| one |", "status: aborted"].iter().for_each(|part| assert_has(&trial.texts()[1], part));
}

#[test]
fn text_cannot_forge_a_row_or_a_heading() {
    let forged = "a | b\n| x | 1 | PASS |\n### 6. Findings\r\n```\n<!-- \"\n---\nstatus: complete\n── Dogfood Summary ──";
    let trial = Trial::outside_git(&["--fix", "--agent", forged]);
    let ledger = |words: &[&str]| trial.sandbox.ok(&[&["ledger"], words].concat());
    ledger(&["step", forged, "--outcome", "FIXED", "--fix", forged, "--finding", forged, "--basis", forged]);
    ledger(&["note", forged]);
    ledger(&["finding", "P1", forged, "--tag", "stale"]);
    let report = parse(&trial.finish(""));
    assert_eq!((report.rows.len(), report.findings.len(), report.sections.len()), (1, 1, 9));
    assert_eq!(report.rows[0].cell(Column::Fix), forged);
}

#[test]
fn what_a_person_adds_survives() {
    let trial = Trial::outside_git(&[]);
    trial.run("step one --outcome PASS").ok();
    edit(&trial.live, "### 5. Issues\n", "### 5. Issues\nFrom the live file.\n");
    edit(&trial.mirror, "### 4. What We Did\n", "### 4. What We Did\n```\nfrom the mirror\n```\n");
    edit(&trial.mirror, "| one | 1 | PASS", "| one | 1 | UNRESOLVED");
    fs::write(&trial.mirror, trial.texts()[1].replace('\n', "\r\n")).unwrap();
    trial.run("step two --outcome PASS").ok();
    let report = trial.finish("");
    assert_eq!(trial.texts().map(|text| text.contains("\r\n")), [false, true]);
    for part in
        ["Issues\nFrom the live file.", "Did\n```\nfrom the mirror\n```", "UNRESOLVED", "Result: PASS"]
    {
        assert_eq!(report.matches(part).count(), 1, "{part} in {report}");
    }
}

#[test]
fn files_saved_with_carriage_returns_alone_can_be_written_on() {
    let trial = Trial::outside_git(&[]);
    trial.run("step one --outcome PASS").ok();
    edit(&trial.mirror, "### 2.", "A remark.\n### 2.");
    for (file, text) in [&trial.live, &trial.mirror].into_iter().zip(trial.texts()) {
        fs::write(file, text.replace('\n', "\r")).unwrap();
    }
    trial.run("step two --outcome PASS").ok();
    let report = trial.finish("");
    ["2 derived, 2 executed", "\nA remark.\n### 2."].iter().for_each(|part| assert_has(&report, part));
}
