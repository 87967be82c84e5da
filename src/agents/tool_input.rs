//! What the file and shell tools touch, under the names that most agents give them.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::event::{Access, Span};
use super::json::{Body, Raw, fields};
use super::{command, shell};

fields! {
    struct Input {
        file_path = "file_path" | "filePath" | "notebook_path": Raw<'a>,
        path = "path": Raw<'a>,
        offset = "offset": Raw<'a>,
        limit = "limit": Raw<'a>,
        content = "content": Body<'a>,
        old_string = "old_string" | "oldString" | "oldText": Body<'a>,
        new_string = "new_string" | "newString" | "newText" | "new_source": Body<'a>,
        edits = "edits": Raw<'a>,
        command = "command": Raw<'a>,
        skill = "skill": Raw<'a>,
        numbers_lines = "-n": Raw<'a>,
        context_lines = "-A" | "-B" | "-C" | "context": Raw<'a>,
    }
}

/// One use of a tool.
pub(super) struct ToolInput<'a> {
    tool: &'a str,
    input: Raw<'a>,
    /// A shell tool's command, once it has been decoded.
    script: OnceCell<Cow<'a, str>>,
}

impl<'a> ToolInput<'a> {
    pub fn new(tool: &'a str, input: Raw<'a>) -> Self {
        Self { tool, input, script: OnceCell::new() }
    }

    fn script(&self) -> &str {
        self.script.get_or_init(|| self.input.parse::<Input>().command.text().unwrap_or_default())
    }

    pub fn accesses(&self) -> Vec<Access> {
        let access = match self.tool {
            "Read" | "read" => read,
            "Write" | "write" => write,
            "Edit" | "edit" | "MultiEdit" | "NotebookEdit" => edit,
            "Grep" => search,
            "grep" => search_from_operand,
            "Skill" => skill,
            "Bash" | "bash" => return shell::reads(self.script(), ""),
            _ => return Vec::new(),
        };
        access(&self.input.parse()).into_iter().collect()
    }

    /// The program and subcommand that a shell tool runs.
    pub fn command(&self) -> Option<String> {
        matches!(self.tool, "Bash" | "bash" | "PowerShell").then(|| command::name(self.script()))?
    }

    /// Whether a shell tool runs `git commit`. The input is searched as the file spells it, which is quick.
    pub fn commits(&self) -> bool {
        let is_commit = |arguments: &str| {
            let mut words = arguments.split([' ', '"', '\\', ';']).filter(|word| !word.is_empty());
            while let Some(word) = words.next() {
                match word {
                    "-C" | "-c" => drop(words.next()),
                    word => return word == "commit",
                }
            }
            false
        };
        matches!(self.tool, "Bash" | "bash" | "exec_command" | "shell_command")
            && self.input.spelling().contains("commit")
            && self.input.spelling().split("git ").skip(1).any(is_commit)
    }
}

fn path(input: &Input) -> Option<String> {
    input.file_path.or(input.path).text().map(String::from)
}

fn read(input: &Input) -> Option<Access> {
    let span = match (input.offset.number().unwrap_or(1).max(1), input.limit.number()) {
        (1, None) => Span::Whole,
        (first, limit) => Span::Lines { first, limit },
    };
    Some(Access::Read { path: path(input)?, span })
}

fn write(input: &Input) -> Option<Access> {
    let size = input.content.size();
    Some(Access::Write { path: path(input)?, bytes: size.bytes, lines: size.lines })
}

fn edit(input: &Input) -> Option<Access> {
    let more: Vec<Input> = input.edits.parse();
    let edits = || more.iter().chain([input]);
    Some(Access::Edit {
        path: path(input)?,
        added_bytes: edits().map(|edit| edit.new_string.size().bytes).sum(),
        removed_bytes: edits().map(|edit| edit.old_string.size().bytes).sum(),
    })
}

/// Without line numbers, a context line has nothing between its file's name and its text.
fn search(input: &Input) -> Option<Access> {
    let path = path(input).unwrap_or_default();
    let names_within = (input.numbers_lines.is_true() || !input.context_lines.is_set()).then(|| path.clone());
    Some(Access::Search { path, directory: String::new(), names_within })
}

/// This tool always numbers its lines, and names files from the folder that it searched.
fn search_from_operand(input: &Input) -> Option<Access> {
    let path = path(input).unwrap_or_default();
    Some(Access::Search { directory: path.clone(), path, names_within: Some(String::new()) })
}

fn skill(input: &Input) -> Option<Access> {
    Some(Access::Skill { name: input.skill.or(input.command).text()?.into() })
}
