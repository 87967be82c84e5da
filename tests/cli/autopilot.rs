//! `carrycost autopilot on` and `off`, and what `install`, `uninstall` and `doctor` make of them.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::Script;

pub const ON: &[&str] = &["autopilot", "on", "--yes"];
pub const OFF: &[&str] = &["autopilot", "off", "--yes"];
const LIMIT: &str = "model_auto_compact_token_limit";

pub fn claude_settings(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".claude/settings.json")
}

pub fn edit_claude_settings(sandbox: &Sandbox, change: impl FnOnce(&mut Value)) {
    let mut settings = read_json(claude_settings(sandbox));
    change(&mut settings);
    sandbox.write(claude_settings(sandbox), settings.to_string());
}

/// A session that opens at 20,000 tokens and gains 2,000 a call.
pub fn grown_to(sandbox: &Sandbox, context: u64) -> Script {
    let mut script = sandbox.script();
    script.prompt("Rework the cart").call(20_000).calls((context as usize - 20_000) / 2_000, 2_000);
    script
}

fn read_json(path: PathBuf) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn state(sandbox: &Sandbox, agent: &str) -> Value {
    let status = sandbox.json(&["autopilot", "status"]);
    status["agents"].as_array().unwrap().iter().find(|one| one["agent"] == agent).unwrap().clone()
}

/// The contexts of a session that grows to 260,000 tokens.
fn long_session() -> impl Iterator<Item = (u64, u64)> {
    (0..=120).map(|call| if call == 0 { (0, 20_000) } else { (18_000 + call * 2_000, 2_000) })
}

pub fn write_codex_history(sandbox: &Sandbox) {
    let row = |kind: &str, payload| {
        format!("{}\n", json!({"timestamp": "2026-12-01T10:00:00Z", "type": kind, "payload": payload}))
    };
    let mut text = row("session_meta", json!({"id": "c1", "cwd": sandbox.project}));
    text += &row("turn_context", json!({"model": "gpt-5.2"}));
    let mut total = 0;
    for (read, write) in long_session() {
        total += read + write;
        let last = json!({"input_tokens": read + write, "cached_input_tokens": read, "output_tokens": 100});
        let info = json!({"last_token_usage": last, "total_token_usage": {"input_tokens": total, "total_tokens": total}});
        text += &row("event_msg", json!({"type": "token_count", "info": info}));
    }
    sandbox.write(sandbox.home.join(".codex/sessions/2026/12/01/rollout-c1.jsonl"), text);
}

fn write_pi_history(sandbox: &Sandbox) {
    let mut text = format!("{}\n", json!({"type": "session", "id": "p1", "cwd": sandbox.project}));
    for (read, write) in long_session() {
        let usage = json!({"input": 0, "output": 100, "cacheRead": read, "cacheWrite": write});
        let message = json!({"role": "assistant", "model": "claude-opus-4-6", "content": [], "usage": usage});
        text += &format!(
            "{}\n",
            json!({"type": "message", "timestamp": "2026-12-01T10:00:00Z", "message": message})
        );
    }
    sandbox.write(sandbox.home.join(".pi/agent/sessions/shop/p1.jsonl"), text);
}

#[test]
fn on_shows_the_backtest_the_warning_and_the_change_and_asks() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".claude/projects/shop/s1.jsonl"), grown_to(&sandbox, 300_000).text());
    let policies = sandbox.json(&["backtest"])["policies"].clone();
    let autopilot = policies.as_array().unwrap().iter().find(|policy| policy["name"] == "autopilot").unwrap();
    let shown = sandbox.command(&["autopilot", "on"]).outcome();
    let saved = autopilot["saved"].as_f64().unwrap();
    assert!(saved > 1.0);
    assert_has(
        &shown.stdout,
        &format!("compacted {} times, and saved about ${saved:.2}", autopilot["restarts"]),
    );
    for part in
        ["loses detail", "Only cost is measured", "simulation", "autoCompactWindow to 100000", "PreCompact"]
    {
        assert_has(&shown.stdout, part);
    }
    assert_has(&shown.stderr, "add --yes");
    assert!(shown.code == Some(1) && !claude_settings(&sandbox).exists());
    assert_has(&sandbox.ok(&["autopilot", "status"]), "The autopilot is off");
}

