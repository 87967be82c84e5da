//! Recording a run with `carrycost ledger`, rule by rule.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::mcp::Client;
use crate::sandbox::{Sandbox, assert_has};

pub struct Trial {
    pub sandbox: Sandbox,
    pub live: PathBuf,
    pub mirror: PathBuf,
    pub greeting: String,
}

fn git(sandbox: &Sandbox, line: &str) {
    let mut git = std::process::Command::new("git");
    git.args(["-c", "user.name=t", "-c", "user.email=t@example.com"]).args(line.split(' '));
    assert!(
        git.current_dir(&sandbox.project)
            .env_clear()
            .envs(crate::support::clock_variables())
            .output()
            .unwrap()
            .status
            .success()
    );
}

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cart.rs", "one");
    ["init", "add .", "commit -m first"].iter().for_each(|line| git(&sandbox, line));
    sandbox
}

impl Trial {
    pub fn outside_git(flags: &[&str]) -> Self {
        let sandbox = Sandbox::new();
        fs::remove_dir(sandbox.project.join(".git")).unwrap();
        Self::start(sandbox, flags)
    }

    fn start(sandbox: Sandbox, flags: &[&str]) -> Self {
        let greeting = sandbox.ok(&[&["ledger", "start", "/shop:check"], flags].concat());
        let path = |line| {
            let (_, path) = greeting.lines().nth(line).unwrap().split_once(' ').unwrap();
            sandbox.project.join(path.trim_end_matches(']'))
        };
        Self { live: path(0), mirror: path(1), sandbox, greeting }
    }

    pub fn run(&self, line: &str) -> crate::sandbox::Run {
        let words = shlex::split(line).unwrap();
        self.sandbox
            .command(&["ledger"].into_iter().chain(words.iter().map(String::as_str)).collect::<Vec<_>>())
    }

    pub fn texts(&self) -> [String; 2] {
        [&self.live, &self.mirror].map(|file| fs::read_to_string(file).unwrap())
    }

    /// Finalizes, and returns the complete and valid report.
    #[track_caller]
    pub fn finish(&self, flags: &str) -> String {
        self.run(&format!("finalize {flags}")).ok();
        self.sandbox.ok(&["ledger", "check", self.mirror.to_str().unwrap()]);
        let [live, mirror] = self.texts();
        assert_eq!(live.replace('\r', ""), mirror.replace('\r', ""));
        assert_has(&live, "status: complete");
        live
    }
}

pub fn edit(file: &PathBuf, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert_has(&text, old);
    fs::write(file, text.replacen(old, new, 1)).unwrap();
}

#[test]
fn a_whole_run_finalizes_and_validates() {
    let trial = Trial::start(repository(), &["--steps", "4", "--fix"]);
    trial.texts().iter().for_each(|text| assert_has(text, "status: running"));
    trial.run("step resolve --outcome pass --fresh-chars 2000 --tool-calls 1 --cached-chars 1600").ok();
    assert_has(&trial.texts()[1], "| resolve | 1 | PASS | — | — | ~600 | ~400 | 40% |");
    trial.sandbox.write("cart.rs", "two");
    trial.run("step build --outcome FIXED --fix 'cart.rs:1 count on' --fresh-chars 4000").ok();

    trial.run("proof open").ok();
    let frozen = trial.texts()[1].clone();
    trial.run("step deploy --outcome n/a").ok();
    trial.run("step implement --outcome PASS --chained").ok();
    assert_has(&trial.run("finalize").refused(), "proof window");
    assert_has(
        &trial.texts()[0],
        "| chained:implement | 1 | PASS | — | — | ~unknown | ~unknown | — | chained-leg",
    );
    assert_eq!(trial.texts()[1], frozen);
    trial.run("proof close").ok();
    assert_has(&trial.texts()[1], "| deploy |");

    trial.sandbox.write("art.rs", "by someone else");
    let report = trial.finish("");
    for part in [
        "| drift:external | — | drift | art.rs | P2 — workspace drift",
        "PASS (1 fixed, 0 unresolved, 2 findings)",
        "4 derived, 4 executed",
        "~2000 total | ~400 cached (~20% hit rate) [~estimate]",
        "**Meter:** n/a",
        "- P3 — chained-step cost not observable",
    ] {
        assert_has(&report, part);
    }
    assert_has(&trial.run("note late").refused(), "no run is open");
    assert_eq!(trial.run("trend --json").json()["runs"][0]["share"], 20);
}

