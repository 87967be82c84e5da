//! What a total leaves out is said by every report, in every format, every time.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox, assert_has};
use crate::support::Script;
use crate::usage::{DAY, as_session, calls_at, file};
use crate::viewer::Viewer;

fn now() -> i64 {
    crate::support::now().as_millisecond()
}

fn recent(id: &str, calls: usize) -> String {
    as_session(id, Script::in_folder("/srv/shop").hours_ago(1).calls(calls, 1_000))
}

fn overview(sandbox: &Sandbox) -> Value {
    Viewer::start(sandbox, &[]).post("/api/overview", json!({"since": "30d"})).json()
}

/// Root may list any folder, so then the command runs as nobody.
fn without_privileges(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    let mut run = sandbox.command(args);
    if sandbox.home.metadata().unwrap().uid() == 0 {
        let (root, copy) = (sandbox.home.parent().unwrap(), sandbox.home.with_file_name("carrycost"));
        for folder in [root, &sandbox.home] {
            fs::set_permissions(folder, fs::Permissions::from_mode(0o777)).unwrap();
        }
        if !copy.exists() {
            // A copy made in this process could still be open in another test's child, and then cannot be run.
            std::process::Command::new("cp").arg(run.command.get_program()).arg(&copy).status().unwrap();
        }
        run = run.instead(&copy);
        run.command.uid(65_534);
    }
    run.outcome()
}

#[test]
fn a_folder_that_cannot_be_listed_is_named_and_counted_once_it_can() {
    let sandbox = Sandbox::new();
    file(&sandbox, "open", recent("open", 2));
    file(&sandbox, "open/subagents/agent-a1", recent("open", 3).replace("msg_", "msg_child"));
    sandbox.write(sandbox.home.join(".claude/projects/q/shut.jsonl"), recent("shut", 5));
    for (folder, mode, calls) in [("q", 0o000, 5), ("q", 0o444, 5), ("p/open/subagents", 0o000, 7)] {
        let folder = sandbox.home.join(".claude/projects").join(folder);
        fs::set_permissions(&folder, fs::Permissions::from_mode(mode)).unwrap();
        for args in
            [&["usage"][..], &["usage", "--csv"], &["audit"], &["sessions"], &["backtest"], &["quota"]]
        {
            assert_has(&without_privileges(&sandbox, args).stderr, folder.to_str().unwrap());
        }
        assert_has(&without_privileges(&sandbox, &["usage"]).stdout, "1 file or folder could not be read");
        assert_has(&without_privileges(&sandbox, &["doctor"]).stdout, folder.to_str().unwrap());
        let report: Value =
            serde_json::from_str(&without_privileges(&sandbox, &["usage", "--json"]).stdout).unwrap();
        assert_eq!([&report["total"]["calls"], &report["missing"]["unreadableFiles"]], [calls, 1]);
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
        assert_has(&without_privileges(&sandbox, &["usage", "--csv"]).stdout, ",10,");
        fs::remove_dir_all(sandbox.home.join(".local")).unwrap();
    }
}

#[test]
fn a_gap_is_told_by_every_report_also_after_its_transcript_is_gone() {
    let sandbox = Sandbox::new();
    file(&sandbox, "whole", recent("whole", 2));
    let torn = file(&sandbox, "torn", recent("torn", 2) + "{\"type\": \"assis\n");
    let child = recent("torn", 2).replace("msg_", "msg_child");
    file(&sandbox, "torn/subagents/agent-a1", &child[..child.len() - 30]);
    let words = "1 line could not be read and 1 file ends in the middle of a line";
    assert_has(&sandbox.ok(&["sessions"]), words);
    assert_eq!(sandbox.json(&["sessions"])["missing"]["incompleteSessionIds"], json!(["torn"]));
    for _ in 0..2 {
        for args in [&["usage"][..], &["audit"], &[]] {
            assert_has(&sandbox.ok(args).replace('\n', " "), words);
        }
        for args in [&["usage", "--csv"][..], &["usage", "export", "calls.csv"]] {
            assert_has(&sandbox.command(args).outcome().stderr, words);
        }
        let gaps = json!({"skippedLines": 1, "cutFiles": 1, "unknownChildren": 0, "unknownCalls": 0});
        for report in [sandbox.json(&["usage"]), sandbox.json(&["audit"]), overview(&sandbox)["audit"].take()]
        {
            assert_eq!(
                [&report["missing"]["gaps"], &report["missing"]["incompleteSessionIds"]],
                [&gaps, &json!(["torn"])]
            );
        }
        for args in [&["usage", "--by", "session"][..], &["usage", "--by", "session", "--markdown"]] {
            let table = sandbox.ok(args);
            let is_marked = |id: &str| {
                table.lines().find(|row| row.contains(id) && row.contains('$')).unwrap().contains("+?")
            };
            assert_eq!([is_marked("torn"), is_marked("whole")], [true, false], "{table}");
        }
        for session in overview(&sandbox)["sessions"].as_array().unwrap() {
            assert_eq!(session["isIncomplete"], session["id"] == "torn");
        }
        let _ = fs::remove_file(&torn);
    }
    assert_eq!(sandbox.json(&["usage", "--agent", "codex"])["missing"]["incompleteSessions"], 0);
    sandbox.ok(&["usage", "forget", "--session", "torn", "--yes"]);
    assert_eq!(sandbox.json(&["usage"])["missing"]["incompleteSessions"], 0);
}

