//! All that one store holds, from its root down. These layouts, in postcard's format, are the store's version.

use serde::{Deserialize, Serialize};

use super::fault::{Checked, unless_damaged};
use super::objects::{Changes, ObjectFile, ObjectKind, ObjectRef, Objects, ROOT_KEY, Sealed};
use super::table::{RowKey, ShardRefs, Table};
use crate::base::key::{combine, key_of};
use crate::discovery::Seniority;
use crate::native::fs::log;
use crate::query::TranscriptGaps;
use crate::record::{QuotaAccount, Ties};

/// The time of a call that has none.
pub(super) const UNDATED: i64 = i64::MIN;
pub(super) const DAY_MS: i64 = 86_400_000;
/// The owner of a call that was forgotten, and must not come back from a transcript.
pub(super) const FORGOTTEN: RowKey = RowKey(0);

/// Which release's readers made a record. A greater one reads better.
pub(super) type ReaderVersion = u16;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Root {
    /// Is the same in a store, its copy and its backups, until it is rebuilt.
    pub lineage: u64,
    /// Counts the commits.
    pub generation: u64,
    next_key: i64,
    /// How many calls it holds.
    pub calls: u64,
    /// No call or reading from before this moment is stored again.
    pub forgotten_before: i64,
    pub sessions: ShardRefs,
    pub owners: ShardRefs,
    sources: ShardRefs,
    pub quota: ShardRefs,
    pub gaps: ShardRefs,
    pub losses: ShardRefs,
}

impl Root {
    pub fn of(file: &ObjectFile) -> Checked<Self> {
        file.at(ROOT_KEY)?.decoded()
    }

    /// Whether it has had no commit but the one that made it, and has no call.
    pub fn is_new(&self) -> bool {
        self.generation == 1 && self.calls == 0
    }

    fn empty() -> Self {
        Self {
            lineage: combine(jiff::Timestamp::now().as_nanosecond() as u64, std::process::id().into()),
            generation: 0,
            next_key: ROOT_KEY + 1,
            calls: 0,
            forgotten_before: UNDATED,
            sessions: vec![None; 64],
            owners: vec![None; 1_024],
            sources: vec![None; 64],
            quota: vec![None; 64],
            gaps: vec![None; 16],
            losses: vec![None; 1],
        }
    }
}

pub(super) fn session_key(agent: &str, id: &str) -> RowKey {
    RowKey(combine(key_of(agent), key_of(id)))
}

/// A session that pays for calls. One is stored only while it has a call.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SessionRow {
    pub agent: String,
    pub id: String,
    pub title: Option<String>,
    /// The first line of its first real prompt, while it has no title.
    pub first_line: Option<String>,
    pub ties: Ties,
    pub forked_from: Option<String>,
    pub account: QuotaAccount,
    /// As its files showed it when they were last read.
    pub seniority: Option<Seniority>,
    /// Every project that one of its calls has.
    pub projects: Vec<String>,
    /// Every reader that one of its calls is from.
    pub readers: Vec<ReaderVersion>,
    /// By day.
    pub blocks: Vec<BlockRef>,
}

impl SessionRow {
    pub fn calls(&self) -> u64 {
        self.blocks.iter().map(|block| u64::from(block.count)).sum()
    }

    /// The times of its first and its latest call, of those that have one.
    pub fn times(&self) -> Option<(i64, i64)> {
        let dated = || self.blocks.iter().filter(|block| block.first_at != UNDATED);
        dated().map(|block| block.first_at).min().zip(dated().map(|block| block.last_at).max())
    }
}

/// Some calls of one session and one UTC day.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct BlockRef {
    pub first_at: i64,
    pub last_at: i64,
    pub count: u32,
    pub calls: ObjectRef,
    /// Under the next key, so that they are found without this reference too.
    pub notes: Option<ObjectRef>,
}

/// How far a transcript has been read. It only saves time.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct SourceRow {
    /// A digest of its files' stamps. While that stays the same, there is nothing new to read.
    pub state: u64,
    pub reader: ReaderVersion,
    /// Lets the next catch-up go on where this one stopped in a live session, with the time of its latest call.
    pub checkpoint: Option<(ObjectRef, i64)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct QuotaRow {
    pub agent: String,
    pub at: i64,
    pub window_minutes: u32,
    pub used_percent: f64,
    pub resets_at: Option<i64>,
    pub account: QuotaAccount,
    /// The rows of that moment are of all the plan's windows. Version 1 kept only those that had changed.
    pub lists_plan: bool,
}

