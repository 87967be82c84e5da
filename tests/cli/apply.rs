//! `audit apply` and `undo`, and what a later audit says of a change.

use std::fs;

use serde_json::{Value, json};

use crate::planted::*;
use crate::sandbox::{Sandbox, assert_has};

/// A history that calls for the autopilot, standard speed, hiding five things, and a shorter instruction file.
pub fn wasteful(settings: Option<&str>) -> (Sandbox, std::path::PathBuf) {
    let sandbox = history(|script, number| {
        instructions(listings(script), 8_000);
        fast(if number == 0 { sprawl(script) } else { work(script) });
    });
    let file = sandbox.home.join(".claude/settings.json");
    settings.map(|text| sandbox.write(&file, text));
    (sandbox, file)
}

fn parsed(file: &std::path::Path) -> Value {
    serde_json::from_str(fs::read_to_string(file).unwrap().trim_start_matches('\u{feff}')).unwrap()
}

#[test]
fn it_makes_the_settings_and_undo_restores_every_byte() {
    let spellings = [
        Some("{\n  \"fastMode\": true,\n  \"permissions\": {\"deny\": [\"Read(.env)\"]}\n}\n"),
        Some("\u{feff}{\r\n\t\"fastMode\" :true ,\"permissions\":{ \"deny\":[ ] },\"skillOverrides\":{}}"),
        Some("{}"),
        None,
    ];
    for own in spellings {
        let (sandbox, file) = wasteful(own);
        let instructions = sandbox.write("CLAUDE.md", "Long rules.\n");
        let said = sandbox.ok(&["audit", "apply", "--yes"]);
        assert_has(&said, "add \"Agent(reviewer)\" to permissions.deny");
        let settings = parsed(&file);
        assert_eq!((&settings["fastMode"], &settings["autoCompactWindow"]), (&json!(false), &json!(100_000)));
        assert_eq!(
            settings["skillOverrides"],
            json!({"deploy": "user-invocable-only", "lint": "user-invocable-only"})
        );
        assert_eq!(settings["deniedMcpServers"], json!([{"serverName": "my.wiki"}]));
        assert_eq!(settings["permissions"]["deny"].as_array().unwrap().last().unwrap(), "Agent(reviewer)");
        assert_eq!(fs::read_to_string(instructions).unwrap(), "Long rules.\n");
        if let Some(own) = own {
            let backups = said.split_once("as they were are in ").unwrap().1.lines().next().unwrap();
            assert_eq!(fs::read_to_string(format!("{backups}/claude/settings.json")).unwrap(), own);
        }

        assert_eq!(ids(&sandbox.json(&["audit"])), ["instructions"], "what is in force is not offered");
        assert_has(&sandbox.ok(&["audit", "apply", "--yes"]), "No setting is left");
        sandbox.ok(&["audit", "undo", "--yes"]);
        assert_eq!(fs::read_to_string(&file).ok().as_deref(), own);
        assert_eq!(sandbox.json(&["autopilot", "status"])["agents"][0]["state"], "off");
        assert_has(&sandbox.ok(&["audit", "undo", "--yes"]), "nothing to take back");
    }
}

#[test]
fn changes_go_in_and_out_one_by_one() {
    let own = "{ \"fastMode\":true }";
    let (sandbox, file) = wasteful(Some(own));
    sandbox.ok(&["audit", "apply", "Fast_Mode", "-y"]);
    assert_eq!(parsed(&file), json!({"fastMode": false}));
    sandbox.ok(&["audit", "apply", "unused,fast-mode", "-y"]);
    sandbox.ok(&["audit", "undo", "fast-mode", "-y"]);
    assert_eq!(
        (&parsed(&file)["fastMode"], &parsed(&file)["permissions"]["deny"][0]),
        (&json!(true), &json!("Agent(reviewer)"))
    );
    assert_has(&sandbox.command(&["audit", "undo", "fast-mode"]).refused(), "you have applied unused");
    sandbox.ok(&["audit", "undo", "-y"]);
    assert_eq!(fs::read_to_string(file).unwrap(), own);
}

#[test]
fn undo_keeps_what_the_user_has_changed_since() {
    let (sandbox, file) = wasteful(Some("{}"));
    sandbox.ok(&["audit", "apply", "unused", "fast-mode", "-y"]);
    let mut settings = parsed(&file);
    settings["permissions"]["deny"].as_array_mut().unwrap().push("Read(.env)".into());
    (settings["skillOverrides"]["lint"], settings["theme"]) = ("off".into(), "dark".into());
    sandbox.write(&file, settings.to_string());
    sandbox.ok(&["audit", "undo", "-y"]);
    let kept =
        json!({"permissions": {"deny": ["Read(.env)"]}, "skillOverrides": {"lint": "off"}, "theme": "dark"});
    assert_eq!(parsed(&file), kept);
}

