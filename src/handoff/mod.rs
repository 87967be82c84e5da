//! Handoff packages: what one session leaves for the next.

mod draft;
mod package;
mod request;
mod token;

#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use crate::log::abridged;
pub(crate) use draft::draft;
pub use package::{Listed, Loaded, LoadedPath, Origin, Prepared, PreparedPath, Symbol};
pub(crate) use request::MAX_NAME;
pub use request::{KeptPath, MAX_NEXT_TASK, MAX_PATHS, MAX_SUMMARY, Request};
pub use token::{content_words, load_token};
