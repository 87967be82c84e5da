//! What a tool call does with branches and pull requests.

use super::codex;
use super::command::commands;
use super::event::ToolUse;
use super::json::{Body, Raw, fields};
use crate::record::PullRequest;

/// How the Codex app has the model report a pull request that it opened.
const DIRECTIVE: &str = "::git-create-pr{";
/// A longer output is not that of opening a pull request.
const MOST_OUTPUT_BYTES: usize = 1 << 18;
/// What one does to anybody's pull request.
const VIEWING: [&str; 11] =
    ["checkout", "checks", "close", "comment", "diff", "edit", "list", "ready", "review", "status", "view"];

fields! {
    struct Input { command = "command": Raw<'a>, head = "head": Raw<'a> }
}

/// What a command does to a pull request. Of several, the greatest counts.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, serde::Serialize, serde::Deserialize)]
pub(crate) enum Act {
    #[default]
    Nothing,
    /// Reads, reviews or checks out one that may be anybody's.
    View,
    Push,
    Open,
}

/// What one tool call does.
#[derive(Default)]
pub(crate) struct Publishing {
    pub act: Act,
    /// The branch that it pushes, or opens a pull request from, where it names one.
    pub head: Option<String>,
    /// The branch that it checks out.
    pub switches_to: Option<String>,
    /// It merges the pull request that this names, or with an empty text that of the present branch.
    pub merges: Option<String>,
}

/// What is known of a tool use before its input is looked at.
#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum ToolKind {
    #[default]
    Other,
    /// It opens a pull request by itself, as one of GitHub's MCP server does.
    Opening,
    /// It reads or changes files.
    OnFiles,
}

impl ToolKind {
    pub fn of(tool: &ToolUse) -> Self {
        if tool.name.ends_with("create_pull_request") || tool.name.ends_with("create_merge_request") {
            Self::Opening
        } else if tool.accesses.is_empty() {
            Self::Other
        } else {
            Self::OnFiles
        }
    }
}

impl Publishing {
    /// Of a tool's input, in any agent's spelling.
    pub fn of_input(kind: ToolKind, input: Body) -> Self {
        let (mut found, raw) = (Self::default(), input.raw());
        // Only a script of Codex's can both change a file and run a command.
        let is_codex_spelling = raw.spelling().starts_with('"');
        if kind == ToolKind::Opening {
            let head = raw.parse::<Input>().head.text().and_then(|head| branch_in(&head));
            return Self { act: Act::Open, head, ..found };
        } else if kind == ToolKind::OnFiles && !is_codex_spelling {
            return found;
        }
        let holder = if is_codex_spelling { raw } else { raw.parse::<Input>().command };
        let may_publish = ["git ", "gh ", "glab "].into_iter().any(|it| holder.spelling().contains(it));
        let Some(text) = may_publish.then(|| holder.text()).flatten() else { return found };
        let scripts = if is_codex_spelling { codex::scripts(&text) } else { vec![text.into_owned()] };
        for script in &scripts {
            commands(script, &mut |program, words| found.read(program, words));
        }
        found
    }

    /// Of a script, or of a list of words that ends in one.
    pub fn of_command(command: Body) -> Self {
        let (mut found, raw) = (Self::default(), command.raw());
        if raw.spelling().contains(" create") {
            let script = raw.parse::<Vec<Raw>>().pop().unwrap_or(raw).text().unwrap_or_default();
            commands(&script, &mut |program, words| found.read(program, words));
        }
        found
    }

    fn read(&mut self, program: &str, mut words: &[&str]) {
        let program = program.trim_end_matches(".exe");
        if !matches!(program, "git" | "gh" | "glab") {
            return;
        }
        while let ["-C" | "-c" | "-R" | "--repo", _, rest @ ..] = words {
            words = rest;
        }
        let has = |flags: &[&str]| words.iter().any(|word| flags.contains(word));
        let value_of = |flags: &[&str]| {
            let apart = words.windows(2).find(|pair| flags.contains(&pair[0])).map(|pair| pair[1]);
            let joined =
                words.iter().filter_map(|word| word.split_once('=')).find(|it| flags.contains(&it.0));
            apart.or(joined.map(|(_, value)| value)).and_then(branch_in)
        };
        let is_operand = |word: &&str| !word.starts_with('-') && !word.contains(['<', '>']);
        let operands = Vec::from_iter(words.iter().copied().filter(is_operand));
        let (act, head) = match (program, &operands[..]) {
            _ if has(&["--help", "--dry-run", "--delete"]) => return,
            ("gh", ["pr", "create" | "new", ..]) => (Act::Open, value_of(&["--head", "-H"])),
            ("glab", ["mr", "create" | "new", ..]) => (Act::Open, value_of(&["--source-branch", "-s"])),
            ("gh", ["pr", "merge", target @ ..]) => {
                self.merges = Some(target.first().copied().unwrap_or_default().to_owned());
                (Act::View, None)
            }
            ("gh", ["pr", "edit" | "ready"]) => (Act::Push, None),
            ("gh" | "glab", ["pr" | "mr", verb, ..]) if VIEWING.contains(verb) => (Act::View, None),
            ("git", ["push", rest @ ..]) => (Act::Push, rest.get(1).and_then(|refspec| branch_in(refspec))),
            ("git", ["checkout" | "switch", rest @ ..]) => {
                let is_file = |name: &&str| name.contains('.') || has(&["--"]);
                let plain = || branch_in(rest.first().filter(|name| rest.len() == 1 && !is_file(name))?);
                self.switches_to =
                    value_of(&["-b", "-B", "-c", "-C"]).or_else(plain).or(self.switches_to.take());
                return;
            }
            _ => return,
        };
        if act >= self.act {
            (self.act, self.head) = (act, head.or(self.head.take()));
        }
    }
}

/// The branch in `name`, `owner:name` or `HEAD:refs/heads/name`. None where only the shell could tell it.
fn branch_in(word: &str) -> Option<String> {
    let name = word.trim_matches(['"', '\'']).rsplit(':').next()?.trim_start_matches('+');
    let is_plain = !matches!(name, "" | "HEAD" | "@") && !name.contains(['$', '`', '(', ' ']);
    is_plain.then(|| name.trim_start_matches("refs/heads/").to_owned())
}

/// The last pull request whose address begins a line or a quoted value of an output.
pub(crate) fn opened_in(output: Body) -> Option<PullRequest> {
    // Codex's output may be JSON within JSON, so its line ends may still be escaped.
    let spelled = output.raw().spelling();
    let text =
        spelled[..spelled.floor_char_boundary(MOST_OUTPUT_BYTES)].replace("\\n", "\n").replace("\\/", "/");
    let address = |text: &str| {
        let rest = text.strip_prefix("https://").or(text.strip_prefix("http://"))?;
        PullRequest::at(rest.split(|c: char| c.is_whitespace() || "\"\\".contains(c)).next()?)
    };
    text.rsplit(['\n', '"']).map(str::trim).find_map(address)
}

/// The pull request and the branch of each of the Codex app's directives in an answer.
pub(crate) fn directives_in(answer: Body) -> Vec<(PullRequest, Option<String>)> {
    if !answer.raw().spelling().contains(DIRECTIVE) {
        return Vec::new();
    }
    let directive = |line: &str| {
        let fields = line.trim().strip_prefix(DIRECTIVE)?;
        let field = |name: &str| fields.split_once(name)?.1.split('"').next();
        Some((PullRequest::at(field("url=\"")?)?, field("branch=\"").and_then(branch_in)))
    };
    answer.text().lines().filter_map(directive).collect()
}
