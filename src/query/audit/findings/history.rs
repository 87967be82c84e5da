//! All the sessions that the findings are drawn from.

use std::cell::Cell;

use super::{AgentSetup, Change};
use crate::Settings;
use crate::account::Priced;
use crate::agents::Agent;
use crate::agents::wish::Wish;
use crate::base::key::{KeyMap, KeySet};
use crate::pricing::Prices;
use crate::record::ItemKind;
use crate::replay::{
    self, Conversation, Forecast, HeldText, Options, PastCall, Rework, Scenario, Share, Steering,
    key_of_named,
};

/// This many of an agent's newest sessions show how it is used now.
const RECENT_SESSIONS: usize = 5;

/// [`PastSessions`] that are still being read.
pub struct Gathering<'a> {
    sessions: Vec<Conversation>,
    used: KeySet,
    prices: Prices<'a>,
    settings: &'a Settings,
}

/// The user's sessions, and what is known of their settings.
pub struct PastSessions<'a> {
    /// The newest first.
    pub(super) sessions: Vec<Conversation>,
    /// The skills, agents and servers that any call has used, and the servers that a hook calls.
    pub used: KeySet,
    /// The indices of the sessions that show each project as it is now, in each agent.
    current: Vec<usize>,
    pub options: Options,
    /// The autopilot in each agent that it would steer.
    pub(super) forecasts: Vec<Forecast>,
    has_plan_fee: bool,
    pub setup: &'a AgentSetup<'a>,
    /// While this is set, only the changes that are in force already are proposed.
    pub(super) wants_in_force: Cell<bool>,
}

/// All the texts of one kind and name.
pub(super) struct TextGroup<'a> {
    pub agent: Agent,
    /// The newest of them.
    pub text: &'a HeldText,
    pub count: usize,
    pub sessions: usize,
    pub tokens: u64,
    /// The largest of them in a project's newest session; none if it is gone from all of those.
    pub size_now: Option<u64>,
    latest_session: usize,
}

impl<'a> Gathering<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { sessions: Vec::new(), used: KeySet::default(), prices: Prices::new(settings), settings }
    }

    pub fn add(&mut self, session: &[Priced]) {
        let notes = session.iter().filter_map(|priced| priced.call.note.as_deref());
        self.used.extend(notes.flat_map(|note| &note.uses).map(|used| key_of_named(used.kind, &used.name)));
        self.sessions.extend(Conversation::of(session, &mut self.prices));
    }

    pub fn finish(self, setup: &'a AgentSetup) -> PastSessions<'a> {
        let Self { mut sessions, mut used, settings, .. } = self;
        Conversation::join_forks(&mut sessions);
        let sessions = crate::base::order::sorted(sessions, |one, other| other.began().cmp(&one.began()));
        let mut seen = KeySet::default();
        let is_current = |&index: &usize| seen.insert(sessions[index].workplace());
        let current = Vec::from_iter((0..sessions.len()).filter(is_current));
        for past in current.iter().map(|&index| &sessions[index]) {
            let servers = past.agent.map(|agent| (setup.hooked_servers)(agent, past.project.as_deref()));
            used.extend(servers.iter().flatten().map(|server| key_of_named(ItemKind::McpServer, server)));
        }
        let options = Options::under(settings);
        let forecast = |&agent: &Agent| {
            let (means, model) = (setup.autopilot_means)(agent);
            replay::forecast(&sessions, agent, (means, model.as_deref()), options)
        };
        let mut forecasts = Vec::from_iter(Agent::ALL.iter().filter_map(forecast));
        forecasts.retain(|forecast| forecast.sessions > 0 && forecast.steering != Steering::Nothing);
        PastSessions {
            forecasts,
            has_plan_fee: settings.usage.plan_fee().is_some(),
            sessions,
            used,
            current,
            options,
            setup,
            wants_in_force: Cell::new(false),
        }
    }
}

