//! What Gemini CLI's tools touch and return.

use super::row::{self, ToolCall};
use crate::agents::event::{Access, Event, Sink, Span, Speech, ToolUse};
use crate::agents::json::{Body, Raw, fields};
use crate::agents::plan::{PlanChange, Todo};
use crate::agents::shell;
use crate::agents::tool_input::ToolInput;
use crate::base::key::Key;

const SHELL: &str = "run_shell_command";

fields! {
    struct Arguments {
        file = "file_path" | "absolute_path": Raw<'a>,
        folder = "dir_path" | "directory" | "path": Raw<'a>,
        start_line = "start_line": Raw<'a>,
        end_line = "end_line": Raw<'a>,
        offset = "offset": Raw<'a>,
        limit = "limit": Raw<'a>,
        command = "command": Raw<'a>,
        name = "name": Raw<'a>,
        todos = "todos": Vec<Item<'a>>,
    }

    struct Item { description = "description": Raw<'a>, status = "status": Raw<'a> }

    struct FunctionResponse { response = "response": Response<'a> }

    struct Response { output = "output" | "error": Body<'a> }
}

/// Tells of a tool that has finished.
pub(super) fn tell(id: Key, tool: &ToolCall, emit: Sink) {
    let (name, input) = (tool.name.word(), tool.args);
    // The usual tools take the same arguments as other agents' do.
    let usual = match name {
        SHELL => "bash",
        "write_file" => "write",
        "replace" => "edit",
        _ => "",
    };
    let common = ToolInput::new(usual, input);
    emit(Event::ToolUse(ToolUse {
        id,
        name,
        accesses: own_accesses(name, input).unwrap_or_else(|| common.accesses()),
        plan: (name == "write_todos").then(|| plan(&input.parse())),
        command: &|| common.command(),
        commits: common.commits(),
        precedes_its_call: false,
    }));
    emit(Event::Said(Speech::ToolInput, Body::of(input)));
    let output = output_of(tool.result);
    let failed = tool.status.word() != "success" || (name == SHELL && has_failed(output));
    emit(Event::ToolResult { id, output, failed });
}

fn own_accesses(tool: &str, input: Raw) -> Option<Vec<Access>> {
    let arguments = || input.parse::<Arguments>();
    let text = |value: Raw| value.text().unwrap_or_default().into_owned();
    Some(match tool {
        "read_file" => read(&arguments()).into_iter().collect(),
        "grep_search" | "search_file_content" => {
            let path = text(arguments().folder);
            vec![Access::Search { directory: path.clone(), path, names_within: Some(String::new()) }]
        }
        "activate_skill" => vec![Access::Skill { name: arguments().name.text()?.into() }],
        SHELL => {
            let Arguments { command, folder, .. } = arguments();
            shell::reads(&text(command), &text(folder))
        }
        _ => return None,
    })
}

/// Older versions take an offset that counts from 0, and a limit.
fn read(arguments: &Arguments) -> Option<Access> {
    let after_offset = arguments.offset.number().map(|offset| offset.saturating_add(1));
    let first = arguments.start_line.number().or(after_offset).unwrap_or(1).max(1);
    let to_end_line = arguments.end_line.number().map(|last| last.saturating_sub(first - 1));
    let span = match (first, to_end_line.or(arguments.limit.number())) {
        (1, None) => Span::Whole,
        (first, limit) => Span::Lines { first, limit },
    };
    Some(Access::Read { path: arguments.file.text()?.into(), span })
}

fn plan(arguments: &Arguments) -> PlanChange {
    let todo = |item: &Item| Todo {
        id: None,
        text: item.description.text().map(String::from),
        is_open: Some(!matches!(item.status.word(), "completed" | "cancelled")),
    };
    PlanChange::Replace(arguments.todos.iter().map(todo).collect())
}

fn output_of(result: Raw<'_>) -> Body<'_> {
    let parts = row::parts(result);
    let response = parts.iter().find(|part| part.function_response.is_set());
    response
        .map_or(Body::of(result), |part| part.function_response.parse::<FunctionResponse>().response.output)
}

/// A command that fails is still a tool that succeeded. Its exit code is in the last lines of its output.
fn has_failed(output: Body) -> bool {
    let text = output.raw().word();
    let end = &text[text.floor_char_boundary(text.len().saturating_sub(200))..];
    let code = end.rsplit_once("\\nExit Code: ").map(|(_, code)| code);
    code.is_some_and(|code| code.starts_with(|digit| ('1'..='9').contains(&digit)))
}
