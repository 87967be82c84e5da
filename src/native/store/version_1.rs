//! Reads version 1 of the store, whose tables have no checksums, into a store that is being built.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::block::{Figures, Origin, StoredCall};
use super::builder::StoreBuilder;
use super::contents::{Contents, FORGOTTEN, LossRow, QuotaRow, ReaderVersion, SessionRow, SourceRow};
use super::fault::{Checked, Fault, unless_damaged};
use super::notes;
use super::objects::ObjectFile;
use super::table::RowKey;
use crate::native::now;
use crate::record::masking::mask_call;
use crate::secrets;

/// The readers that filled it.
const READER: ReaderVersion = 2;
const BLOCKS: &str = "SELECT key, origin, calls FROM blocks WHERE key >= ? ORDER BY key";

/// Goes by the tables, since the version's mark may be what is damaged.
pub(super) fn is_its_layout(file: &ObjectFile) -> Checked<bool> {
    Ok(unless_damaged(file.run(|connection| connection.prepare(BLOCKS).map(drop)))?.is_some())
}

/// Checks that each call is whole, and is where the list of ids says.
pub(super) fn check(file: &ObjectFile) -> Checked<()> {
    let (mut calls, mut has_origins) = (0, true);
    let origins = origins(file, &sessions(file)?)?;
    let is_read = file.each_readable_row(BLOCKS, block_in, |_, (origin, figures)| {
        calls += figures.len() as i64;
        has_origins &= origins.contains_key(&origin);
        Ok(())
    })?;
    let count = "SELECT count(block) FROM call_ids";
    let listed: i64 = file.run(|connection| connection.query_row(count, [], |row| row.get(0)))?;
    let is_whole = is_read && has_origins && calls == listed;
    if is_whole { Ok(()) } else { Err(Fault::damaged("some of its calls are missing")) }
}

pub(super) fn take_forgotten(file: &ObjectFile, contents: &mut Contents) -> Checked<()> {
    let Contents { objects, root, owners, .. } = contents;
    let moments = "SELECT at FROM forgotten_before WHERE at >= ? ORDER BY at";
    file.each_readable_row(
        moments,
        |_| Ok(()),
        |at, ()| {
            root.forgotten_before = root.forgotten_before.max(at.min(now()));
            Ok(())
        },
    )?;
    let ids = "SELECT id FROM call_ids WHERE id >= ? AND block IS NULL ORDER BY id";
    file.each_readable_row(ids, |_| Ok(()), |id, ()| owners.set(objects, RowKey(id as u64), Some(FORGOTTEN)))
        .map(drop)
}

pub(super) fn take_calls(file: &ObjectFile, builder: &mut StoreBuilder) -> Checked<()> {
    let sessions = sessions(file)?;
    let origins = origins(file, &sessions)?;
    let mut blocks = BTreeMap::<i64, Vec<i64>>::new();
    let are_blocks_read = file.each_readable_row(BLOCKS, block_in, |key, (origin, _)| {
        if let Some((session, _)) = origins.get(&origin) {
            blocks.entry(*session).or_default().push(key);
        }
        Ok(())
    })?;
    for (session, keys) in blocks {
        let mut calls = Vec::new();
        for key in keys {
            calls.extend(unless_damaged(calls_in(file, key, &origins))?.unwrap_or_default());
        }
        builder.add(&sessions[&session], calls)?;
    }
    take_quota_and_sources(file, &mut builder.contents)?;
    let Contents { objects, owners, .. } = &mut builder.contents;
    let (mut ids, listed) =
        (Vec::new(), "SELECT id FROM call_ids WHERE id >= ? AND block NOT NULL ORDER BY id");
    let are_ids_read = file.each_readable_row(
        listed,
        |_| Ok(()),
        |id, ()| {
            let id = RowKey(id as u64);
            ids.extend(owners.get(objects, id)?.is_none().then_some(id));
            Ok(())
        },
    )?;
    if !are_ids_read && !are_blocks_read {
        builder.note_loss(LossRow::Unknown { mended_at: now() })?;
    }
    // In a whole file, an id with no call in the new store is that of one which the store has under another.
    let is_damaged = unless_damaged(check(file))?.is_none();
    if is_damaged && !ids.is_empty() {
        builder.note_loss(LossRow::Calls { ids, mended_at: now() })
    } else {
        Ok(())
    }
}

