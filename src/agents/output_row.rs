//! What a row of an output says, in terms that all agents share.

use std::borrow::Cow;

use crate::Tokens;
use crate::agents::json::Raw;
use crate::base::key::Key;
use crate::record::{ThreadKind, Usage};

/// One row of an output.
pub(crate) struct OutputRow<'a> {
    /// The id of the transcript's session; empty if the row does not name it.
    pub(in crate::agents) session: &'a str,
    pub(in crate::agents) at: Option<i64>,
    pub(in crate::agents) directory: Option<Cow<'a, str>>,
    pub(in crate::agents) told: Told,
}

impl<'a> OutputRow<'a> {
    pub(in crate::agents) fn new(session: Raw<'a>, at: Option<i64>, told: Told) -> Self {
        Self { session: session.word(), at, directory: None, told }
    }
}

pub(in crate::agents) enum Told {
    /// Nothing that bears on the cost.
    Nothing,
    /// The run is at work, so some usage is still to be told.
    Working,
    /// A run or a call begins, whose usage will not make up for that of one before it that never ended.
    Start,
    /// A subagent ran, whose calls the output leaves out.
    HiddenChild,
    /// One call. A later total includes it.
    Call { id: Key, billed: Billed, ends_run: bool },
    /// What the run came to.
    Total(Total),
}

/// One call, or the sum of the calls to one model. A sum has a `context` of 0.
#[derive(Clone)]
pub(in crate::agents) struct Billed {
    /// Empty if the output does not name it.
    pub model: String,
    pub kind: ThreadKind,
    pub usage: Usage,
}

impl Billed {
    pub fn sum(model: &str, tokens: Tokens) -> Self {
        Self { model: model.to_owned(), kind: ThreadKind::Main, usage: Usage { tokens, ..Usage::default() } }
    }

    pub fn call(model: &str, tokens: Tokens, at: Option<i64>) -> Self {
        let usage = Usage { at, tokens, context: tokens.prompt(), ..Usage::default() };
        Self { usage, ..Self::sum(model, tokens) }
    }
}

pub(in crate::agents) struct Total {
    pub models: Vec<Billed>,
    /// For a total that goes on from the session's earlier runs: the tokens that are known to be this run's own.
    pub own_if_running: Option<Tokens>,
}

impl Total {
    pub fn tokens(&self) -> Tokens {
        self.models.iter().fold(Tokens::default(), |sum, billed| sum.plus(billed.usage.tokens))
    }
}
