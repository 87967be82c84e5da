//! `audit apply` and `undo`, and what a later audit says of a change.

use std::fs;

use serde_json::{Value, json};

use crate::autopilot::MOD;
use crate::planted::*;
use crate::sandbox::{Sandbox, assert_has};

/// A history that calls for the autopilot, standard speed, two skills by name only, and a shorter instruction file.
pub fn wasteful(settings: Option<&str>) -> (Sandbox, std::path::PathBuf) {
    let sandbox = history(|script, number| {
        instructions(listings(script), 8_000);
        fast(if number == 0 { sprawl(script) } else { work(script) });
    });
    let file = sandbox.home.join(".claude/settings.json");
    settings.map(|text| sandbox.write(&file, text));
    (sandbox, file)
}

const AGENT: &str = "claude:agent:reviewer";
const SERVER: &str = "claude:server:my.wiki";

/// A history whose only waste is what it lists.
fn with_listings(settings: &str) -> (Sandbox, std::path::PathBuf) {
    let sandbox = history(|script, _| _ = work(listings(script)));
    let file = sandbox.write(sandbox.home.join(".claude/settings.json"), settings).into();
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
        let said = sandbox.ok(&["audit", "apply", "autopilot,fast-mode,unused", "--yes"]);
        assert_has(&said, "set skillOverrides.deploy to \"name-only\"");
        let settings = parsed(&file);
        assert_eq!((&settings["fastMode"], sandbox.home.join(MOD).exists()), (&json!(false), true));
        assert_eq!(settings["skillOverrides"], json!({"deploy": "name-only", "lint": "name-only"}));
        assert_eq!(fs::read_to_string(instructions).unwrap(), "Long rules.\n");
        if let Some(own) = own {
            let backups = said.split_once("as they were are in ").unwrap().1.lines().next().unwrap();
            assert_eq!(fs::read_to_string(format!("{backups}/claude/settings.json")).unwrap(), own);
        }

        let audit = sandbox.json(&["audit"]);
        assert_eq!(ids(&audit)[0], "instructions");
        assert!(
            !audit["findings"].to_string().contains("\"canApply\":true"),
            "what is in force is not offered"
        );
        assert_has(&sandbox.ok(&["audit", "apply", "--yes"]), "No setting is left");
        sandbox.ok(&["audit", "undo", "--yes"]);
        assert_eq!(fs::read_to_string(&file).ok().as_deref(), own);
        assert_eq!(sandbox.json(&["autopilot", "status"])["agents"][0]["state"], "off");
        assert!(!sandbox.home.join(".claude/skills").exists());
        assert_has(&sandbox.ok(&["audit", "undo", "--yes"]), "nothing to take back");
    }
}

#[test]
fn a_bare_apply_turns_nothing_off() {
    let (sandbox, file) = with_listings("{}");
    sandbox.ok(&["audit", "apply", "unused", "-y"]);
    sandbox.ok(&["audit", "apply", "-y"]);
    let by_name = json!({"skillOverrides": {"deploy": "name-only", "lint": "name-only"}});
    assert_eq!(parsed(&file), by_name);
    assert_has(&sandbox.ok(&["audit", "apply", "-y"]), "without turning something off");
    assert_eq!(parsed(&file), by_name);
    let audit = sandbox.json(&["audit"]);
    assert_eq!((ids(&audit), &audit["saving"]), (vec![SERVER, AGENT], &json!(0.0)));
    let shown = sandbox.ok(&["audit"]);
    assert_has(&shown, "carrycost audit apply claude:server:my.wiki");
    assert!(!shown.contains("usable again"), "{shown}");
}

#[test]
fn each_thing_is_turned_off_by_its_name_after_a_warning() {
    let (sandbox, file) = with_listings("{}");
    let unasked = sandbox.command(&["audit", "apply", SERVER]).outcome();
    assert_has(&unasked.stdout, "Warning: Its tools, resources and prompts stop working");
    assert_has(&sandbox.command(&["audit", "apply", "-y", "turned-off"]).refused(), "does not offer");
    assert_eq!(parsed(&file), json!({}));

    for _ in 0..2 {
        sandbox.ok(&["audit", "apply", SERVER, "-y"]);
        assert_eq!(parsed(&file), json!({"deniedMcpServers": [{"serverName": "my.wiki"}]}));
    }
    sandbox.ok(&["audit", "apply", AGENT, "-y"]);
    let shown = sandbox.ok(&["audit"]);
    assert_has(
        &shown,
        "`carrycost audit undo turned-off` makes them usable again.\n  Off now: my.wiki, reviewer.",
    );
    sandbox.ok(&["audit", "undo", SERVER, "-y"]);
    assert_eq!(parsed(&file), json!({"permissions": {"deny": ["Agent(reviewer)"]}}));
    sandbox.ok(&["audit", "undo", "turned-off", "-y"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "{}");
}

#[test]
fn a_redacted_report_names_nothing_that_is_or_could_be_off() {
    let (sandbox, _) = with_listings("{}");
    sandbox.ok(&["audit", "apply", AGENT, "-y"]);
    sandbox.ok(&["report", "--overview", "--redact"]);
    let page = fs::read_to_string(sandbox.project.join("report.html")).unwrap();
    let data = crate::viewer::data_of(&page);
    assert_has(data, "Turn off a skill, agent or MCP server");
    assert_has(data, "makes it usable again");
    assert!(!data.contains("wiki") && !data.contains("reviewer"), "{data}");
}

#[test]
fn what_an_older_release_turned_off_is_named_and_can_be_made_usable() {
    let (sandbox, file) = with_listings(include_str!("../formats/2/claude-settings.json"));
    let record = include_str!("../formats/2/data/audit/applied.json");
    sandbox.write(
        sandbox.home.join(".local/share/carrycost/audit/applied.json"),
        record.replace("/home/user", sandbox.home.to_str().unwrap()),
    );
    assert_has(
        &sandbox.ok(&["audit"]),
        "`carrycost audit undo unused` makes them usable again.\n  Off now: deploy, lint, my.wiki, reviewer.",
    );
    sandbox.ok(&["audit", "undo", "unused", "-y"]);
    assert_eq!(parsed(&file), json!({"fastMode": false}));
    assert!(!sandbox.ok(&["audit"]).contains("usable again"));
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
        (&parsed(&file)["fastMode"], &parsed(&file)["skillOverrides"]["lint"]),
        (&json!(true), &json!("name-only"))
    );
    assert_has(&sandbox.command(&["audit", "undo", "fast-mode"]).refused(), "you have applied unused");
    sandbox.ok(&["audit", "undo", "-y"]);
    assert_eq!(fs::read_to_string(file).unwrap(), own);
}

