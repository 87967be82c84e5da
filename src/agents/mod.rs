//! The coding agents: where each keeps its sessions, and what its rows mean. No other code knows either.

mod adapter;
mod claude;
mod codex;
mod command;
mod compaction;
pub(crate) mod control;
mod copilot;
pub(crate) mod dialogue;
mod event;
pub(crate) mod first_line;
mod gemini;
pub(crate) mod hooks;
pub(crate) mod installation;
mod json;
mod lines;
mod opencode;
pub(crate) mod output;
mod output_row;
mod parsed;
mod patch;
mod pi;
mod plain_lines;
pub(crate) mod plan;
mod preamble;
pub(crate) mod publishing;
mod reader;
mod registry;
mod search;
pub(crate) mod shell;
mod tool_input;
pub(crate) mod wish;

pub(crate) use adapter::Purpose;
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use adapter::{Profile, TurnEnd};
pub use compaction::Compaction;
pub(crate) use event::{Access, Delegation, Event, LOG_OPENING, Piece, Span, Speech, ToolUse};
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use json::abridged_json;
pub(crate) use json::{Body, Size};
pub use output::{FileKind, SavedRun, SavedRuns};
pub use parsed::Parsed;
pub(crate) use reader::Reader;
pub use registry::Agent;
pub(crate) use registry::source_at;
