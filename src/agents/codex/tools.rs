//! What Codex's tools touch, and whether they worked.

use super::row::Payload;
use crate::agents::event::Access;
use crate::agents::json::{self, Body, Raw, fields};
use crate::agents::patch;
use crate::agents::{command, shell};

fields! {
    struct Command {
        cmd = "cmd": Raw<'a>,
        command = "command": Raw<'a>,
        workdir = "workdir": Raw<'a>,
    }
}

pub(super) fn accesses(call: &Payload) -> Vec<Access> {
    let input = || call.arguments.or(call.input).text().unwrap_or_default();
    match call.name.word() {
        "apply_patch" => patch::accesses(&input()),
        "exec" => script_accesses(&input()),
        "exec_command" | "shell_command" | "shell" => with_script(&input(), shell::reads).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// The program and subcommand that it runs; of a script with several, the first.
pub(super) fn command(call: &Payload) -> Option<String> {
    let input = || call.arguments.or(call.input).text();
    match call.name.word() {
        "exec" => command::name(&field(input()?.split_once("exec_command(")?.1, "cmd")?),
        "exec_command" | "shell_command" | "shell" => {
            with_script(&input()?, |script, _| command::name(script))?
        }
        _ => None,
    }
}

/// The shell scripts in a tool's arguments, which are JSON or JavaScript.
pub(in crate::agents) fn scripts(arguments: &str) -> Vec<String> {
    if arguments.trim_start().starts_with('{') {
        return Vec::from_iter(with_script(arguments, |script, _| script.to_owned()));
    }
    arguments.split("exec_command(").skip(1).filter_map(|call| field(call, "cmd")).collect()
}

/// What `read` makes of a shell tool's script and folder.
fn with_script<T>(arguments: &str, read: impl FnOnce(&str, &str) -> T) -> Option<T> {
    let (command, _) = json::first::<Command>(arguments)?;
    // `shell` takes a list such as ["bash", "-lc", script], or a program and its arguments.
    let list = command.command.parse::<Vec<Raw>>();
    let is_script = list.len() > 1 && matches!(list[list.len() - 2].word(), "-c" | "-lc" | "-Command" | "/c");
    let listed = if is_script && list[0].word().contains("sh") { list.last() } else { list.first() };
    let script = command.cmd.or(listed.copied().unwrap_or(command.command)).text().unwrap_or_default();
    Some(read(&script, &command.workdir.text().unwrap_or_default()))
}

/// The string that a call in JavaScript gives for `name`.
pub(super) fn field(call: &str, name: &str) -> Option<String> {
    literal(call.split_once(name)?.1.trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?)
}

/// The `exec` tool takes JavaScript, which holds its commands and patches as string literals.
fn script_accesses(script: &str) -> Vec<Access> {
    if let Some(start) = script.find(patch::OPENING) {
        let text = script.get(start.saturating_sub(1)..).and_then(literal);
        return patch::accesses(text.as_deref().unwrap_or(&script[start..]));
    }
    let reads = |call: &str| {
        let found = shell::reads(&field(call, "cmd")?, &field(call, "workdir").unwrap_or_default());
        (!found.is_empty()).then_some(found)
    };
    let all = script.split("exec_command(").skip(1).map(reads).collect::<Option<Vec<_>>>();
    let mut accesses = all.unwrap_or_default().concat();
    // Another tool's text could stand among the hits.
    if script.matches("tools.").count() > script.matches("tools.exec_command(").count() {
        accesses.iter_mut().for_each(Access::distrust_names);
    }
    accesses
}

/// The string that `source` starts with, in any of JavaScript's quotes. None for a template with a `${…}`.
fn literal(source: &str) -> Option<String> {
    let mut characters = source.trim_start().chars();
    let quote = characters.next().filter(|quote| matches!(quote, '"' | '\'' | '`'))?;
    let mut text = String::new();
    loop {
        match characters.next()? {
            '\\' => match characters.next()? {
                'n' => text.push('\n'),
                't' => text.push('\t'),
                'r' => text.push('\r'),
                'u' => {
                    let code =
                        u32::from_str_radix(&String::from_iter(characters.by_ref().take(4)), 16).ok()?;
                    text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
                }
                escaped => text.push(escaped),
            },
            '$' if quote == '`' && characters.as_str().starts_with('{') => return None,
            end if end == quote => return Some(text),
            other => text.push(other),
        }
    }
}

pub(super) fn has_failed(output: Body) -> bool {
    let opening = output.opening();
    let header = opening.split("\\nOutput:").next().unwrap_or_default();
    // A script may print a command's whole result, in which the code stands before the output.
    let result =
        opening.split_once("{\\\"").map_or("", |(_, json)| json.split("output\\\":").next().unwrap_or(""));
    let labels = [(header, "exited with code "), (header, "Exit code: "), (result, "exit_code\\\":")];
    let exit_code = labels.iter().find_map(|(text, label)| text.split_once(label));
    exit_code.is_some_and(|(_, code)| !code.trim_start().starts_with(['0', 'n']))
        || header.contains("Script failed")
        || header.starts_with("\"apply_patch verification failed")
}
