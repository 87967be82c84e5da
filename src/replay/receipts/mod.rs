//! What the autopilot's levers have really come to: each session as it would have gone without them, less what it cost.

mod acts;
mod conduct;
mod facts;
mod total;
mod walk;

pub use acts::{Act, Deed, Doings, FixedSize};
pub use conduct::{Conduct, ConductByRestart};
use facts::Findings;
use serde::Serialize;
pub use total::{LeverTotal, ReceiptsTotal};

use super::conversation::Conversation;
use super::policies::Options;
use crate::Settings;
use crate::agents::Agent;
use crate::base::order::sorted;
use crate::record::Call;

/// One of the autopilot's ways to save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Lever {
    /// Unused tools and skills are left out of each request.
    Floor,
    /// The cache is kept warm through a pause.
    Pings,
    /// A log takes the conversation's place.
    Logs,
    /// The client is asked for its summary.
    Summaries,
    /// The client compacts at a fixed size.
    Size,
}

impl Lever {
    /// Every lever, those that lose nothing first.
    pub const ALL: [Self; 5] = [Self::Floor, Self::Pings, Self::Logs, Self::Summaries, Self::Size];

    /// Whether it restarts the context, and so loses detail.
    pub fn restarts(self) -> bool {
        !matches!(self, Self::Floor | Self::Pings)
    }
}

/// What one restart, the pings of one pause, or the lighter floor in one sitting came to. An estimate, in US dollars.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    /// What was done.
    pub lever: Lever,
    /// The session's agent.
    pub agent: Agent,
    /// The session's id.
    pub session_id: String,
    /// The session's project.
    pub project: Option<String>,
    /// It was done in a subagent.
    pub is_subagent: bool,
    /// When it began, in Unix milliseconds.
    pub at: Option<i64>,
    /// The context before, in tokens.
    pub before: u64,
    /// The context after, in tokens.
    pub after: u64,
    /// The calls that it made cheaper; for pings, how many were sent.
    pub calls: u64,
    /// What the calls after a restart read again of the files held before.
    pub reread_tokens: u64,
    /// How many of those calls did nothing else.
    pub reread_calls: u64,
    /// What was paid for it; null with an unknown price.
    pub cost: Option<f64>,
    /// What was not paid thanks to it; null with an unknown price.
    pub saved: Option<f64>,
}

impl Receipt {
    /// What it has saved over what it cost. A loss is negative.
    pub fn net(&self) -> Option<f64> {
        Some(self.saved? - self.cost?)
    }
}

/// All that some sessions show of the autopilot.
#[derive(Default)]
pub struct Receipts {
    /// The newest first.
    pub each: Vec<Receipt>,
    /// How the work went after its restarts, and otherwise.
    pub conduct: ConductByRestart,
}

/// The receipts for `doings`. `each_session` visits all the calls of each session, with their notes.
pub fn receipts(
    doings: &Doings,
    settings: &Settings,
    each_session: impl FnOnce(&mut dyn FnMut(&[Call])),
) -> Receipts {
    let mut findings = Findings::new(doings, settings);
    each_session(&mut |calls| findings.add(calls));
    let Findings { mut conversations, facts, mut receipts, conduct, .. } = findings;
    Conversation::join_forks(&mut conversations);
    for conversation in &conversations {
        walk::settle(conversation, &facts, &mut receipts, Options::under(settings));
    }
    Receipts { each: sorted(receipts, |one, other| other.at.cmp(&one.at)), conduct }
}

/// The sum of two amounts, which is unknown if either is.
fn plus(one: Option<f64>, other: Option<f64>) -> Option<f64> {
    Some(one? + other?)
}