#[test]
fn the_examples_in_the_help_and_the_manual_run_as_printed() {
    let manual = include_str!("../../docs/reference/step-ledger.md").split("```").nth(1).unwrap();
    for example in [&Sandbox::new().ok(&["ledger", "--help"]), manual] {
        let sandbox = Sandbox::new();
        let lines = example.lines().filter_map(|line| shlex::split(line.trim().strip_prefix("carrycost ")?));
        let said: String =
            lines.map(|words| sandbox.ok(&Vec::from_iter(words.iter().map(String::as_str)))).collect();
        for part in ["At the end, run: carrycost ledger finalize", "FAIL is UNRESOLVED", "Result: PARTIAL"] {
            assert_has(&said, part);
        }
    }
}

#[test]
fn drift_is_a_change_of_content_that_no_step_named() {
    let sandbox = repository();
    ["again.txt", "idle.txt"].iter().for_each(|file| drop(sandbox.write(file, "dirty")));
    let trial = Trial::start(sandbox, &[]);
    ["again.txt", "cart.rs", "gen/a.txt"].iter().for_each(|file| drop(trial.sandbox.write(file, "new")));
    git(&trial.sandbox, "commit -am second");
    trial.run("step one --outcome PASS --changed gen").ok();
    assert_has(&trial.finish(""), "| drift | again.txt, cart.rs |");
}

#[test]
fn the_ledgers_own_files_are_never_drift() {
    for is_committed in [false, true] {
        let trial = Trial::start(repository(), &[]);
        trial.run("step one --outcome PASS").ok();
        if is_committed {
            ["add .", "commit -m ledger"].iter().for_each(|line| git(&trial.sandbox, line));
        }
        assert!(!trial.finish("").to_lowercase().contains("drift"));
    }
    let trial = Trial::outside_git(&[]);
    trial.run("step one --outcome PASS").ok();
    assert_has(&trial.finish(""), "**Drift:** not checked");
}

#[test]
fn a_proof_window_closes_with_a_check_of_the_mirror() {
    let trial = Trial::outside_git(&[]);
    assert_has(&trial.run("proof close").refused(), "no proof window");
    trial.run("proof open").ok();
    trial.run("step one --outcome PASS --fresh-chars 400").ok();
    assert_has(&trial.run("proof close").ok(), "in step and valid");
    trial.run("proof open").ok();
    edit(&trial.live, "| 0% |", "| 45% |");
    let outcome = trial.run("proof close").outcome();
    assert_eq!(outcome.code, Some(2));
    assert_has(&outcome.stdout, "not valid:\nrow_share");
}

#[test]
fn a_step_is_estimated_from_files_and_text() {
    let trial = Trial::outside_git(&[]);
    trial.sandbox.write("read.txt", "é".repeat(1_200));
    assert_has(&trial.run("step one --outcome PASS --fresh-file .").refused(), "is not a file");
    trial
        .run(&format!("step one --outcome PASS --fresh-file read.txt --cached-text {}", "x".repeat(400)))
        .ok();
    assert_has(&trial.texts()[0], "| ~300 | ~100 | 25% |");
}

#[test]
fn an_aborted_run_makes_way_for_the_next() {
    let trial = Trial::outside_git(&[]);
    assert_has(&trial.run("finalize").outcome().stdout, "finalize again");
    trial.run("start other").ok();
    assert!(!trial.run("finalize --abort").ok().contains("finalize again"));
    assert_has(&trial.run("note late").refused(), "no run is open");
}

#[test]
fn the_advisory_needs_a_pipeline_or_a_dirty_tree_that_may_change() {
    for (dirty, flags, advised) in [
        (false, &["--fix"][..], false),
        (true, &[], false),
        (true, &["--fix"], true),
        (true, &["--mutates"], true),
        (false, &["--pipeline"], true),
    ] {
        let sandbox = repository();
        sandbox.write("cart.rs", if dirty { "two" } else { "one" });
        assert_eq!(Trial::start(sandbox, flags).greeting.contains("worktree"), advised, "{dirty} {flags:?}");
    }
}

