//! Calls from many transcripts, for a host that has no store.

use super::Attribution;
use crate::base::key::{KeyMap, KeySet, key_of};
use crate::base::order::sorted;
use crate::record::{Call, Ties};

/// Each call once, by the rules that the store goes by.
#[derive(Default)]
pub struct CallSet {
    calls: Vec<Call>,
    positions: KeyMap<usize>,
    /// Each with the id of its session.
    ties: Vec<(String, Ties)>,
}

impl CallSet {
    /// Takes in a session's records. A known call is completed, and an inherited one left to its own session.
    pub fn add(&mut self, records: Vec<Call>) {
        for call in records.into_iter().filter(|call| !call.is_inherited) {
            let position = *self.positions.entry(call.id.0).or_insert(self.calls.len());
            match self.calls.get_mut(position) {
                Some(known) => *known = known.completed_by(&call),
                None => self.calls.push(call),
            }
        }
    }

    /// Takes in what ties the session with this id.
    pub fn tie(&mut self, session: &str, ties: Ties) {
        match self.ties.iter_mut().find(|(known, _)| known == session) {
            Some((_, known)) => known.add(ties),
            None if ties.links.is_empty() => {}
            None => self.ties.push((session.to_owned(), ties)),
        }
    }

    /// Takes out the calls of the session with this id.
    pub fn remove(&mut self, session: &str) {
        let Self { mut calls, mut ties, .. } = std::mem::take(self);
        ties.retain(|(known, _)| known != session);
        self.ties = ties;
        calls.retain(|call| *call.session != *session);
        self.add(calls);
    }

    /// The calls, in the order that they first came in, as their sessions recorded them.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// What all the sessions together tell of each call.
    pub fn attribution(&self) -> Attribution {
        let mut seen = KeySet::default();
        let projects = self.calls.iter().filter_map(|call| call.project.as_deref());
        let links = self.ties.iter().flat_map(|(id, ties)| ties.links.iter().map(move |link| (&**id, link)));
        Attribution::new(&Vec::from_iter(projects.filter(|it| seen.insert(key_of(it)))), links.collect())
    }

    /// Visits the calls of one session after the other, each with its repository and its pull request.
    pub fn each_session(&self, visit: &mut dyn FnMut(&[Call])) {
        let attribution = self.attribution();
        let order =
            |one: &&Call, other: &&Call| (&one.session, one.agent).cmp(&(&other.session, other.agent));
        for session in
            sorted(Vec::from_iter(&self.calls), order).chunk_by(|one, other| order(one, other).is_eq())
        {
            let mut calls = Vec::from_iter(session.iter().copied().cloned());
            calls.iter_mut().for_each(|call| attribution.apply(call));
            visit(&calls);
        }
    }
}
