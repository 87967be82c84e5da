//! A handoff built from the transcript alone, and a handoff as text to paste.

use super::request::MAX_NAME;
use super::{Conversation, KeptPath, MAX_NEXT_TASK, MAX_SUMMARY, Request, abridged};
use crate::base::text;
use crate::policy::MOST_KEPT_TOKENS;
use crate::project::SKILL_PREFIX;
use crate::record::SessionInfo;
use crate::report::{Buckets, FileBucket};

/// Each kept file is read again, so a draft keeps only the latest few.
const PATHS: usize = 12;
const SKILLS: usize = 5;

const EARLIER_REQUEST_CHARACTERS: usize = 400;
const QUOTED_CHARACTERS: usize = 700;

const NOTHING_OPEN: &str = "No task is open: the agent had answered the last request. Do not repeat that work. \
    Take the next task from the user, who may be answering the agent's last message.";

/// The open items of the agent's to-do list.
pub(crate) struct Todos<'a> {
    pub open: Vec<&'a str>,
    /// The user has not moved on to other things since the list last changed.
    pub are_current: bool,
}

/// None when there is nothing to carry over.
pub(crate) fn draft(
    conversation: &Conversation,
    todos: &Todos,
    info: &SessionInfo,
    buckets: &Buckets,
) -> Option<Request> {
    let files: Vec<&FileBucket> = buckets
        .files
        .iter()
        .filter(|file| file.included && file.name.len() <= MAX_NAME && !file.name.is_empty())
        .filter(|file| !file.name.starts_with(".git/"))
        .collect();
    let files = latest_that_fit(files);
    let has_words = !conversation.opening().is_empty() || conversation.summary().is_some();
    if !has_words && todos.open.is_empty() && files.is_empty() {
        return None;
    }
    let paths = files.iter().filter(|file| !file.is_skill);
    let skills = files.iter().filter_map(|file| file.path.strip_prefix(SKILL_PREFIX));
    let edited: Vec<&str> =
        paths.clone().filter(|file| file.edits > 0).map(|file| file.name.as_str()).collect();
    Some(Request {
        summary: abridged(&summary(conversation, todos, info, &edited), MAX_SUMMARY),
        next_task: shortened(&next_task(conversation, todos), MAX_NEXT_TASK),
        paths_to_keep: paths.map(|file| KeptPath { path: file.name.clone(), symbols: Vec::new() }).collect(),
        skills_to_keep: skills.filter(|skill| !skill.is_empty()).map(str::to_owned).collect(),
        load_token: None,
    })
}

/// The files and skills that were used last, within what the advice has priced a handoff at.
fn latest_that_fit(files: Vec<&FileBucket>) -> Vec<&FileBucket> {
    let mut files = crate::base::order::sorted(files, |one, other| other.last_use.cmp(&one.last_use));
    let (mut tokens_left, mut paths_left, mut skills_left) = (MOST_KEPT_TOKENS, PATHS, SKILLS);
    files.retain(|file| {
        let places_left = if file.is_skill { &mut skills_left } else { &mut paths_left };
        let fits = *places_left > 0 && file.tokens <= tokens_left;
        if fits {
            *places_left -= 1;
            tokens_left -= file.tokens;
        }
        fits
    });
    files
}

fn summary(conversation: &Conversation, todos: &Todos, info: &SessionInfo, edited: &[&str]) -> String {
    let opening = conversation.opening();
    let later = conversation.requests().into_iter().filter(|request| !opening.contains(request));
    let later: Vec<String> = later.map(|request| abridged(request, EARLIER_REQUEST_CHARACTERS)).collect();
    let last_reply = conversation.turn.reply.as_ref().filter(|_| !conversation.turn.is_open);
    let mut summary = "Drafted from the transcript without a model.".to_owned();
    for (label, value) in [("Project", &info.directory), ("Branch", &info.branch)] {
        if let Some(value) = value {
            summary += &format!("\n{label}: {}", shortened(value, 300));
        }
    }
    for (heading, body) in [
        ("The first request", quoted(Some(&opening.join("\n")))),
        ("The user's standing instructions", bullets(&conversation.instructions())),
        ("The latest summary of earlier work", quoted(conversation.summary())),
        ("The latest requests, oldest first", bullets(&later)),
        ("The user's last words, already answered", quoted(last_reply.map(|(words, _)| words.as_str()))),
        ("The agent's last message", quoted(conversation.last_message().as_deref())),
        (
            "To-dos left open earlier",
            shortened(&bullets(if todos.are_current { &[] } else { &todos.open }), 600),
        ),
        ("Edited", bullets(edited)),
    ] {
        if !body.is_empty() {
            summary += &format!("\n\n{heading}:\n{body}");
        }
    }
    summary
}

