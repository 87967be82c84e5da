//! A handoff built from the transcript alone, and a handoff as text to paste.

use super::{KeptPath, MAX_NEXT_TASK, MAX_SUMMARY, Request};
use crate::base::text;
use crate::log::{Conversation, Work};
use crate::policy::MOST_KEPT_TOKENS;
use crate::project::SKILL_PREFIX;
use crate::report::FileBucket;

/// Each kept file is read again, so a draft keeps only the latest few.
const PATHS: usize = 12;
const SKILLS: usize = 5;

const UNFINISHED: &str = "The agent had not finished with these last words of the user's. \
    The summary shows what they answer, and what is done. Check that before you go on.";
const NOTHING_OPEN: &str = "No request is open: the agent had answered the last one. Do not repeat that work. \
    Take the next task from the user, who may be answering the agent's last message.";

/// None when there is nothing to carry over.
pub(crate) fn draft(conversation: &Conversation, work: &Work) -> Option<Request> {
    let summary = conversation.masked_log(work, MAX_SUMMARY)?;
    let files = latest_that_fit(work.files.clone());
    let paths = files.iter().filter(|file| !file.is_skill);
    let skills = files.iter().filter_map(|file| file.path.strip_prefix(SKILL_PREFIX));
    Some(Request {
        summary,
        next_task: shortened(&next_task(conversation, &work.todos), MAX_NEXT_TASK),
        paths_to_keep: paths.map(|file| KeptPath { path: file.name.clone(), symbols: Vec::new() }).collect(),
        skills_to_keep: skills.filter(|skill| !skill.is_empty()).map(str::to_owned).collect(),
        load_token: None,
    })
}

/// The files and skills that were used last, within what the advice has priced a handoff at.
fn latest_that_fit(mut files: Vec<&FileBucket>) -> Vec<&FileBucket> {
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

fn next_task(conversation: &Conversation, todos: &[String]) -> String {
    let task = match conversation.requests().pop() {
        _ if !conversation.is_open() => NOTHING_OPEN.to_owned(),
        Some(request) => format!("{request}\n\n{UNFINISHED}"),
        None => "Go on with the work that the summary describes.".to_owned(),
    };
    if todos.is_empty() {
        task
    } else {
        format!("{task}\n\nTo-dos that the agent left open:\n{}", bullets(todos))
    }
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
