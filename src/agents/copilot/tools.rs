//! What Copilot CLI's tools touch and return.

use super::row::Data;
use crate::agents::event::{Access, Event, Sink, Span, Speech, ToolUse};
use crate::agents::json::{Body, Raw, fields};
use crate::agents::patch;
use crate::agents::tool_input::ToolInput;

fields! {
    struct Arguments {
        path = "path": Raw<'a>,
        range = "view_range": Vec<Raw<'a>>,
        text = "file_text" | "new_str": Body<'a>,
        old_text = "old_str": Body<'a>,
        patch = "input" | "patch": Raw<'a>,
    }
}

pub(super) fn start(data: &Data, emit: Sink) {
    let Some(id) = data.tool_call_id.key() else { return };
    let (name, input) = (data.name.word(), data.arguments);
    let usual = if name == "powershell" { "PowerShell" } else { name };
    let common = ToolInput::new(usual, input);
    emit(Event::ToolUse(ToolUse {
        id,
        name,
        accesses: accesses(name, input).unwrap_or_default(),
        plan: None,
        command: &|| common.command(),
        commits: common.commits(),
        precedes_its_call: false,
    }));
    emit(Event::Said(Speech::ToolInput, Body::of(input)));
}

/// A command that fails is still a tool that succeeded.
pub(super) fn finish(data: &Data, emit: Sink) {
    let Some(id) = data.tool_call_id.key() else { return };
    let failed = !data.success.is_true() || !matches!(data.shell.exit_code.spelling(), "" | "0" | "null");
    emit(Event::ToolResult { id, output: data.result.text, failed });
}

fn accesses(tool: &str, input: Raw) -> Option<Vec<Access>> {
    if tool == "bash" {
        return Some(ToolInput::new(tool, input).accesses());
    }
    let arguments: Arguments = input.parse();
    let path = || arguments.path.text().map(String::from);
    let access = match tool {
        "view" => Access::Read { path: path()?, span: span(&arguments.range) },
        "create" => {
            let size = arguments.text.size();
            Access::Write { path: path()?, bytes: size.bytes, lines: size.lines }
        }
        "edit" => Access::Edit {
            path: path()?,
            added_bytes: arguments.text.size().bytes,
            removed_bytes: arguments.old_text.size().bytes,
        },
        "grep" | "rg" => return Some(ToolInput::new("Grep", input).accesses()),
        "apply_patch" => return Some(patch::accesses(&arguments.patch.or(input).text()?)),
        _ => return None,
    };
    Some(vec![access])
}

/// The first line and the last, which is -1 for the file's end.
fn span(range: &[Raw]) -> Span {
    let line = |index: usize| range.get(index).and_then(|line| line.number());
    match (line(0).unwrap_or(1).max(1), line(1)) {
        (1, None) => Span::Whole,
        (first, last) => Span::Lines { first, limit: last.map(|last| last.saturating_sub(first - 1)) },
    }
}