#[test]
fn a_missing_row_aborts_until_it_is_recorded() {
    let trial = Trial::outside_git(&["--steps", "2"]);
    assert_has(&trial.run("start other").refused(), "still running");
    trial.run("step one --outcome PASS").ok();
    assert_eq!(trial.run("finalize").outcome().code, Some(2));
    for part in ["status: aborted", "FAIL", "2 steps derived, but 1 recorded", "⚠ incomplete — not reached"]
    {
        assert_has(&trial.texts()[1], part);
    }
    edit(&trial.live, "1 executed", "1 executed, as the network was down");
    trial.run("step two --outcome UNRESOLVED").ok();
    let report = trial.finish("");
    assert_has(&report, "2 derived, 2 executed, as the network was down");
    assert_has(&report, "Result: PARTIAL (0 fixed, 1 unresolved, 0 findings)\nTokens: n/a");
    assert!(!report.contains("Aborted"));
    assert_has(&trial.run("start /shop:check").ok(), "shop-check-2-dogfood.md");
}

#[test]
fn only_a_fast_run_may_write_in_a_batch() {
    for is_slow in [false, true] {
        let trial = Trial::outside_git(&[]);
        assert_has(&trial.run("step one --outcome PASS --batch").refused(), "attempts");
        trial.run("step one --outcome PASS --batch --attempts 1").ok();
        if is_slow {
            let start = jiff::Timestamp::from_millisecond(crate::support::now().as_millisecond() - 180_000);
            edit(&trial.live, "started_at:", &format!("started_at: {}\nwas:", start.unwrap()));
        }
        let report = trial.finish("");
        assert_eq!(report.contains("(fast-run exemption, total wall-clock < 3 min)"), !is_slow);
        assert_eq!(report.contains("P3 — protocol violation"), is_slow);
    }
}

#[test]
fn rows_and_findings_that_break_a_rule_are_refused() {
    let trial = Trial::outside_git(&["--fix"]);
    trial.run("step one --outcome PASS --fresh-chars 4000 --cached-chars 400").ok();
    let before = trial.texts();
    for (line, reason) in [
        ("step one --outcome PASS", "add --update"),
        ("step two --outcome good", "UNRESOLVED or FAIL"),
        ("step two --outcome FIXED", "what was changed; add --fix"),
        ("step two --outcome FIXED --fix a --attempts 1", "2 attempts"),
        ("step two --outcome FIXED --fix a --attempts 4", "max_retry"),
        ("step drift:external --outcome PASS", "drift"),
        ("finding P5 slow --tag stale", "priority"),
        ("finding P3 slow --tag sure", "tagged"),
        ("finding P3 'the reuse share is low, a waste' --tag feasible", "--low-reuse"),
        ("finding P3 slow", "give one as --tag"),
        ("finding P3 refetching --low-reuse --tag feasible", "unverifiable"),
        ("finding P3 'row left open' --tag feasible --pipeline-run r7", "--owner"),
        ("finding P3 'the pipeline is 30% faster' --tag feasible", "no claim"),
    ] {
        assert_has(&trial.run(line).refused(), reason);
    }
    assert_eq!(trial.texts(), before);
    trial.run("finding P3 refetching --low-reuse").ok();
    trial.run("finding p2 'row left open' --tag feasible --pipeline-run r7 --owner ops").ok();
    let report = trial.finish("");
    for part in ["~9% — hypothesis: refetching; confirm", "(pipeline run r7; owner: ops;", "2 findings"] {
        assert_has(&report, part);
    }
}

#[test]
fn the_tools_record_a_run_in_the_folders_that_are_set() {
    let sandbox = Sandbox::new();
    sandbox.settings("[ledger]\nliveDir = \"run\"\nreportDir = \"reports\"");
    let mut client = Client::start(&sandbox, &["--with", "ledger"]);
    let mut call = |tool, arguments| client.call(tool, arguments).unwrap().to_string();
    let opened = call("ledger_start", json!({"testee": "shop"}));
    assert!(opened.contains("[Live: run/") && opened.contains("[Report: reports/"), "{opened}");
    call(
        "ledger_step",
        json!({"name": "one", "outcome": "PASS", "fresh_chars": [1200], "cached_chars": [400]}),
    );
    call("ledger_add", json!({"kind": "finding", "priority": "P4", "text": "wordy", "tag": "stale"}));
    assert_has(&call("ledger_finalize", json!({})), "PASS (0 fixed, 0 unresolved, 1 findings)");
    assert_has(&call("ledger_read", json!({"kind": "trend"})), "\"share\":25");
}
