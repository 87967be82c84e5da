//! Handoff packages: what one session leaves for the next.

mod conversation;
mod draft;
mod message_form;
mod package;
mod request;
mod token;

pub(crate) use conversation::{Conversation, abridged};
pub(crate) use draft::{Todos, draft};
pub use package::{Listed, Loaded, LoadedPath, Origin, Prepared, PreparedPath, Symbol};
pub use request::{KeptPath, MAX_NEXT_TASK, MAX_PATHS, MAX_SUMMARY, Request};
pub use token::{content_words, load_token};
