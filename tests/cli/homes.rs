//! The settings' `agentFolders`: several profiles and homes in one report.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::rollout::Rollout;

/// A Codex session of one call in the agent folder at `folder` below the home.
fn session(sandbox: &Sandbox, folder: &str, id: &str) -> String {
    let file = sandbox.home.join(format!("{folder}/sessions/2026/12/01/rollout-{id}.jsonl"));
    sandbox.write(file, Rollout::new(id, "/p").call(20_000).text())
}

fn list(sandbox: &Sandbox, folders: &[&str]) {
    sandbox.settings(&format!("agentFolders = {}", json!(folders)));
}

fn listed(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.json(&["sessions", "--days", "99999"])["sessions"].as_array().unwrap().clone()
}

#[test]
fn a_folder_counts_however_it_is_typed_and_has_its_own_titles() {
    for (folder, typed) in [
        ("work", "~/work"),
        ("work", " $HOME/work/ "),
        ("work", "%HOME%/work/sessions"),
        ("win/me/.codex", "~/win/me"),
        ("win/me/.codex", "${HOME}/win/me/.codex/sessions/"),
    ] {
        let sandbox = Sandbox::new();
        session(&sandbox, folder, "work");
        let title = json!({"id": "work", "thread_name": "Mend the till"}).to_string();
        sandbox.write(sandbox.home.join(folder).join("session_index.jsonl"), title);
        sandbox.write(sandbox.home.join("win/me/projects/data/rows.jsonl"), "{}\n");
        list(&sandbox, &[typed]);
        assert_eq!(
            Vec::from_iter(listed(&sandbox).iter().map(|row| &row["title"])),
            ["Mend the till"],
            "{typed}"
        );
        assert_eq!(sandbox.ever(&["usage"])["missing"]["unreadableFiles"], 0, "{typed}");
    }
}

#[test]
fn a_repeat_a_link_and_a_copy_count_once_under_either_profile() {
    let sandbox = Sandbox::new();
    session(&sandbox, ".codex", "private");
    let work = session(&sandbox, "work", "work");
    sandbox.write(work.replace("/work/", "/copy/"), fs::read(&work).unwrap());
    symlink(sandbox.home.join("work"), sandbox.home.join("link")).unwrap();
    list(&sandbox, &["~/work", "~/work/", "~/link", "~/copy"]);
    for profile in ["work", ".codex", "link", "copy"] {
        let under = |args| sandbox.command(args).env("CODEX_HOME", sandbox.home.join(profile)).json();
        assert_eq!(under(&["usage", "--since", "all", "--json"][..])["total"]["calls"], 2, "{profile}");
        let listing = under(&["sessions", "--days", "99999", "--json"][..]);
        assert_eq!(listing["sessions"].as_array().unwrap().len(), 2, "{profile}");
    }
}

#[test]
fn the_settings_that_the_command_line_names_list_the_folders() {
    let sandbox = Sandbox::new();
    session(&sandbox, "work", "work");
    let file = sandbox.write("other.toml", "\u{feff}agent_folders = ['~/work']\r\n");
    assert_eq!(sandbox.ever(&["usage", "--config", &file])["total"]["calls"], 1);
}

#[test]
fn a_folder_that_cannot_be_used_is_named_and_the_others_count() {
    let sandbox = Sandbox::new();
    session(&sandbox, "work", "work");
    sandbox.write(sandbox.home.join("notes/a.txt"), "a");
    for (typed, cause) in [
        ("~/gone", "gone: there is no such folder"),
        ("~/notes", "holds no agent's sessions"),
        ("~/notes/a.txt", "it is a file"),
        ("work", "give the whole path"),
        ("~/.claude-*", "patterns"),
        (r"Q:\Users\me\", "/mnt/q/Users/me: there is no such folder"),
        (r"\\wsl$\Ubuntu\home\me", "Windows share"),
        (r"%USERPROFILE%\.claude", "USERPROFILE is not set"),
    ] {
        list(&sandbox, &[typed, "~/work"]);
        assert_has(&sandbox.command(&["usage", "--since", "all"]).outcome().stderr, cause);
        let listing = sandbox.command(&["sessions", "--days", "99999"]).outcome();
        assert_has(&listing.stderr, cause);
        assert_has(&listing.stdout, "1 session: $0.10");
        let findings = sandbox.command(&["doctor"]).outcome().stdout;
        assert_eq!(findings.matches(cause).count(), 1, "{findings}");
        assert_has(&findings, "1 session in");
    }
    sandbox.settings(r#"agentFolders = ["C:\Users\me"]"#);
    assert_has(&sandbox.command(&["usage"]).refused(), "single quotes");
}
