//! Handoff packages: what one session leaves for the next.

mod draft;
mod package;
mod request;
mod token;

pub(crate) use draft::draft;
pub use package::{Listed, Loaded, LoadedPath, Origin, Prepared, PreparedPath, Symbol};
pub(crate) use request::MAX_NAME;
pub use request::{KeptPath, MAX_NEXT_TASK, MAX_PATHS, MAX_SUMMARY, Request};
pub use token::{content_words, load_token};
