//! What a caller wants of a session. Nothing else steers how much of its files is read and kept.

use serde::{Deserialize, Serialize};

use crate::agents::Purpose;

/// The outputs that are wanted of a session. What its calls have cost is always among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    /// How closely the context is followed.
    pub depth: Depth,
    /// Whose calls count.
    pub reach: Reach,
    /// A reading for each call.
    pub history: bool,
    /// A record of each call, which doubles what a long session takes in memory.
    pub records: bool,
}

/// How closely a session's context is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Depth {
    /// Not at all: only the calls are read.
    Calls,
    /// Enough to note what each call added and why it missed the cache.
    Notes,
    /// Also the files that it holds, and the advice.
    Reading,
}

/// Whose calls a session counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// Those in its transcript.
    Transcript,
    /// Those in one file that is read as a conversation of its own, though it be a subagent's.
    OwnThread,
    /// Its children's too, and none that it inherited.
    Family,
}

impl Extent {
    /// The main thread's reading.
    pub const READING: Self =
        Self { depth: Depth::Reading, reach: Reach::Transcript, history: false, records: false };
    /// The reading, and what the session has cost with its children.
    pub const TOTALS: Self = Self { reach: Reach::Family, ..Self::READING };
    /// The reading, the totals and the history.
    pub const HISTORY: Self = Self { history: true, ..Self::TOTALS };
    /// The reading, the totals, the history and the records.
    pub const EVERYTHING: Self = Self { records: true, ..Self::HISTORY };
    /// The totals and a record of each call with its note: all that an audit needs.
    pub const ACCOUNT: Self = Self { depth: Depth::Notes, records: true, ..Self::TOTALS };
    /// The totals and a record of each call, without notes.
    pub const RECORDS: Self = Self { depth: Depth::Calls, ..Self::ACCOUNT };
    /// The reading of one file as a conversation of its own.
    pub const OWN_READING: Self = Self { reach: Reach::OwnThread, ..Self::READING };
    /// The reading and the history of one file as a conversation of its own.
    pub const OWN_HISTORY: Self = Self { history: true, ..Self::OWN_READING };

    pub(crate) fn follows_context(self) -> bool {
        self.depth != Depth::Calls
    }

    pub(crate) fn wants_reading(self) -> bool {
        self.depth == Depth::Reading
    }

    pub(crate) fn wants_notes(self) -> bool {
        self.follows_context() && (self.history || self.records)
    }

    /// Which events the reader of the session's own file has to tell.
    pub(crate) fn purpose(self) -> Purpose {
        match (self.depth, self.reach) {
            (Depth::Calls, _) => Purpose::Calls,
            (_, Reach::OwnThread) => Purpose::OwnThread,
            _ if self.wants_notes() => Purpose::Account,
            _ => Purpose::Session,
        }
    }
}

impl Default for Extent {
    fn default() -> Self {
        Self::HISTORY
    }
}
