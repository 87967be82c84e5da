//! The history: `history.db`, which keeps every call, session and quota reading after the transcripts are gone.

mod audit;
mod block;
mod calls;
mod catch_up;
mod database;
mod forget;
mod listing_cache;
mod notes;
mod origins;
mod quota;
mod report;
mod sessions;
mod writer;

pub use database::HistoryStore;
pub use forget::Unwanted;
pub use report::UsageQuestion;
