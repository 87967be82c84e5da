//! Stores each call once, and streams those of a period.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{Store, sessions};
use crate::record::{Call, CallId, Region, ThreadKind, Tier, Usage};
use crate::{Agent, Result, Tokens};

/// The time of a call that has none.
pub(super) const UNDATED: i64 = i64::MIN;
const COLUMNS: &str = "at, id, origin, input, cache_read, cache_write_5m, cache_write_1h, output, context, searches, recorded_cost";

impl Store {
    /// Visits the calls that were made within `span`, in the order of time.
    pub fn each_call(&self, span: Range<i64>, mut visit: impl FnMut(&Call)) -> Result<()> {
        self.run(|connection| {
            let mut statement = connection
                .prepare(&format!("SELECT {COLUMNS} FROM calls WHERE at >= ? AND at < ? ORDER BY at"))?;
            let mut rows = statement.query([span.start, span.end])?;
            let mut origins = HashMap::<i64, Call, foldhash::fast::RandomState>::default();
            while let Some(row) = rows.next()? {
                let call = match origins.entry(row.get(2)?) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(place) => {
                        let call = origin(connection, *place.key())?;
                        place.insert(call)
                    }
                };
                fill(call, row)?;
                visit(call);
            }
            Ok(())
        })
    }

    /// Every project that has a call.
    pub fn projects(&self) -> Result<Vec<String>> {
        self.run(|connection| {
            let query = "SELECT DISTINCT project FROM origins WHERE project NOT NULL ORDER BY 1";
            connection.prepare(query)?.query_map([], |row| row.get(0))?.collect()
        })
    }
}

/// A call with all that its origin tells, and no usage yet.
fn origin(connection: &Connection, key: i64) -> rusqlite::Result<Call> {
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
        })
    })
}

/// A later release may have stored an agent that this one does not know.
pub(super) fn agent_key(stored: &str) -> &'static str {
    Agent::named(stored).map_or("other", Agent::key)
}

fn fill(call: &mut Call, row: &Row) -> rusqlite::Result<()> {
    let number = |column| Ok::<_, rusqlite::Error>(row.get_ref_unwrap(column).as_i64()?);
    call.id = CallId(number(1)? as u64);
    call.usage = Usage {
        at: Some(number(0)?).filter(|at| *at != UNDATED),
        tokens: Tokens {
            input: number(3)? as u64,
            cache_read: number(4)? as u64,
            cache_write_5m: number(5)? as u64,
            cache_write_1h: number(6)? as u64,
            output: number(7)? as u64,
        },
        context: number(8)? as u64,
        searches: number(9)? as u16,
        recorded_cost: row.get_ref_unwrap(10).as_f64_or_null()?,
        ..call.usage
    };
    Ok(())
}

/// Adds the calls that are new and not forgotten, and completes those that are known.
pub(super) fn add(connection: &Connection, calls: &[Call], forgotten_before: i64) -> rusqlite::Result<()> {
    let mut find = connection.prepare_cached(&format!("SELECT {COLUMNS} FROM calls WHERE id = ?"))?;
    let mut is_forgotten = connection.prepare_cached("SELECT 1 FROM forgotten_calls WHERE id = ?")?;
    let mut put = connection.prepare_cached(&format!(
        "INSERT OR REPLACE INTO calls ({COLUMNS}) VALUES (?,?,?,?,?,?,?,?,?,?,?)"
    ))?;
    let mut run: Option<Run> = None;
    for call in calls.iter().filter(|call| !call.is_inherited) {
        let id = call.id.0 as i64;
        let stored = |row: &Row| {
            let mut known = origin(connection, row.get(2)?)?;
            fill(&mut known, row).map(|()| known)
        };
        let completed;
        let call = match find.query_row([id], stored).optional()? {
            Some(known) => {
                completed = known.completed_by(call);
                if completed == known {
                    continue;
                }
                &completed
            }
            None if call.usage.at.unwrap_or(UNDATED) < forgotten_before || is_forgotten.exists([id])? => {
                continue;
            }
            None => call,
        };
        run.take_if(|run| !has_same_origin(&run.first, call)).map(|run| run.end(connection)).transpose()?;
        let run = match &mut run {
            Some(run) => run,
            none => none.insert(Run::begin(connection, call)?),
        };
        run.note(call.usage.at);
        let Usage { at, tokens, context, searches, recorded_cost, .. } = call.usage;
        put.execute(params![
            at.unwrap_or(UNDATED),
            id,
            run.origin,
            tokens.input as i64,
            tokens.cache_read as i64,
            tokens.cache_write_5m as i64,
            tokens.cache_write_1h as i64,
            tokens.output as i64,
            context as i64,
            searches,
            recorded_cost,
        ])?;
    }
    run.map_or(Ok(()), |run| run.end(connection))
}

fn has_same_origin(one: &Call, other: &Call) -> bool {
    (one.agent, &one.session, &one.thread, one.kind)
        == (other.agent, &other.session, &other.thread, other.kind)
        && (&one.project, &one.branch, &one.model) == (&other.project, &other.branch, &other.model)
        && (one.usage.tier, one.usage.region) == (other.usage.tier, other.usage.region)
        && one.miss_reason == other.miss_reason
}

/// Calls in a row that have one origin.
struct Run {
    first: Call,
    session: i64,
    origin: i64,
    times: Option<(i64, i64)>,
}

impl Run {
    fn begin(connection: &Connection, call: &Call) -> rusqlite::Result<Self> {
        let session = sessions::key_of(connection, call.agent, &call.session)?;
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
        let origin = match find.query_row(values, |row| row.get(0)).optional()? {
            Some(key) => key,
            None => connection
                .prepare_cached("INSERT INTO origins VALUES (NULL,?,?,?,?,?,?,?,?,?)")?
                .insert(values)?,
        };
        Ok(Self { first: call.clone(), session, origin, times: None })
    }

    fn note(&mut self, at: Option<i64>) {
        if let Some(at) = at {
            self.times = Some(self.times.map_or((at, at), |(first, last)| (first.min(at), last.max(at))));
        }
    }

    fn end(self, connection: &Connection) -> rusqlite::Result<()> {
        self.times.map_or(Ok(()), |times| sessions::widen(connection, self.session, times))
    }
}
