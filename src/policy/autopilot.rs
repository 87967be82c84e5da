//! Whether to let the client compact before its next call. The hook and the backtest both ask this.

use serde::Serialize;

use super::{Course, Rules, Tuning};

/// At a natural break a compaction may take this much longer to pay back, since it loses less there.
const BREAK_LEEWAY: f64 = 1.05;
/// A session's first compaction may stake this share of what the session has cost, since the work may end at once.
/// The advice needs no such bound: a user knows when a task is nearly done.
const LARGEST_STAKE: f64 = 0.14;
/// A compaction that was due and did not come stays due, unless it would now take this much longer to pay back.
const OVERDUE_LEEWAY: f64 = 2.0;
/// Room for what a client adds to a prompt without writing it to the transcript first.
pub const HEADROOM_TOKENS: u64 = 10_000;

/// What the hook knows besides the transcript.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The context at which the client would have compacted alone, clear of the model's real window.
    pub ceiling: u64,
}

impl Request {
    /// A request with this ceiling.
    pub fn below(ceiling: u64) -> Self {
        Self { ceiling }
    }
}

/// The answer to a client that is about to compact, with its reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// Hold it back: it would not pay yet.
    TooEarly,
    /// Let it through: it pays.
    Pays,
    /// Let it through: the next call could reach the ceiling.
    AtCeiling,
    /// Let it through: the transcript shows no call to judge by.
    CannotJudge,
}

impl Decision {
    /// Whether the compaction should go ahead.
    pub fn lets_through(self) -> bool {
        self != Self::TooEarly
    }
}

/// What has come since the latest call, and will be in the prompt of the next.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    /// A prompt, a commit or a finished to-do.
    pub at_break: bool,
    /// The most tokens that it adds to the context.
    pub pending: f64,
}

impl Course {
    /// The autopilot's decision before the next call.
    pub(crate) fn decide(&self, next: Approach, ceiling: f64, rules: &Rules) -> Decision {
        let context = self.situation(rules).context;
        if context == 0.0 {
            Decision::CannotJudge
        } else if self.compaction_pays(next.at_break, rules) {
            Decision::Pays
        } else if context + next.pending + HEADROOM_TOKENS as f64 >= ceiling {
            Decision::AtCeiling
        } else {
            Decision::TooEarly
        }
    }

    pub(super) fn compaction_pays(&self, at_break: bool, rules: &Rules) -> bool {
        let now = self.situation(rules);
        let leeway = match (self.is_overdue, at_break) {
            (true, _) => OVERDUE_LEEWAY,
            (false, true) => BREAK_LEEWAY,
            (false, false) => 1.0,
        };
        let tuning = Tuning { horizon: rules.tuning.horizon * leeway, ..rules.tuning };
        let compaction = now.compaction();
        self.habits.have_settled()
            && self.first_segment_cost().is_none_or(|cost| now.stake(compaction) <= LARGEST_STAKE * cost)
            && now.context >= rules.compaction.earliest
            && self.habits.case_for(compaction, &now, tuning, 0.0) >= 1.0
    }
}
