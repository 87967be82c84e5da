//! `install`, `uninstall` and `doctor`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::statusline::MEASURING;

const PATH: &str = "/usr/bin:/bin";
const SETTINGS: &str = ".claude/settings.json";
const OWN_SETTINGS: &str = r#"{
    "theme": "dark",
    "statusLine": {"type": "command", "command": "echo \"it's $(grep -o shop)\"", "padding": 2},
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "echo carrycost hook"}]}
        ]
    },
    "alpha": 1.50
}
"#;

fn put(sandbox: &Sandbox, file: &str, text: &str) -> String {
    sandbox.write(sandbox.home.join(file), text)
}

fn text(sandbox: &Sandbox, file: &str) -> String {
    fs::read_to_string(sandbox.home.join(file)).unwrap()
}

fn parsed(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&text(sandbox, file)).unwrap()
}

fn doctor(sandbox: &Sandbox, code: i32) -> String {
    let outcome = sandbox.command(&["doctor"]).env("PATH", PATH).outcome();
    assert_eq!(outcome.code, Some(code), "{outcome:?}");
    outcome.stdout
}

fn shell(sandbox: &Sandbox, script: &str) -> String {
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", script])
        .current_dir(&sandbox.project)
        .env_clear()
        .envs(crate::support::clock_variables());
    let output = shell.env("HOME", &sandbox.home).env("PATH", PATH).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_fresh_home_gets_a_working_claude_code_setup_once() {
    let sandbox = Sandbox::new();
    assert_has(&doctor(&sandbox, 1), "not installed");
    let unasked = sandbox.command(&["install"]).stdin("y\n").outcome();
    assert_has(&unasked.stdout, "settings.json");
    assert_has(&unasked.stderr, "--yes");
    assert_has(&sandbox.ok(&["uninstall", "--yes"]), "nothing to change");
    assert_eq!((unasked.code, fs::read_dir(&sandbox.home).unwrap().count()), (Some(1), 0));

    sandbox.ok(&["install", "--yes"]);
    assert_eq!(parsed(&sandbox, SETTINGS)["hooks"]["PreToolUse"][0]["matcher"], "mcp__carrycost__.*");
    assert_has(&text(&sandbox, ".claude/skills/sw-load/SKILL.md"), "disable-model-invocation: true");
    assert!(!sandbox.home.join(".codex").exists());
    assert_has(&doctor(&sandbox, 0), "prepare_handoff");
    assert_has(&sandbox.ok(&["install"]), "nothing to change");
}

#[test]
fn uninstall_gives_back_the_same_bytes_modes_and_links() {
    for line_end in ["\n", "\r\n"] {
        let sandbox = Sandbox::new();
        let files = [
            ("dotfiles/settings.json", OWN_SETTINGS),
            (
                ".claude.json",
                "\u{feff}{\n\t\"z\": 1,\n\t\"mcpServers\": {\n\t\t\"db\": {\"command\": \"db\"}\n\t}\n}",
            ),
            (".codex/config.toml", "# mine\nmodel = 'gpt'  # cheap\n\n[tui]\nanimations = false\n"),
            (".claude/skills/sw-explain/SKILL.md", "My own skill\n"),
        ]
        .map(|(file, text)| (file, text.replace('\n', line_end)));
        let paths = files.each_ref().map(|(file, text)| put(&sandbox, file, text));
        fs::set_permissions(&paths[0], fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&paths[0], sandbox.home.join(SETTINGS)).unwrap();

        let report = sandbox.ok(&["install", "--yes"]);
        assert_has(&report, "another skill");
        let backup =
            report.lines().find_map(|line| line.strip_prefix("The files as they were are in ")).unwrap();
        assert_eq!(text(&sandbox, &format!("{backup}/claude/settings.json")), files[0].1);
        assert_eq!(parsed(&sandbox, files[0].0)["hooks"]["Stop"].as_array().unwrap().len(), 2);
        assert_has(&text(&sandbox, ".codex/config.toml"), "[mcp_servers.carrycost]");
        assert_has(&text(&sandbox, ".codex/hooks.json"), "hook --agent codex");
        assert_has(&sandbox.ok(&["install"]), "nothing to change");

        sandbox.ok(&["uninstall", "--yes"]);
        files.iter().for_each(|(file, before)| assert_eq!(&text(&sandbox, file), before));
        assert_eq!(fs::metadata(&paths[0]).unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(parsed(&sandbox, ".codex/hooks.json"), json!({}));
        assert!(!sandbox.home.join(".claude/skills/sw-load").exists());
    }
}

#[test]
fn one_bad_file_stops_every_change() {
    for (file, bad, cause) in [
        (SETTINGS, "{\n\"a\": 1,\n}", "line 3"),
        (SETTINGS, "[]", "line 1"),
        (SETTINGS, "{\n  // dark at night\n  \"a\": 1\n}", "line 2: JSON allows no comments"),
        (SETTINGS, "{\"é\": 1 /* one */}", "no comments"),
        (SETTINGS, "// mine\r\n{}", "no comments"),
        (SETTINGS, r#"{"hooks": {"Stop": 3}}"#, "hooks.Stop"),
        (SETTINGS, r#"{"hooks": {}, "hooks": {}}"#, "twice"),
        (".claude.json", r#"{"mcpServers": {"carrycost": {"command": "npx"}}}"#, "another MCP server"),
        (".codex/config.toml", "a = 1\nb = \n", "line 2"),
    ] {
        let sandbox = Sandbox::new();
        put(&sandbox, ".claude/CLAUDE.md", "");
        let path = put(&sandbox, file, bad);
        let complaint = sandbox.command(&["install", "--yes"]).refused();
        [&path, cause].iter().for_each(|part| assert_has(&complaint, part));
        assert_eq!(text(&sandbox, file), bad);
        assert_eq!(shell(&sandbox, "find ~ -type f").lines().count(), 2);
    }
}

#[test]
fn the_agents_own_variables_choose_the_folders() {
    let sandbox = Sandbox::new();
    let install = |agent| {
        let run = sandbox.command(&["install", "--yes", "--agent", agent]);
        run.env("CLAUDE_CONFIG_DIR", sandbox.home.join("a")).env("CODEX_HOME", sandbox.home.join("b")).ok()
    };
    assert_has(&install("Codex"), "trust");
    assert_has(&text(&sandbox, "b/config.toml"), "mcp");
    assert!(!sandbox.home.join("a").exists());
    install("claude");
    assert_eq!(parsed(&sandbox, "a/.claude.json")["mcpServers"]["carrycost"]["args"], json!(["mcp"]));
}

#[test]
fn the_users_statusline_gets_the_payload_and_cannot_hold_ours_up() {
    let sandbox = Sandbox::new();
    put(&sandbox, SETTINGS, OWN_SETTINGS);
    sandbox.ok(&["install", "--yes"]);
    let ours = sandbox.command(&["statusline"]).stdin("{}").ok();
    let command = parsed(&sandbox, SETTINGS)["statusLine"]["command"].as_str().unwrap().to_owned();
    let both = shell(&sandbox, &format!(r#"echo '{{"cwd": "shop"}}' | NO_COLOR=1 {command}"#));
    assert_eq!(both, format!("it's shop\n{ours}"));
    for theirs in ["sleep 3", "no-such-program"] {
        assert_eq!(
            sandbox.command(&["statusline", "--beside", theirs]).env("PATH", PATH).stdin("{}").ok(),
            ours
        );
    }
}

#[test]
fn a_slow_statusline_shows_its_last_output_and_doctor_says_so() {
    let sandbox = Sandbox::new();
    let theirs = "sleep 2.2; grep -o 'turn [0-9]'";
    let line = |session: &str| {
        let run = sandbox.command(&["statusline", "--beside", theirs]).env("PATH", PATH);
        run.stdin(json!({"session_id": session, "note": "turn 1"})).ok()
    };
    assert_eq!(line("a"), MEASURING);
    let later = (0..600).map(|_| line("a")).find(|shown| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        shown != MEASURING
    });
    assert_eq!(later, Some(format!("turn 1\n{MEASURING}")));
    put(&sandbox, SETTINGS, &json!({"statusLine": {"command": theirs}}).to_string());
    sandbox.ok(&["install", "--yes"]);
    assert_has(&doctor(&sandbox, 0), "yours takes over 2 s");
}

#[test]
fn a_first_install_sets_the_plain_style_and_a_later_one_only_a_style_that_is_named() {
    let arguments = |sandbox: &Sandbox, flags: &[&str]| {
        sandbox.ok(&[&["install", "--yes"], flags].concat());
        let command = parsed(sandbox, SETTINGS)["statusLine"]["command"].as_str().unwrap().to_owned();
        command.split_once(" statusline").unwrap().1.to_owned()
    };
    let sandbox = Sandbox::new();
    assert_eq!(arguments(&sandbox, &[]), " --style plain");
    assert_eq!(arguments(&sandbox, &["--style", "LAMP"]), " --style lamp");
    assert_eq!(arguments(&sandbox, &[]), " --style lamp");
    for (earlier, later) in [
        ("", " --style line"),
        (
            " --beside 'x --style y' --style=plain --config ~/c",
            " --beside 'x --style y' --style line --config ~/c",
        ),
    ] {
        let entry = json!({"statusLine": {"command": format!("carrycost statusline{earlier}")}});
        put(&sandbox, SETTINGS, &entry.to_string());
        assert_eq!(arguments(&sandbox, &[]), earlier);
        assert_eq!(arguments(&sandbox, &["--style", "line"]), later);
    }
    let chosen = Sandbox::new();
    chosen.settings("[statusline]\nstyle = 'lamp'");
    assert_eq!(arguments(&chosen, &[]), "");
}

#[test]
fn a_link_to_the_binary_is_saved_as_the_link() {
    let sandbox = Sandbox::new();
    let link = sandbox.project.join("bin/carrycost");
    fs::create_dir(link.parent().unwrap()).unwrap();
    symlink(env!("CARGO_BIN_EXE_carrycost"), &link).unwrap();
    for start in ["PATH=/nowhere:$PWD/bin carrycost", "./bin/carrycost"] {
        shell(&sandbox, &format!("{start} install --yes"));
        assert_eq!(parsed(&sandbox, ".claude.json")["mcpServers"]["carrycost"]["command"], json!(link));
        assert!(!text(&sandbox, SETTINGS).contains(env!("CARGO_BIN_EXE_carrycost")));
        sandbox.ok(&["uninstall", "--yes"]);
    }
}

#[test]
fn uninstall_gives_back_any_layout() {
    const TOML: &str = ".codex/config.toml";
    for (file, before) in [
        (SETTINGS, r#"{"theme":"dark","permissions":{"allow":["Read","Edit"]}}"#),
        (SETTINGS, "{ \"a\": 1 , \"hooks\": { \"Stop\": [ {\"hooks\": [{\"command\": \"x\"}]} ] } }\n"),
        (SETTINGS, "{\n  \"hooks\": {\"Stop\": [{\"hooks\": []}, {\"hooks\": []}]},\n\n  \"z\": [1, 2]\n}"),
        (SETTINGS, "{}"),
        (".claude.json", r#"{"mcpServers":{"db":{"command":"db","args":["a"]}},"z":1}"#),
        (TOML, "\u{feff}model = 'gpt'\r\n"),
        (TOML, "\u{feff}# mine\n[tui]\nlist = [ 1,2 ]"),
        (TOML, "model = 'gpt'\n# the end\n"),
        (TOML, "# only a comment"),
        (TOML, "mcp_servers = { db = { command = 'db' } }\n"),
        (TOML, "mcp_servers.db.command = 'db'\n[tui]\n"),
        (TOML, "[mcp_servers.db]\ncommand = 'db'\n\n# colours\n[tui]\n"),
    ] {
        let sandbox = Sandbox::new();
        put(&sandbox, ".claude/CLAUDE.md", "");
        put(&sandbox, file, before);
        sandbox.ok(&["install", "--yes"]);
        assert_has(&text(&sandbox, file), "carrycost");
        assert_has(&sandbox.ok(&["install"]), "nothing to change");
        sandbox.ok(&["uninstall", "--yes"]);
        assert_eq!(text(&sandbox, file), before);
    }
    let sandbox = Sandbox::new();
    put(&sandbox, TOML, "model = 'gpt'\n");
    sandbox.ok(&["install", "--yes"]);
    let noted = text(&sandbox, TOML).replace("[mcp_servers.", "# effort = 'high'\n[mcp_servers.");
    put(&sandbox, TOML, &(noted + "\n[mcp_servers.carrycost.env]\nA = '1'\n\n[tui]\n"));
    sandbox.ok(&["uninstall", "--yes"]);
    assert_eq!(text(&sandbox, TOML), "model = 'gpt'\n\n# effort = 'high'\n\n[tui]\n");
}

#[test]
fn a_comment_outlasts_the_entries_around_it() {
    const FILE: &str = ".gemini/settings.json";
    let alone = "{\n  // \"theme\": \"dark\"\n}\n";
    let ours = r#""mcpServers": {"carrycost": {"command": "carrycost"}}"#;
    for (before, after) in [
        (alone, alone),
        ("{\n  \"mcpServers\": {\n    // db\n  },\n  \"a\": 1\n}", "{\n  \"a\": 1\n  // db\n}"),
        (&format!("{{{ours}, // why\n\"a\": 1}}"), "{\"a\": 1\n  // why\n}"),
        (&format!("{{\"a\": 1, /* why */ {ours},}}"), "{\"a\": 1,\n  /* why */\n}"),
    ] {
        let sandbox = Sandbox::new();
        put(&sandbox, FILE, before);
        sandbox.ok(&["install", "--yes"]);
        assert_has(&sandbox.ok(&["install"]), "nothing to change");
        sandbox.ok(&["uninstall", "--yes"]);
        assert_eq!(text(&sandbox, FILE), after);
    }
}

#[test]
fn a_hard_link_stays_one_and_every_file_keeps_its_owner() {
    let sandbox = Sandbox::new();
    let other_name = put(&sandbox, "dotfiles/settings.json", OWN_SETTINGS);
    put(&sandbox, ".claude.json", "{}");
    fs::create_dir(sandbox.home.join(".claude")).unwrap();
    fs::hard_link(other_name, sandbox.home.join(SETTINGS)).unwrap();
    // Only root can give the home to another user. For anyone else, the owner is never in doubt.
    shell(&sandbox, r#"[ "$(id -u)" != 0 ] || chown -R 4321:4321 ~"#);
    let owners = || shell(&sandbox, "find ~ -exec ls -dn {} + | awk '{print $3, $4}' | sort -u");
    let before = owners();
    sandbox.ok(&["install", "--yes"]);
    assert_has(&text(&sandbox, "dotfiles/settings.json"), "statusline --style");
    assert_eq!(owners(), before);
    sandbox.ok(&["uninstall", "--yes"]);
    assert_eq!((text(&sandbox, "dotfiles/settings.json").as_str(), owners()), (OWN_SETTINGS, before));
}

#[test]
fn a_moved_binary_is_reported_and_installing_again_mends_it() {
    let sandbox = Sandbox::new();
    put(
        &sandbox,
        SETTINGS,
        r#"{"statusLine": {"type": "command", "command": "carrycost statusline --style plain"}}"#,
    );
    put(&sandbox, ".codex/config.toml", "");
    let binary = shlex::try_quote(env!("CARGO_BIN_EXE_carrycost")).unwrap();
    shell(
        &sandbox,
        &format!(r#"mkdir "Jo's bin"; cp {binary} "Jo's bin"; "Jo's bin/carrycost" install --yes"#),
    );
    assert_has(&doctor(&sandbox, 0), "trust");

    let old = sandbox.project.join("Jo's bin/carrycost");
    fs::remove_file(&old).unwrap();
    assert_eq!(doctor(&sandbox, 1).matches("has moved").count(), 5);
    fs::set_permissions(sandbox.write(&old, "#!/bin/sh\nexit 3\n"), fs::Permissions::from_mode(0o755))
        .unwrap();
    let report = doctor(&sandbox, 1);
    assert_eq!((report.matches("exit status: 3").count(), report.matches("did not answer").count()), (3, 2));

    sandbox.ok(&["install", "--yes"]);
    doctor(&sandbox, 0);
    let settings = parsed(&sandbox, SETTINGS);
    assert_eq!(settings["statusLine"]["command"], format!("{binary} statusline --style plain"));
    assert_eq!(settings["hooks"]["Stop"].as_array().unwrap().len(), 1);
}

#[test]
fn doctor_names_the_setting_that_gets_in_the_way() {
    let sandbox = Sandbox::new();
    put(&sandbox, SETTINGS, r#"{"disableAllHooks": true}"#);
    sandbox.ok(&["install", "--yes"]);
    assert_has(&doctor(&sandbox, 1), "disableAllHooks in");
    sandbox.write(".claude/settings.local.json", r#"{"statusLine": {"command": "date"}}"#);
    assert_has(&doctor(&sandbox, 1), "settings.local.json replaces ours");
    sandbox.settings("\nfloor = 3");
    assert_has(&doctor(&sandbox, 1), "config.toml, line 2");
}

#[test]
fn doctor_checks_the_skills_of_the_optional_tools() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "--yes", "--with", "ledger"]);
    assert_has(&doctor(&sandbox, 0), "/sw-explain, /sw-ledger\n");
    fs::remove_dir_all(sandbox.home.join(".claude/skills/sw-ledger")).unwrap();
    assert_has(&doctor(&sandbox, 1), "/sw-ledger is not installed");
}

#[test]
fn a_binary_from_an_npm_package_is_copied_renewed_and_removed() {
    let sandbox = Sandbox::new();
    put(&sandbox, ".claude/CLAUDE.md", "");
    put(&sandbox, ".codex/config.toml", "");
    let (packaged, kept) = ("node_modules/carrycost", ".local/share/carrycost/bin/carrycost");
    fs::create_dir(sandbox.project.join("node_modules")).unwrap();
    shell(&sandbox, &format!("cp {} {packaged}", shlex::try_quote(env!("CARGO_BIN_EXE_carrycost")).unwrap()));
    let run = |arguments: &str| shell(&sandbox, &format!("{packaged} {arguments}"));
    assert_has(&run("autopilot on --agent claude --yes"), "copy this program");
    assert_has(&text(&sandbox, ".claude/skills/carrycost-autopilot/hooks/program.ts"), kept);
    run("autopilot off --yes");

    put(&sandbox, kept, "an older version");
    assert_has(&run("doctor || true"), "another version");
    assert_has(&run("install --yes"), "copy this program");
    assert_has(&run("install"), "nothing to change");
    assert_eq!(shell(&sandbox, "grep -rl node_modules ~/.claude* ~/.codex || true"), "");
    fs::remove_file(sandbox.project.join(packaged)).unwrap();
    doctor(&sandbox, 0);

    sandbox.ok(&["uninstall", "--yes", "--agent", "codex"]);
    assert!(sandbox.home.join(kept).exists());
    shell(&sandbox, &format!("~/{kept} uninstall --yes"));
    assert!(!sandbox.home.join(kept).exists());
}