#[test]
fn a_gap_that_is_filled_is_no_longer_told() {
    let (sandbox, text) = (Sandbox::new(), recent("live", 3));
    let path = file(&sandbox, "live", &text[..text.len() - 30]);
    assert_has(&sandbox.ok(&["usage"]), "+?");
    sandbox.append(path, &text[text.len() - 30..]);
    assert!(!sandbox.ok(&["usage"]).contains("+?"));
}

#[test]
fn a_session_none_of_whose_calls_can_be_read_is_told_of() {
    let sandbox = Sandbox::new();
    let mut script = Script::in_folder("/srv/shop").hours_ago(1);
    file(
        &sandbox,
        "next",
        as_session("next", script.prompt("Go").calls(2, 100)).replace("\"usage\"", "\"spent\""),
    );
    assert_has(&sandbox.ok(&["usage"]), "2 lines could not be read");
}

#[test]
fn calls_with_no_date_or_a_later_one_are_in_no_period_and_are_told_of() {
    let sandbox = Sandbox::new();
    let mut script = calls_at("/srv/shop", &[now(), now(), now() + 900 * DAY]);
    script.rows[1]["timestamp"] = Value::Null;
    file(&sandbox, "odd", as_session("odd", &script));
    for dates in [&[][..], &["--since", "today"]] {
        for (command, calls) in [("usage", "/total/calls"), ("audit", "/pricedCalls")] {
            let args = [&[command], dates].concat();
            let (report, table) = (sandbox.json(&args), sandbox.ok(&args));
            let left_out = |why: &str| report["missing"][why]["calls"].clone();
            assert_eq!(
                json!([report.pointer(calls), left_out("undated"), left_out("postdated")]),
                json!([1, 1, 1])
            );
            assert_has(&table, "1 call with no date");
            assert_has(&table, "1 call dated after today");
        }
    }
    let all = sandbox.ever(&["usage"]);
    assert_eq!([&all["total"]["calls"], &all["missing"]["undated"]["calls"]], [3, 0]);
}

#[test]
fn a_session_dated_years_ahead_is_not_the_newest() {
    let sandbox = Sandbox::new();
    let folder = sandbox.project.to_str().unwrap();
    let ahead = file(&sandbox, "ahead", as_session("ahead", &calls_at(folder, &[now() + 900 * DAY])));
    let written = std::time::SystemTime::now() - std::time::Duration::from_secs(86_400);
    fs::File::open(ahead).unwrap().set_modified(written).unwrap();
    file(&sandbox, "today", as_session("today", &calls_at(folder, &[now()])));
    assert_eq!(sandbox.json(&["status"])["sessionId"], "today");
}

#[test]
fn a_format_does_not_change_the_period() {
    let sandbox = Sandbox::new();
    let path = file(&sandbox, "long", as_session("long", &calls_at("/srv/shop", &[now() - 40 * DAY, now()])));
    for (paths, calls, cost) in [(&[][..], 1, "$0.07"), (&[&*path], 2, "$0.14")] {
        let of = |command: &'static str| [&[command], paths].concat();
        assert_eq!(sandbox.json(&of("usage"))["total"]["calls"], calls);
        assert_eq!(sandbox.json(&of("audit"))["pricedCalls"], calls);
        assert_eq!(sandbox.ok(&[&of("usage")[..], &["--csv"]].concat()).lines().count(), 1 + calls);
        assert_has(sandbox.ok(&of("usage")).lines().find(|line| line.contains("Total")).unwrap(), cost);
        assert_has(&sandbox.ok(&of("audit")), cost);
    }
}

#[test]
fn calls_whose_usage_was_never_recorded_stay_known_when_their_file_is_gone() {
    let sandbox = Sandbox::new();
    let whole = std::fs::read_to_string(crate::support::case("copilot-records-and-totals")).unwrap();
    let is_kept = |line: &&str| !line.contains("session.usage_record") && !line.contains("session.shutdown");
    let killed = Vec::from_iter(whole.lines().filter(is_kept)).join("\n");
    let path = sandbox.write(sandbox.home.join(".copilot/session-state/s/events.jsonl"), killed);
    let unknown = || sandbox.json(&["usage", "--since", "all"])["missing"]["gaps"]["unknownCalls"].clone();
    assert_eq!(unknown(), 2);
    std::fs::remove_file(path).unwrap();
    assert_eq!(unknown(), 2);
}
