//! The first run of this program where the earlier autopilot, with its low window, was on.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use crate::autopilot::{MOD, OFF, ON, RECORD, claude_settings, read_json, state, write_claude_history};
use crate::sandbox::{Sandbox, assert_has};

const WINDOW: &str = "autoCompactWindow";
/// The window at which the client compacts at 200,000 tokens.
const USUAL: u64 = 233_000;
const MODELS: &str = ".pi/agent/models.json";
const NOTICE: &str = "no longer sets a low window";

/// Claude Code's settings as the earlier `on` left them, with a hook of the user's own.
fn low_settings() -> Value {
    let entry = |command: &str| json!({"hooks": [{"type": "command", "command": command}]});
    json!({WINDOW: 100_000, "hooks": {
        "PreCompact": [entry("notify-send compacting"), entry("/opt/carrycost-0.1 hook")],
        "PostToolUse": [entry("/usr/bin/carrycost hook --only autopilot")],
    }})
}

fn settings_with(window: Option<u64>) -> Value {
    let mut settings = json!({"hooks": {"PreCompact": [low_settings()["hooks"]["PreCompact"][0]]}});
    if let Some(window) = window {
        settings[WINDOW] = json!(window);
    }
    settings
}

fn low_engagement(folder: &Path, own: Option<&str>) -> Value {
    let edit = json!({"file": folder.join("settings.json"), "key": [WINDOW], "ours": 100_000, "own": own, "made": 0});
    let since = crate::support::now().as_millisecond();
    json!({"agent": "claude", "folder": folder, "since": since, "size": null, "ceiling": null, "edits": [edit]})
}

fn write_record(sandbox: &Sandbox, on: &[Value], pids: &[u32]) {
    let record = json!({"version": 1, "on": on, "leftOut": [], "lowWindowPids": pids});
    sandbox.write(sandbox.home.join(RECORD), record.to_string());
}

fn with_low_window(own: Option<&str>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(claude_settings(&sandbox), low_settings().to_string());
    write_record(&sandbox, &[low_engagement(&sandbox.home.join(".claude"), own)], &[]);
    sandbox
}

/// Adds Pi's override to the record, and returns its file.
fn add_pi(sandbox: &Sandbox) -> PathBuf {
    let key = ["providers", "anthropic", "modelOverrides", "claude-opus-4-6", "contextWindow"];
    let models = key.iter().rfold(json!(136_384), |value, name| json!({*name: value}));
    let file = sandbox.write(sandbox.home.join(MODELS), models.to_string());
    let edit = json!({"file": file, "key": key, "ours": 136_384, "own": null, "made": 3});
    let folder = sandbox.home.join(".pi/agent");
    let pi = json!({"agent": "pi", "folder": folder, "since": 1, "size": 120_000, "ceiling": null, "edits": [edit]});
    write_record(sandbox, &[pi, read_json(sandbox.home.join(RECORD))["on"][0].take()], &[]);
    file.into()
}

fn draw_line(sandbox: &Sandbox) {
    sandbox.command(&["statusline"]).stdin("{}").ok();
}

fn notices(sandbox: &Sandbox) -> String {
    sandbox.command(&["autopilot", "status"]).outcome().stderr
}

#[test]
fn any_first_run_puts_a_fixed_size_in_place_of_the_low_window_and_the_user_is_told_once() {
    for first in [
        &["statusline"][..],
        &["hook"],
        &["hook", "--only", "autopilot"],
        &["autopilot", "ask"],
        &["--version"],
    ] {
        let sandbox = with_low_window(Some("350000"));
        let models = add_pi(&sandbox);
        let said =
            sandbox.command(first).stdin(json!({"hook_event_name": "PreCompact", "trigger": "auto"})).ok();
        assert!(first[0] != "hook" || said.is_empty(), "{said}");
        assert_eq!(read_json(claude_settings(&sandbox)), settings_with(Some(USUAL)), "{first:?}");
        assert_eq!(read_json(models), json!({"providers": {}}));
        assert_eq!(read_json(sandbox.home.join(RECORD))["version"], 2);
        let told = sandbox.command(&["hook"]).stdin(json!({"hook_event_name": "UserPromptSubmit"})).json();
        for part in ["compacts at a fixed 200k", "Pi has your own window back", "`carrycost autopilot on`"] {
            assert_has(told["systemMessage"].as_str().unwrap(), part);
        }
        assert_eq!([&state(&sandbox, "claude")["state"], &state(&sandbox, "pi")["state"]], ["on", "off"]);
        sandbox.ok(OFF);
        assert_eq!(read_json(claude_settings(&sandbox)), settings_with(Some(350_000)));
    }
}

#[test]
fn a_command_goes_by_the_history_and_the_audit_offers_the_levers() {
    let sandbox = with_low_window(None);
    write_claude_history(&sandbox, "2.1.200");
    assert_has(&notices(&sandbox), NOTICE);
    assert_ne!(read_json(claude_settings(&sandbox))[WINDOW], USUAL);
    assert_has(&sandbox.ok(ON), "already on");
    write_claude_history(&sandbox, "2.1.300");
    sandbox.ok(&["audit", "apply", "autopilot", "--since", "all", "--yes"]);
    assert!(sandbox.home.join(MOD).exists());
    assert_eq!(read_json(claude_settings(&sandbox)), settings_with(None));
}