/// What is still to do. A request that was answered is not, and a bare reply comes with what it answers.
fn next_task(conversation: &Conversation, todos: &Todos) -> String {
    let request = conversation.requests().pop();
    let under_way = match (&conversation.turn.reply, request) {
        _ if !conversation.turn.is_open => None,
        (Some((words, answered)), _) if !answered.is_empty() => Some(format!(
            "Act on the user's reply \"{words}\" to this message of the agent's:\n{}",
            quoted(Some(&abridged(answered, QUOTED_CHARACTERS)))
        )),
        (Some((words, _)), Some(request)) => Some(format!("{request}\n\nThe user added: {words}")),
        (_, Some(request)) => Some(request.to_owned()),
        (_, None) => Some("Go on with the work that the summary describes.".to_owned()),
    };
    let todos = Some(bullets(&todos.open)).filter(|list| todos.are_current && !list.is_empty());
    match (under_way, todos) {
        (Some(task), Some(todos)) => format!("{task}\n\nStill to do:\n{todos}"),
        (Some(task), None) => {
            format!("{task}\n\nThis was not finished. Check what is done before you go on.")
        }
        (None, todos) => todos.unwrap_or_else(|| NOTHING_OPEN.to_owned()),
    }
}

/// Marked line by line, so that its own headings cannot pass for ours.
fn quoted(text: Option<&str>) -> String {
    filled_lines(text.unwrap_or_default())
        .iter()
        .map(|line| format!("> {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}

fn filled_lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.trim().is_empty()).collect()
}

impl Request {
    /// The handoff as Markdown, to paste into a fresh session.
    pub fn markdown(&self) -> String {
        let describe = |kept: &KeptPath| match kept.symbols.join(", ") {
            symbols if symbols.is_empty() => code(&kept.path),
            symbols => format!("{}: {}", code(&kept.path), text::printable(&symbols)),
        };
        let paths: Vec<String> = self.paths_to_keep.iter().map(describe).collect();
        let skills: Vec<String> = self.skills_to_keep.iter().map(|skill| code(skill)).collect();
        let mut markdown = "# Handoff\n".to_owned();
        for (heading, body) in [
            ("Next task", &self.next_task),
            ("Summary", &self.summary),
            ("Files to read", &bullets(&paths)),
            ("Skills", &bullets(&skills)),
        ] {
            if !body.trim().is_empty() {
                // It will be pasted into a terminal.
                markdown += &format!("\n## {heading}\n\n{}\n", text::printable_lines(body.trim()));
            }
        }
        markdown
    }
}

/// `whole` within `limit` characters, ending in an ellipsis if it was cut.
fn shortened(whole: &str, limit: usize) -> String {
    if text::clipped(whole, limit).len() == whole.len() {
        whole.to_owned()
    } else {
        format!("{}…", text::clipped(whole, limit - 1))
    }
}

fn bullets(items: &[impl AsRef<str>]) -> String {
    items
        .iter()
        .map(|item| format!("- {}", filled_lines(item.as_ref()).join("\n  ")))
        .collect::<Vec<_>>()
        .join("\n")
}

/// A code span that no backtick in `name` can end.
fn code(name: &str) -> String {
    let (name, ticks) = (text::printable(name), name.matches('`').count());
    let (fence, pad) = ("`".repeat(ticks + 1), if ticks > 0 { " " } else { "" });
    format!("{fence}{pad}{name}{pad}{fence}")
}
