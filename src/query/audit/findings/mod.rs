//! What to change. Each saving comes from replaying the user's own calls with that one change.

mod autopilot;
mod cache;
mod follow_up;
mod history;
mod past;
mod replay;
mod speed;
mod texts;
mod unused;

use std::sync::Arc;

pub use follow_up::{Figure, FollowUp};
pub(super) use history::Gathering;
use history::PastSessions;
use replay::Rework;
use serde::Serialize;

use crate::agents::Agent;
use crate::agents::wish::Setting;
use crate::text;

/// A change that saves less than this share of the period's cost is not worth its trouble.
const LEAST_SAVING: f64 = 0.01;
/// An action spells out this many settings. `audit apply` shows them all.
const SETTINGS_NAMED: usize = 3;

/// In the order in which changes build on each other: prices, misses, sizes, and then restarts.
const PROPOSERS: [for<'a> fn(&'a PastSessions) -> Option<Proposal<'a>>; 9] = [
    speed::fast_mode,
    cache::lifetime,
    cache::switches,
    unused::listings,
    texts::instructions,
    texts::hooks,
    texts::long_output,
    cache::cold_resumes,
    autopilot::autopilot,
];

/// One change, and what it would have saved.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// Its name for `audit apply`.
    pub id: String,
    /// The change, in one short line.
    pub title: String,
    /// What it alone would have saved, as a simulation.
    pub saving: f64,
    /// What in the user's calls speaks for it.
    pub evidence: String,
    /// The exact setting or command.
    pub action: String,
    /// What it costs besides money.
    pub gives_up: String,
    /// `audit apply` can make it.
    pub can_apply: bool,
    #[serde(skip)]
    pub(crate) changes: Vec<(Agent, Change)>,
}

impl Finding {
    /// Drops the sentence that names the user's commands.
    pub(crate) fn hide_commands(&mut self) {
        if self.id == texts::LONG_OUTPUT {
            self.evidence.clear();
        }
    }

    /// Drops every sentence that is not known to be free of the user's own names.
    pub(crate) fn hide_names(&mut self) {
        if ![autopilot::AUTOPILOT, cache::LIFETIME, speed::FAST_MODE].contains(&&*self.id) {
            self.evidence.clear();
            "`carrycost audit --details` tells how.".clone_into(&mut self.action);
        }
    }
}

/// One thing that `audit apply` does to an agent.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Setting(Setting),
    /// The hook chooses when to compact.
    AutopilotByHook,
    /// The agent compacts at the context `size`, where it used to let one grow to `peak`.
    AutopilotAtSize {
        size: u64,
        peak: u64,
    },
}

/// A finding that `audit apply` has made in one agent.
pub(crate) struct Applied {
    pub id: String,
    pub agent: Agent,
    /// In Unix milliseconds.
    pub at: i64,
}

/// How the user's agents are set up now.
pub(crate) struct AgentSetup<'a> {
    /// Whether a change would alter nothing.
    pub is_in_force: &'a dyn Fn(Agent, &Change) -> bool,
    pub applied: &'a [Applied],
}

impl AgentSetup<'_> {
    /// For a caller that sees transcripts alone.
    pub const UNKNOWN: Self = Self { is_in_force: &|_, _| false, applied: &[] };
}

/// A change that could be worth making, before its saving is known.
struct Proposal<'a> {
    id: &'static str,
    title: String,
    evidence: String,
    action: String,
    gives_up: &'static str,
    /// Empty for a change of habit, or of a text that is the user's own.
    changes: Vec<(Agent, Change)>,
    rework: Box<Rework<'a>>,
}

#[derive(Default)]
pub(super) struct Found {
    /// The best first.
    pub findings: Vec<Finding>,
    /// Of all of them together.
    pub saving: f64,
    pub by_session: Vec<(Arc<str>, f64)>,
    pub applied: Vec<FollowUp>,
}

/// `cost` is what the period cost; none if that is too little history to claim a saving on.
pub(super) fn find(history: &PastSessions, cost: Option<f64>) -> Found {
    let applied =
        history.setup.applied.iter().filter_map(|applied| follow_up::of(applied, history)).collect();
    let Some(cost) = cost else { return Found { applied, ..Found::default() } };
    let (mut findings, mut reworks) = (Vec::new(), Vec::new());
    for Proposal { id, title, evidence, action, gives_up, changes, rework } in
        PROPOSERS.iter().filter_map(|propose| propose(history))
    {
        let saving = history.saving(&[&*rework]);
        if saving > 0.0 && saving >= LEAST_SAVING * cost {
            reworks.push(rework);
            findings.push(Finding {
                id: id.to_owned(),
                title,
                saving,
                evidence,
                action,
                gives_up: gives_up.to_owned(),
                can_apply: !changes.is_empty(),
                changes,
            });
        }
    }
    let by_session = history.saving_by_session(&Vec::from_iter(reworks.iter().map(|rework| &**rework)));
    Found {
        findings: crate::order::sorted(findings, |one, other| other.saving.total_cmp(&one.saving)),
        saving: by_session.iter().fold(0.0, |sum, (_, saving)| sum + saving),
        by_session,
        applied,
    }
}

/// The settings among `changes`, as a sentence for each agent.
fn spelled_out(changes: &[(Agent, Change)]) -> String {
    let sentence = |&agent: &Agent| {
        let settings = Vec::from_iter(changes.iter().filter_map(|(owner, change)| match change {
            Change::Setting(setting) if *owner == agent => Some(setting),
            _ => None,
        }));
        let file = settings.first()?.file;
        let steps = settings.iter().map(ToString::to_string).collect();
        Some(format!("In {}'s {file}, {}.", agent.name(), listed(steps, SETTINGS_NAMED)))
    };
    Vec::from_iter(Agent::ALL.iter().filter_map(sentence)).join(" ")
}

/// `a, b and 4 more`, with at most `most` of them named.
fn listed(mut names: Vec<String>, most: usize) -> String {
    if names.len() > most {
        let more = names.split_off(most).len();
        names.push(format!("{more} more"));
    }
    text::listed(&Vec::from_iter(names.iter().map(String::as_str)), "and")
}

fn counted(count: usize, noun: &str) -> String {
    text::counted(count as u64, noun)
}
