//! What a transcript says, in terms that all agents share.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::plan::PlanChange;
use super::{Agent, Body};
use crate::Tokens;
use crate::key::Key;

pub(crate) enum Event<'a> {
    /// Whose transcript it is, given before any other event.
    Format(Agent),
    /// The session's id, given once.
    Identity(&'a str),
    /// The working directory, given whenever it changes.
    Directory(&'a str),
    Call(Call<'a>),
    ToolUse(ToolUse<'a>),
    ToolResult {
        id: Key,
        output: Body<'a>,
        failed: bool,
    },
    /// A file or skill that reached the context with no tool call.
    Attached {
        access: Access,
        bytes: u64,
    },
    /// Something that a person typed.
    Prompt(Words<'a>),
    /// A prompt's place in the tree. A second prompt under one parent is a rewind.
    PromptUnder {
        parent: Key,
        prompt: Key,
    },
    /// An entry that a later one may return to.
    Entry(Key),
    /// The conversation goes on from an earlier entry.
    ReturnTo(Key),
    /// A main-thread row with no parent.
    Root,
    Compaction,
}

/// A prompt's text, which is decoded only if it is wanted.
pub(crate) enum Words<'a> {
    Decoded(&'a str),
    Spelled(Body<'a>),
}

impl Words<'_> {
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Decoded(text) => text.len() as u64,
            Self::Spelled(body) => body.size().bytes,
        }
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Decoded(text) => Cow::Borrowed(text),
            Self::Spelled(body) => Cow::Owned(body.text()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Lane {
    Main,
    /// Subagents, advisors and compaction: spend that leaves the context alone.
    Side,
}

/// One row's account of an API response. Several rows may describe the same call.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub id: Option<Key>,
    pub lane: Lane,
    pub model: &'a str,
    pub tokens: Tokens,
    /// Less than the prompt in `tokens` when the response took several iterations.
    pub context: u64,
    pub at: Option<i64>,
    pub fast: bool,
    pub us_only: bool,
    pub miss_reason: &'a str,
}

impl<'a> Call<'a> {
    pub fn new(id: Option<Key>, lane: Lane, model: &'a str, tokens: Tokens, at: Option<i64>) -> Self {
        let model = if model.is_empty() { "unknown" } else { crate::text::clipped(model, 200) };
        let context = tokens.prompt();
        Self { id, lane, model, tokens, context, at, fast: false, us_only: false, miss_reason: "" }
    }
}

pub(crate) struct ToolUse<'a> {
    pub id: Key,
    pub name: &'a str,
    pub accesses: Vec<Access>,
    pub plan: Option<PlanChange>,
    /// It runs `git commit`.
    pub commits: bool,
    /// The call that asked for the tool has not been reported yet.
    pub precedes_its_call: bool,
}

/// What a tool does with a file. Paths are as the model wrote them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Access {
    Read {
        path: String,
        span: Span,
    },
    Write {
        path: String,
        bytes: u64,
        lines: u32,
    },
    Edit {
        path: String,
        added_bytes: u64,
        removed_bytes: u64,
    },
    /// Line-numbered hits. Those that name no file belong to `path`; the others start from `directory`.
    Search {
        path: String,
        directory: String,
    },
    Skill {
        name: String,
    },
}

/// The lines that a read asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Span {
    Whole,
    Lines { first: u32, limit: Option<u32> },
}
