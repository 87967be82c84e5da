//! The demo, completions, and what is refused.

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn the_demo_needs_no_agent_and_never_overwrites() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["demo"]), "Main thread");
    let shown = sandbox.json(&["demo", "--save", "demo.jsonl"]);
    assert_eq!(shown["reliable"], true);
    assert_eq!(sandbox.json(&["status", "demo.jsonl"])["main"], shown["main"]);
    assert_has(&sandbox.command(&["demo", "--save", "demo.jsonl"]).refused(), "demo.jsonl");
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&Sandbox::new().ok(&["completions", shell]), "buckets");
    }
}

#[test]
fn a_file_that_is_no_transcript_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "Buy milk.\n");
    sandbox.write("rows.jsonl", "{\"price\": 3}\n");
    sandbox.write("photo.png", b"\x89PNG\0\xff\n");
    for command in ["status", "history", "buckets", "watch"] {
        for file in ["notes.txt", "rows.jsonl", "photo.png", "absent.jsonl", ".git"] {
            assert_has(&sandbox.command(&[command, file]).refused(), file);
        }
    }
}

#[test]
fn a_bad_setting_is_named_with_its_line() {
    let sandbox = Sandbox::new();
    for bad in
        ["flor = \"sum\"", "floor = 3", "cRatio = -1", "version = 2", "[statusline", "aliases.a = \"b\""]
    {
        sandbox.settings(&format!("# mine\n\n{bad}\n# b comes later\n"));
        let line = sandbox.command(&["statusline"]).stdin("{}").ok();
        for complaint in [sandbox.command(&["demo"]).refused(), line] {
            ["config.toml", "line 3", bad].iter().for_each(|part| assert_has(&complaint, part));
        }
    }
    sandbox.settings("cRatio = \"20\"");
    assert_has(&sandbox.command(&["demo"]).refused(), "expected a number");
    assert_has(&sandbox.command(&["demo", "--config", "absent.toml"]).refused(), "absent.toml");
}
