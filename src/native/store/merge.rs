//! Stores each call once, under the session that made it.

use std::collections::{HashMap, HashSet};

use super::block::StoredCall;
use super::contents::{Contents, FORGOTTEN, ReaderVersion, SessionRow, session_key};
use super::fault::Checked;
use super::sessions::OpenSession;
use super::table::RowKey;
use crate::base::key::{KeyMap, combine};
use crate::discovery::Seniority;
use crate::record::Call;

/// A fork of a fork of a fork… is followed back this far, which also ends a circle.
const MOST_ANCESTORS: usize = 32;

/// The seniority of each session that has a transcript now, by its key.
pub(super) type Seniorities = HashMap<RowKey, Seniority>;

/// Names a call by its session and time, which still holds once a later reader gives it another id.
pub(super) fn moment_key(session: RowKey, call: &Call) -> Option<RowKey> {
    Some(RowKey(combine(session.0, call.usage.at? as u64)))
}

impl Contents<'_> {
    /// Adds the calls that are new and not forgotten, and completes or replaces those that are known.
    /// All are of `session`, which the caller then saves.
    pub fn merge(
        &mut self,
        session: &mut OpenSession,
        incoming: Vec<StoredCall>,
        present: &Seniorities,
    ) -> Checked<()> {
        let ids = session.calls.iter().enumerate().map(|(place, stored)| (stored.call.id.0, place));
        let (places, other_ids) = (KeyMap::from_iter(ids), OtherIds::of(self, session, &incoming)?);
        let mut held_elsewhere = HashMap::<RowKey, Vec<StoredCall>>::new();
        let mut is_new = vec![false; incoming.len()];
        for (record, is_new) in incoming.iter().zip(&mut is_new) {
            let id = RowKey(record.call.id.0);
            match (places.get(&id.0), self.owners.get(&self.objects, id)?.copied()) {
                (Some(&place), _) => session.calls[place].update(record),
                (None, Some(owner)) if owner == FORGOTTEN || owner == session.key => {}
                (None, Some(holder)) => held_elsewhere.entry(holder).or_default().push(record.clone()),
                (None, None) if other_ids.hold(record) || self.is_forgotten(session.key, record)? => {}
                (None, None) => {
                    self.owners.set(&self.objects, id, Some(session.key))?;
                    *is_new = true;
                }
            }
        }
        // A long session's first read takes no second copy of its calls.
        let (mut new, mut is_new) = (incoming, is_new.into_iter());
        new.retain(|_| is_new.next() == Some(true));
        if session.calls.is_empty() {
            session.calls = new;
        } else {
            session.calls.append(&mut new);
        }
        for (holder, records) in held_elsewhere {
            self.settle(session, holder, records, present)?;
        }
        Ok(())
    }

    fn is_forgotten(&mut self, session: RowKey, record: &StoredCall) -> Checked<bool> {
        let Some(key) = moment_key(session, &record.call) else { return Ok(false) };
        Ok(record.at() < self.root.forgotten_before
            || self.owners.get(&self.objects, key)? == Some(&FORGOTTEN))
    }

    /// Deals with `records` that another session holds. A fork that was stored before its parent gives them back.
    /// Otherwise they stay, since a fork's copies look like its own once its parent is gone.
    fn settle(
        &mut self,
        claimant: &mut OpenSession,
        holder: RowKey,
        records: Vec<StoredCall>,
        present: &Seniorities,
    ) -> Checked<()> {
        let Some(mut holder) = self.stored_session(holder)? else { return Ok(()) };
        let seniority = |session: &OpenSession| present.get(&session.key).copied().or(session.row.seniority);
        let is_senior = match (seniority(claimant), seniority(&holder)) {
            _ if is_fork_of(&holder.row, &claimant.row) => true,
            _ if is_fork_of(&claimant.row, &holder.row) => false,
            (Some(_), None) if holds_only_children(&holder) => true,
            (Some(ours), Some(theirs)) => ours < theirs,
            _ => false,
        };
        let records = KeyMap::from_iter(records.into_iter().map(|record| (record.call.id.0, record)));
        if is_senior {
            for held in holder.calls.extract_if(.., |held| records.contains_key(&held.call.id.0)) {
                let mut record = records[&held.call.id.0].clone();
                if held.reader == record.reader {
                    record.call = record.call.completed_by(&held.call);
                }
                self.owners.set(&self.objects, RowKey(record.call.id.0), Some(claimant.key))?;
                claimant.calls.push(record);
            }
        } else {
            for held in &mut holder.calls {
                if let Some(record) =
                    records.get(&held.call.id.0).filter(|record| record.reader >= held.reader)
                {
                    held.call = held.call.completed_by(&record.call);
                }
            }
        }
        self.save_session(holder)
    }
}

/// Earlier readers stored a child's calls under its parent's id, even where that parent's file was never seen.
fn holds_only_children(session: &OpenSession) -> bool {
    session.calls.iter().all(|held| !held.call.thread.is_empty() && *held.call.thread != *session.row.id)
}

fn is_fork_of(fork: &SessionRow, parent: &SessionRow) -> bool {
    fork.forked_from.as_ref() == Some(&parent.id)
}

impl StoredCall {
    /// A better reader's record replaces this one, the same reader's completes it, and an older one's is no news.
    fn update(&mut self, record: &Self) {
        if record.reader > self.reader {
            *self = record.clone();
        } else if record.reader == self.reader {
            self.call = self.call.completed_by(&record.call);
        }
    }
}

/// The stored calls that another reader may have given another id than the incoming ones have.
#[derive(Default)]
struct OtherIds {
    /// The times of the session's calls from a better reader.
    of_better_reader: HashSet<i64>,
    /// The times and sizes of its ancestors' calls from any other reader.
    of_ancestors: HashSet<(i64, u64)>,
}

impl OtherIds {
    fn of(contents: &mut Contents, session: &OpenSession, incoming: &[StoredCall]) -> Checked<Self> {
        let Some(reader): Option<ReaderVersion> = incoming.iter().map(|record| record.reader).min() else {
            return Ok(Self::default());
        };
        let better = session.calls.iter().filter(|stored| stored.reader > reader);
        let of_better_reader = better.filter_map(|stored| stored.call.usage.at).collect();
        let (mut of_ancestors, mut parent) = (HashSet::new(), session.row.forked_from.clone());
        for _ in 0..MOST_ANCESTORS {
            let key = parent.take().map(|id| session_key(&session.row.agent, &id));
            let Some(key) = key.filter(|key| *key != session.key) else { break };
            let Some(ancestor) = contents.sessions.get(&contents.objects, key)?.cloned() else { break };
            if ancestor.readers != [reader] {
                let others =
                    contents.calls_in(&ancestor.blocks)?.into_iter().filter(|it| it.reader != reader);
                of_ancestors.extend(others.filter_map(|stored| time_and_size(&stored.call)));
            }
            parent = ancestor.forked_from;
        }
        Ok(Self { of_better_reader, of_ancestors })
    }

    fn hold(&self, record: &StoredCall) -> bool {
        time_and_size(&record.call).is_some_and(|(at, size)| {
            self.of_better_reader.contains(&at) || self.of_ancestors.contains(&(at, size))
        })
    }
}

fn time_and_size(call: &Call) -> Option<(i64, u64)> {
    Some((call.usage.at?, call.usage.context))
}
