//! Turns an agent's hook events into rows.

mod branch;
mod gh;
mod git;
mod leftovers;
mod memory;
mod merges;
mod note;
mod pull_request;
mod session;
mod settle;

use std::path::Path;

pub use leftovers::{cards_of_branches, forget, place_row, remove_leftovers};
use memory::Memory;
pub use merges::clear_deleted_branches;
use session::Session;
pub use settle::{settle, settle_others};

use super::{Home, record};
use crate::Result;
use crate::ledger::work::TaskId;

/// One hook event. A text that the payload lacks is empty.
pub struct Report<'a> {
    pub agent: &'a str,
    pub session: &'a str,
    pub model: &'a str,
    pub directory: &'a Path,
    pub transcript: Option<&'a Path>,
    pub happening: Happening<'a>,
}

pub enum Happening<'a> {
    Launch,
    Prompt(&'a str),
    /// `is_continued` when another hook refused the stop before this one.
    Stop {
        event: &'static str,
        is_continued: bool,
    },
    /// A tool call that has nothing to do with git.
    ToolCall,
    /// A shell command that may have run `git` or `gh`.
    Command {
        text: &'a str,
        output: &'a str,
    },
    Exit,
}

fn variable(name: &str) -> String {
    std::env::var_os(name).unwrap_or_default().to_string_lossy().trim().to_owned()
}

/// Records what happened. A failure is counted, and nobody is told.
pub fn capture(report: &Report) {
    if matches!(variable("CARRYCOST_CAPTURE").to_ascii_lowercase().as_str(), "off" | "0" | "false" | "no") {
        return;
    }
    let (Ok(home), Some(id)) = (Home::of(None), TaskId::like(report.session)) else { return };
    if let Err(error) = record_happening(&Session { home: &home, id: &id, report }) {
        record::count_failure(&home, &id, &error);
    }
}

/// Lets `session`, if it is on no branch of its own, work on the card of the session whose handoff it takes up.
pub fn hand_on(earlier: &str, session: &str) -> Result<()> {
    let (home, Some(earlier), Some(id)) = (Home::of(None)?, TaskId::like(earlier), TaskId::like(session))
    else {
        return Ok(());
    };
    let (Some(before), Some(_)) = (Memory::of(&home, &earlier)?, Memory::of(&home, &id)?) else {
        return Ok(());
    };
    let _task = record::Recorder::lock(&home, &id)?;
    let goes_on_with = before.place.filter(|place| !place.is_branch).map(|place| place.card);
    note::write(
        &Memory::file(&home, &id),
        &Memory { goes_on_with, ..Memory::of(&home, &id)?.unwrap_or_default() },
    )
}

fn record_happening(session: &Session) -> Result<()> {
    match session.report.happening {
        Happening::Launch => session.launch(),
        Happening::Prompt(prompt) => session.prompt(prompt),
        Happening::Stop { event, is_continued } => {
            session.stop(event, is_continued)?;
            session.follow_branch()
        }
        Happening::ToolCall => {
            record::mark_seen(session.home, session.id);
            Ok(())
        }
        Happening::Command { text, output } => {
            record::mark_seen(session.home, session.id);
            session.follow_branch()?;
            pull_request::record(session, &gh::outcomes(text, output));
            Ok(())
        }
        Happening::Exit => session.exit(),
    }
}
