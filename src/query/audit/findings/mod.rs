//! What to change. Each saving comes from replaying the user's own calls with that one change.

mod autopilot;
mod cache;
mod follow_up;
mod history;
mod scale;
mod speed;
mod texts;
mod unused;

use std::sync::Arc;

#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use autopilot::AUTOPILOT;
pub use follow_up::{Figure, FollowUp};
pub(super) use history::Gathering;
use history::PastSessions;
use scale::{Scale, Weighed};
use serde::Serialize;

use crate::agents::Agent;
use crate::agents::wish::Setting;
use crate::base::order::sorted;
use crate::base::text;
use crate::replay::{Conversation, Forecast, Means, Rework};

/// A change that saves less than this share of the period's cost is not worth its trouble.
const LEAST_SAVING: f64 = 0.01;
/// An action spells out this many settings. `audit apply` shows them all.
const SETTINGS_NAMED: usize = 3;

/// In the order in which changes build on each other: prices, misses, sizes, and then restarts.
const PROPOSERS: [for<'a> fn(&'a PastSessions) -> Option<Proposal<'a>>; 8] = [
    speed::fast_mode,
    cache::lifetime,
    cache::switches,
    unused::skills_by_name,
    texts::instructions,
    texts::hooks,
    texts::long_output,
    cache::cold_resumes,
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
    /// What it would have saved on top of the changes that are in force, as a simulation.
    pub saving: f64,
    /// What in the user's calls speaks for it.
    pub evidence: String,
    /// The exact setting or command.
    pub action: String,
    /// What it costs besides money.
    pub gives_up: String,
    /// A bare `audit apply` makes it: it is a setting, turns nothing off, and adds to what the better changes save.
    pub can_apply: bool,
    /// It turns something off, so only `audit apply ID` makes it, and the audit's total leaves it out.
    pub is_opt_in: bool,
    /// It is one of those whose saving together is the audit's.
    #[serde(skip)]
    pub(crate) is_in_total: bool,
    #[serde(skip)]
    pub(crate) changes: Vec<(Agent, Change)>,
    #[serde(skip)]
    nameless: Nameless,
}

impl Finding {
    /// The command that makes it alone. Of the characters that a shell minds, an id can have only the space.
    pub(crate) fn command(&self) -> String {
        let quote = if self.id.contains(' ') { "\"" } else { "" };
        format!("carrycost audit apply {quote}{}{quote}", self.id)
    }

    /// Rewords the sentence that names the user's commands.
    pub(crate) fn hide_commands(&mut self) {
        if texts::is_about_output(&self.id) {
            self.hide_names();
        }
    }

    /// Rewords every sentence that holds one of the user's own names.
    pub(crate) fn hide_names(&mut self) {
        if Applied::group_of(&self.id) == TURNED_OFF {
            TURNED_OFF.clone_into(&mut self.id);
            "Turn off a skill, agent or MCP server".clone_into(&mut self.title);
        }
        let Nameless { evidence, action } = &self.nameless;
        for (sentence, nameless) in [(&mut self.evidence, evidence), (&mut self.action, action)] {
            if let Some(nameless) = nameless {
                sentence.clone_from(nameless);
            }
        }
    }
}

/// What a shared report says in place of a finding's sentences that hold the user's own names.
#[derive(Clone, Debug, PartialEq)]
struct Nameless {
    evidence: Option<String>,
    action: Option<String>,
}

impl Nameless {
    /// For a finding whose sentences hold no name.
    const AS_IT_IS: Self = Self { evidence: None, action: None };
}

/// One thing that `audit apply` does to an agent.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Setting(Setting),
    /// The autopilot, set up as in this forecast.
    Autopilot(Forecast),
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
    /// Whether the agent has told of a quota, which only a subscription has.
    pub has_quota: &'a dyn Fn(Agent) -> bool,
    /// What the autopilot may use in the agent, and the model that the user has chosen, where its size is a model's.
    pub autopilot_means: &'a dyn Fn(Agent) -> (Means, Option<String>),
    pub applied: &'a [Applied],
}

impl AgentSetup<'_> {
    /// For a caller that sees transcripts alone.
    pub const UNKNOWN: Self = Self {
        is_in_force: &|_, _| false,
        is_overridden: &|_, _, _| false,
        hooked_servers: &|_, _| Vec::new(),
        has_quota: &|_| false,
        autopilot_means: &|_| (Means::All, None),
        applied: &[],
    };
}

/// A change that could be worth making, before its saving is known.
struct Proposal<'a> {
    id: String,
    title: String,
    evidence: String,
    action: String,
    nameless: Nameless,
    gives_up: &'static str,
    /// Empty for a change of habit, or of a text that is the user's own.
    changes: Vec<(Agent, Change)>,
    /// Most of its saving comes only beside the autopilot, so it is weighed there, and applied with it.
    needs_autopilot: bool,
    rework: Box<Rework<'a>>,
}

/// What one session would have saved, in US dollars.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SessionSaving {
    pub session: Arc<str>,
    /// With the audit's changes together.
    pub together: f64,
    /// With the autopilot alone, whether or not it is on.
    pub autopilot: f64,
}

#[derive(Default)]
pub(super) struct Found {
    /// The best first, and after all others those that are opt-in.
    pub findings: Vec<Finding>,
    /// Of all of them together, without those that are opt-in.
    pub saving: f64,
    /// In the order of their ids.
    pub by_session: Vec<SessionSaving>,
    pub applied: Vec<FollowUp>,
}

/// `cost` is what the period cost; none if that is too little history to claim a saving on.
pub(super) fn find(history: &PastSessions, cost: Option<f64>) -> Found {
    let applied =
        history.setup.applied.iter().filter_map(|applied| follow_up::of(applied, history)).collect();
    let Some(cost) = cost else { return Found { applied, ..Found::default() } };
    let scale = Scale::new(history);
    let weighed = |(place, proposal)| {
        scale.weigh(place, proposal).filter(|it| it.finding.saving >= LEAST_SAVING * cost)
    };
    let proposals = PROPOSERS.iter().map(|propose| propose(history)).chain([autopilot::autopilot(history)]);
    let proposals = proposals.enumerate().filter_map(|(place, proposal)| Some((place, proposal?)));
    let best_first =
        |all| sorted(all, |one: &Weighed, other| other.finding.saving.total_cmp(&one.finding.saving));
    let mut offered = best_first(proposals.filter_map(weighed).collect());
    let costs = scale.choose(&mut offered);
    let losses = unused::turn_offs(history).into_iter().chain(texts::dropped_output(history));
    let opt_ins =
        best_first(losses.map(|proposal| (PROPOSERS.len(), proposal)).filter_map(weighed).collect());
    let (real, steered) =
        (history.costs(&[]), history.costs(&[&*autopilot::steered_by(history.forecasts.clone())]));
    let of_session = |(place, past): (usize, &Conversation)| SessionSaving {
        session: past.session.clone(),
        together: scale.costs[place] - costs[place],
        autopilot: real[place] - steered[place],
    };
    let by_session = Vec::from_iter(history.sessions.iter().enumerate().map(of_session));
    let findings = offered.into_iter().map(|offer| offer.finding);
    Found {
        findings: findings.chain(opt_ins.into_iter().map(|offer| opt_in(offer.finding))).collect(),
        saving: by_session.iter().fold(0.0, |sum, session| sum + session.together),
        by_session: sorted(by_session, |one, other| one.session.cmp(&other.session)),
        applied,
    }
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
