//! What the statusline shows, whatever the client sends.

use std::fs;
use std::io::read_to_string;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, assert_has};
use crate::support::{case, corpus};

pub const RED: &str = "🔴 ▓▓▓▓▓░░░░░ 54% 1/4 · b+39% u3.8 · Δ1.1k L167k/b40k · opus";
pub const MEASURING: &str = "⚪ measuring…\n";

pub fn statusline(sandbox: &Sandbox, file: impl AsRef<Path>, args: &[&str]) -> Run {
    sandbox.command(&[&["statusline"], args].concat()).stdin(json!({"transcript_path": file.as_ref()}))
}

/// The first reading, however many refreshes the scan takes.
pub fn settled(sandbox: &Sandbox, file: impl AsRef<Path>, args: &[&str]) -> String {
    (0..500).map(|_| statusline(sandbox, &file, args).ok()).find(|line| line != MEASURING).unwrap()
}

pub fn first(text: &str) -> &str {
    text.lines().next().unwrap()
}

fn red(args: &[&str]) -> String {
    statusline(&Sandbox::new(), case("steady-red"), args).ok()
}

#[test]
fn each_style_has_its_line() {
    assert_eq!(first(&red(&[])), RED);
    assert_has(red(&[]).lines().nth(1).unwrap(), "Cache cold. Run `carrycost handoff draft");
    assert_eq!(red(&["--style", "LAMP"]), "🔴 b+39%\n");
    assert_has(&red(&["--style", "plain"]), "167k context at $0.083 a call · $7.24 at list price");
    for style in ["line", "plain", "lamp"] {
        let line = red(&["--ascii", "--style", style]);
        assert!(line.is_ascii() && line.starts_with("[red]"), "{line}");
    }
}

#[test]
fn a_settings_file_may_be_named_before_the_command() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "\u{feff}[statusline]\r\nstyle = \"lamp\"\r\n");
    let run = sandbox.command(&["--config", "mine.toml", "statusline"]);
    assert_eq!(run.stdin(json!({"transcript_path": case("steady-red")})).ok(), "🔴 b+39%\n");
}

#[test]
fn it_fits_the_columns_and_keeps_the_premium() {
    let sandbox = Sandbox::new();
    let within = |columns: &str| statusline(&sandbox, case("steady-red"), &[]).env("COLUMNS", columns).ok();
    for columns in [16, 30, 45, 60] {
        let text = within(&columns.to_string());
        assert!(text.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= columns), "{text}");
        assert_has(&text, "b+39%");
    }
    assert_ne!(first(&within("1")), "");
    for columns in ["200", "0", "", "wide"] {
        assert_eq!(first(&within(columns)), RED);
    }
}

#[test]
fn an_empty_no_color_leaves_colour_on() {
    assert_has(&statusline(&Sandbox::new(), case("steady-red"), &[]).env("NO_COLOR", "").ok(), "\x1b[");
}

#[test]
fn odd_payload_fields_are_passed_over() {
    let sandbox = Sandbox::new();
    let shown = |payload: String| sandbox.command(&["statusline"]).stdin(payload).ok();
    for odd in [json!(null), json!(7), json!([]), json!({"id": 1, "expires_at": "soon", "five_hour": 3})] {
        let file = case("steady-red");
        let payload = json!({"transcript_path": file, "model": odd, "prompt_cache": odd, "rate_limits": odd});
        assert_eq!(first(&shown(payload.to_string())), RED);
        assert_eq!(shown(json!({"transcript_path": odd}).to_string()), MEASURING);
    }
    for payload in ["{}", "null", r#"{"transcript_path": "absent"}"#] {
        assert_eq!(shown(payload.to_owned()), MEASURING);
    }
    let line = shown(json!({"model": {"id": "a\x1b[2J\nb\x07"}}).to_string());
    assert!(!line.trim_end().contains(char::is_control), "{line:?}");
}

#[test]
fn a_hidden_reading_says_why_and_the_log_has_the_details() {
    let sandbox = Sandbox::new();
    let named = |file: &str| json!({"transcript_path": sandbox.project.join(file)}).to_string();
    sandbox.write("notes.jsonl", "not a transcript\n");
    for (payload, reason) in [
        (String::new(), "no payload came"),
        ("{\"transcript_pa".to_owned(), "cut short"),
        ("hello".to_owned(), "not the expected JSON"),
        (named("notes.jsonl"), "holds no row of Claude Code, Codex"),
        (named(".git"), "cannot read .git: it is not a regular file"),
    ] {
        let shown = sandbox.command(&["statusline"]).env("CARRYCOST_LOG", "~/logs/c.log").stdin(payload).ok();
        assert_has(shown.strip_prefix(MEASURING).unwrap(), reason);
        assert_has(&std::fs::read_to_string(sandbox.home.join("logs/c.log")).unwrap(), reason);
    }
    let log = std::fs::read_to_string(sandbox.home.join("logs/c.log")).unwrap();
    assert_has(&log, &format!("statusline: cannot read {}/.git", sandbox.project.display()));
}

#[test]
fn the_plain_style_shows_cache_and_quota() {
    let (cache, limits) = (json!({"warm": false}), json!({"five_hour": {"used_percentage": 41.5}}));
    let payload =
        json!({"transcript_path": case("steady-red"), "prompt_cache": cache, "rate_limits": limits});
    let line = Sandbox::new().command(&["statusline", "--style", "plain"]).stdin(payload).ok();
    assert_has(&line, "cache cold · 5h quota 41% used");
}

#[test]
fn an_open_input_does_not_hold_it_up() {
    let sandbox = Sandbox::new();
    let (whole, silent) = (statusline(&sandbox, case("steady-red"), &[]), sandbox.command(&["statusline"]));
    for (run, expected) in [(whole, RED), (silent, first(MEASURING))] {
        let mut running = run.spawn();
        assert_eq!(first(&read_to_string(running.0.stdout.take().unwrap()).unwrap()), expected);
    }
}

#[test]
fn a_bad_argument_is_named_under_the_line() {
    for args in [&["--style", "fancy"][..], &["--loud"], &["--config", "absent.toml"]] {
        let text = red(args);
        assert_eq!(first(&text), RED);
        assert_has(&text, args.last().unwrap());
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "CARRYCOST_CORPUS is not set")]
fn recorded_payloads_give_the_real_sessions_line() {
    let corpus = corpus();
    let (sandbox, file) = (Sandbox::new(), corpus.join("claude/c36.jsonl"));
    let line = settled(&sandbox, &file, &[]);
    assert_eq!(first(&line), "🔴 ▓▓▓▓▓░░░░░ 58% 0/5 · b+75% u6.6 · Δ991 L626k/b139k · opus");
    for row in fs::read_to_string(corpus.join("recorded/statusline-payloads.jsonl")).unwrap().lines() {
        let mut payload: Value = serde_json::from_str(row).unwrap();
        payload["transcript_path"] = json!("absent.jsonl");
        assert_has(&sandbox.command(&["statusline"]).stdin(&payload).ok(), "⚪ measuring… · ");
        payload["transcript_path"] = json!(file);
        assert_eq!(first(&sandbox.command(&["statusline"]).stdin(&payload).ok()), first(&line));
    }
}