impl PastSessions<'_> {
    /// What each session would have cost with `reworks`, in US dollars.
    pub(super) fn costs(&self, reworks: &[&Rework]) -> Vec<f64> {
        self.sessions.iter().map(|past| Scenario::outcome(past, reworks, self.options).cost).collect()
    }

    pub(super) fn is_subscriber(&self, agent: Agent) -> bool {
        self.has_plan_fee || (self.setup.has_quota)(agent)
    }

    /// The dollars that `reworks` alone would have saved.
    pub(super) fn saving(&self, reworks: &[&Rework]) -> f64 {
        self.costs(&[]).iter().sum::<f64>() - self.costs(reworks).iter().sum::<f64>()
    }

    pub(super) fn of_agent(&self, agent: Agent) -> impl Iterator<Item = &Conversation> {
        self.sessions.iter().filter(move |past| past.agent == Some(agent))
    }

    /// Whether some call in the agent's newest sessions passes `test`.
    pub(super) fn has_lately(&self, agent: Agent, test: &dyn Fn(&PastCall) -> bool) -> bool {
        self.of_agent(agent).take(RECENT_SESSIONS).any(|past| past.calls.iter().any(test))
    }

    /// The counted calls that pass `test`, given their session's agent and the call before.
    pub(super) fn calls_that(&self, test: &dyn Fn(Agent, &PastCall, &PastCall) -> bool) -> Vec<&PastCall> {
        let mut found = Vec::new();
        for (past, agent) in self.sessions.iter().filter_map(|past| Some((past, past.agent?))) {
            let pairs = past.calls.iter().zip(past.calls.iter().skip(1));
            found.extend(
                pairs
                    .filter(|(before, call)| call.is_counted() && test(agent, before, call))
                    .map(|(_, call)| call),
            );
        }
        found
    }

    /// What it takes to grant `wish`; nothing if the agent has no setting for it, or it is granted already.
    pub(super) fn changes_for(&self, agent: Agent, wish: Wish) -> Vec<(Agent, Change)> {
        let changes = (agent.profile().granting)(wish).into_iter().map(Change::Setting);
        changes
            .filter(|change| (self.setup.is_in_force)(agent, change) == self.wants_in_force.get())
            .map(|change| (agent, change))
            .collect()
    }

    /// The workplaces where a project's settings or a variable would beat one of `changes`.
    pub(super) fn beyond_reach_of(&self, changes: &[(Agent, Change)]) -> KeySet {
        let is_beaten = |past: &&Conversation| {
            changes.iter().any(|(agent, change)| match change {
                Change::Setting(setting) if Some(*agent) == past.agent => {
                    (self.setup.is_overridden)(*agent, past.project.as_deref(), setting)
                }
                _ => false,
            })
        };
        let workplaces = self.current.iter().map(|&index| &self.sessions[index]);
        workplaces.filter(is_beaten).map(Conversation::workplace).collect()
    }

    /// The texts that pass `test`, gathered by agent, kind and name. Those with the most tokens come first.
    pub(super) fn named(&self, test: &dyn Fn(&HeldText) -> bool) -> Vec<TextGroup<'_>> {
        let mut all: Vec<TextGroup> = Vec::new();
        let mut places = KeyMap::<usize>::default();
        for (index, past) in self.sessions.iter().enumerate() {
            let (Some(agent), is_current) = (past.agent, self.current.binary_search(&index).is_ok()) else {
                continue;
            };
            let is_its_own =
                |text: &HeldText| text.is_floor || past.calls[text.first_held].share == Share::Own;
            for text in past.texts.iter().filter(|text| test(text) && is_its_own(text)) {
                let place = *places.entry(text.key_in(Some(agent))).or_insert(all.len());
                if place == all.len() {
                    all.push(TextGroup {
                        agent,
                        text,
                        count: 0,
                        sessions: 1,
                        tokens: 0,
                        size_now: None,
                        latest_session: index,
                    });
                }
                let (named, tokens) = (&mut all[place], u64::from(text.item.tokens));
                // Of a server's two spellings, the one with fewer underscores is its real name.
                let underscores = |text: &HeldText| text.item.name.matches('_').count();
                if text.item.name != named.text.item.name && underscores(text) < underscores(named.text) {
                    named.text = text;
                }
                named.count += 1;
                named.sessions += usize::from(std::mem::replace(&mut named.latest_session, index) != index);
                named.tokens += tokens;
                named.size_now = named.size_now.max(is_current.then_some(tokens));
            }
        }
        crate::base::order::sorted(all, |one, other| other.tokens.cmp(&one.tokens))
    }
}
