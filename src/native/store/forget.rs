//! Removes a part of the history for good.

use super::HistoryStore;
use super::contents::{Contents, FORGOTTEN, LossRow, SessionRow};
use super::fault::Checked;
use super::merge::moment_key;
use super::table::RowKey;
use crate::Result;
use crate::base::key::key_of;
use crate::query::TranscriptGaps;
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

    fn may_hold_some_of(&self, session: &SessionRow) -> bool {
        self.project.as_ref().is_none_or(|project| session.projects.contains(project))
            && self.session.as_ref().is_none_or(|id| session.id == *id)
            && self.before.is_none_or(|before| session.times().is_some_and(|(first, _)| first < before))
    }

    fn holds_gaps(&self, gaps: &TranscriptGaps) -> bool {
        self.project.as_deref().is_none_or(|project| gaps.project == Some(key_of(project)))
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
        let sessions = self.sessions.all(&self.objects)?.filter(|(_, row)| unwanted.may_hold_some_of(row));
        for key in Vec::from_iter(sessions.map(|(key, _)| *key)) {
            let Some(mut session) = self.stored_session(key)? else { continue };
            for stored in session.calls.extract_if(.., |stored| unwanted.holds(&stored.call)) {
                for name in moment_key(key, &stored.call).into_iter().chain([RowKey(stored.call.id.0)]) {
                    self.owners.set(&self.objects, name, Some(FORGOTTEN))?;
                }
            }
            self.save_session(session)?;
        }
        self.gaps.remove_where(&self.objects, |gaps| unwanted.holds_gaps(gaps))?;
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
