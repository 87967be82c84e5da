//! Gathers into a new store whatever is whole in the old ones, and notes what is in neither.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;

use super::block::{self, StoredCall};
use super::builder::StoreBuilder;
use super::contents::{Contents, FORGOTTEN, LossRow, QuotaRow, Root, SessionRow};
use super::fault::{Checked, unless_damaged};
use super::objects::{ObjectFile, ObjectKind, ObjectRef, Sealed};
use super::table::{RowKey, Rows};
use super::version_1;
use crate::native::now;
use crate::query::TranscriptGaps;

/// Fills `draft` from these files.
pub(super) fn gather(draft: &ObjectFile, old: [&Path; 2]) -> Checked<()> {
    let (mut current, mut first, mut is_any_unread) = (Vec::new(), None, false);
    for path in old.into_iter().filter(|path| path.exists()) {
        match unless_damaged(ObjectFile::open(path))? {
            Some(file) if version_1::is_its_layout(&file)? => first = first.or(Some(file)),
            Some(file) => current.push((unless_damaged(Root::of(&file))?, file)),
            None => is_any_unread = true,
        }
    }
    current.sort_by_key(|(root, _)| std::cmp::Reverse(root.as_ref().map(|root| root.generation)));
    let mut salvage = StoreBuilder::new(draft);
    let files = OldFiles(&current);
    // What is forgotten in either file is forgotten, so that comes before any call.
    salvage.take_tables(&files)?;
    if let Some(file) = &first {
        version_1::take_forgotten(file, &mut salvage.contents)?;
    }
    let is_listed = salvage.take_sessions(&files)?;
    if let Some(file) = &first {
        version_1::take_calls(file, &mut salvage)?;
    }
    if !is_listed && first.is_none() && (is_any_unread || !current.is_empty()) {
        salvage.note_loss(LossRow::Unknown { mended_at: now() })?;
    }
    salvage.contents.commit()
}

/// The files of this version, the latest first, each with its root if that is whole.
struct OldFiles<'a>(&'a [(Option<Root>, ObjectFile)]);

impl<'a> OldFiles<'a> {
    fn roots(&self) -> impl Iterator<Item = &Root> {
        self.0.iter().filter_map(|(root, _)| root.as_ref())
    }

