//! Removes a part of the history for good.

use super::HistoryStore;
use super::block::StoredCall;
use super::contents::{Contents, FORGOTTEN, LossRow, SessionRow};
use super::fault::Checked;
use super::merge::moment_key;
use super::table::RowKey;
use crate::Result;
use crate::base::key::{KeySet, key_of};
use crate::query::{Attribution, TranscriptGaps};
use crate::record::Call;

/// The calls that meet every condition that is given.
#[derive(Default)]
pub struct Unwanted {
    pub project: Option<String>,
    pub session: Option<String>,
    /// In Unix milliseconds. A call with no time is not before any.
    pub before: Option<i64>,
}

impl Unwanted {
    pub fn holds(&self, call: &Call) -> bool {
        self.project.as_deref().is_none_or(|project| call.project.as_deref() == Some(project))
            && self.session.as_deref().is_none_or(|session| *call.session == *session)
            && self.before.is_none_or(|before| call.usage.at.is_some_and(|at| at < before))
    }

    fn may_hold_some_of(&self, session: &SessionRow, attribution: &Attribution) -> bool {
        let has = |project: &String| session.projects.iter().any(|it| attribution.repository(it) == project);
        self.project.as_ref().is_none_or(has)
            && self.session.as_ref().is_none_or(|id| session.id == *id)
            && self.before.is_none_or(|before| session.times().is_some_and(|(first, _)| first < before))
    }

    /// `folders` has the digests of the projects that the forgotten calls were stored under.
    fn holds_gaps(&self, gaps: &TranscriptGaps, folders: &KeySet) -> bool {
        let is_its =
            |project: &str| gaps.project.is_some_and(|it| it == key_of(project) || folders.contains(&it));
        self.project.as_deref().is_none_or(is_its)
            && self.session.as_ref().is_none_or(|id| gaps.session == *id)
            && self.before.is_none_or(|before| gaps.last_at < before)
    }

    /// Of lost calls no project is known.
    fn holds_loss(&self, loss: &LossRow) -> bool {
        let (session, last_at) = match loss {
            LossRow::OfSession { id, last_at, .. } => (Some(id), last_at),
            LossRow::Calls { mended_at, .. } | LossRow::Unknown { mended_at } => (None, mended_at),
        };
        self.project.is_none()
            && self.session.as_ref().is_none_or(|id| session == Some(id))
            && self.before.is_none_or(|before| *last_at < before)
    }
}

impl HistoryStore {
    /// Leaves only digests of the calls' ids and times, so that no transcript brings them back.
    pub fn forget(&self, unwanted: &Unwanted) -> Result<()> {
        self.change(|contents| contents.forget(unwanted))?;
        self.remove_traces().map_err(|error| {
            error.because("the calls are forgotten, but traces may remain in the history's files".to_owned())
        })
    }
}

impl Contents<'_> {
    fn forget(&mut self, unwanted: &Unwanted) -> Checked<()> {
        let (attribution, mut folders) = (self.attribution()?, KeySet::default());
        let sessions = self.sessions.all(&self.objects)?;
        let sessions = sessions.filter(|(_, row)| unwanted.may_hold_some_of(row, &attribution));
        for key in Vec::from_iter(sessions.map(|(key, _)| *key)) {
            let Some(mut session) = self.stored_session(key)? else { continue };
            let is_unwanted = |stored: &mut StoredCall| {
                let mut call = stored.call.clone();
                attribution.apply(&mut call);
                unwanted.holds(&call)
            };
            for stored in session.calls.extract_if(.., is_unwanted) {
                session.row.first_line = None;
                folders.extend(stored.call.project.as_deref().map(key_of));
                for name in moment_key(key, &stored.call).into_iter().chain([RowKey(stored.call.id.0)]) {
                    self.owners.set(&self.objects, name, Some(FORGOTTEN))?;
                }
            }
            self.save_session(session)?;
        }
        self.gaps.remove_where(&self.objects, |gaps| unwanted.holds_gaps(gaps, &folders))?;
        self.losses.remove_where(&self.objects, |loss| unwanted.holds_loss(loss))?;
        if let Unwanted { project: None, session: None, before: Some(before) } = *unwanted {
            self.root.forgotten_before = self.root.forgotten_before.max(before);
            for (day, mut rows) in self.quota.copy(&self.objects)? {
                rows.retain(|row| row.at >= before);
                self.quota.set(&self.objects, day, Some(rows).filter(|rows| !rows.is_empty()))?;
            }
        }
        self.drop_checkpoints(i64::MAX)
    }
}
