//! Stores what was read from one session's files.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::block::StoredCall;
use super::contents::{Contents, FORGOTTEN, ReaderVersion, SourceRow};
use super::fault::Checked;
use super::merge::Seniorities;
use super::objects::Sealed;
use super::revision::WholeReading;
use super::table::RowKey;
use crate::query::TranscriptGaps;
use crate::query::quota::Observation;
use crate::record::{Call, QuotaAccount, Records};

/// Raise it when the readers make other records of the same bytes. Every transcript is then read once more, and
/// what an older reader stored from it is replaced. `tests/formats/readers.txt` notices such a change.
pub(super) const READER_VERSION: ReaderVersion = 5;
/// A session that has rested for longer is unlikely to go on, and loses its checkpoint.
pub(super) const CHECKPOINT_LIFE_MS: i64 = 3 * 86_400_000;

/// It is stored whole or not at all.
pub(super) struct SessionUpdate {
    pub agent: &'static str,
    /// The session that pays.
    pub session: String,
    pub title: Option<String>,
    pub first_line: Option<String>,
    pub forked_from: Option<String>,
    pub account: QuotaAccount,
    pub records: Records,
    /// None where the reading went on from a checkpoint.
    pub whole: Option<WholeReading>,
    /// None for a lesser copy of a transcript, which does not speak for its session.
    pub gaps: Option<TranscriptGaps>,
    /// The sources that were read to their ends, each with its state beforehand.
    pub sources: Vec<(RowKey, u64)>,
    /// For the first of the sources, with the time of the session's latest call.
    pub checkpoint: Option<(Sealed, i64)>,
}

impl Contents<'_> {
    pub fn store(&mut self, mut update: SessionUpdate, present: &Seniorities) -> Checked<()> {
        let Records { calls, quota, mut ties } = std::mem::take(&mut update.records);
        let first_id = calls.iter().find(|call| !call.is_inherited).map(|call| RowKey(call.id.0));
        let mut is_stored = false;
        // The first prompt goes with the first call, and must not come back either.
        if let Some(call) = calls.iter().find(|call| !call.is_inherited)
            && (self.owners.get(&self.objects, RowKey(call.id.0))? == Some(&FORGOTTEN)
                || call.usage.at.is_some_and(|at| at < self.root.forgotten_before))
        {
            update.first_line = None;
        }
        for (id, mut found) in by_session(calls, &update.session) {
            let mut session = self.session(update.agent, &id)?;
            session.row.seniority = present.get(&session.key).copied().or(session.row.seniority);
            if *id == update.session {
                session.row.title = update.title.take().or(session.row.title);
                let first_line = update.first_line.take().or(session.row.first_line);
                session.row.first_line = first_line.filter(|_| session.row.title.is_none());
                session.row.ties.add(std::mem::take(&mut ties));
                session.row.forked_from = update.forked_from.take().or(session.row.forked_from);
            }
            if *id == update.session && update.account != *QuotaAccount::UNKNOWN {
                session.row.account = update.account.clone();
            }
            if let Some(reading) = &update.whole {
                self.revise(&mut session, &mut found, READER_VERSION, reading)?;
            }
            let own = found.into_iter().filter(|call| !call.is_inherited);
            let own = own.map(|call| StoredCall { call, reader: READER_VERSION });
            self.merge(&mut session, own.collect(), present)?;
            is_stored |= !session.calls.is_empty();
            self.save_session(session)?;
        }
        let observed = |reading| Observation { reading, account: &update.account, lists_plan: true };
        self.add_quota(update.agent, quota.into_iter().map(observed))?;
        let first_owner = first_id.map(|id| self.owners.get(&self.objects, id).map(Option::<&_>::copied));
        let is_forgotten = !is_stored && matches!(first_owner.transpose()?, Some(None | Some(FORGOTTEN)));
        if let Some(gaps) = update.gaps.filter(|_| !is_forgotten) {
            let key = RowKey(gaps.key());
            self.gaps.set(&self.objects, key, Some(gaps).filter(|gaps| !gaps.counts().is_empty()))?;
        }
        // A checkpoint names the project, the branch and files, so a forgotten session gets none.
        let mut checkpoint = update.checkpoint.filter(|_| is_stored);
        for (source, state) in update.sources {
            let checkpoint =
                checkpoint.take().map(|(object, active_at)| (self.objects.put(object), active_at));
            self.set_source(source, SourceRow { state, reader: READER_VERSION, checkpoint })?;
        }
        Ok(())
    }

    fn set_source(&mut self, key: RowKey, row: SourceRow) -> Checked<()> {
        let earlier = self.sources.get(&self.objects, key)?.and_then(|known| known.checkpoint);
        self.objects.delete(earlier.map(|(object, _)| object));
        self.sources.set(&self.objects, key, Some(row))
    }

    /// Drops the checkpoints of the sessions whose latest call was before this moment.
    pub fn drop_checkpoints(&mut self, before: i64) -> Checked<()> {
        let is_stale = |row: &SourceRow| row.checkpoint.is_some_and(|(_, active_at)| active_at < before);
        let stale =
            Vec::from_iter(self.sources.all(&self.objects)?.filter(|(_, row)| is_stale(row)).copied());
        stale
            .into_iter()
            .try_for_each(|(key, row)| self.set_source(key, SourceRow { checkpoint: None, ..row }))
    }
}

/// The calls of each session, and of `own` even if it has none. Nearly always all are its own, and stay where they are.
fn by_session(mut calls: Vec<Call>, own: &str) -> BTreeMap<Arc<str>, Vec<Call>> {
    let mut sessions = BTreeMap::<Arc<str>, Vec<Call>>::new();
    for call in calls.extract_if(.., |call| *call.session != *own) {
        sessions.entry(call.session.clone()).or_default().push(call);
    }
    sessions.insert(own.into(), calls);
    sessions
}
