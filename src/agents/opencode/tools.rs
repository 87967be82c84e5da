//! OpenCode's tool parts, each of which holds a use and its result.

use crate::agents::event::{Access, Delegation, Event, Sink, Speech, ToolUse};
use crate::agents::json::{Body, Raw, fields};
use crate::agents::tool_input::ToolInput;
use crate::agents::{patch, plan, shell};

fields! {
    struct State {
        status = "status": Raw<'a>,
        input = "input": Raw<'a>,
        output = "output" | "content": Raw<'a>,
        error = "error": Raw<'a>,
        metadata = "metadata": Metadata<'a>,
    }

    struct Metadata {
        exit = "exit": Raw<'a>,
        child = "sessionId" | "sessionID": Raw<'a>,
    }

    struct Failure {
        message = "message": Raw<'a>,
    }

    struct Input {
        command = "command": Raw<'a>,
        workdir = "workdir": Raw<'a>,
        patch = "patchText": Raw<'a>,
        name = "name" | "id": Raw<'a>,
    }
}

pub(super) fn tell(tool: Raw, call_id: Raw, state: Raw, emit: Sink) {
    let (Some(id), Some(name)) = (call_id.key(), tool.text()) else { return };
    let State { status, input, output, error, metadata } = state.parse();
    let output = Body::of(output.or(error.parse::<Failure>().message).or(error));
    // OpenCode 2 has renamed these.
    let kind = match &*name {
        "shell" => "bash",
        "subagent" => "task",
        "patch" => "apply_patch",
        same => same,
    };
    let common = ToolInput::new(kind, input);
    emit(Event::ToolUse(ToolUse {
        id,
        name: &name,
        accesses: accesses(kind, input),
        plan: plan::change(kind, input),
        command: &|| common.command(),
        commits: common.commits(),
        precedes_its_call: false,
    }));
    emit(Event::Said(Speech::ToolInput, Body::of(input)));
    if let Some(delegated) = Delegation::to(metadata.child.word()).filter(|_| kind == "task") {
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
        "read" | "write" | "edit" => ToolInput::new(tool, input).accesses(),
        "bash" => {
            let Input { command, workdir, .. } = own();
            shell::reads(&command.text().unwrap_or_default(), &workdir.text().unwrap_or_default())
        }
        "apply_patch" => patch::accesses(&own().patch.text().unwrap_or_default()),
        "skill" => Vec::from_iter(own().name.text().map(|name| Access::Skill { name: name.into() })),
        _ => Vec::new(),
    }
}
