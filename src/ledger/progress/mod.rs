//! The progress record: a coordinating agent's evidence about one task, and what follows from it.
//!
//! A record is its stored text, one JSON entry a line. Every answer comes from that text alone.

mod closure;
mod delegation;
mod entry;
mod hide;
mod lint;
mod next;
mod privacy;
mod record;
mod token_counts;
mod update;
mod work;

pub use closure::{Ending, Fault, Readiness};
pub use entry::{Entry, evidence_kinds, evidence_needs};
pub use lint::{Lint, MAX_MESSAGE_BYTES, lint};
pub use next::{NextAction, NextStep};
pub use record::{MAX_RECORD_BYTES, ProgressRecord};
pub use update::{Update, UpdatePart};

fn refuse<T>(reason: impl Into<String>) -> crate::Result<T> {
    Err(crate::Error::Refused(reason.into()))
}

/// Whether `list`, whose words are separated by spaces, has `word`.
fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