#[test]
fn nothing_changes_unasked_or_in_a_file_that_does_not_parse() {
    let (sandbox, file) = wasteful(Some("{}"));
    let unasked = sandbox.command(&["audit", "apply"]).outcome();
    assert_has(&unasked.stdout, "set fastMode to false");
    assert_eq!((unasked.code, fs::read_to_string(&file).unwrap().as_str()), (Some(1), "{}"));
    assert_has(&sandbox.command(&["audit", "apply", "instructions", "-y"]).refused(), "yours to make");
    assert_has(&sandbox.command(&["audit", "apply", "cheap", "-y"]).refused(), "it offers fast-mode, ");

    for (broken, cause) in
        [("{\"fastMode\": true,,}", "settings.json"), ("{\"deniedMcpServers\": 3}", "to be a list")]
    {
        sandbox.write(&file, broken);
        let complaint = sandbox.command(&["audit", "apply", "-y"]).refused();
        [cause, "Nothing was changed"].iter().for_each(|part| assert_has(&complaint, part));
        assert_eq!(fs::read_to_string(&file).unwrap(), broken);
    }

    sandbox.write(&file, "{}");
    sandbox.ok(&["audit", "apply", "unused", "-y"]);
    let applied = fs::read_to_string(&file).unwrap();
    sandbox.write(&file, format!("{applied},"));
    assert_has(&sandbox.command(&["audit", "undo", "-y"]).refused(), "Nothing was changed");
    sandbox.write(&file, applied);
    sandbox.ok(&["audit", "undo", "-y"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "{}");
}

/// Ten rollouts at the fast tier, with a skill and two servers that are never used.
fn wasteful_codex(sandbox: &Sandbox) {
    let padding = "x".repeat(3_000);
    let skills = format!("<skills_instructions>\n- deploy: {padding}\n</skills_instructions>");
    let tools = format!("<tools>\n- mcp__my_wiki: {padding}\n- mcp__elsewhere: {padding}\n</tools>");
    for number in 0..10 {
        let at = (jiff::Timestamp::now() - jiff::SignedDuration::from_hours(20 - number)).to_string();
        let row = |kind: &str, payload: Value| {
            json!({"timestamp": at, "type": kind, "payload": payload}).to_string() + "\n"
        };
        let mut rows = row("session_meta", json!({"id": format!("c{number}"), "cwd": sandbox.project}));
        rows += &row("turn_context", json!({"model": "gpt-6.3-astra", "service_tier": "priority"}));
        rows += &row(
            "response_item",
            json!({"type": "message", "role": "developer", "content": [{"text": skills}, {"text": tools}]}),
        );
        for call in 0..12 {
            let usage = json!({"input_tokens": 20_000 + call, "cached_input_tokens": 20_000 * call.min(1), "output_tokens": 100});
            rows += &row(
                "token_usage_record",
                json!({"response_id": format!("r{number}-{call}"), "usage": usage}),
            );
        }
        sandbox.write(sandbox.home.join(format!(".codex/sessions/2026/12/01/rollout-c{number}.jsonl")), rows);
    }
}

#[test]
fn codex() {
    let lists =
        ["", "[[skills.config]]\r\nname = 'old'\r\nenabled = false\r\n", "[skills]\r\nconfig = []\r\n"];
    for list in lists {
        let sandbox = Sandbox::new();
        wasteful_codex(&sandbox);
        let own = format!(
            "service_tier = 'fast' # Mine.\r\n\r\n[mcp_servers.my-wiki]\r\ncommand = \"wiki\"\r\n{list}"
        );
        let file = sandbox.write(sandbox.home.join(".codex/config.toml"), &own);
        sandbox.ok(&["audit", "apply", "-y"]);
        let applied = fs::read_to_string(&file).unwrap();
        let settings: Value = toml::from_str(&applied).unwrap();
        assert_has(&applied, "service_tier = \"default\" # Mine.\r\n");
        assert_eq!(settings["mcp_servers"], json!({"my-wiki": {"command": "wiki", "enabled": false}}));
        let hidden = settings["skills"]["config"].as_array().unwrap().last().unwrap();
        assert_eq!(*hidden, json!({"name": "deploy", "enabled": false}));
        assert_eq!(sandbox.json(&["audit"])["findings"], json!([]));
        sandbox.ok(&["audit", "undo", "-y"]);
        assert_eq!(fs::read_to_string(&file).unwrap(), own);

        sandbox.ok(&["audit", "apply", "-y"]);
        sandbox.write(&file, format!("model = \"mine\"\r\n{applied}"));
        sandbox.ok(&["audit", "undo", "-y"]);
        assert_eq!(fs::read_to_string(&file).unwrap(), format!("model = \"mine\"\r\n{own}"));
    }
}

#[test]
fn a_later_audit_sets_before_beside_after() {
    let sandbox = Sandbox::new();
    add_sessions(&sandbox, 0..20, |script, _| fast(work(listings(script))));
    sandbox.ok(&["audit", "apply", "-y"]);
    let summaries = || sandbox.json(&["audit"])["applied"].clone();
    assert_has(
        &summaries()[0]["summary"].to_string(),
        "100% before (240 calls), no call since. Too few to tell",
    );

    add_sessions(&sandbox, 26..30, |script, _| _ = work(script).calls(48, 0));
    assert_eq!(summaries()[0]["isTooFew"], true, "four sessions are too few, however long");
    add_sessions(&sandbox, 30..31, |script, _| fast(work(script).calls(48, 0)));
    let applied = summaries();
    assert_eq!((&applied[0]["id"], &applied[0]["isTooFew"]), (&json!("fast-mode"), &json!(false)));
    assert_eq!(applied[0]["after"], json!({"value": 0.2, "calls": 300, "sessions": 5}));
    assert_eq!([&applied[1]["before"]["value"], &applied[1]["after"]["value"]], [3_300.0, 0.0]);
    assert_has(&sandbox.ok(&["audit"]), "100% before (240 calls), 20% since");

    sandbox.write(sandbox.home.join(".claude/settings.json"), "{}");
    assert_eq!(summaries(), json!([]), "the user has taken them out");
}