/// What damage took, as far as neither the copy nor a transcript has given it back.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum LossRow {
    /// The session had this many calls in all, and lost some between these times.
    OfSession { agent: String, id: String, calls: u64, first_at: i64, last_at: i64 },
    /// Of these calls only the ids were left.
    Calls { ids: Vec<RowKey>, mended_at: i64 },
    /// Not even the list of what the store held was left.
    Unknown { mended_at: i64 },
}

/// An open store.
pub(super) struct Contents<'a> {
    pub objects: Objects<'a>,
    pub root: Root,
    /// By [`session_key`].
    pub sessions: Table<SessionRow>,
    /// Each call's session, or [`FORGOTTEN`], by the call's id.
    pub owners: Table<RowKey>,
    /// By a digest of the transcript's name.
    pub sources: Table<SourceRow>,
    /// By the number of the UTC day.
    pub quota: Table<Vec<QuotaRow>>,
    /// Is kept also for a transcript of which no call could be read.
    pub gaps: Table<TranscriptGaps>,
    pub losses: Table<LossRow>,
    /// Takes every commit too. None once that has failed.
    copy: Option<&'a ObjectFile>,
    committed: Option<Root>,
}

impl<'a> Contents<'a> {
    /// `copy` holds the same as `file`.
    pub fn of(file: &'a ObjectFile, copy: Option<&'a ObjectFile>) -> Checked<Self> {
        let root = Root::of(file)?;
        Ok(Self { copy, committed: Some(root.clone()), ..Self::with_root(file, root) })
    }

    /// For a file that has no object yet.
    pub fn empty(file: &'a ObjectFile) -> Self {
        Self::with_root(file, Root::empty())
    }

    fn with_root(file: &'a ObjectFile, root: Root) -> Self {
        Self {
            objects: Objects { file, changes: Changes::new(), next_key: root.next_key },
            sessions: Table::new(ObjectKind::Sessions, &root.sessions),
            owners: Table::new(ObjectKind::Owners, &root.owners),
            sources: Table::new(ObjectKind::Sources, &root.sources),
            quota: Table::new(ObjectKind::Quota, &root.quota),
            gaps: Table::new(ObjectKind::Gaps, &root.gaps),
            losses: Table::new(ObjectKind::Losses, &root.losses),
            root,
            copy: None,
            committed: None,
        }
    }

    /// Whether the copy has taken every commit.
    pub fn is_copied(&self) -> bool {
        self.copy.is_some()
    }

    /// Writes all that has changed, or nothing. A copy that cannot be written is made anew by the next writer.
    pub fn commit(&mut self) -> Checked<()> {
        let Self { objects, root, .. } = self;
        root.sessions = self.sessions.save(objects);
        root.owners = self.owners.save(objects);
        root.sources = self.sources.save(objects);
        root.quota = self.quota.save(objects);
        root.gaps = self.gaps.save(objects);
        root.losses = self.losses.save(objects);
        root.next_key = objects.next_key;
        if self.committed.as_ref() == Some(root) {
            return Ok(());
        }
        root.generation += 1;
        let mut changes = std::mem::take(&mut objects.changes);
        changes.insert(ROOT_KEY, Some(Sealed::of(ObjectKind::Root, root)));
        objects.file.apply(&changes)?;
        self.committed = Some(root.clone());
        if let Some(Err(fault)) = self.copy.map(|copy| copy.apply(&changes)) {
            log::failure(&fault.into_error("the history's copy".as_ref()));
            self.copy = None;
        }
        Ok(())
    }

    /// Reads every object that the root leads to, but the checkpoints, which are only a cache.
    pub fn check_objects(&mut self) -> Checked<()> {
        let Root { owners, sources, quota, gaps, losses, .. } = &self.root;
        for shard in [owners, sources, quota, gaps, losses].into_iter().flatten().flatten() {
            self.objects.get(*shard)?;
        }
        for block in self.sessions.all(&self.objects)?.flat_map(|(_, session)| &session.blocks) {
            for object in block.notes.into_iter().chain([block.calls]) {
                self.objects.get(object)?;
            }
        }
        Ok(())
    }

    /// None if it cannot be had, which only means reading the source afresh.
    pub fn checkpoint(&self, source: &SourceRow) -> Checked<Option<Sealed>> {
        source.checkpoint.map_or(Ok(None), |(object, _)| unless_damaged(self.objects.get(object)))
    }
}