#[test]
fn a_smaller_or_newer_value_of_the_users_stays() {
    for (own, since_set, expected) in [
        ("150000", Some(100_000), Some(150_000)),
        ("100000", Some(100_000), Some(100_000)),
        ("350000", Some(500_000), Some(500_000)),
        ("350000", None, None),
    ] {
        let (sandbox, mut settings) = (with_low_window(Some(own)), low_settings());
        match since_set {
            Some(window) => settings[WINDOW] = json!(window),
            None => drop(settings.as_object_mut().unwrap().remove(WINDOW)),
        }
        sandbox.write(claude_settings(&sandbox), settings.to_string());
        assert_has(&notices(&sandbox), "has your own window back");
        assert_eq!(state(&sandbox, "claude")["state"], "off");
        assert_eq!(read_json(claude_settings(&sandbox)), settings_with(expected));
    }
}

#[test]
fn every_folder_and_model_gets_its_own_value_back() {
    let sandbox = Sandbox::new();
    let (work, mut settings) = (sandbox.home.join("work"), low_settings());
    settings["modelSettings"] = json!({"claude-opus-4-6": {WINDOW: 100_000}});
    sandbox.write(work.join("settings.json"), settings.to_string());
    let mut engagement = low_engagement(&work, None);
    let mut of_model = engagement["edits"][0].clone();
    (of_model["key"], of_model["own"]) =
        (json!(["modelSettings", "claude-opus-4-6", WINDOW]), json!("300000"));
    engagement["edits"].as_array_mut().unwrap().push(of_model);
    write_record(&sandbox, &[engagement], &[]);
    draw_line(&sandbox);
    let mut expected = settings_with(Some(USUAL));
    expected["modelSettings"] = json!({"claude-opus-4-6": {WINDOW: 300_000}});
    assert_eq!(read_json(work.join("settings.json")), expected);
}

#[test]
fn a_low_window_with_no_record_is_ours_only_beside_our_hook() {
    let sandbox = Sandbox::new();
    sandbox.write(claude_settings(&sandbox), settings_with(Some(100_000)).to_string());
    assert_eq!(notices(&sandbox), "");
    assert!(read_json(claude_settings(&sandbox))[WINDOW] == 100_000 && !sandbox.home.join(RECORD).exists());

    sandbox.write(claude_settings(&sandbox), low_settings().to_string());
    assert_has(&notices(&sandbox), NOTICE);
    assert_eq!(read_json(claude_settings(&sandbox)), settings_with(Some(USUAL)));
    sandbox.ok(OFF);
    assert_eq!(read_json(claude_settings(&sandbox)), settings_with(None));

    // The earlier `off` had left the hooks for a running client, and put this very value back.
    sandbox.write(claude_settings(&sandbox), low_settings().to_string());
    write_record(&sandbox, &[], &[1]);
    draw_line(&sandbox);
    assert_eq!(read_json(claude_settings(&sandbox)), settings_with(Some(100_000)));
}

#[test]
fn runs_at_once_or_killed_lose_no_value() {
    for round in 0..20 {
        let sandbox = with_low_window(Some("350000"));
        let models = add_pi(&sandbox);
        std::thread::scope(|scope| {
            for delay in [round, round + 7, 1_000] {
                let run = sandbox.command(&["hook"]).stdin("{}");
                scope.spawn(move || match delay {
                    1_000 if round % 2 == 0 => run.outcome(),
                    _ => run.killed_after(Duration::from_millis(delay % 1_000 * 2)),
                });
            }
        });
        assert_has(&notices(&sandbox), "compacts at a fixed 200k");
        assert_eq!(read_json(claude_settings(&sandbox)), settings_with(Some(USUAL)));
        assert_eq!(read_json(models), json!({"providers": {}}));
        sandbox.ok(OFF);
        assert_eq!(read_json(claude_settings(&sandbox)), settings_with(Some(350_000)));
    }
}

#[test]
fn a_run_that_ends_before_or_after_the_settings_is_finished_by_the_next() {
    for was_written in [false, true] {
        let sandbox = with_low_window(Some("350000"));
        crate::writers::stopped_before_the_settings(&sandbox, &["autopilot", "status"]);
        if was_written {
            sandbox.write(claude_settings(&sandbox), settings_with(Some(USUAL)).to_string());
        }
        assert_has(&notices(&sandbox), "compacts at a fixed 200k");
        sandbox.ok(OFF);
        assert_eq!(read_json(claude_settings(&sandbox)), settings_with(Some(350_000)));
    }
}

#[test]
fn a_damaged_file_holds_up_only_its_own_agent() {
    let sandbox = with_low_window(None);
    let models = add_pi(&sandbox);
    let whole = fs::read(&models).unwrap();
    sandbox.append(&models, ",");
    draw_line(&sandbox);
    assert_eq!(read_json(claude_settings(&sandbox)), settings_with(Some(USUAL)));
    assert_has(&notices(&sandbox), "models.json, line 1");
    sandbox.write(&models, whole);
    assert_has(&notices(&sandbox), "Pi has your own window back");
    assert_eq!(read_json(models), json!({"providers": {}}));
}

#[test]
fn a_running_client_is_given_the_window_by_a_variable_that_soon_goes() {
    let sandbox = with_low_window(None);
    sandbox.write(sandbox.home.join(format!(".claude/sessions/{}.json", std::process::id())), "{}");
    assert_has(&notices(&sandbox), "Restart Claude Code if");
    let variable = read_json(claude_settings(&sandbox))["env"]["CLAUDE_CODE_AUTO_COMPACT_WINDOW"].take();
    assert_eq!(
        (variable, state(&sandbox, "claude")["state"].take()),
        (json!(USUAL.to_string()), json!("on"))
    );
    let passing =
        fs::File::options().write(true).open(sandbox.home.join(RECORD).with_file_name("passing.json"));
    passing.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    draw_line(&sandbox);
    assert_eq!(read_json(claude_settings(&sandbox)), settings_with(Some(USUAL)));
}
