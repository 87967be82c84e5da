//! `carrycost quota`, the statusline's readings, and advice in quota.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::{START, Script};

const HOUR: i64 = 3_600_000;

fn now() -> i64 {
    crate::support::now().as_millisecond()
}

fn inbox(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".local/share/carrycost/quota")
}

/// Adds a call of $1 to a session of Claude Code, and returns the session's file.
pub fn spend_a_dollar(sandbox: &Sandbox, session: &str, at: i64) -> String {
    let usage = json!({"input_tokens": 200_000, "output_tokens": 0});
    let message = json!({"id": format!("msg_{session}_{at}"), "model": "claude-opus-4-6", "content": [], "usage": usage});
    let mut script = Script { clock: at - 5_000, ..sandbox.script() };
    script.row(json!({"type": "assistant", "sessionId": session, "uuid": format!("{session}{at}"), "message": message}));
    let file = sandbox.home.join(format!(".claude/projects/shop/{session}.jsonl"));
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    sandbox.append(&file, script.text());
    file.to_str().unwrap().to_owned()
}

fn payload(session: &str, file: &str, used: f64, resets_at: i64) -> Value {
    let window = |used| json!({"used_percentage": used, "resets_at": resets_at / 1_000});
    json!({"session_id": session, "transcript_path": file, "rate_limits": {"five_hour": window(used), "seven_day": window(used / 4.0)}})
}

/// An hour in which each dollar of the session `steady` took 2 points of the five-hour window.
pub fn steady_hour(sandbox: &Sandbox) -> String {
    let (start, mut lines, mut file) = (now() - HOUR, String::new(), String::new());
    for step in 0..=6 {
        let at = start + step * 60_000;
        file = spend_a_dollar(sandbox, "steady", at - 1_000);
        let reading = json!({"at": at, "windowMinutes": 300, "usedPercent": 28 + 2 * step, "resetsAt": start + 5 * HOUR});
        lines += &format!("{}\n", json!({"version": 1, "source": "0", "readings": [reading]}));
    }
    sandbox.write(inbox(sandbox).join("2000-01-01.jsonl"), lines);
    file
}

#[test]
fn the_statusline_keeps_each_change_and_an_idle_session_adds_no_rise() {
    let (sandbox, reset) = (Sandbox::new(), now() + 3 * HOUR);
    let refresh = |session, file: &str, used| {
        sandbox.command(&["statusline"]).stdin(payload(session, file, used, reset)).ok()
    };
    let idle = spend_a_dollar(&sandbox, "idle", now());
    refresh("idle", &idle, 10.0);
    for used in [14.0, 20.0] {
        // A call in the same millisecond as the reading before it would count as earlier.
        std::thread::sleep(std::time::Duration::from_millis(2));
        let busy = spend_a_dollar(&sandbox, "busy", now());
        for _ in 0..3 {
            refresh("busy", &busy, used);
            refresh("idle", &idle, 10.0);
        }
    }
    refresh("woken", &idle, 12.0);
    refresh("busy", &idle, 23.0);
    assert!(!sandbox.home.join(".local/share/carrycost/history.db").exists());
    let kept: String = fs::read_dir(inbox(&sandbox))
        .unwrap()
        .map(|day| fs::read_to_string(day.unwrap().path()).unwrap())
        .collect();
    assert_eq!(kept.lines().count(), 5, "{kept}");

    let report = sandbox.json(&["quota"]);
    let [short, long] = [&report["windows"][0], &report["windows"][1]];
    let figures = ["usedPercent", "beforeReadingsPercent", "elsewherePercent"].map(|name| &short[name]);
    assert_eq!(figures, [23.0, 10.0, 3.0]);
    let busy = json!({"sessionId": "busy", "usedPercent": 10.0, "calls": 2, "pricedCost": 2.0, "unpricedCalls": 0, "project": sandbox.project, "title": null});
    assert_eq!((&short["sessions"], &long["sessions"][0]["usedPercent"]), (&json!([busy]), &json!(2.5)));
    let text = sandbox.ok(&["quota"]);
    for part in [
        "Claude Code, 5-hour window: 23% used",
        "weekly window: 5.8% used",
        "At this pace it lasts",
        "elsewhere",
        "estimate",
    ] {
        assert_has(&text, part);
    }
}

#[test]
fn with_no_reading_it_says_where_readings_come_from() {
    let sandbox = Sandbox::new();
    for limits in [
        json!(null),
        json!({}),
        json!([1]),
        json!({"five_hour": {"used_percentage": "9"}, "seven_day": {"used_percentage": -1}}),
    ] {
        sandbox.command(&["statusline"]).stdin(json!({"rate_limits": limits})).ok();
    }
    assert!(!inbox(&sandbox).exists());
    assert_has(&sandbox.ok(&["quota"]), "carrycost install");
    let report = sandbox.json(&["quota"]);
    assert_eq!([&report["windows"], &report["budgets"]], [&json!([]); 2]);
}