#[test]
fn undo_keeps_what_the_user_has_changed_since() {
    let (sandbox, file) = with_listings("{}");
    sandbox.ok(&["audit", "apply", "unused", AGENT, SERVER, "-y"]);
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

    let (sandbox, file) = with_listings("{}");
    for (broken, cause) in
        [("{\"fastMode\": true,,}", "settings.json"), ("{\"deniedMcpServers\": 3}", "to be a list")]
    {
        sandbox.write(&file, broken);
        let complaint = sandbox.command(&["audit", "apply", "unused", SERVER, "-y"]).refused();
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

/// Ten rollouts at the fast tier, with a skill and two servers that have no use.
/// The first call of each runs a command that prints `printed` tokens.
fn codex_history(sandbox: &Sandbox, printed: usize) {
    let padding = "x".repeat(3_000);
    let skills = format!("<skills_instructions>\n- deploy: {padding}\n</skills_instructions>");
    let tools = format!("<tools>\n- mcp__my_wiki: {padding}\n- mcp__elsewhere: {padding}\n</tools>");
    for number in 0..10 {
        let at = (crate::support::now() - jiff::SignedDuration::from_hours(20 - number)).to_string();
        let row = |kind: &str, payload: Value| {
            json!({"timestamp": at, "type": kind, "payload": payload}).to_string() + "\n"
        };
        let mut rows = row("session_meta", json!({"id": format!("c{number}"), "cwd": sandbox.project}));
        rows += &row("turn_context", json!({"model": "gpt-6.3-astra", "service_tier": "priority"}));
        rows += &row(
            "response_item",
            json!({"type": "message", "role": "developer", "content": [{"text": skills}, {"text": tools}]}),
        );
        rows += &row(
            "response_item",
            json!({"type": "function_call", "name": "exec_command", "call_id": "c", "arguments": r#"{"cmd":"make"}"#}),
        );
        for call in 0..12 {
            let grown = 20_000 + printed * call.min(1);
            let cached = [0, 20_000, grown][call.min(2)];
            let usage =
                json!({"input_tokens": grown + call, "cached_input_tokens": cached, "output_tokens": 100});
            rows += &row(
                "token_usage_record",
                json!({"response_id": format!("r{number}-{call}"), "usage": usage}),
            );
            if call == 0 {
                let output = "ok\n".repeat(printed);
                rows += &row(
                    "response_item",
                    json!({"type": "function_call_output", "call_id": "c", "output": output}),
                );
            }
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
        codex_history(&sandbox, 0);
        let own = format!(
            "service_tier = 'fast' # Mine.\r\n\r\n[mcp_servers.my-wiki]\r\ncommand = \"wiki\"\r\n{list}"
        );
        let file = sandbox.write(sandbox.home.join(".codex/config.toml"), &own);
        sandbox.ok(&["audit", "apply", "-y"]);
        assert_eq!(fs::read_to_string(&file).unwrap(), own.replace("'fast'", "\"default\""));
        let turn_off = ["audit", "apply", "-y", "codex:skill:deploy", "codex:server:my_wiki"];
        sandbox.ok(&turn_off);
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
        sandbox.ok(&turn_off);
        sandbox.write(&file, format!("model = \"mine\"\r\n{applied}"));
        sandbox.ok(&["audit", "undo", "-y"]);
        assert_eq!(fs::read_to_string(&file).unwrap(), format!("model = \"mine\"\r\n{own}"));
    }
}

#[test]
fn codex_keeps_no_copy_of_what_it_cuts_so_its_limit_is_chosen_by_name() {
    let sandbox = Sandbox::new();
    codex_history(&sandbox, 10_000);
    let file = sandbox.write(sandbox.home.join(".codex/config.toml"), "");
    sandbox.ok(&["audit", "apply", "-y"]);
    assert!(!fs::read_to_string(&file).unwrap().contains("tool_output_token_limit"));
    assert_has(&sandbox.ok(&["audit", "apply", "codex:long-output", "-y"]), "Warning: The middle");
    assert_has(&fs::read_to_string(&file).unwrap(), "tool_output_token_limit = 2000");
    assert_has(&sandbox.ok(&["audit"]), "`carrycost audit undo codex:long-output`");
}

#[test]
fn a_later_audit_sets_before_beside_after() {
    let sandbox = Sandbox::new();
    add_sessions(&sandbox, 0..20, |script, _| fast(work(listings(script))));
    sandbox.ok(&["audit", "apply", "fast-mode,unused", "-y"]);
    let summaries = || sandbox.ever(&["audit"])["applied"].clone();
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
    assert_has(&sandbox.ok(&["audit", "--since", "all"]), "100% before (240 calls), 20% since");

    sandbox.write(sandbox.home.join(".claude/settings.json"), "{}");
    assert_eq!(summaries(), json!([]), "the user has taken them out");
}
