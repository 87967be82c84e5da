//! `carrycost progress`, and its MCP tools.

use std::fs;

use serde_json::json;

use crate::mcp::Client;
use crate::sandbox::{Run, Sandbox, assert_has};

pub fn progress(sandbox: &Sandbox, line: &str) -> Run {
    let words = shlex::split(&format!("progress {line}")).unwrap();
    sandbox.command(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Opens a task, and returns its file.
pub fn open(sandbox: &Sandbox, flags: &str) -> String {
    progress(sandbox, &format!("open Ship --json {flags}")).json()["file"].as_str().unwrap().to_owned()
}

#[test]
fn the_manuals_example_runs_as_printed_and_leaves_the_project_alone() {
    let sandbox = Sandbox::new();
    let blocks: Vec<&str> = include_str!("../../docs/reference/progress.md").split("```").collect();
    let lines = blocks[1].lines().filter_map(|line| line.strip_prefix("carrycost progress "));
    let printed: Vec<String> = lines.map(|line| progress(&sandbox, line).ok()).collect();
    assert_has(&printed[1], "wait build up to 60 s");
    assert_has(&printed[2], "request_checkpoint build");
    assert_eq!(printed[3], "");
    assert!(printed[8].starts_with("ready_with_risks, closed\nThe task is done, but"), "{}", printed[8]);
    assert_eq!(Some(&*printed[9]), blocks[3].strip_prefix("text\n"));
    assert_eq!(progress(&sandbox, "update --json").ok(), "null\n");
    assert_eq!(progress(&sandbox, "close --json").json()["attempts"], 0);
    assert_eq!(progress(&sandbox, "show --json").json()["opening"]["root"], json!(sandbox.project));
    assert_eq!(fs::read_dir(&sandbox.project).unwrap().count(), 1);
}

#[test]
fn the_helps_example_runs_as_printed() {
    let sandbox = Sandbox::new();
    let help = progress(&sandbox, "--help").ok();
    let lines = help.lines().filter_map(|line| line.strip_prefix("  carrycost progress "));
    assert_has(&lines.map(|line| progress(&sandbox, line).ok()).collect::<String>(), "ready, closed");
}

#[test]
fn the_suggested_commands_take_a_task_to_its_end() {
    let sandbox = Sandbox::new();
    open(&sandbox, "--task other");
    open(&sandbox, "--task ship");
    let mut said = progress(&sandbox, "next --task ship").ok();
    for wanted in ["delegation", "quiet", "quiet", "running", "report", "outcome", "check", "close"] {
        let mut commands = said.lines().filter_map(|line| line.split_once(": carrycost progress "));
        let (_, command) =
            commands.find(|(_, command)| command.split(' ').any(|word| word == wanted)).expect(&said);
        said = progress(&sandbox, command).ok();
    }
    assert_has(&said, "ready, closed");
}

#[test]
fn the_repository_holds_records_only_once_it_asks() {
    let sandbox = Sandbox::new();
    assert_has(&progress(&sandbox, "next").refused(), "progress open");
    assert_has(&open(&sandbox, ""), "home/.local/share/carrycost/progress/");
    assert_has(&open(&sandbox, "--in-repo"), "shop/.carrycost/progress/task-2.jsonl");
    assert_has(&open(&sandbox, "--task Docs"), "shop/.carrycost/progress/docs.jsonl");
    assert_has(&progress(&sandbox, "open Again --task task-1").refused(), "already");
    assert_has(&progress(&sandbox, "next").refused(), "several tasks are open");
    assert_has(&progress(&sandbox, "next --task DOCS").ok(), "Delegate this");
    assert_eq!(progress(&sandbox, "list --json").json().as_array().unwrap().len(), 3);
}

#[test]
fn a_closed_task_makes_way_for_the_open_one() {
    let sandbox = Sandbox::new();
    assert_has(&progress(&sandbox, "open ' '").refused(), "needs an outcome");
    open(&sandbox, "--task old");
    open(&sandbox, "--task new");
    progress(&sandbox, "record outcome Dropped --status cancelled --task old").ok();
    progress(&sandbox, "close --task old").ok();
    assert_has(progress(&sandbox, "show --json").json()["opening"]["name"].as_str().unwrap(), "new");
}

#[test]
fn lint_exits_with_1_and_names_the_excess() {
    let sandbox = Sandbox::new();
    assert_eq!(progress(&sandbox, "lint final").stdin("- done\n".repeat(6)).ok(), "ok: 6 bullets, 6 words\n");
    let outcome = progress(&sandbox, "lint checkpoint").stdin("- done\n".repeat(6)).outcome();
    assert_eq!((outcome.code, &*outcome.stdout), (Some(1), "1 bullet too many: 6, where the limit is 5\n"));
    assert_has(&progress(&sandbox, "lint final").stdin("a ".repeat(600_000)).refused(), "over 1 MB");
}

#[test]
fn the_tools_and_the_skill_come_only_on_request() {
    let sandbox = Sandbox::new();
    let skill = sandbox.home.join(".claude/skills/sw-progress/SKILL.md");
    sandbox.ok(&["install", "--yes"]);
    assert!(!skill.exists() && !Client::start(&sandbox, &[]).tools().concat().contains("progress"));
    sandbox.ok(&["install", "--yes", "--with", "progress"]);
    let (skill, mut client) =
        (fs::read_to_string(skill).unwrap(), Client::start(&sandbox, &["--with", "progress"]));
    for tool in client.tools().iter().filter(|tool| tool.starts_with("progress")) {
        assert_has(&skill, &format!("mcp__carrycost__{tool}"));
    }

    let mut call = |tool, arguments| client.call(tool, arguments).map(|reply| reply.to_string());
    assert_has(&call("progress_open", json!({"outcome": "Ship"})).unwrap(), "task-1");
    let delegation = json!({"task": "task-1", "kind": "delegation", "name": "b", "text": "Build", "contract": "c", "model": null});
    assert_has(&call("progress_record", delegation).unwrap(), "wait b up to 60 s");
    assert_has(&call("progress_step", json!({"do": "update"})).unwrap(), "send no update");
    let report = |text| json!({"kind": "report", "name": "b", "text": text});
    assert_has(&call("progress_record", report("Took 9k tokens")).unwrap_err(), "a token count");
    call("progress_record", report("Built")).unwrap();
    assert_has(&call("progress_step", json!({"do": "update"})).unwrap(), "Finished: Built");
    assert_has(&call("progress_step", json!({"do": "show"})).unwrap(), "Build");
    assert_has(&call("progress_step", json!({"do": "close"})).unwrap_err(), "cannot close");
    assert_has(
        &call("progress_lint", json!({"kind": "final", "message": "a ".repeat(301)})).unwrap_err(),
        "too many",
    );
}
