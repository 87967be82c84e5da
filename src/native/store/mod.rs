//! The history: `history.db`, which keeps every call, session and quota reading after the transcripts are gone.

mod audit;
mod block;
mod calls;
mod catch_up;
mod database;
mod forget;
mod notes;
mod origins;
mod quota;
mod report;
mod sessions;
mod survey;
mod writer;

pub use database::Store;
pub use forget::Unwanted;
pub use report::Question;
