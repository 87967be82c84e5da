//! `carrycost autopilot on` and `off`, and what `install`, `uninstall` and `doctor` make of them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{STAND_INS, Sandbox, assert_has};
use crate::support::Script;

pub const ON: &[&str] = &["autopilot", "on", "--yes"];
pub const OFF: &[&str] = &["autopilot", "off", "--yes"];
pub const MOD: &str = ".claude/skills/carrycost-autopilot";
pub const RECORD: &str = ".local/share/carrycost/autopilot/record.json";
const EXTENSION: &str = ".pi/agent/extensions/carrycost-autopilot.ts";
const LOSSLESS: &[&str] = &["autopilot", "on", "--lossless", "--yes"];
const LIMIT: &str = "model_auto_compact_token_limit";

pub fn claude_settings(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".claude/settings.json")
}

/// A session that opens at 20,000 tokens and gains 2,000 a call.
pub fn grown_to(sandbox: &Sandbox, context: u64) -> Script {
    let mut script = sandbox.script();
    script.prompt("Rework the cart").call(20_000).calls((context as usize - 20_000) / 2_000, 2_000);
    script
}

pub fn read_json(path: PathBuf) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

pub fn state(sandbox: &Sandbox, agent: &str) -> Value {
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

/// A long session that ran on this version of Claude Code.
pub fn write_claude_history(sandbox: &Sandbox, version: &str) {
    let mut script = grown_to(sandbox, 300_000);
    for row in &mut script.rows {
        row["version"] = json!(version);
    }
    sandbox.write(sandbox.home.join(".claude/projects/shop/s1.jsonl"), script.text());
    let client = sandbox.write(
        sandbox.home.join(STAND_INS).join("claude"),
        format!("#!/bin/sh\necho '{version} (Claude Code)'\n"),
    );
    fs::set_permissions(client, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn an_old_session_is_no_sign_of_an_old_client() {
    for updated in [Some("#!/bin/sh\necho '2.1.358 (Claude Code)'\n"), None] {
        let sandbox = Sandbox::new();
        write_claude_history(&sandbox, "2.1.200");
        let client = sandbox.home.join(STAND_INS).join("claude");
        updated.map_or_else(|| fs::remove_file(&client), |script| fs::write(&client, script)).unwrap();
        sandbox.ok(ON);
        assert!(sandbox.home.join(MOD).exists(), "{updated:?}");
    }
}

/// Every file and folder of the agents, with each file's bytes.
fn agents_files(sandbox: &Sandbox) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let walk = |folder: &str| walkdir::WalkDir::new(sandbox.home.join(folder)).sort_by_file_name();
    let entries = [".claude", ".pi", ".codex"].into_iter().flat_map(walk).flatten();
    entries.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).ok())).collect()
}

#[test]
fn on_shows_each_lever_and_the_audits_total_and_asks() {
    let sandbox = Sandbox::new();
    write_claude_history(&sandbox, "2.1.287");
    write_codex_history(&sandbox);
    let findings = sandbox.ever(&["audit"])["findings"].take();
    let finding = findings.as_array().unwrap().iter().find(|finding| finding["id"] == "autopilot").unwrap();
    let (before, shown) = (agents_files(&sandbox), sandbox.command(&["autopilot", "on"]).outcome());
    let total = format!("In all it would have saved about ${:.2}.", finding["saving"].as_f64().unwrap());
    for part in
        [&total, "cache warm", "are billed", "a log", "loses detail", "few summaries", "simulation", MOD]
    {
        assert_has(&shown.stdout, part);
    }
    assert_has(&shown.stderr, "add --yes");
    assert!(shown.code == Some(1) && agents_files(&sandbox) == before);
    assert_eq!(state(&sandbox, "claude")["state"], "off");
}