#[test]
fn off_and_uninstall_give_back_the_file_byte_for_byte() {
    let originals = [
        "{\n  \"model\": \"opus\"\n}\n",
        "\u{feff}{\r\n\t\"autoCompactWindow\": 250000,\r\n\t\"model\": \"opus\"\r\n}\r\n",
        "{\n  \"autoCompactWindow\": \"auto\"\n}\n",
        "{\n  \"autoCompactWindow\": null\n}\n",
        "{\n  \"autoCompactWindow\": 100000\n}\n",
        "{\n  \"modelSettings\": {\n    \"claude-opus-5-6\": {\n      \"autoCompactWindow\": 300000\n    }\n  }\n}\n",
    ];
    for original in originals {
        for undo in [OFF, &["uninstall", "--yes"]] {
            let sandbox = Sandbox::new();
            sandbox.write(claude_settings(&sandbox), original);
            sandbox.ok(ON);
            let changed = fs::read_to_string(claude_settings(&sandbox)).unwrap();
            assert_eq!(changed.matches("autoCompactWindow").count(), changed.matches(": 100000").count());
            assert_has(&changed, "PreCompact");
            assert_has(&sandbox.ok(ON), "already on");
            sandbox.ok(undo);
            assert_eq!(fs::read_to_string(claude_settings(&sandbox)).unwrap(), original);
            assert_has(&sandbox.ok(OFF), "already off");
        }
    }
}

