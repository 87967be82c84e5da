//! One session's place and outline.

use serde::{Deserialize, Serialize};

use super::outline::Outline;
use crate::host::{Source, Stamp, Storage};

/// One session's place and outline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Where it is kept.
    pub source: Source,
    /// The state of that when it was outlined.
    pub stamp: Stamp,
    /// What the start and the end of its file tell.
    pub outline: Outline,
}

impl Entry {
    /// When it was last at work, in Unix milliseconds. Only a file with no time in it goes by its own.
    pub fn active_at(&self) -> i64 {
        self.outline.active_at().unwrap_or(self.stamp.modified_at())
    }

    /// Whether it stands for sessions that cannot be had, and so has no time.
    pub fn is_unreadable(&self) -> bool {
        matches!(self.source.storage, Storage::Unreadable(_))
    }

    /// The agent's id for it.
    pub fn id(&self) -> Option<&str> {
        self.outline.info.id.as_deref()
    }
}
