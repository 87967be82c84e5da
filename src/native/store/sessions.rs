//! The stored sessions, and each one's calls as a whole.

use std::collections::BTreeSet;
use std::ops::Range;

use super::HistoryStore;
use super::block::{self, StoredCall, agent_key};
use super::contents::{BlockRef, Contents, SessionRow, UNDATED, session_key};
use super::fault::Checked;
use super::table::RowKey;
use crate::Result;
use crate::record::QuotaAccount;

/// A new call rewrites its day's last block, so a block stays small.
const MOST_CALLS_IN_BLOCK: usize = 256;

/// A session that pays for calls. Times are Unix milliseconds.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredSession {
    pub agent: &'static str,
    pub id: String,
    /// The client's title, or else the first line of its first prompt.
    pub title: Option<String>,
    pub account: QuotaAccount,
    /// Its first call.
    pub first_at: Option<i64>,
    /// Its latest call.
    pub last_at: Option<i64>,
}

impl HistoryStore {
    /// The store for answers that a model reads, in which no session is named by its first prompt.
    pub fn without_prompts(self) -> Self {
        Self { hides_prompts: true, ..self }
    }

    /// The sessions that were at work within `span`, the eldest first.
    pub fn sessions(&self, span: Range<i64>) -> Result<Vec<StoredSession>> {
        self.read(|contents| {
            let rows = contents.sessions.all(&contents.objects)?.map(|(_, row)| row);
            let describe = |row: &SessionRow| {
                let (first_at, last_at) = row.times().unzip();
                let title = row.title.clone().or(row.first_line.clone().filter(|_| !self.hides_prompts));
                let (id, account) = (row.id.clone(), row.account.clone());
                StoredSession { agent: agent_key(&row.agent), id, title, account, first_at, last_at }
            };
            let is_within = |row: &&SessionRow| row.blocks.iter().any(|block| block.overlaps(&span));
            let mut sessions = Vec::from_iter(rows.filter(is_within).map(describe));
            sessions.sort_by(|one, other| (one.first_at, &one.id).cmp(&(other.first_at, &other.id)));
            Ok(sessions)
        })
    }
}

impl BlockRef {
    pub fn overlaps(&self, span: &Range<i64>) -> bool {
        self.last_at >= span.start && self.first_at < span.end
    }
}

/// One session, taken out to be changed.
pub(super) struct OpenSession {
    pub key: RowKey,
    pub row: SessionRow,
    pub calls: Vec<StoredCall>,
}

impl Contents<'_> {
    /// None if it has no call.
    pub fn stored_session(&mut self, key: RowKey) -> Checked<Option<OpenSession>> {
        let Some(row) = self.sessions.get(&self.objects, key)?.cloned() else { return Ok(None) };
        Ok(Some(OpenSession { key, calls: self.calls_in(&row.blocks)?, row }))
    }

    /// The stored session, or else an empty one.
    pub fn session(&mut self, agent: &str, id: &str) -> Checked<OpenSession> {
        let key = session_key(agent, id);
        let row = || SessionRow { agent: agent.to_owned(), id: id.to_owned(), ..SessionRow::default() };
        Ok(self.stored_session(key)?.unwrap_or_else(|| OpenSession { key, row: row(), calls: Vec::new() }))
    }

    /// With their notes.
    pub fn calls_in(&self, blocks: &[BlockRef]) -> Checked<Vec<StoredCall>> {
        let mut calls = Vec::with_capacity(blocks.iter().map(|block| block.count as usize).sum());
        for block in blocks {
            let notes = block.notes.map(|notes| self.objects.get(notes)).transpose()?;
            calls.append(&mut block::unpacked(&self.objects.get(block.calls)?, notes.as_ref())?);
        }
        Ok(calls)
    }

    /// Writes the blocks that have changed. The caller has kept the calls' owners in step.
    pub fn save_session(&mut self, OpenSession { key, mut row, mut calls }: OpenSession) -> Checked<()> {
        self.root.calls = self.root.calls - row.calls() + calls.len() as u64;
        if !calls.is_sorted_by_key(StoredCall::day) {
            calls.sort_by_cached_key(StoredCall::day);
        }
        let (mut projects, mut readers) = (BTreeSet::new(), BTreeSet::new());
        for stored in &calls {
            projects.extend(stored.call.project.as_deref());
            readers.insert(stored.reader);
        }
        row.projects = projects.into_iter().map(str::to_owned).collect();
        // What came before the first call is forgotten, or is a fork's copy.
        let first_at = calls.iter().map(StoredCall::at).min().unwrap_or(UNDATED);
        row.ties.links.retain(|link| link.at >= first_at);
        row.readers = readers.into_iter().collect();
        let mut earlier = std::mem::take(&mut row.blocks);
        earlier.sort_unstable_by_key(|block| block.calls.digest);
        let mut is_kept = vec![false; earlier.len()];
        let days = calls.chunk_by(|one, other| one.day() == other.day());
        for calls in days.flat_map(|day| day.chunks(MOST_CALLS_IN_BLOCK)) {
            let (packed, notes) = block::packed(&row.agent, &row.id, calls);
            // With no notes to write, those of a later version stay.
            let has_its_notes = |place: &usize| {
                notes
                    .as_ref()
                    .is_none_or(|notes| earlier[*place].notes.map(|it| it.digest) == Some(notes.digest()))
            };
            let same = earlier.binary_search_by_key(&packed.digest(), |block| block.calls.digest);
            row.blocks.push(match same.ok().filter(has_its_notes) {
                Some(place) => {
                    is_kept[place] = true;
                    earlier[place]
                }
                None => BlockRef {
                    first_at: calls.iter().map(StoredCall::at).min().unwrap_or(UNDATED),
                    last_at: calls.iter().map(StoredCall::at).max().unwrap_or(UNDATED),
                    count: calls.len() as u32,
                    calls: self.objects.put(packed),
                    notes: notes.map(|notes| self.objects.put(notes)),
                },
            });
        }
        for (block, _) in earlier.into_iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
            self.objects.delete(block.notes.into_iter().chain([block.calls]));
        }
        self.sessions.set(&self.objects, key, Some(row).filter(|row| !row.blocks.is_empty()))
    }
}
