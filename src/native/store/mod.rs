//! The history: `history.db`, which keeps every call, session and quota reading after the transcripts are gone.
//!
//! The file holds objects that are never changed, only replaced. Whatever refers to an object also holds its digest,
//! from one root down, so every read either gives the bytes that were written or finds the damage.

mod access;
mod audit;
mod block;
mod builder;
mod calls;
mod cards;
mod catch_up;
mod contents;
mod fault;
mod folder;
mod forget;
mod given;
pub mod keeper;
mod merge;
mod missing;
mod notes;
mod objects;
mod quota;
mod report;
mod revision;
mod salvage;
mod sessions;
mod table;
mod update;
mod upkeep;
mod version_1;

use folder::Folder;
pub use forget::Unwanted;
use objects::ObjectFile;
pub use report::UsageQuestion;
pub use sessions::StoredSession;

/// `history.db`, or a store in memory for transcripts that are not to be kept.
pub struct HistoryStore {
    place: Place,
    /// How many files and folders the latest catch-up could not read.
    unreadable_files: u64,
    /// A session with no title stays without one, and is not named by its first prompt.
    hides_prompts: bool,
    /// What the saved outputs among the paths could not tell.
    outputs: Option<crate::query::SavedOutputs>,
}

enum Place {
    Files(Folder),
    Memory(ObjectFile),
}
