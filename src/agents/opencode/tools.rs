//! OpenCode's tool parts, each of which holds a use and its result.

use crate::agents::event::{Access, Delegation, Event, Sink, Speech, ToolUse};
use crate::agents::json::{Body, Raw, fields};
use crate::agents::{patch, plan, shell, tool_input};

fields! {
    struct State {
        status = "status": Raw<'a>,
        input = "input": Raw<'a>,
        output = "output" | "error": Body<'a>,
        metadata = "metadata": Metadata<'a>,
    }

    struct Metadata {
        exit = "exit": Raw<'a>,
        child = "sessionId": Raw<'a>,
    }

    struct Input {
        command = "command": Raw<'a>,
        workdir = "workdir": Raw<'a>,
        patch = "patchText": Raw<'a>,
        name = "name": Raw<'a>,
    }
}

pub(super) fn tell(tool: Raw, call_id: Raw, state: Raw, emit: Sink) {
    let (Some(id), Some(name)) = (call_id.key(), tool.text()) else { return };
    let State { status, input, output, metadata } = state.parse();
    emit(Event::ToolUse(ToolUse {
        id,
        name: &name,
        accesses: accesses(&name, input),
        plan: plan::change(&name, input),
        command: &|| tool_input::command(&name, input),
        commits: tool_input::commits(&name, input),
        precedes_its_call: false,
    }));
    emit(Event::Said(Speech::ToolInput, Body::of(input)));
    if let Some(delegated) = Delegation::to(metadata.child.word()).filter(|_| name == "task") {
        emit(delegated);
    }
    if let status @ ("completed" | "error") = status.word() {
        let failed = status == "error" || metadata.exit.number().is_some_and(|code| code != 0);
        emit(Event::ToolResult { id, output, failed });
    }
}

fn accesses(tool: &str, input: Raw) -> Vec<Access> {
    let own = || input.parse::<Input>();
    match tool {
        "read" | "write" | "edit" => tool_input::accesses(tool, input),
        "bash" => {
            let Input { command, workdir, .. } = own();
            shell::reads(&command.text().unwrap_or_default(), &workdir.text().unwrap_or_default())
        }
        "apply_patch" => patch::accesses(&own().patch.text().unwrap_or_default()),
        "skill" => Vec::from_iter(own().name.text().map(|name| Access::Skill { name: name.into() })),
        _ => Vec::new(),
    }
}
