//! No text of a file can become a path, whatever the search and whatever the file holds.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::fixtures::{codex, read, started};
use crate::resume::seeded;

const FILES: [&str; 3] = ["logs/app.log", "logs/2026-12-01.log", "logs/7-up.log"];

/// How a search prints a line: its file's name, its number, and the lines around a match.
#[derive(Clone, Copy, Debug)]
struct Layout {
    names: bool,
    numbers: bool,
    context: bool,
}

/// Searches, each with the layout that the real tool gives it.
fn searches() -> Vec<(&'static str, Value, Layout)> {
    let layout = |flags: &str| Layout {
        names: flags.contains('H'),
        numbers: flags.contains('n'),
        context: flags.contains('C'),
    };
    let shell = [
        ("grep -rn -B1 x logs", "HnC"),
        ("rg -nC2 x", "HnC"),
        ("grep -rnh -A 2 x logs", "nC"),
        ("grep -n -C1 x logs/app.log", "nC"),
        ("grep -r -C1 x logs", "HC"),
        ("rg -tjson -C1 x logs", "HC"),
        ("rg -g*.json x logs/app.log", ""),
        ("grep -e -n logs/app.log", ""),
        ("rg -n -N x logs/app.log", ""),
        ("grep -zn x logs/app.log", ""),
        ("rg -n x logs; cat logs/app.log", ""),
        ("cat logs/app.log; rg -n x logs", ""),
        ("rg -n x logs; echo \"$(cat logs/app.log)\"", ""),
        ("rg -n x logs | cat - logs/app.log", ""),
        ("rg -n x logs; grep -zn x logs/app.log", ""),
    ];
    let tools = [
        (json!({"path": "logs", "-n": true, "-C": 1}), "HnC"),
        (json!({"path": "logs", "-C": 1}), "HC"),
        (json!({"path": "logs", "-n": false, "-A": 1}), "HC"),
        (json!({"path": "logs"}), "H"),
        (json!({"path": "logs/app.log"}), ""),
    ];
    let shell = shell.map(|(command, flags)| ("Bash", json!({"command": command}), layout(flags)));
    shell.into_iter().chain(tools.map(|(input, flags)| ("Grep", input, layout(flags)))).collect()
}

/// Text made of just the pieces that a name and a line number are.
fn line() -> impl Strategy<Value = (&'static str, bool, bool, String)> {
    let pieces = prop::collection::vec(
        select(vec!["SECRET", "SECRET", ":", ":12:", "-", "-3-", "10", "/", " ", ".rs", "C:/"]),
        1..7,
    );
    (
        select(FILES.to_vec()),
        any::<bool>(),
        prop::bool::weighted(0.1),
        pieces.prop_map(|pieces| pieces.concat()),
    )
}

fn printed(layout: Layout, lines: &[(&str, bool, bool, String)]) -> String {
    let print = |(number, (file, is_match, is_cut, text)): (usize, &(&str, bool, bool, String))| {
        let mark = if *is_match || !layout.context { ':' } else { '-' };
        let name = if layout.names { format!("{file}{mark}") } else { String::new() };
        let number = if layout.numbers { format!("{}{mark}", number + 1) } else { String::new() };
        match is_cut {
            true if *is_match => format!("\n... [9 lines truncated] ...\n\n{text}\n"),
            true => format!("logs/a…9 tokens truncated…{text}\n"),
            false => format!("{name}{number}{text}\n"),
        }
    };
    lines.iter().enumerate().map(print).collect()
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn no_report_or_checkpoint_holds_it(
        (tool, input, layout) in select(searches()),
        lines in prop::collection::vec(line(), 1..6),
    ) {
        let output = printed(layout, &lines);
        let mut transcripts = vec![started().tool(tool, input.clone(), &output).call(5_000).text()];
        if let Some(command) = input.get("command") {
            transcripts.push(codex("exec_command", &json!({"cmd": command}).to_string(), &output));
        }
        for session in transcripts.into_iter().map(read) {
            let kept = json!(session.report()).to_string() + &String::from_utf8_lossy(&session.checkpoint());
            prop_assert!(!kept.contains("SECRET"), "{input} printed {output:?}");
        }
    }
}

#[test]
fn a_match_still_names_its_file() {
    for (tool, input, layout) in
        searches().into_iter().filter(|(_, _, layout)| layout.names && layout.numbers)
    {
        let output = printed(layout, &[(FILES[0], true, false, "SECRET at 10:30:00".into())]);
        let buckets = read(started().tool(tool, input.clone(), &output).call(5_000).text()).buckets();
        assert_eq!(buckets.files[0].name, FILES[0], "{input}");
    }
}

#[test]
fn a_codex_script_may_quote_in_any_way_and_a_failed_read_holds_nothing() {
    let names = |script: &str, output: &str| {
        Vec::from_iter(read(codex("exec", script, output)).buckets().files.into_iter().map(|file| file.name))
    };
    for quoted in [r#""cat 'a b.rs'""#, r"'cat \'a b.rs\''", "`cat \"a b.rs\"`"] {
        let script = format!("text(await tools.exec_command({{ cmd: {quoted} }}))");
        assert_eq!(names(&script, r#"{"exit_code":0,"output":"text"}"#), ["a b.rs"]);
        assert!(names(&script, r#"{"chunk_id":"1","exit_code":1,"output":"No such file"}"#).is_empty());
    }
    assert!(names("tools.exec_command({cmd: `cat ${name}`})", "text").is_empty());
}
