//! The history: `history.db`, which keeps every call, session and quota reading after the transcripts are gone.
//!
//! The file holds objects that are never changed, only replaced. Whatever refers to an object also holds its digest,
//! from one root down, so every read either gives the bytes that were written or finds the damage.

mod access;
mod block;
mod calls;
mod catch_up;
mod contents;
mod fault;
mod folder;
mod forget;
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

pub use access::HistoryStore;
pub use forget::Unwanted;
pub use report::UsageQuestion;
pub use sessions::StoredSession;
