//! Calls from many transcripts, for a host that has no store.

use crate::base::key::KeyMap;
use crate::base::order::sorted;
use crate::record::Call;

/// Each call once, by the rules that the store goes by.
#[derive(Default)]
pub struct CallSet {
    calls: Vec<Call>,
    positions: KeyMap<usize>,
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

    /// Takes out the calls of the session with this id.
    pub fn remove(&mut self, session: &str) {
        let mut calls = std::mem::take(self).calls;
        calls.retain(|call| *call.session != *session);
        self.add(calls);
    }

    /// The calls, in the order that they first came in.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// Visits the calls of one session after the other.
    pub fn each_session(&self, visit: &mut dyn FnMut(&[Call])) {
        let order =
            |one: &&Call, other: &&Call| (&one.session, one.agent).cmp(&(&other.session, other.agent));
        for session in
            sorted(Vec::from_iter(&self.calls), order).chunk_by(|one, other| order(one, other).is_eq())
        {
            visit(&Vec::from_iter(session.iter().copied().cloned()));
        }
    }
}
