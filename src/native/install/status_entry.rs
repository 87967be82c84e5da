//! The `statusLine` setting. The user's own command is kept inside ours, as `--beside`, so it needs no other store.

use clap::Parser;
use serde_json::Value;

use super::json_file::{self, Object};
use super::program::{self, Program};
use crate::Result;
use crate::native::line_options::Arguments;

const KEY: &str = "statusLine";

pub fn command(settings: &Object) -> Option<&str> {
    settings.get(KEY)?["command"].as_str().filter(|command| !command.trim().is_empty())
}

/// The arguments, as written and as parsed, if `command` is ours. A pipeline that starts with ours is the user's.
pub fn ours<'a>(command: &'a str, program: &Program) -> Option<(&'a str, Arguments)> {
    let written = program.invocation(command, "statusline")?.arguments;
    Some((written, Arguments::try_parse_from(shlex::split(written)?).ok()?))
}

pub fn add(settings: &mut Object, program: &Program) -> Result<()> {
    let arguments = match command(settings).map(|command| (command, ours(command, program))) {
        Some((_, Some((written, _)))) => written.to_owned(),
        Some((theirs, None)) => format!("statusline --beside {}", program::quoted(theirs)?),
        None => "statusline".to_owned(),
    };
    settings.retain(|key, value| key != KEY || !value.is_null());
    let entry = json_file::object_at(settings, KEY)?;
    entry.insert("type".to_owned(), "command".into());
    entry.insert("command".to_owned(), program.command(&arguments)?.into());
    Ok(())
}

pub fn remove(settings: &mut Object, program: &Program) {
    let Some((_, arguments)) = command(settings).and_then(|command| ours(command, program)) else { return };
    match arguments.beside {
        Some(theirs) => settings[KEY]["command"] = Value::String(theirs),
        None => drop(settings.remove(KEY)),
    }
}