#[test]
fn the_plugins_change_no_setting_and_leave_no_trace() {
    for undo in [OFF, &["uninstall", "--yes"]] {
        let sandbox = Sandbox::new();
        sandbox.write(claude_settings(&sandbox), r#"{"autoCompactWindow": 250000}"#);
        write_pi_history(&sandbox);
        let before = agents_files(&sandbox);
        sandbox.ok(ON);
        let after = agents_files(&sandbox);
        assert!(before.iter().all(|file| after.contains(file)));
        let setup = format!("const SETUP = {};", json!({"command": env!("CARGO_BIN_EXE_carrycost")}));
        for file in [&format!("{MOD}/hooks/program.ts"), EXTENSION] {
            assert_has(&fs::read_to_string(sandbox.home.join(file)).unwrap(), &setup);
        }
        assert_has(&sandbox.ok(ON), "already on");
        for written_by_the_client in [".claude-plugin/types/claude-code/index.d.ts", "tsconfig.json"] {
            sandbox.write(sandbox.home.join(MOD).join(written_by_the_client), "");
        }
        sandbox.ok(undo);
        assert_eq!(agents_files(&sandbox), before);
        assert_has(&sandbox.ok(OFF), "already off");
    }
}

#[test]
fn every_module_of_the_mod_is_installed() {
    let sandbox = Sandbox::new();
    sandbox.ok(ON);
    let names = |folder: PathBuf| {
        BTreeSet::from_iter(
            fs::read_dir(folder.join("hooks")).unwrap().map(|entry| entry.unwrap().file_name()),
        )
    };
    assert_eq!(
        names(sandbox.home.join(MOD)),
        names(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin/autopilot").into())
    );
}

#[test]
fn files_of_the_users_stay() {
    let sandbox = Sandbox::new();
    let theirs = sandbox.write(sandbox.home.join(EXTENSION), "// mine\n");
    assert_has(&sandbox.command(ON).refused(), "is not carrycost's");
    assert_has(&sandbox.ok(OFF), "already off");
    sandbox.ok(&["autopilot", "on", "--agent", "claude", "--yes"]);
    let notes = sandbox.write(sandbox.home.join(MOD).join("notes.txt"), "// mine\n");
    sandbox.ok(OFF);
    assert_eq!([theirs, notes].map(|file| fs::read_to_string(file).unwrap()), ["// mine\n"; 2]);
}

#[test]
fn claude_code_without_mods_gets_a_fixed_size() {
    for (version, own, cause) in [
        ("2.1.99", "{\n  \"model\": \"opus\"\n}\n", "it is version 2.1.99"),
        ("2.1.286", "\u{feff}{\r\n\t\"autoCompactWindow\": \"auto\"\r\n}\r\n", "it is version 2.1.286"),
        ("2.2.0", r#"{"disableAllHooks": true, "autoCompactWindow": 350000}"#, "disableAllHooks in"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(claude_settings(&sandbox), own);
        write_claude_history(&sandbox, version);
        let before = agents_files(&sandbox);
        sandbox.ok(&["audit", "apply", "autopilot", "--since", "all", "--yes"]);
        assert!(!sandbox.home.join(MOD).exists());
        let shown = sandbox.ok(ON);
        assert!(shown.contains(cause) && shown.contains("already on"), "{shown}");
        let window = state(&sandbox, "claude")["size"].as_u64().unwrap() + 33_000;
        assert_has(&fs::read_to_string(claude_settings(&sandbox)).unwrap(), &format!(": {window}"));
        assert!(!sandbox.ever(&["audit"])["findings"].to_string().contains("\"id\":\"autopilot\""));
        assert_has(&sandbox.ok(LOSSLESS), "The autopilot is off");
        assert_eq!(agents_files(&sandbox), before);
    }
}

#[test]
fn the_mod_and_the_fixed_size_take_each_others_place() {
    let sandbox = Sandbox::new();
    sandbox.write(claude_settings(&sandbox), r#"{"autoCompactWindow": 350000}"#);
    for (version, has_mod) in [("2.1.200", false), ("2.1.300", true), ("2.1.200", false)] {
        write_claude_history(&sandbox, version);
        sandbox.ok(ON);
        let has_own = read_json(claude_settings(&sandbox))["autoCompactWindow"] == 350_000;
        assert_eq!((sandbox.home.join(MOD).exists(), has_own), (has_mod, has_mod), "{version}");
    }
    // A change that is broken off after its record keeps the user's own value.
    write_claude_history(&sandbox, "2.1.300");
    crate::writers::stopped_before_the_settings(&sandbox, ON);
    sandbox.ok(OFF);
    assert_eq!(read_json(claude_settings(&sandbox)), json!({"autoCompactWindow": 350_000}));
}

#[test]
fn lossless_takes_back_every_restart() {
    let sandbox = Sandbox::new();
    write_claude_history(&sandbox, "2.1.300");
    write_codex_history(&sandbox);
    write_pi_history(&sandbox);
    sandbox.ok(ON);
    let shown = sandbox.ok(LOSSLESS);
    assert!(shown.contains("cache warm") && !shown.contains("loses detail"), "{shown}");
    assert_eq!(
        ["claude", "codex", "pi"].map(|agent| state(&sandbox, agent)["state"].take()),
        ["on", "off", "off"]
    );
    assert!(!sandbox.home.join(EXTENSION).exists() && !sandbox.home.join(".codex/config.toml").exists());
    assert_eq!(read_json(sandbox.home.join(RECORD))["on"][0]["levers"]["restarts"], false);
}

#[test]
fn with_automatic_compaction_off_only_the_lossless_levers_are_offered() {
    let sandbox = Sandbox::new();
    sandbox.write(claude_settings(&sandbox), r#"{"autoCompactEnabled": false}"#);
    let shown = sandbox.ok(ON);
    assert!(shown.contains("It gets no restarts: autoCompactEnabled") && !shown.contains("a log"), "{shown}");
    assert_eq!(state(&sandbox, "claude")["state"], "on");
}

#[test]
fn each_folder_of_an_agent_has_its_own_plugin() {
    let sandbox = Sandbox::new();
    let run = |command, folder: &str| {
        sandbox.command(command).env("CLAUDE_CONFIG_DIR", sandbox.home.join(folder)).ok()
    };
    for (command, folder) in [(ON, "work"), (ON, "private"), (OFF, "work")] {
        run(command, folder);
    }
    assert_eq!(
        ["work", "private"].map(|folder| sandbox.home.join(folder).join("skills").exists()),
        [false, true]
    );
    assert_has(&run(ON, "private"), "already on");
}

#[test]
fn a_session_of_either_plugin_can_be_left_out() {
    let sandbox = Sandbox::new();
    write_claude_history(&sandbox, "2.1.300");
    write_codex_history(&sandbox);
    write_pi_history(&sandbox);
    let leave_out = |id| sandbox.command(&["autopilot", "off", "--session", id]);
    assert_has(&leave_out("p1").refused(), "is off in Pi");
    sandbox.ok(ON);
    assert_has(&leave_out("c1").refused(), "one fixed size for all sessions in Codex");
    for id in ["s1", "p1"] {
        leave_out(id).ok();
    }
    sandbox.ok(&["autopilot", "on", "--session", "s1"]);
    assert_eq!(sandbox.json(&["autopilot", "status"])["leftOut"], json!(["p1"]));
}

#[test]
fn a_file_that_does_not_parse_is_named_and_nothing_changes() {
    let sandbox = Sandbox::new();
    write_codex_history(&sandbox);
    sandbox.write(claude_settings(&sandbox), "{}");
    let codex = sandbox.write(sandbox.home.join(".codex/config.toml"), "");
    sandbox.ok(ON);
    sandbox.append(codex, "model = \n");
    let before = agents_files(&sandbox);
    for command in [ON, OFF, &["uninstall", "--yes"]] {
        assert_has(&sandbox.command(command).refused(), "config.toml, line 2");
    }
    assert_eq!(agents_files(&sandbox), before);
}

#[test]
fn a_damaged_record_is_named_and_off_works_once_it_is_deleted() {
    let sandbox = Sandbox::new();
    sandbox.ok(ON);
    let record = sandbox.home.join(RECORD);
    for (text, complaint) in
        [("{", "autopilot/record.json, line 1"), (r#"{"version": 3}"#, "update carrycost")]
    {
        sandbox.write(&record, text);
        assert_has(&sandbox.command(OFF).refused(), complaint);
        assert_eq!(fs::read_to_string(&record).unwrap(), text);
    }
    fs::remove_file(record).unwrap();
    sandbox.ok(OFF);
    assert!(!sandbox.home.join(MOD).exists());
}

#[test]
fn doctor_and_status_name_what_keeps_the_plugin_idle() {
    let (program, module) = (format!("{MOD}/hooks/program.ts"), format!("{MOD}/hooks/warmth.ts"));
    for (file, text, cause) in [
        (module.as_str(), None, "warmth.ts is missing"),
        (&program, Some("// torn"), "program.ts is missing or damaged"),
        (&program, Some(r#"const SETUP = {"command":"/gone/carrycost"};"#), "/gone/carrycost has moved"),
        ("../shop/.claude/settings.json", Some(r#"{"disableAllHooks": true}"#), "turns its plugin off"),
        (
            "../shop/.claude/settings.json",
            Some(r#"{"env": {"DISABLE_AUTO_COMPACT": 1}}"#),
            "restarts no conversation",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&["install", "--yes"]);
        sandbox.ok(ON);
        assert_has(&sandbox.ok(&["doctor"]), "its plugin is installed");
        match text {
            Some(text) => drop(sandbox.write(sandbox.home.join(file), text)),
            None => fs::remove_file(sandbox.home.join(file)).unwrap(),
        }
        let (doctor, claude) = (sandbox.command(&["doctor"]).outcome(), state(&sandbox, "claude"));
        assert_eq!((doctor.code, &claude["state"]), (Some(1), &json!("idle")));
        for report in [doctor.stdout, claude["problem"].to_string()] {
            assert_has(&report, cause);
        }
        sandbox.ok(ON);
        assert_eq!(state(&sandbox, "claude")["state"] == "on", file.starts_with(MOD), "{cause}");
    }
    let sandbox = Sandbox::new();
    sandbox.ok(ON);
    sandbox.settings("reluctance = ");
    assert_has(&sandbox.command(&["doctor"]).outcome().stdout, "so its plugin does nothing");
}

#[test]
fn install_renews_the_plugin_of_an_older_or_moved_binary() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "--yes"]);
    assert!(!sandbox.home.join(MOD).exists());
    sandbox.ok(ON);
    let current = agents_files(&sandbox);
    sandbox.write(sandbox.home.join(MOD).join("hooks/floor.ts"), "// older");
    assert_has(&sandbox.command(&["doctor"]).outcome().stdout, "floor.ts is not this version's");
    sandbox.write(sandbox.home.join(MOD).join("hooks/program.ts"), r#"const SETUP = {"command":"/gone"};"#);
    sandbox.ok(&["install", "--yes"]);
    assert_eq!(agents_files(&sandbox), current);
}

#[test]
fn a_projects_own_size_is_noticed() {
    let sandbox = Sandbox::new();
    write_codex_history(&sandbox);
    sandbox.ok(ON);
    let promises_a_size = |report: &str| report.contains("Autopilot compacts at");
    sandbox.write(".codex/config.toml", "model = \"gpt-5.2\"\n");
    assert!(promises_a_size(&sandbox.ok(&["status"])));
    let theirs = sandbox.write(".codex/config.toml", format!("{LIMIT} = 250000\n"));
    let (status, codex) = (sandbox.ok(&["status"]), state(&sandbox, "codex"));
    assert!(!promises_a_size(&status) && codex["state"] == "idle", "{status}");
    for report in [status, codex["problem"].to_string()] {
        assert_has(&report, &format!("{LIMIT} in {theirs} takes the place"));
    }
}

#[test]
fn what_takes_the_place_of_claude_codes_fixed_size_is_named() {
    for (settings, rival) in [
        (json!({"autoCompactWindow": 900_000}), "autoCompactWindow in"),
        (json!({"env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "900000"}}), "CLAUDE_CODE_AUTO_COMPACT_WINDOW"),
        (
            json!({"modelSettings": {"claude-opus-4-6": {"autoCompactWindow": 900_000}}}),
            "modelSettings.claude-opus-4-6",
        ),
    ] {
        let sandbox = Sandbox::new();
        write_claude_history(&sandbox, "2.1.200");
        sandbox.write(".claude/settings.local.json", settings.to_string());
        assert_has(&sandbox.ok(ON), &format!("But in Claude Code, {rival}"));
        assert_has(&sandbox.ok(&["status"]), rival);
    }
}

#[test]
fn codex_gets_the_size_that_its_history_supports() {
    for own in ["", "model_auto_compact_token_limit = 240_000 # roomy\r\n"] {
        let sandbox = Sandbox::new();
        let original = format!("# Mine\r\nmodel = \"gpt-5.2\"\r\n{own}\r\n[tui]\r\ntheme = \"dark\"\r\n");
        let config = sandbox.write(sandbox.home.join(".codex/config.toml"), &original);
        assert_has(&sandbox.ok(ON), "no session to choose a fixed size from");
        write_codex_history(&sandbox);
        assert_has(&sandbox.ok(ON), "Compact at a fixed");
        let size = state(&sandbox, "codex")["size"].as_u64().unwrap();
        assert!((80_000..220_000).contains(&size), "{size}");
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
