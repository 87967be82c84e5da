//! Any text as an agent's settings, in the file that its first byte picks. Nothing of the user's is lost.

use carrycost_fuzz::home::Home;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ast};
use serde_json::Value;

/// The digits pick them in this order.
const FILES: [(&str, &str); 6] = [
    ("claude", ".claude/settings.json"),
    ("claude", ".claude.json"),
    ("codex", ".codex/config.toml"),
    ("gemini", ".gemini/settings.json"),
    ("opencode", ".config/opencode/opencode.json"),
    ("copilot", ".copilot/mcp-config.json"),
];

/// Each value with its place. What is empty says nothing, and goes with our entries.
fn leaves(place: String, value: &Value, found: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| leaves(format!("{place}.{key}"), it, found))
        }
        Value::Array(items) => items.iter().for_each(|item| leaves(format!("{place}[]"), item, found)),
        Value::Null => {}
        _ => found.push(format!("{place} = {value}")),
    }
}

fn json_value(node: &ast::Value) -> Value {
    match node {
        ast::Value::Object(it) => {
            it.properties.iter().map(|it| (it.name.as_str(), json_value(&it.value))).collect()
        }
        ast::Value::Array(it) => it.elements.iter().map(json_value).collect(),
        ast::Value::StringLit(it) => it.value.as_ref().into(),
        ast::Value::NumberLit(it) => it.value.into(),
        ast::Value::BooleanLit(it) => it.value.into(),
        ast::Value::NullKeyword(_) => Value::Null,
    }
}

/// The file's values and comments; none if it cannot be read.
fn content(file: &str, text: &str) -> Option<Vec<String>> {
    let (text, mut found) = (text.trim_start_matches('\u{feff}'), Vec::new());
    if file.ends_with(".toml") {
        leaves(String::new(), &toml::from_str(text).ok()?, &mut found);
        found.extend(text.lines().filter_map(|line| Some(line[line.rfind('#')?..].to_owned())));
    } else {
        let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let parsed = jsonc_parser::parse_to_ast(text, &collect, &Default::default()).ok()?;
        leaves(String::new(), &parsed.value.as_ref().map(json_value).unwrap_or_default(), &mut found);
        let tokens = parsed.tokens?.into_iter().map(|token| &text[token.range.start..token.range.end]);
        found.extend(
            tokens.filter(|token| token.starts_with('/')).map(|comment| comment.trim_end().to_owned()),
        );
    }
    // A statusline is made a command, and one that has no command is replaced.
    found.retain(|leaf| !leaf.starts_with(".statusLine") || leaf.starts_with(".statusLine.command = \"a"));
    found.sort();
    Some(found)
}

pub fn run(input: &str) {
    let Some((which, before)) = input.split_at_checked(1) else { return };
    let ((agent, file), home) = (FILES[usize::from(which.as_bytes()[0]) % FILES.len()], Home::emptied());
    home.write(file, before);
    let after = |command: &str| {
        let printed = home.run(&format!("{command} --yes --agent {agent}"), b"");
        (printed, String::from_utf8(home.read(file)).expect("the settings stay UTF-8"))
    };
    let (printed, installed) = after("install");
    if printed.is_none() {
        return assert_eq!(installed, before, "a refusal changes nothing");
    }
    assert!(after("install").0.expect("what was written can be read").contains("nothing to change"));
    let printed = home.run(&format!("uninstall --yes --agent {agent}"), b"");
    assert!(printed.is_some(), "{installed}");
    // A file that holds nothing may be removed, and an entry of ours that was there before goes too.
    if let Some(own) = content(file, before).filter(|own| !own.is_empty() && !before.contains("carrycost")) {
        let left = String::from_utf8(home.read(file)).unwrap();
        assert_eq!(content(file, &left), Some(own), "{installed}\n{left}");
    }
}
