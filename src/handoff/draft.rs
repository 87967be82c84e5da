//! A handoff built from the transcript alone, and a handoff as text to paste.

use super::request::MAX_NAME;
use super::{KeptPath, MAX_NEXT_TASK, Request};
use crate::project::SKILL_PREFIX;
use crate::report::{Buckets, FileBucket};
use crate::text;

/// Each kept file is read again, so a draft keeps only the latest few.
const PATHS: usize = 12;
const SKILLS: usize = 5;

/// `requests` are oldest first. None when there is nothing to carry over.
pub(crate) fn draft(requests: &[&str], todos: &[&str], buckets: &Buckets) -> Option<Request> {
    let files: Vec<&FileBucket> = buckets
        .files
        .iter()
        .filter(|file| file.included && file.name.len() <= MAX_NAME && !file.name.is_empty())
        .collect();
    let files = crate::order::sorted(files, |one, other| other.last_use.cmp(&one.last_use));
    if requests.is_empty() && todos.is_empty() && files.is_empty() {
        return None;
    }
    let paths = files.iter().filter(|file| !file.is_skill).take(PATHS);
    let skills = files.iter().filter_map(|file| file.path.strip_prefix(SKILL_PREFIX)).take(SKILLS);
    let edited: Vec<&str> =
        paths.clone().filter(|file| file.edits > 0).map(|file| file.name.as_str()).collect();

    let mut summary = "Drafted from the transcript without a model, so it records no decisions.".to_owned();
    for (heading, items) in [("The last requests, oldest first", requests), ("Edited", &edited)] {
        if !items.is_empty() {
            summary += &format!("\n\n{heading}:\n{}", bullets(items));
        }
    }
    let next_task = if todos.is_empty() {
        requests.last().copied().unwrap_or_default().to_owned()
    } else {
        bullets(todos)
    };
    Some(Request {
        summary: shortened(&summary, super::MAX_SUMMARY),
        next_task: shortened(&next_task, MAX_NEXT_TASK),
        paths_to_keep: paths.map(|file| KeptPath { path: file.name.clone(), symbols: Vec::new() }).collect(),
        skills_to_keep: skills.filter(|skill| !skill.is_empty()).map(str::to_owned).collect(),
        load_token: None,
    })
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
                let lines: Vec<String> =
                    body.trim().lines().map(|line| text::printable(&line.replace('\t', "    "))).collect();
                markdown += &format!("\n## {heading}\n\n{}\n", lines.join("\n"));
            }
        }
        markdown
    }
}

/// `whole` within `limit` characters, ending in an ellipsis if it was cut.
pub(crate) fn shortened(whole: &str, limit: usize) -> String {
    if text::clipped(whole, limit).len() == whole.len() {
        whole.to_owned()
    } else {
        format!("{}…", text::clipped(whole, limit - 1))
    }
}

fn bullets(items: &[impl AsRef<str>]) -> String {
    items
        .iter()
        .map(|item| format!("- {}", item.as_ref().replace('\n', "\n  ")))
        .collect::<Vec<_>>()
        .join("\n")
}

/// A code span that no backtick in `name` can end.
fn code(name: &str) -> String {
    let (name, ticks) = (text::printable(name), name.matches('`').count());
    let (fence, pad) = ("`".repeat(ticks + 1), if ticks > 0 { " " } else { "" });
    format!("{fence}{pad}{name}{pad}{fence}")
}
