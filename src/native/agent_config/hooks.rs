//! Our entries under `hooks`, which has the same shape for all agents that have hooks.

use std::path::Path;

use serde_json::{Value, json};

use super::json_file::{self, Object};
use super::program::Program;
use crate::agents::Agent;
use crate::agents::hooks::{Hook, HookEvent};
use crate::{Error, Result};

/// The earlier autopilot had a hook for this event, and for another one whose command ended so.
pub const RETIRED_EVENT: &str = "PreCompact";
pub const RETIRED_FLAGS: &str = " --only autopilot";

/// The handler's command, if it is `carrycost hook` and nothing more than flags.
fn our_command<'a>(handler: &'a Value, program: &Program) -> Option<&'a str> {
    let command = handler["command"].as_str()?;
    let arguments = program.invocation(command, "hook")?.arguments;
    (!arguments.contains([';', '|', '&', '\n'])).then_some(command)
}

/// Our commands for one event.
pub fn saved<'a>(settings: &'a Object, event: &str, program: &Program) -> Vec<&'a str> {
    let groups = settings.get("hooks").and_then(|hooks| hooks[event].as_array()).into_iter().flatten();
    let handlers = groups.filter_map(|group| group["hooks"].as_array()).flatten();
    handlers.filter_map(|handler| our_command(handler, program)).collect()
}

pub fn add(settings: &mut Object, agent: Agent, hook: &Hook, program: &Program) -> Result<()> {
    let hooks = &agent.profile().hooks;
    let naming = if agent == Agent::DEFAULT { String::new() } else { format!(" --agent {}", agent.key()) };
    let command = program.command(&format!("hook{naming}"))?;
    if saved(settings, hook.event, program) == [&command] {
        return Ok(());
    }
    let groups = json_file::object_at(settings, "hooks")?.entry(hook.event).or_insert(json!([]));
    let not_a_list = || Error::Refused(format!("expected \"hooks.{}\" to be a list", hook.event));
    let groups = groups.as_array_mut().ok_or_else(not_a_list)?;
    take_out(groups, &|handler| our_command(handler, program).is_some());
    let mut handler = json!({"type": "command", "command": command});
    for (name, value) in (hooks.entry_fields)().as_object().into_iter().flatten() {
        handler[name] = value.clone();
    }
    let mut group = json!({"hooks": [handler]});
    if hook.kind == HookEvent::PreToolUse {
        group["matcher"] = format!("{}.*", hooks.tool_prefix).into();
    }
    groups.push(group);
    Ok(())
}

/// Takes out our entries, and each list and object that only they filled.
pub fn remove(settings: &mut Object, program: &Program) {
    remove_where(settings, &|_, handler| our_command(handler, program).is_some());
}

/// Takes out the entries of the earlier autopilot.
pub fn remove_retired(settings: &mut Object, program: &Program) {
    remove_where(settings, &|event, handler| {
        let command = handler["command"].as_str().unwrap_or_default();
        let is_ours = our_command(handler, program).is_some() || runs_another_version(command);
        is_ours && (event == RETIRED_EVENT || command.ends_with(RETIRED_FLAGS))
    });
}

/// The earlier version may stand beside this one, under a name such as `carrycost-0.1`.
fn runs_another_version(command: &str) -> bool {
    let words = shlex::split(command.trim_end_matches(RETIRED_FLAGS)).unwrap_or_default();
    let is_named = |binary: &str| {
        Path::new(binary).file_name().is_some_and(|name| name.to_string_lossy().contains("carrycost"))
    };
    matches!(&words[..], [binary, subcommand] if subcommand == "hook" && is_named(binary))
}

fn remove_where(settings: &mut Object, is_meant: &dyn Fn(&str, &Value) -> bool) {
    let Some(events) = settings.get_mut("hooks").and_then(Value::as_object_mut) else { return };
    let had_events = !events.is_empty();
    events.retain(|event, groups| {
        !groups.as_array_mut().is_some_and(|groups| take_out(groups, &|handler| is_meant(event, handler)))
    });
    if had_events && events.is_empty() {
        settings.remove("hooks");
    }
}

/// Takes out the handlers that are meant, and says whether that emptied the list.
fn take_out(groups: &mut Vec<Value>, is_meant: &dyn Fn(&Value) -> bool) -> bool {
    retain_empties(groups, |group| {
        let handlers = group.get_mut("hooks").and_then(Value::as_array_mut);
        !handlers.is_some_and(|handlers| retain_empties(handlers, |handler| !is_meant(handler)))
    })
}

fn retain_empties(list: &mut Vec<Value>, keep: impl FnMut(&mut Value) -> bool) -> bool {
    let had_items = !list.is_empty();
    list.retain_mut(keep);
    had_items && list.is_empty()
}
