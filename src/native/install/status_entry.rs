//! The `statusLine` setting. The user's own command is kept inside ours, as `--beside`, so it needs no other store.

use clap::{Parser, ValueEnum};
use serde_json::Value;

use super::line_options::Arguments;
use crate::Result;
use crate::native::agent_config::json_file::{self, Object};
use crate::native::agent_config::program::{self, Program};
use crate::native::config;
use crate::native::process::quoting;
use crate::settings::Style;

const KEY: &str = "statusLine";

pub fn command(settings: &Object) -> Option<&str> {
    settings.get(KEY)?["command"].as_str().filter(|command| !command.trim().is_empty())
}

/// The arguments, as written and as parsed, if `command` is ours. A pipeline that starts with ours is the user's.
pub fn ours<'a>(command: &'a str, program: &Program) -> Option<(&'a str, Arguments)> {
    let written = program.invocation(command, "statusline")?.arguments;
    Some((written, Arguments::try_parse_from(shlex::split(written)?).ok()?))
}

/// The user's own command, if ours has not taken it in.
pub fn theirs<'a>(settings: &'a Object, program: &Program) -> Option<&'a str> {
    command(settings).filter(|command| ours(command, program).is_none())
}

/// A first install gets the plain style, unless our own settings choose another.
pub fn first_style() -> Option<Style> {
    let has_chosen = config::load(None).is_ok_and(|own| own.statusline.style != Style::default());
    (!has_chosen).then_some(Style::Plain)
}

/// `style` replaces that of an earlier install.
pub fn add(settings: &mut Object, style: Option<Style>, program: &Program) -> Result<()> {
    let first_style = || style.or_else(first_style);
    let arguments = match command(settings).map(|command| (command, ours(command, program))) {
        Some((_, Some((written, _)))) => with_style(written, style),
        Some((theirs, None)) => with_style(&format!("statusline {}", beside(theirs)?), first_style()),
        None => with_style("statusline", first_style()),
    };
    settings.retain(|key, value| key != KEY || !value.is_null());
    let entry = json_file::object_at(settings, KEY)?;
    entry.insert("type".to_owned(), "command".into());
    entry.insert("command".to_owned(), program.command(&arguments)?.into());
    Ok(())
}

fn beside(theirs: &str) -> Result<String> {
    Ok(if cfg!(windows) { quoting::beside(theirs) } else { format!("--beside {}", program::quoted(theirs)?) })
}

/// The other arguments stay as they are written, since the shell may expand them.
fn with_style(written: &str, style: Option<Style>) -> String {
    let Some(style) = style.and_then(|style| style.to_possible_value()) else { return written.to_owned() };
    let is_outside_quotes = |at: &usize| shlex::split(&written[..*at]).is_some();
    let (before, after) = match written.match_indices(" --style").map(|(at, _)| at).find(is_outside_quotes) {
        Some(at) => {
            let value = written[at + " --style".len()..].trim_start_matches([' ', '=']);
            (&written[..at], &value[value.find(' ').unwrap_or(value.len())..])
        }
        None => written.split_at("statusline".len()),
    };
    format!("{before} --style {}{after}", style.get_name())
}

pub fn remove(settings: &mut Object, program: &Program) {
    let Some((_, arguments)) = command(settings).and_then(|command| ours(command, program)) else { return };
    match arguments.beside() {
        Some(theirs) => settings[KEY]["command"] = Value::String(theirs),
        None => drop(settings.remove(KEY)),
    }
}
