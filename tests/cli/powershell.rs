//! What is written and chosen on Windows, tried in bash and in a real PowerShell.
//! The binary takes these ways only there, so the two modules are compiled in.
#![allow(dead_code)]

#[path = "../../src/native/process/quoting.rs"]
mod quoting;
#[path = "../../src/native/process/shell.rs"]
mod shell;

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use shell::Shell;

use crate::sandbox::Sandbox;
use crate::statusline::MEASURING;

const POWERSHELL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/.tools/powershell/bin/pwsh");
const FOLDERS: [&str; 7] = [
    "Ann Lee",
    "O'Brien",
    "D’Arcy “D”",
    "$HOME `x`",
    "Tools (x86) & more; #1, @a {b} [c] %d% !",
    "José 李",
    "''",
];

/// What `script` prints in bash, and in PowerShell.
fn in_both(sandbox: &Sandbox, script: &str) -> [String; 2] {
    [("/bin/bash", &["-c"][..]), (POWERSHELL, &["-NoProfile", "-NonInteractive", "-Command"])].map(
        |(shell, flags)| {
            let mut command = Command::new(shell);
            command
                .args(flags)
                .arg(script)
                .current_dir(&sandbox.project)
                .env_clear()
                .envs(crate::support::clock_variables());
            command.env("HOME", &sandbox.home).env("PATH", "/usr/bin:/bin").env("NO_COLOR", "1");
            command.env("POWERSHELL_TELEMETRY_OPTOUT", "1").env("POWERSHELL_UPDATECHECK", "Off");
            let output =
                command.stdin(fs::File::open(sandbox.write("payload", r#"{"cwd": "shop"}"#)).unwrap());
            let output = output.output().unwrap();
            assert!(output.status.success() && output.stderr.is_empty(), "{shell}: {output:?}");
            String::from_utf8(output.stdout).unwrap()
        },
    )
}

#[test]
#[ignore = "needs PowerShell: scripts/test-powershell"]
fn both_shells_run_the_statusline_from_any_folder_and_give_it_the_payload() {
    let sandbox = Sandbox::new();
    let link = sandbox.project.join(FOLDERS.join("/")).join("carrycost");
    fs::create_dir_all(link.parent().unwrap()).unwrap();
    symlink(env!("CARGO_BIN_EXE_carrycost"), &link).unwrap();
    assert!(
        Command::new(&link)
            .args(["install", "--yes"])
            .env_clear()
            .envs(crate::support::clock_variables())
            .env("HOME", &sandbox.home)
            .output()
            .is_ok()
    );
    let settings = fs::read(sandbox.home.join(".claude/settings.json")).unwrap();
    let settings: serde_json::Value = serde_json::from_slice(&settings).unwrap();
    let saved = settings["statusLine"]["command"].as_str().unwrap();
    assert!(saved.starts_with(&quoting::program(link.to_str().unwrap())), "{saved}");

    let ours = saved.replace(" --style plain", "");
    let theirs = quoting::beside(r#"echo "it's 100%25 $(grep -o shop)""#);
    for shown in in_both(&sandbox, &format!("{ours} {theirs}")) {
        assert_eq!(shown, format!("it's 100%25 shop\n{MEASURING}"));
    }
}

#[test]
#[ignore = "needs PowerShell: scripts/test-powershell"]
fn both_shells_read_a_windows_path_and_the_users_command_as_they_were() {
    let paths = FOLDERS.map(|folder| quoting::with_slashes(&format!(r"\\?\C:\Users\{folder}\carrycost.exe")));
    let commands = [r"node C:\a b\line.js $x", r#"node "C:\a b\line.js""#, "echo ’\n50%20", r"dir C:\a b\"];
    let words = paths.iter().map(|path| quoting::program(path)).chain(commands.map(quoting::beside));
    let script = format!("/usr/bin/printf '%s\\0' {}", Vec::from_iter(words).join(" "));
    for shown in in_both(&Sandbox::new(), &script) {
        let read = Vec::from_iter(shown.split_terminator('\0'));
        assert_eq!(read[..FOLDERS.len()], FOLDERS.map(|folder| format!("C:/Users/{folder}/carrycost.exe")));
        let passed = read[FOLDERS.len()..].chunks(2).map(|flag| {
            assert!(
                !flag[1].contains('"') && !flag[1].ends_with('\\'),
                "Windows PowerShell would spoil {flag:?}"
            );
            if flag[0] == "--beside" { flag[1].to_owned() } else { quoting::decoded(flag[1]) }
        });
        assert_eq!(Vec::from_iter(passed), commands);
    }
}

#[test]
fn uninstall_gives_back_an_encoded_statusline() {
    let sandbox = Sandbox::new();
    let theirs = r#"node "C:\Users\O'Brien\line.js""#;
    let command = format!("C:/Users/'Ann Lee'/carrycost.exe statusline {}", quoting::beside(theirs));
    let settings = |command: &str| serde_json::json!({"statusLine": {"command": command}}).to_string();
    let file = sandbox.write(sandbox.home.join(".claude/settings.json"), settings(&command));
    sandbox.ok(&["uninstall", "--yes"]);
    assert_eq!(fs::read_to_string(file).unwrap(), settings(theirs));
}

#[test]
fn claude_code_gets_git_bash_if_there_is_one_and_every_other_agent_powershell() {
    let sandbox = Sandbox::new();
    let path = std::env::join_paths(["System32", "Git/cmd", "PowerShell"].map(|it| sandbox.project.join(it)))
        .unwrap();
    let shell =
        |takes_git_bash| Shell::on_windows(takes_git_bash, |name| (name == "PATH").then(|| path.clone()));
    sandbox.write("System32/bash.exe", "");
    assert_eq!(shell(true), Shell::PowerShell("powershell.exe".into()));
    let [_, bash, pwsh] =
        ["Git/cmd/git.exe", "Git/bin/bash.exe", "PowerShell/pwsh.exe"].map(|it| sandbox.write(it, ""));
    assert_eq!([shell(true), shell(false)], [Shell::GitBash(bash.into()), Shell::PowerShell(pwsh.into())]);
    let named = sandbox.write("portable/bash.exe", "");
    let variable =
        |name: &str| Some(if name == "CLAUDE_CODE_GIT_BASH_PATH" { (&named).into() } else { path.clone() });
    assert_eq!(Shell::on_windows(true, variable), Shell::GitBash(named.into()));
}
