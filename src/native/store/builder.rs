//! A store that is being built from the pieces of older ones.

use std::time::{Duration, Instant};

use super::block::StoredCall;
use super::contents::{Contents, LossRow, SessionRow, session_key};
use super::fault::Checked;
use super::merge::Seniorities;
use super::objects::ObjectFile;
use super::table::RowKey;
use crate::base::key::combine;

/// Bounds the objects that wait in memory.
const COMMIT_EVERY: Duration = Duration::from_secs(5);

pub(super) struct StoreBuilder<'a> {
    pub contents: Contents<'a>,
    committed_at: Instant,
}

impl<'a> StoreBuilder<'a> {
    pub fn new(draft: &'a ObjectFile) -> Self {
        Self { contents: Contents::empty(draft), committed_at: Instant::now() }
    }

    /// Adds calls to the session that `described` tells of.
    pub fn add(&mut self, described: &SessionRow, calls: Vec<StoredCall>) -> Checked<()> {
        let mut session = self.contents.session(&described.agent, &described.id)?;
        let row = &mut session.row;
        row.title = row.title.take().or_else(|| described.title.clone());
        row.first_line = row.first_line.take().or_else(|| described.first_line.clone());
        row.ties.add(described.ties.clone());
        row.forked_from = row.forked_from.take().or_else(|| described.forked_from.clone());
        row.seniority = row.seniority.or(described.seniority);
        self.contents.merge(&mut session, calls, &Seniorities::new())?;
        self.contents.save_session(session)?;
        if self.committed_at.elapsed() > COMMIT_EVERY {
            self.contents.commit()?;
            self.committed_at = Instant::now();
        }
        Ok(())
    }

    pub fn note_loss(&mut self, loss: LossRow) -> Checked<()> {
        let key = match &loss {
            LossRow::OfSession { agent, id, calls, .. } => combine(session_key(agent, id).0, *calls),
            LossRow::Calls { mended_at, .. } => combine(*mended_at as u64, 1),
            LossRow::Unknown { .. } => 0,
        };
        self.contents.losses.set(&self.contents.objects, RowKey(key), Some(loss))
    }
}
