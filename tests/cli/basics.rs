//! The demo, the help, completions, and what is refused.

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn the_demo_needs_no_agent_and_never_overwrites() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["demo"]), "The statusline");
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

/// Each heading in the top-level help's list of commands, with the names under it.
fn groups_in(help: &str) -> Vec<(&str, Vec<&str>)> {
    let (above_options, _) = help.split_once("\n\nOptions:").unwrap();
    let groups = above_options.split("\n\n").filter_map(|paragraph| paragraph.split_once(":\n"));
    groups
        .map(|(heading, lines)| {
            let entries = lines.lines().filter(|line| !line.starts_with("   "));
            (heading, entries.filter_map(|line| line.split_whitespace().next()).collect())
        })
        .collect()
}

#[test]
fn the_help_lists_every_command_once() {
    let sandbox = Sandbox::new();
    // clap writes the completions from its own list of commands.
    let script = sandbox.ok(&["completions", "fish"]);
    let offered =
        script.lines().filter_map(|line| line.split_once("_needs_command\" -f -a \"")?.1.split('"').next());
    let mut commands: Vec<&str> = offered.collect();
    commands.sort();
    for asking in ["--help", "-h", "help"] {
        let help = sandbox.ok(&[asking]);
        let mut listed: Vec<&str> = groups_in(&help).into_iter().flat_map(|(_, names)| names).collect();
        listed.sort();
        assert_eq!(listed, commands, "{asking}");
    }
}

#[test]
fn the_help_ends_with_the_ledgers_and_with_what_agents_run() {
    let help = Sandbox::new().ok(&["--help"]);
    let last = [
        ("Ledgers", vec!["work", "ledger", "progress"]),
        ("Other commands", vec!["completions", "help"]),
        ("Run by your agent", vec!["statusline", "hook", "mcp"]),
    ];
    assert!(groups_in(&help).ends_with(&last), "{help}");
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

#[test]
fn the_demo_shows_the_audit_of_a_month_that_it_can_save_and_stores_nothing() {
    let sandbox = Sandbox::new();
    let shown = sandbox.ok(&["demo", "--save-month", "month"]);
    let audit = sandbox.ever(&["audit", "month"]);
    assert_has(&shown, audit["words"]["headline"].as_str().unwrap());
    let found = Vec::from_iter(audit["findings"].as_array().unwrap().iter().map(|finding| &finding["id"]));
    for planted in ["autopilot", "cache-lifetime", "claude:server:tickets", "instructions"] {
        assert!(found.iter().any(|id| *id == planted), "{planted} is not among {found:?}");
    }
    assert_eq!(sandbox.ever(&["usage"])["total"]["calls"], 0);
    assert_has(&sandbox.command(&["demo", "--save-month", "month"]).refused(), "month");
}

#[test]
fn with_no_arguments_a_newcomer_gets_their_own_audit_or_the_way_to_the_demo() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&[]), "carrycost demo");
    let transcript = carrycost::demo::transcript(crate::support::now().as_millisecond());
    sandbox.write(sandbox.home.join(".claude/projects/shop/s.jsonl"), transcript);
    let audit = sandbox.ok(&["audit"]);
    assert_has(&audit, "Where it went");
    assert_has(&sandbox.ok(&[]), audit.trim_end());
}