fn take_quota_and_sources(file: &ObjectFile, contents: &mut Contents) -> Checked<()> {
    let mut readings = Vec::new();
    let query =
        "SELECT at, agent, window_minutes, used_percent, resets_at FROM quota WHERE at >= ? ORDER BY at";
    let reading = |row: &rusqlite::Row| {
        let (at, agent, window_minutes, used_percent, resets_at) = row.try_into()?;
        let account = Default::default();
        Ok(QuotaRow { agent, at, window_minutes, used_percent, resets_at, account, lists_plan: false })
    };
    file.each_readable_row(query, reading, |_, reading| {
        readings.push(reading);
        Ok(())
    })?;
    contents.add_quota_rows(readings)?;
    let query = "SELECT source, state FROM sources WHERE source >= ? ORDER BY source";
    file.each_readable_row(
        query,
        |row| row.get::<_, i64>(1),
        |source, state| {
            let row = SourceRow { state: state as u64, reader: READER, checkpoint: None };
            contents.sources.set(&contents.objects, RowKey(source as u64), Some(row))
        },
    )
    .map(drop)
}

fn sessions(file: &ObjectFile) -> Checked<HashMap<i64, SessionRow>> {
    let query = "SELECT key, agent, id, title, forked_from FROM sessions WHERE key >= ? ORDER BY key";
    let session = |row: &rusqlite::Row| {
        let (_, agent, id, title, forked_from): (i64, _, _, Option<String>, _) = row.try_into()?;
        let title = title.map(|title| secrets::masked(&title).into_owned());
        Ok(SessionRow { agent, id, title, forked_from, ..SessionRow::default() })
    };
    let mut sessions = HashMap::new();
    file.each_readable_row(query, session, |key, session| {
        sessions.insert(key, session);
        Ok(())
    })?;
    Ok(sessions)
}

/// Each origin's session, and a call with all that it tells.
type Origins = HashMap<i64, (i64, StoredCall)>;

fn origins(file: &ObjectFile, sessions: &HashMap<i64, SessionRow>) -> Checked<Origins> {
    let query = "SELECT key, session, thread, kind, project, branch, model, tier, region, miss_reason \
                 FROM origins WHERE key >= ? ORDER BY key";
    let origin = |row: &rusqlite::Row| {
        let optional = |column| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str_or_null()?);
        let text = |column| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str()?);
        let origin = Origin {
            reader: READER,
            thread: text(2)?,
            kind: text(3)?,
            project: optional(4)?,
            branch: optional(5)?,
            model: text(6)?,
            tier: text(7)?,
            region: text(8)?,
            miss_reason: optional(9)?,
        };
        let key = row.get(1)?;
        Ok(sessions.get(&key).map(|session| (key, origin.call(&session.agent, &Arc::from(&*session.id)))))
    };
    let mut origins = Origins::new();
    file.each_readable_row(query, origin, |key, origin| {
        origins.extend(origin.map(|origin| (key, origin)));
        Ok(())
    })?;
    Ok(origins)
}

fn block_in(row: &rusqlite::Row) -> rusqlite::Result<(i64, Vec<Figures>)> {
    let figures = postcard::from_bytes(row.get_ref(2)?.as_blob()?);
    Ok((row.get(1)?, figures.map_err(|error| rusqlite::Error::ToSqlConversionFailure(Box::new(error)))?))
}

/// Version 1 stored a key in a branch, a path or a command as it was, so the calls are masked on the way.
fn calls_in(file: &ObjectFile, key: i64, origins: &Origins) -> Checked<Vec<StoredCall>> {
    let (origin, figures) =
        file.run(|connection| connection.prepare_cached(BLOCKS)?.query_row([key], block_in))?;
    let packed_notes = unless_damaged(file.run(|connection| {
        let mut find = connection.prepare_cached("SELECT notes FROM notes WHERE block = ?")?;
        find.query_row([key], |row| row.get::<_, Vec<u8>>(0))
    }))?;
    let mut notes =
        packed_notes.and_then(|bytes| notes::unpacked(&bytes).ok()).unwrap_or_default().into_iter();
    let Some((_, origin)) = origins.get(&origin) else { return Ok(Vec::new()) };
    let call = |figures: Figures| {
        let mut stored = origin.clone();
        figures.onto(&mut stored.call);
        stored.call.note = notes.next().flatten();
        mask_call(&mut stored.call);
        stored
    };
    Ok(figures.into_iter().map(call).collect())
}