#[test]
fn an_edit_in_between_is_the_users_own() {
    for is_turned_on_again in [false, true] {
        let sandbox = Sandbox::new();
        sandbox.write(claude_settings(&sandbox), r#"{"autoCompactWindow": 250000}"#);
        sandbox.ok(ON);
        edit_claude_settings(&sandbox, |settings| {
            (settings["autoCompactWindow"], settings["model"]) = (json!(180_000), json!("opus"));
        });
        assert_eq!(state(&sandbox, "claude")["state"], "idle");
        if is_turned_on_again {
            sandbox.ok(ON);
            assert_eq!(state(&sandbox, "claude")["state"], "on");
        }
        sandbox.ok(OFF);
        assert_eq!(
            read_json(claude_settings(&sandbox)),
            json!({"autoCompactWindow": 180_000, "model": "opus"})
        );
    }
}

#[test]
fn each_folder_of_an_agent_keeps_its_own_value() {
    let sandbox = Sandbox::new();
    let folders = [("work", 200_000), ("private", 300_000)].map(|(name, window)| {
        sandbox.write(
            sandbox.home.join(name).join("settings.json"),
            json!({"autoCompactWindow": window}).to_string(),
        );
        (sandbox.home.join(name), window)
    });
    folders.iter().for_each(|(folder, _)| drop(sandbox.command(ON).env("CLAUDE_CONFIG_DIR", folder).ok()));
    for (folder, window) in folders {
        sandbox.command(OFF).env("CLAUDE_CONFIG_DIR", &folder).ok();
        assert_eq!(read_json(folder.join("settings.json")), json!({"autoCompactWindow": window}));
    }
}

#[test]
fn a_file_that_does_not_parse_is_named_and_nothing_changes() {
    let sandbox = Sandbox::new();
    write_codex_history(&sandbox);
    let (claude, codex) = (claude_settings(&sandbox), sandbox.home.join(".codex/config.toml"));
    sandbox.write(&claude, "{}");
    sandbox.write(&codex, "model = \n");
    assert_has(&sandbox.command(ON).refused(), "config.toml, line 1");
    assert_eq!([&claude, &codex].map(|file| fs::read_to_string(file).unwrap()), ["{}", "model = \n"]);

    sandbox.write(&codex, "");
    sandbox.ok(ON);
    let (whole, limited) = (fs::read_to_string(&claude).unwrap(), fs::read_to_string(&codex).unwrap());
    sandbox.append(&claude, ",");
    for command in [ON, OFF, &["uninstall", "--yes"]] {
        assert_has(&sandbox.command(command).refused(), "settings.json, line");
    }
    assert_eq!([&claude, &codex].map(|file| fs::read_to_string(file).unwrap()), [whole + ",", limited]);
}

#[test]
fn a_damaged_record_is_named_and_off_works_once_it_is_deleted() {
    let sandbox = Sandbox::new();
    sandbox.ok(ON);
    let record = sandbox.home.join(".local/share/carrycost/autopilot/record.json");
    for (text, complaint) in
        [("{", "autopilot/record.json, line 1"), (r#"{"version": 2}"#, "update carrycost")]
    {
        sandbox.write(&record, text);
        assert_has(&sandbox.command(OFF).refused(), complaint);
        assert_eq!(fs::read_to_string(&record).unwrap(), text);
    }
    fs::remove_file(record).unwrap();
    assert_eq!(state(&sandbox, "claude")["state"], "broken");
    sandbox.ok(OFF);
    assert_eq!(read_json(claude_settings(&sandbox)), json!({}));
}

#[test]
fn doctor_and_the_line_report_a_low_window_with_no_working_hook() {
    type Damage = fn(&mut Value);
    let damages: [(Damage, &str); 3] = [
        (|settings| settings["hooks"]["PreCompact"] = json!([]), "its hook is missing"),
        (
            |settings| {
                settings["hooks"]["PreCompact"][0]["hooks"][0]["command"] = json!("/gone/carrycost hook")
            },
            "has moved",
        ),
        (|settings| settings["disableAllHooks"] = json!(true), "disableAllHooks"),
    ];
    for (damage, cause) in damages {
        let sandbox = Sandbox::new();
        sandbox.ok(&["install", "--yes"]);
        sandbox.ok(ON);
        assert_has(&sandbox.ok(&["doctor"]), "Claude Code autopilot");
        edit_claude_settings(&sandbox, damage);
        let doctor = sandbox.command(&["doctor"]).outcome();
        assert_eq!(doctor.code, Some(1));
        for report in [doctor.stdout, sandbox.command(&["statusline"]).stdin("{}").ok()] {
            assert_has(&report, "compacts at 67k");
            assert_has(&report, cause);
        }
    }
}

#[test]
fn install_takes_the_hook_along_to_a_moved_binary() {
    let sandbox = Sandbox::new();
    sandbox.ok(ON);
    edit_claude_settings(&sandbox, |settings| {
        settings["hooks"]["PreCompact"][0]["hooks"][0]["command"] = json!("/gone/carrycost hook");
    });
    sandbox.ok(&["install", "--yes"]);
    assert_eq!(state(&sandbox, "claude")["state"], "on");
}

#[test]
fn on_and_install_share_the_hook_after_tools() {
    let sandbox = Sandbox::new();
    let after_tools = || read_json(claude_settings(&sandbox))["hooks"]["PostToolUse"].to_string();
    sandbox.ok(ON);
    assert_has(&after_tools(), "carrycost hook --only autopilot");
    sandbox.ok(&["install", "--yes"]);
    let whole = after_tools();
    assert!(whole.matches("carrycost hook").count() == 1 && !whole.contains("--only"), "{whole}");
    for command in [ON, OFF] {
        sandbox.ok(command);
        assert_eq!(after_tools(), whole);
    }
}

#[test]
fn what_overrules_the_window_is_named() {
    for variable in ["CLAUDE_CODE_AUTO_COMPACT_WINDOW", "DISABLE_AUTO_COMPACT"] {
        let shown = Sandbox::new().command(ON).env(variable, "150000").ok();
        assert_has(&shown, &format!("cannot act in Claude Code yet: {variable}"));
    }
    let sandbox = Sandbox::new();
    sandbox.write(".claude/settings.local.json", r#"{"autoCompactWindow": 200000}"#);
    assert_has(&sandbox.ok(ON), "settings.local.json fixes the window in this project");
}

#[test]
fn codex_gets_the_size_that_its_history_supports() {
    for own in ["", "model_auto_compact_token_limit = 240_000 # roomy\r\n"] {
        let sandbox = Sandbox::new();
        let original = format!("# Mine\r\nmodel = \"gpt-5.2\"\r\n{own}\r\n[tui]\r\ntheme = \"dark\"\r\n");
        let config = sandbox.write(sandbox.home.join(".codex/config.toml"), &original);
        assert_has(&sandbox.ok(ON), "There is no session to choose one from");
        write_codex_history(&sandbox);
        assert_has(&sandbox.ok(ON), "fixed compaction size");
        let size = state(&sandbox, "codex")["size"].as_u64().unwrap();
        assert!((80_000..160_000).contains(&size), "{size}");
        let changed: toml::Table = fs::read_to_string(&config).unwrap().parse().unwrap();
        assert_eq!(changed[LIMIT].as_integer(), Some(size as i64));
        assert_has(&sandbox.ok(ON), "already on");
        sandbox.ok(OFF);
        assert_eq!(fs::read_to_string(&config).unwrap(), original);
    }
}

#[test]
fn a_lower_size_of_the_users_own_stays() {
    let sandbox = Sandbox::new();
    write_codex_history(&sandbox);
    let config = sandbox.write(sandbox.home.join(".codex/config.toml"), format!("{LIMIT} = 60000\n"));
    assert_has(&sandbox.ok(ON), "compact sooner, and stays");
    assert_eq!(fs::read_to_string(config).unwrap(), format!("{LIMIT} = 60000\n"));
}

#[test]
fn pi_gets_a_smaller_window_for_its_default_model() {
    for original in [None, Some("{\n  \"providers\": {}\n}\n")] {
        let sandbox = Sandbox::new();
        let (choices, models) =
            (sandbox.home.join(".pi/agent/settings.json"), sandbox.home.join(".pi/agent/models.json"));
        original.map(|text| sandbox.write(&models, text));
        write_pi_history(&sandbox);
        assert_has(&sandbox.ok(ON), "you have saved no default");
        let choose = |model: &str| {
            let chosen = json!({"defaultProvider": "anthropic", "defaultModel": model, "compaction": {"reserveTokens": 30_000}});
            sandbox.write(&choices, chosen.to_string());
        };
        choose("claude-haiku-4-5");
        assert_has(&sandbox.ok(ON), "The autopilot stays off");
        choose("claude-opus-4-6");
        sandbox.ok(ON);
        let window = state(&sandbox, "pi")["size"].as_u64().unwrap() + 30_000;
        let overrides = json!({"claude-opus-4-6": {"contextWindow": window}});
        assert_eq!(
            read_json(models.clone()),
            json!({"providers": {"anthropic": {"modelOverrides": overrides}}})
        );
        sandbox.ok(&["uninstall", "--yes"]);
        assert_eq!(fs::read_to_string(models).ok().as_deref(), original);
    }
}

#[test]
fn a_file_with_mixed_line_ends_keeps_each() {
    let sandbox = Sandbox::new();
    write_codex_history(&sandbox);
    let own = format!(
        "# mine\r\nmodel = \"gpt-5.2\"\n{LIMIT} = 250000\r\n\n[mcp_servers.wiki]\r\ncommand = \"wiki\"\n"
    );
    let file = sandbox.write(sandbox.home.join(".codex/config.toml"), &own);
    for (change, undo) in [(ON, OFF), (&["install", "--yes"], &["uninstall", "--yes"])] {
        sandbox.ok(change);
        assert_ne!(fs::read_to_string(&file).unwrap(), own);
        sandbox.ok(undo);
        assert_eq!(fs::read_to_string(&file).unwrap(), own);
    }
}

#[test]
fn an_empty_choice_of_provider_is_no_choice() {
    let sandbox = Sandbox::new();
    write_pi_history(&sandbox);
    let choices = json!({"defaultProvider": "", "defaultModel": "claude-opus-4-6"});
    sandbox.write(sandbox.home.join(".pi/agent/settings.json"), choices.to_string());
    assert_has(&sandbox.ok(ON), "you have saved no default");
}