#[test]
fn with_enough_readings_the_line_and_the_advice_speak_in_quota() {
    let sandbox = Sandbox::new();
    let file = steady_hour(&sandbox);
    let line = |payload: Value| sandbox.command(&["statusline", "--style", "plain"]).stdin(payload).ok();
    let subscribed = |file: &str| payload("steady", file, 40.0, now() + 4 * HOUR);
    assert!(!line(subscribed(&file)).contains("window"));
    sandbox.ok(&["usage", "catch-up"]);
    assert_has(&line(subscribed(&file)), "$7.00 at list price (about 14% of your 5-hour window)");
    assert!(
        !line(json!({"transcript_path": file})).contains("window"),
        "a session on an API key has no quota"
    );
    assert_has(&sandbox.ok(&["status", &file]), "about 14% of your 5-hour window (estimate)");
    assert_has(&sandbox.ok(&["quota"]), "1% of it is about $0.50 at list price");

    let long = |name, hours| {
        sandbox.write(
            name,
            sandbox.script().hours_ago(hours).prompt("Go.").call(40_000).calls(120, 1_100).text(),
        )
    };
    assert_has(
        &line(subscribed(&long("warm.jsonl", 0))),
        "has cost about $0.89. That is about 2% of your 5-hour window.",
    );
    let back = json!({"hook_event_name": "SessionStart", "transcript_path": long("cold.jsonl", 3)});
    assert_has(
        &sandbox.command(&["hook"]).stdin(back).ok(),
        "Resuming cold takes about 2% of your 5-hour window.",
    );
}

#[test]
fn a_past_days_readings_move_to_the_store_and_a_newer_file_is_named_and_left() {
    let sandbox = Sandbox::new();
    steady_hour(&sandbox);
    let day = inbox(&sandbox).join("2000-01-01.jsonl");
    sandbox.write(
        &day,
        format!(
            "\u{feff}{}\r\n{{\"version\":1,\"sou",
            fs::read_to_string(&day).unwrap().replace('\n', "\r\n")
        ),
    );
    let newer = sandbox.write(inbox(&sandbox).join("2000-01-02.jsonl"), "{\"version\": 2}\n");
    for _ in 0..2 {
        let outcome = sandbox.command(&["quota", "--json"]).outcome();
        assert_has(&outcome.stderr, "2000-01-02.jsonl, line 1: expected version 1, found 2");
        let window = &serde_json::from_str::<Value>(&outcome.stdout).unwrap()["windows"][0];
        assert_eq!([&window["usedPercent"], &window["beforeReadingsPercent"]], [40.0, 28.0]);
        assert!(!day.exists() && fs::exists(&newer).unwrap());
    }
}

#[test]
fn the_sample_of_version_1_reaches_the_store() {
    let sandbox = Sandbox::new();
    let sample = include_str!("../formats/2/data/quota/2026-12-01.jsonl");
    // The readings are moved to the last hour, since only those of two weeks are shown.
    let shift = now() - HOUR - START;
    let times = [START, START + 60_000, 1_796_130_000_000, 1_796_500_800_000];
    let moved = times
        .iter()
        .fold(sample.to_owned(), |text, at| text.replace(&at.to_string(), &(at + shift).to_string()));
    sandbox.write(inbox(&sandbox).join("2026-12-01.jsonl"), moved);
    sandbox.ok(&["quota"]);
    assert_eq!(fs::read_dir(inbox(&sandbox)).unwrap().count(), 0);
    let windows = &sandbox.json(&["quota"])["windows"];
    assert_eq!([&windows[0]["usedPercent"], &windows[1]["usedPercent"]], [23.5, 6.0]);
    assert_eq!(windows[1]["resetsAt"], 1_796_500_800_000 + shift);
}

#[test]
fn each_profile_of_claude_code_has_its_own_windows() {
    let (sandbox, reset) = (Sandbox::new(), now() + 3 * HOUR);
    let file = spend_a_dollar(&sandbox, "private", now());
    sandbox.command(&["statusline"]).stdin(payload("private", &file, 80.0, reset)).ok();
    let work = sandbox.home.join(".claude-acme");
    let file = sandbox.write(work.join("projects/shop/work.jsonl"), "");
    let mut line = sandbox.command(&["statusline"]);
    line.command.env("CLAUDE_CONFIG_DIR", &work);
    line.stdin(payload("work", &file, 12.0, reset)).ok();

    let text = sandbox.ok(&["quota"]);
    assert_has(&text, "Claude Code (~/.claude), 5-hour window: 80% used");
    assert_has(&text, "Claude Code (~/.claude-acme), 5-hour window: 12% used");
}
