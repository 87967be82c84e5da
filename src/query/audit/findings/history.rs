//! All the sessions that the findings are drawn from.

use std::sync::Arc;

use super::past::{HeldText, PastCall, PastSession, key_of_named};
use super::replay::{Replay, Rework};
use super::{AgentSetup, Change};
use crate::Settings;
use crate::account::Priced;
use crate::agents::Agent;
use crate::agents::wish::Wish;
use crate::base::key::{KeyMap, KeySet};
use crate::pricing::Prices;
use crate::record::ItemKind;

/// This many of an agent's newest sessions show how it is used now.
const RECENT_SESSIONS: usize = 5;

/// [`PastSessions`] that are still being read.
pub struct Gathering<'a> {
    sessions: Vec<PastSession>,
    used: KeySet,
    prices: Prices<'a>,
    settings: &'a Settings,
}

/// The user's sessions, and what is known of their settings.
pub struct PastSessions<'a> {
    /// The newest first.
    sessions: Vec<PastSession>,
    /// The skills, agents and servers that any call has used, and the servers that a hook calls.
    pub used: KeySet,
    /// The indices of the sessions that show each project as it is now, in each agent.
    current: Vec<usize>,
    pub settings: &'a Settings,
    pub setup: &'a AgentSetup<'a>,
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
        self.sessions.extend(PastSession::of(session, &mut self.prices, &mut self.used));
    }

    pub fn finish(self, setup: &'a AgentSetup) -> PastSessions<'a> {
        let Self { sessions, mut used, settings, .. } = self;
        let oldest_first = crate::base::order::sorted(sessions, |one, other| one.began().cmp(&other.began()));
        let mut sessions: Vec<PastSession> = Vec::with_capacity(oldest_first.len());
        for past in oldest_first {
            match past
                .forked_at
                .and_then(|place| sessions.iter_mut().rfind(|earlier| earlier.ends_at == place))
            {
                Some(parent) => parent.go_on_with(past),
                None => sessions.push(past),
            }
        }
        sessions.reverse();
        let mut seen = KeySet::default();
        let is_current = |&index: &usize| seen.insert(sessions[index].workplace());
        let current = Vec::from_iter((0..sessions.len()).filter(is_current));
        for past in current.iter().map(|&index| &sessions[index]) {
            let servers = (setup.hooked_servers)(past.agent, past.project.as_deref());
            used.extend(servers.iter().map(|server| key_of_named(ItemKind::McpServer, server)));
        }
        PastSessions { sessions, used, current, settings, setup }
    }
}

impl PastSessions<'_> {
    /// The dollars that `reworks` would have saved together.
    pub(super) fn saving(&self, reworks: &[&Rework]) -> f64 {
        self.sessions.iter().fold(0.0, |sum, past| sum + Replay::saving(past, reworks))
    }

    /// The same for each session, in the order of their ids. Forks share their line's saving by what each cost.
    pub(super) fn saving_by_session(&self, reworks: &[&Rework]) -> Vec<(Arc<str>, f64)> {
        let cost = |calls: &[PastCall]| calls.iter().map(PastCall::cost).sum::<f64>();
        let mut savings = Vec::new();
        for past in &self.sessions {
            let (saving, whole, mut end) =
                (Replay::saving(past, reworks), cost(&past.calls), past.calls.len());
            for (id, start) in past.sessions.iter().rev() {
                let own = cost(&past.calls[*start..std::mem::replace(&mut end, *start)]);
                let share = if whole > 0.0 { own / whole } else { 1.0 / past.sessions.len() as f64 };
                savings.push((id.clone(), saving * share));
            }
        }
        crate::base::order::sorted(savings, |one, other| one.0.cmp(&other.0))
    }

    pub(super) fn of_agent(&self, agent: Agent) -> impl Iterator<Item = &PastSession> {
        self.sessions.iter().filter(move |past| past.agent == agent)
    }

    /// Whether some call in the agent's newest sessions passes `test`.
    pub(super) fn has_lately(&self, agent: Agent, test: &dyn Fn(&PastCall) -> bool) -> bool {
        self.of_agent(agent).take(RECENT_SESSIONS).any(|past| past.calls.iter().any(test))
    }

    /// The counted calls that pass `test`, given their session's agent and the call before.
    pub(super) fn calls_that(&self, test: &dyn Fn(Agent, &PastCall, &PastCall) -> bool) -> Vec<&PastCall> {
        let mut found = Vec::new();
        for past in &self.sessions {
            let pairs = past.calls.iter().zip(past.calls.iter().skip(1));
            found.extend(
                pairs
                    .filter(|(before, call)| call.is_counted && test(past.agent, before, call))
                    .map(|(_, call)| call),
            );
        }
        found
    }

    /// What it takes to grant `wish`; nothing if the agent has no setting for it, or it is granted already.
    pub(super) fn changes_for(&self, agent: Agent, wish: Wish) -> Vec<(Agent, Change)> {
        let changes = (agent.profile().granting)(wish).into_iter().map(Change::Setting);
        changes
            .filter(|change| !(self.setup.is_in_force)(agent, change))
            .map(|change| (agent, change))
            .collect()
    }

    /// The workplaces where a project's settings or a variable would beat one of `changes`.
    pub(super) fn beyond_reach_of(&self, changes: &[(Agent, Change)]) -> KeySet {
        let is_beaten = |past: &&PastSession| {
            changes.iter().any(|(agent, change)| match change {
                Change::Setting(setting) if *agent == past.agent => {
                    (self.setup.is_overridden)(*agent, past.project.as_deref(), setting)
                }
                _ => false,
            })
        };
        let workplaces = self.current.iter().map(|&index| &self.sessions[index]);
        workplaces.filter(is_beaten).map(PastSession::workplace).collect()
    }

    /// The texts that pass `test`, gathered by agent, kind and name. Those with the most tokens come first.
    pub(super) fn named(&self, test: &dyn Fn(&HeldText) -> bool) -> Vec<TextGroup<'_>> {
        let mut all: Vec<TextGroup> = Vec::new();
        let mut places = KeyMap::<usize>::default();
        for (index, past) in self.sessions.iter().enumerate() {
            let (agent, is_current) = (past.agent, self.current.binary_search(&index).is_ok());
            for text in past.texts.iter().filter(|text| test(text)) {
                let place = *places.entry(text.key_in(agent)).or_insert(all.len());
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
