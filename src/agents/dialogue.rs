//! The words in a prompt, a tool's input or its result, without what the clients wrap around them.

use std::borrow::Cow;

use super::json::{self, Body, Raw, fields};
use super::patch;
use crate::agents::Access;

/// The tools by which an agent asks the user something.
const QUESTION_TOOLS: [&str; 4] = ["AskUserQuestion", "request_user_input", "ask_user", "question"];
/// How Claude Code reports a tool that the user turned down, and what comes before their reason.
const REFUSAL: (&str, &str) = ("The user doesn't want to proceed", "the user said:");
/// Blocks that Claude Code and its editors put before or after what was typed.
const ADDED_BLOCKS: [(&str, &str); 2] =
    [("<ide_opened_file>", "</ide_opened_file>"), ("<system-reminder>", "</system-reminder>")];
/// Codex's editor extension puts the open files between these two, and the typed text below.
const EDITOR_HEADINGS: (&str, &str) = ("# Context from my IDE setup:", "\n## My request for ");
/// What stands before a handoff's token.
const TOKEN_KEY: &str = "load_token";
/// No line shows more of an input than this.
const INPUT_BYTES: usize = 2_000;

fields! {
    struct Input {
        action = "command" | "cmd" | "pattern" | "query" | "url" | "skill" | "subject": Raw<'a>,
        path = "file_path" | "filePath" | "notebook_path" | "path": Raw<'a>,
        description = "description": Raw<'a>,
        plan = "plan": Raw<'a>,
        list = "todos" | "questions": Raw<'a>,
    }
}

/// What the user typed. A slash command is its name and its arguments.
pub(crate) fn typed(prompt: &str) -> String {
    let mut rest = prompt.trim();
    if let Some(name) = between(rest, "<command-name>", "</command-name>").filter(|_| is_command(rest)) {
        let arguments = between(rest, "<command-args>", "</command-args>").unwrap_or_default();
        return format!("{} {}", name.trim(), arguments.trim()).trim_end().to_owned();
    }
    if let Some((_, request)) =
        rest.strip_prefix(EDITOR_HEADINGS.0).and_then(|it| it.split_once(EDITOR_HEADINGS.1))
    {
        rest = request.split_once('\n').map_or(rest, |(_, words)| words.trim());
    }
    while let Some(inner) = ADDED_BLOCKS.iter().find_map(|(opening, closing)| {
        let after_first = || Some(rest.strip_prefix(opening)?.split_once(closing)?.1);
        after_first().or_else(|| Some(rest.strip_suffix(closing)?.rsplit_once(opening)?.0))
    }) {
        rest = inner.trim();
    }
    rest.to_owned()
}

/// Whether `prompt`, which reads as `typed`, is a slash command without arguments.
pub(crate) fn is_bare_command(prompt: &str, typed: &str) -> bool {
    is_command(prompt.trim_start()) && !typed.contains(' ')
}

fn is_command(prompt: &str) -> bool {
    prompt.starts_with("<command-")
}

fn between<'a>(text: &'a str, opening: &str, closing: &str) -> Option<&'a str> {
    Some(text.split_once(opening)?.1.rsplit_once(closing)?.0)
}

/// A background task's own summary, or else the whole notice.
pub(crate) fn gist_of_notice(notice: &str) -> &str {
    between(notice, "<summary>", "</summary>").unwrap_or(notice)
}

/// The arguments that say most about a tool call: its command, pattern or file.
pub(crate) fn gist_of_input(input: Body) -> String {
    // Codex spells its arguments as a string, which holds JSON, a script or a patch.
    let spelled = input.raw().text().unwrap_or(Cow::Borrowed(input.raw().spelling()));
    let Input { action, path, description, plan, list } = json::first(&spelled).unwrap_or_default().0;
    let start = |text: &str| text[..text.floor_char_boundary(INPUT_BYTES)].to_owned();
    let words = |value: Raw| match value.text() {
        Some(text) => start(&text),
        None => start(&Vec::from_iter(value.parse::<Vec<Raw>>().iter().filter_map(|it| it.text())).join(" ")),
    };
    if action.or(path).is_set() {
        format!("{} {}", words(action), words(path)).trim().to_owned()
    } else if description.or(plan).or(list).is_set() {
        words(description)
    } else if spelled.contains(patch::OPENING) {
        let path = |access| match access {
            Access::Edit { path, .. } | Access::Write { path, .. } => Some(path),
            _ => None,
        };
        let patch = spelled.replace("\\n", "\n");
        start(&Vec::from_iter(patch::accesses(&patch).into_iter().filter_map(path)).join(" "))
    } else {
        start(spelled.split_once("exec_command(").map_or(&spelled, |(_, call)| call))
    }
}

/// The plan that a tool call puts before the user.
pub(crate) fn proposal(tool: &str, input: Body) -> Option<String> {
    (tool == "ExitPlanMode").then(|| input.raw().parse::<Input>().plan.text())?.map(String::from)
}

/// What the user answered to a tool's question, or gave as their reason for turning a tool down.
pub(crate) fn answer(tool: &str, output: Body, failed: bool) -> Option<String> {
    if !failed {
        return QUESTION_TOOLS.contains(&tool).then(|| output.text());
    }
    // An MCP server words its own errors, and so could make up a refusal.
    (!tool.starts_with("mcp") && output.opening().contains(REFUSAL.0)).then_some(())?;
    Some(output.text().strip_prefix(REFUSAL.0)?.split_once(REFUSAL.1)?.1.to_owned())
}

/// Whether [`handoff_named_by`] could find a token in any of these rows.
pub(crate) fn may_name_handoff(rows: &[u8]) -> bool {
    memchr::memmem::find(rows, TOKEN_KEY.as_bytes()).is_some()
}

/// The token of the handoff that a tool's result or a hook's text names near its start.
pub(crate) fn handoff_named_by(text: Body<'_>) -> Option<&str> {
    let is_of_token = |c: char| c.is_ascii_alphanumeric() || c == '-';
    // Nearly every text lacks it, which `contains` finds out far sooner than a split.
    let opening = Some(text.opening()).filter(|opening| opening.contains(TOKEN_KEY))?;
    opening.split_once(TOKEN_KEY)?.1.split(|c| !is_of_token(c)).find(|word| !word.is_empty())
}
