//! An origin is what many calls have in common, stored once: their session, thread, project, branch, model, tier,
//! region and reason for a cache miss.

use rusqlite::{Connection, OptionalExtension, params};

use super::HistoryStore;
use super::sessions::agent_key;
use crate::Result;
use crate::record::{Call, CallId, Region, ThreadKind, Tier, Usage};

impl HistoryStore {
    /// Every project that has a call.
    pub fn projects(&self) -> Result<Vec<String>> {
        self.run(|connection| {
            let query = "SELECT DISTINCT project FROM origins WHERE project NOT NULL ORDER BY 1";
            connection.prepare(query)?.query_map([], |row| row.get(0))?.collect()
        })
    }
}

/// A call with all that its origin tells, and no usage yet.
pub(super) fn load(connection: &Connection, key: i64) -> rusqlite::Result<Call> {
    let mut statement = connection.prepare_cached(
        "SELECT agent, id, thread, kind, project, branch, model, tier, region, miss_reason \
         FROM origins JOIN sessions ON sessions.key = session WHERE origins.key = ?",
    )?;
    statement.query_row([key], |row| {
        let text = |column| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str()?);
        let (kind, region) = (text(3)?, if text(8)? == "us" { Region::Us } else { Region::Global });
        Ok(Call {
            id: CallId(0),
            agent: agent_key(text(0)?),
            session: row.get(1)?,
            thread: row.get(2)?,
            kind: ThreadKind::ALL
                .iter()
                .copied()
                .find(|known| known.key() == kind)
                .unwrap_or(ThreadKind::Aside),
            project: row.get(4)?,
            branch: row.get(5)?,
            model: row.get(6)?,
            usage: Usage { tier: Tier::named(text(7)?), region, ..Usage::default() },
            miss_reason: row.get(9)?,
            is_inherited: false,
            note: None,
        })
    })
}

pub(super) fn is_same(one: &Call, other: &Call) -> bool {
    (one.agent, &one.session, &one.thread, one.kind)
        == (other.agent, &other.session, &other.thread, other.kind)
        && (&one.project, &one.branch, &one.model) == (&other.project, &other.branch, &other.model)
        && (one.usage.tier, one.usage.region) == (other.usage.tier, other.usage.region)
        && one.miss_reason == other.miss_reason
}

/// The key of a call's origin, which is added if it is new.
pub(super) fn key_of(connection: &Connection, session: i64, call: &Call) -> rusqlite::Result<i64> {
    let values = params![
        session,
        call.thread,
        call.kind.key(),
        call.project,
        call.branch,
        call.model,
        call.usage.tier.key(),
        call.usage.region.key(),
        call.miss_reason,
    ];
    let mut find = connection.prepare_cached(
        "SELECT key FROM origins WHERE session = ? AND thread = ? AND kind = ? AND project IS ? \
             AND branch IS ? AND model = ? AND tier = ? AND region = ? AND miss_reason IS ?",
    )?;
    Ok(match find.query_row(values, |row| row.get(0)).optional()? {
        Some(key) => key,
        None => connection
            .prepare_cached("INSERT INTO origins VALUES (NULL,?,?,?,?,?,?,?,?,?)")?
            .insert(values)?,
    })
}