    /// From whichever file has it whole.
    fn get(&self, wanted: ObjectRef) -> Checked<Option<Sealed>> {
        for (_, file) in self.0 {
            if let Some(found) = unless_damaged(file.get(wanted))? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The rows of the shards that are whole, and whether all are.
    fn rows<V: DeserializeOwned>(&self, shards: &[Option<ObjectRef>]) -> Checked<(Rows<V>, bool)> {
        let (mut rows, mut is_whole) = (Rows::new(), true);
        for shard in shards.iter().flatten() {
            match self.get(*shard)? {
                Some(shard) => rows.append(&mut shard.decoded()?),
                None => is_whole = false,
            }
        }
        Ok((rows, is_whole))
    }

    /// Visits every whole object of a kind, whether or not anything still leads to it. It may come twice.
    fn each(
        &self,
        kind: ObjectKind,
        mut visit: impl FnMut(&'a ObjectFile, i64, Sealed) -> Checked<()>,
    ) -> Checked<()> {
        for (_, file) in self.0 {
            file.each_intact(|key, object| if object.is(kind) { visit(file, key, object) } else { Ok(()) })?;
        }
        Ok(())
    }
}

impl StoreBuilder<'_> {
    /// Takes all but the calls. How far each transcript was read is left behind, so that all are read again.
    fn take_tables(&mut self, old: &OldFiles) -> Checked<()> {
        let Contents { objects, root, owners, gaps, losses, .. } = &mut self.contents;
        root.forgotten_before = old.roots().map(|old| old.forgotten_before).fold(i64::MIN, i64::max);
        let mut take_forgotten = |rows: Rows<RowKey>| {
            let mut forgotten = rows.into_iter().filter(|(_, owner)| *owner == FORGOTTEN);
            forgotten.try_for_each(|(id, _)| owners.set(objects, id, Some(FORGOTTEN)))
        };
        let mut readings = Vec::<QuotaRow>::new();
        let mut take_quota =
            |days: Rows<Vec<QuotaRow>>| readings.extend(days.into_iter().flat_map(|day| day.1));
        for root in old.roots() {
            for shard in root.owners.chunks(1) {
                take_forgotten(old.rows(shard)?.0)?;
            }
            take_quota(old.rows(&root.quota)?.0);
        }
        if let Some(latest) = old.roots().next() {
            for (key, row) in old.rows::<TranscriptGaps>(&latest.gaps)?.0 {
                gaps.set(objects, key, Some(row))?;
            }
            for (key, row) in old.rows::<LossRow>(&latest.losses)?.0 {
                losses.set(objects, key, Some(row))?;
            }
        } else {
            old.each(ObjectKind::Owners, |_, _, shard| take_forgotten(shard.decoded()?))?;
            old.each(ObjectKind::Quota, |_, _, shard| shard.decoded().map(&mut take_quota))?;
        }
        self.contents.add_quota_rows(readings)
    }

    /// Tells whether every call that the files held is now either stored or noted as lost.
    fn take_sessions(&mut self, old: &OldFiles) -> Checked<bool> {
        let (mut listed, mut is_list_whole) = (Vec::<SessionRow>::new(), false);
        let mut roots = Vec::from_iter(old.roots());
        roots.dedup();
        for root in &roots {
            let (rows, is_whole) = old.rows(&root.sessions)?;
            listed.extend(rows.into_iter().map(|(_, row)| row));
            is_list_whole |= is_whole;
        }
        if roots.is_empty() {
            old.each(ObjectKind::Sessions, |_, _, shard| {
                listed.extend(shard.decoded::<Rows<SessionRow>>()?.into_iter().map(|(_, row)| row));
                Ok(())
            })?;
        }
        for session in &listed {
            self.take_listed(session, old)?;
        }
        if !is_list_whole {
            self.take_unlisted(old)?;
        }
        Ok(is_list_whole || roots.first().is_some_and(|latest| self.contents.root.calls >= latest.calls))
    }

    fn take_listed(&mut self, session: &SessionRow, old: &OldFiles) -> Checked<()> {
        let (mut calls, mut lost) = (Vec::new(), None);
        for block in &session.blocks {
            let notes = block.notes.map(|notes| old.get(notes)).transpose()?.flatten();
            match old.get(block.calls)? {
                Some(packed) => calls.append(&mut block::unpacked(&packed, notes.as_ref())?),
                None => lost.get_or_insert((block.first_at, block.last_at)).1 = block.last_at,
            }
        }
        if let Some((first_at, last_at)) = lost {
            let (agent, id) = (session.agent.clone(), session.id.clone());
            self.note_loss(LossRow::OfSession { agent, id, calls: session.calls(), first_at, last_at })?;
        }
        self.add(session, calls)
    }

    /// Finds the blocks by looking at every object.
    fn take_unlisted(&mut self, old: &OldFiles) -> Checked<()> {
        let mut sessions = BTreeMap::<(&str, String), Vec<(&ObjectFile, ObjectRef)>>::new();
        old.each(ObjectKind::Calls, |file, key, packed| {
            if let Some(StoredCall { call, .. }) = block::unpacked(&packed, None)?.first() {
                let blocks = sessions.entry((call.agent, call.session.to_string())).or_default();
                blocks.push((file, ObjectRef { key, digest: packed.digest() }));
            }
            Ok(())
        })?;
        for ((agent, id), blocks) in sessions {
            let mut calls = Vec::new();
            for (file, packed) in blocks {
                let notes =
                    unless_damaged(file.at(packed.key + 1))?.filter(|next| next.is(ObjectKind::Notes));
                if let Some(packed) = old.get(packed)? {
                    calls.append(&mut block::unpacked(&packed, notes.as_ref())?);
                }
            }
            self.add(&SessionRow { agent: agent.to_owned(), id, ..SessionRow::default() }, calls)?;
        }
        Ok(())
    }
}
