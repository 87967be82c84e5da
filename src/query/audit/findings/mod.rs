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
use replay::{Replay, Rework};
use serde::Serialize;

use crate::agents::Agent;
use crate::agents::wish::Setting;
use crate::base::text;

/// A change that saves less than this share of the period's cost is not worth its trouble.
const LEAST_SAVING: f64 = 0.01;
/// An action spells out this many settings. `audit apply` shows them all.
const SETTINGS_NAMED: usize = 3;

/// In the order in which changes build on each other: prices, misses, sizes, and then restarts.
const PROPOSERS: [for<'a> fn(&'a PastSessions) -> Option<Proposal<'a>>; 9] = [
    speed::fast_mode,
    cache::lifetime,
    cache::switches,
    unused::skills_by_name,
    texts::instructions,
    texts::hooks,
    texts::long_output,
    cache::cold_resumes,
    autopilot::autopilot,
];

/// Stands for all the skills, agents and servers that were turned off by name, where their names must not show.
const TURNED_OFF: &str = "turned-off";

/// One change, and what it would have saved.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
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
    /// A bare `audit apply` makes it.
    pub can_apply: bool,
    /// It turns something off, so only `audit apply ID` makes it, and the audit's total leaves it out.
    pub is_opt_in: bool,
    #[serde(skip)]
    pub(crate) changes: Vec<(Agent, Change)>,
}

impl Finding {
    /// The command that makes it alone. Of the characters that a shell minds, an id can have only the space.
    pub(crate) fn command(&self) -> String {
        let quote = if self.id.contains(' ') { "\"" } else { "" };
        format!("carrycost audit apply {quote}{}{quote}", self.id)
    }

    /// Drops the sentence that names the user's commands.
    pub(crate) fn hide_commands(&mut self) {
        if texts::is_about_output(&self.id) {
            self.evidence.clear();
        }
    }

    /// Drops every sentence that is not known to be free of the user's own names.
    pub(crate) fn hide_names(&mut self) {
        if Applied::group_of(&self.id) == TURNED_OFF {
            TURNED_OFF.clone_into(&mut self.id);
            "Turn off a skill, agent or MCP server".clone_into(&mut self.title);
        }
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
    /// The skills, agents and servers that are still off because of it.
    pub turned_off: Vec<String>,
}

impl Applied {
    /// [`TURNED_OFF`] for an id of the form `AGENT:KIND:NAME`, and any other id as it is.
    pub fn group_of(id: &str) -> &str {
        if id.matches(':').count() > 1 { TURNED_OFF } else { id }
    }
}

/// How the user's agents are set up now.
pub(crate) struct AgentSetup<'a> {
    /// Whether a change would alter nothing.
    pub is_in_force: &'a dyn Fn(Agent, &Change) -> bool,
    /// Whether a setting in the user's own file would have no effect in a project.
    pub is_overridden: &'a dyn Fn(Agent, Option<&str>, &Setting) -> bool,
    /// The MCP servers that the user's hooks, or a project's, call.
    pub hooked_servers: &'a dyn Fn(Agent, Option<&str>) -> Vec<String>,
    pub applied: &'a [Applied],
}

impl AgentSetup<'_> {
    /// For a caller that sees transcripts alone.
    pub const UNKNOWN: Self = Self {
        is_in_force: &|_, _| false,
        is_overridden: &|_, _, _| false,
        hooked_servers: &|_, _| Vec::new(),
        applied: &[],
    };
}

/// A change that could be worth making, before its saving is known.
struct Proposal<'a> {
    id: String,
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
    /// The best first, and after all others those that are opt-in.
    pub findings: Vec<Finding>,
    /// Of all of them together, without those that are opt-in.
    pub saving: f64,
    pub by_session: Vec<(Arc<str>, f64)>,
    pub applied: Vec<FollowUp>,
}

/// `cost` is what the period cost; none if that is too little history to claim a saving on.
pub(super) fn find(history: &PastSessions, cost: Option<f64>) -> Found {
    let applied =
        history.setup.applied.iter().filter_map(|applied| follow_up::of(applied, history)).collect();
    let Some(cost) = cost else { return Found { applied, ..Found::default() } };
    let worthwhile =
        |proposal| weighed(history, proposal).filter(|(finding, _)| finding.saving >= LEAST_SAVING * cost);
    let (findings, reworks): (Vec<_>, Vec<_>) =
        PROPOSERS.iter().filter_map(|propose| propose(history)).filter_map(worthwhile).unzip();
    let losses = unused::turn_offs(history).into_iter().chain(texts::dropped_output(history));
    let opt_ins = losses.filter_map(worthwhile).map(|(finding, _)| opt_in(finding));
    let best_first = |findings| {
        crate::base::order::sorted(findings, |one: &Finding, other| other.saving.total_cmp(&one.saving))
    };
    let by_session = history.saving_by_session(&Vec::from_iter(reworks.iter().map(|rework| &**rework)));
    Found {
        findings: [best_first(findings), best_first(opt_ins.collect())].concat(),
        saving: by_session.iter().fold(0.0, |sum, (_, saving)| sum + saving),
        by_session,
        applied,
    }
}

/// A proposal with its saving, and its rework held to the projects that its settings reach. None if it saves nothing.
fn weighed<'a>(history: &PastSessions, proposal: Proposal<'a>) -> Option<(Finding, Box<Rework<'a>>)> {
    let Proposal { id, title, evidence, action, gives_up, changes, rework } = proposal;
    let beyond_reach = history.beyond_reach_of(&changes);
    let rework: Box<Rework> = Box::new(move |replay: &mut Replay| {
        if !beyond_reach.contains(&replay.past.workplace()) {
            rework(replay);
        }
    });
    let (saving, gives_up, can_apply) =
        (history.saving(&[&*rework]), gives_up.to_owned(), !changes.is_empty());
    let finding =
        Finding { id, title, saving, evidence, action, gives_up, can_apply, is_opt_in: false, changes };
    (saving > 0.0).then_some((finding, rework))
}

fn opt_in(finding: Finding) -> Finding {
    let action = format!("{} `{}` does that.", finding.action, finding.command());
    Finding { action, can_apply: false, is_opt_in: true, ..finding }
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
