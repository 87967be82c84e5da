//! Writes a step report. Each edit takes the text and returns it, with whatever a person added still in it.

mod closing;
mod cost;
mod draft;
mod findings;
mod issues;
mod opening;
mod outcome;
mod remarks;
mod step;

pub use closing::{Closed, Closing, Drift, finalize};
pub use cost::{Measured, Meter};
pub use findings::{Finding, add_finding};
pub use opening::{Opening, WorkspaceFingerprint, open};
pub use outcome::outcome_named;
pub use remarks::{add_note, add_remarks};
pub use step::{ResolvedStep, Sizes, add_step};

use crate::{Error, Result};

/// The most characters in one cell, finding or note.
const LONGEST_TEXT: usize = 10_000;

/// Whether the run that `text` records has yet to be finalized.
pub fn is_running(text: &str) -> bool {
    super::parse(text).field("status") == Some("running")
}

fn refuse<T>(reason: &str) -> Result<T> {
    Err(Error::Refused(reason.to_owned()))
}

/// A user's text, trimmed, unless it is empty or too long.
fn required<'a>(text: &'a str, what: &str) -> Result<&'a str> {
    match text.trim() {
        "" => refuse(&format!("the {what} is empty; give it in a few words")),
        text if text.chars().count() > LONGEST_TEXT => {
            refuse(&format!("the {what} is past the limit of {LONGEST_TEXT} characters; shorten it"))
        }
        text => Ok(text),
    }
}
