//! The Claude Code plugin's files, and how it yields to `install`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::mcp::Client;
use crate::sandbox::{Sandbox, assert_has};

const PLUGIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/plugin");

fn parsed(file: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

#[test]
fn it_has_this_version_and_the_events_that_install_sets_up() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "--yes"]);
    let events = |file: &Path| Vec::from_iter(parsed(file)["hooks"].as_object().unwrap().keys().cloned());
    let plugin = Path::new(PLUGIN);
    assert_eq!(events(&plugin.join("hooks/hooks.json")), events(&sandbox.home.join(".claude/settings.json")));
    assert_eq!(parsed(plugin.join(".claude-plugin/plugin.json"))["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn it_yields_to_an_install_whose_binary_is_there() {
    let sandbox = Sandbox::new();
    let tools = || Client::start(&sandbox, &["--plugin"]).tools().len();
    let hook = || {
        let mut client = Client::start(&sandbox, &[]);
        client.call("prepare_handoff", json!({"summary": "Half done.", "next_task": "Finish."})).unwrap();
        let payload = json!({"hook_event_name": "SessionStart", "source": "startup", "cwd": sandbox.project});
        sandbox.command(&["hook", "--plugin"]).stdin(payload).ok()
    };
    let settings = r#"{"enabledPlugins": {"carrycost@carrycost": true}}"#;
    let settings = sandbox.write(sandbox.home.join(".claude/settings.json"), settings);
    assert_has(&sandbox.ok(&["doctor"]), "Claude Code plugin");
    assert_eq!((tools(), hook().contains("Handoffs waiting")), (4, true));
    sandbox.ok(&["install", "--yes"]);
    assert_eq!((tools(), hook().as_str()), (0, ""));
    for file in [settings.into(), sandbox.home.join(".claude.json")] {
        let moved = fs::read_to_string(&file).unwrap().replace("/carrycost", "/gone/carrycost");
        sandbox.write(file, moved);
    }
    assert_eq!((tools(), hook().contains("Handoffs waiting")), (4, true));
}

#[test]
fn without_the_program_it_says_so_once_a_session() {
    let sandbox = Sandbox::new();
    let hook = |event: &str| {
        let script = format!("echo '{}' | \"$0\" hook", json!({"hook_event_name": event}));
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", &script, &format!("{PLUGIN}/run")])
            .env_clear()
            .envs(crate::support::clock_variables());
        let output = shell.env("HOME", &sandbox.home).env("PATH", "/usr/bin:/bin").output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let answer: Value = serde_json::from_str(&hook("SessionStart")).unwrap();
    assert_has(answer["systemMessage"].as_str().unwrap(), "needs the carrycost program");
    assert_eq!(hook("PostToolUse"), "");
}
