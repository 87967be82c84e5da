//! Stores each call once, and streams those of a period.

use std::collections::HashMap;
use std::ops::Range;

use rusqlite::{Connection, params};

use super::block::{Block, DAY_MS, PackedCall, UNDATED};
use super::{HistoryStore, origins, sessions};
use crate::Result;
use crate::record::Call;

/// Completing one call rewrites its block, so a block stays small.
const MOST_CALLS_IN_BLOCK: usize = 256;

impl HistoryStore {
    /// Visits the calls that were made within `span`, in the order of time. It holds one day's at once.
    pub fn each_call(&self, span: Range<i64>, mut visit: impl FnMut(&Call)) -> Result<()> {
        let (mut origins, mut day) = (Vec::<Call>::new(), Vec::<(PackedCall, usize)>::new());
        let mut end_day = |origins: &mut Vec<Call>, day: &mut Vec<(PackedCall, usize)>| {
            day.sort_unstable_by_key(|(call, _)| (call.at, call.id));
            day.drain(..).for_each(|(call, origin)| visit(call.onto(&mut origins[origin])));
            origins.clear();
        };
        self.each_block(span, |origin, calls| {
            if day.first().zip(calls.first()).is_some_and(|((held, _), next)| held.day() != next.day()) {
                end_day(&mut origins, &mut day);
            }
            day.extend(calls.iter().map(|call| (call.clone(), origins.len())));
            origins.push(origin.clone());
        })?;
        end_day(&mut origins, &mut day);
        Ok(())
    }

    /// The same calls in no order, which is quicker.
    pub fn each_call_unordered(&self, span: Range<i64>, mut visit: impl FnMut(&Call)) -> Result<()> {
        self.each_block(span, |origin, calls| calls.iter().for_each(|call| visit(call.onto(origin))))
    }

    /// Visits each block's origin and its calls within `span`, one day after the other.
    fn each_block(&self, span: Range<i64>, mut visit: impl FnMut(&mut Call, &[PackedCall])) -> Result<()> {
        self.run(|connection| {
            let within = "WHERE first_at >= ? AND first_at < ? AND last_at >= ? ORDER BY first_at";
            let mut statement = connection.prepare(&format!("{} {within}", Block::SELECT))?;
            let limits = [span.start.saturating_sub(DAY_MS), span.end, span.start];
            let (mut origins, mut day) = (HashMap::new(), None);
            for block in statement.query_map(limits, Block::in_row)? {
                let mut block = block?;
                let own_day = block.calls.first().map(PackedCall::day);
                if std::mem::replace(&mut day, own_day) != own_day {
                    origins.clear();
                }
                let origin = match origins.get_mut(&block.origin) {
                    Some(origin) => origin,
                    None => origins.entry(block.origin).or_insert(origins::load(connection, block.origin)?),
                };
                block.calls.retain(|call| span.contains(&call.at));
                visit(origin, &block.calls);
            }
            Ok(())
        })
    }
}

/// Adds the calls that are new and not forgotten, and completes those that are known.
pub(super) fn add(connection: &Connection, calls: &[Call], forgotten_before: i64) -> rusqlite::Result<()> {
    let is_wanted = |call: &&Call| !call.is_inherited && call.usage.at.unwrap_or(UNDATED) >= forgotten_before;
    let known = add_new(connection, &Vec::from_iter(calls.iter().filter(is_wanted)))?;
    let completed = take_out_completed(connection, &known)?;
    add_new(connection, &Vec::from_iter(&completed)).map(drop)
}

/// Returns the calls whose ids were there already.
fn add_new<'a>(connection: &Connection, calls: &[&'a Call]) -> rusqlite::Result<Vec<&'a Call>> {
    let mut claim = connection.prepare_cached("INSERT OR IGNORE INTO call_ids VALUES (?, ?)")?;
    let mut last_key = connection.prepare_cached("SELECT ifnull(max(key), 0) FROM blocks")?;
    let (mut key, mut known): (i64, _) = (last_key.query_row([], |row| row.get(0))?, Vec::new());
    let day = |call: &Call| call.usage.at.map(|at| at.div_euclid(DAY_MS));
    let runs = calls.chunk_by(|one, other| day(one) == day(other) && origins::is_same(one, other));
    for run in runs.flat_map(|run| run.chunks(MOST_CALLS_IN_BLOCK)) {
        let mut new = Vec::new();
        for &call in run {
            match claim.execute(params![call.id.0 as i64, key + 1])? {
                0 => known.push(call),
                _ => new.push(PackedCall::of(call)),
            }
        }
        if new.is_empty() {
            continue;
        }
        key += 1;
        let session = sessions::key_of(connection, run[0].agent, &run[0].session)?;
        let block = Block { key, origin: origins::key_of(connection, session, run[0])?, calls: new };
        block.save(connection)?;
        if let Some(times) = block.times().filter(|(first, _)| *first != UNDATED) {
            sessions::widen(connection, session, times)?;
        }
    }
    Ok(known)
}

/// Removes the stored calls that these records tell more of, and returns them as they now stand.
fn take_out_completed(connection: &Connection, records: &[&Call]) -> rusqlite::Result<Vec<Call>> {
    let mut find = connection.prepare_cached("SELECT block FROM call_ids WHERE id = ?")?;
    let mut placed = Vec::new();
    for &record in records {
        let block: Option<i64> = find.query_row([record.id.0 as i64], |row| row.get(0))?;
        placed.extend(block.map(|block| (block, record)));
    }
    placed.sort_by_key(|(block, _)| *block);
    let mut completed = Vec::new();
    for records in placed.chunk_by(|one, other| one.0 == other.0) {
        let mut block = Block::load(connection, records[0].0)?;
        let (mut origin, before) = (origins::load(connection, block.origin)?, completed.len());
        block.calls.retain(|packed| {
            let Some((_, record)) = records.iter().find(|(_, record)| record.id.0 == packed.id) else {
                return true;
            };
            let stored = packed.onto(&mut origin);
            let news = Some(stored.completed_by(record)).filter(|call| call != stored);
            let stays = news.is_none();
            completed.extend(news);
            stays
        });
        if completed.len() > before {
            block.save(connection)?;
        }
    }
    let mut release = connection.prepare_cached("DELETE FROM call_ids WHERE id = ?")?;
    completed.iter().try_for_each(|call| release.execute([call.id.0 as i64]).map(drop))?;
    Ok(completed)
}
