//! Calls of one origin and one UTC day, packed into one row. A row for each call would take SQLite
//! several times as long to hand over as the pricing takes.

use std::sync::Arc;

use rusqlite::types::Type;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::notes;
use crate::Tokens;
use crate::record::{Call, CallId, Note, Usage};

/// The time of a call that has none.
pub(super) const UNDATED: i64 = i64::MIN;
pub(super) const DAY_MS: i64 = 86_400_000;

/// All of a call that its origin does not tell. This layout, in postcard's format, is part of the store's version.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PackedCall {
    #[serde(with = "postcard::fixint::le")]
    pub id: u64,
    pub at: i64,
    /// Input, cache read, five-minute write, one-hour write and output.
    counts: [u64; 5],
    context: u64,
    searches: u16,
    recorded_cost: Option<f64>,
    /// Stored apart, and there only if the block was read with its notes.
    #[serde(skip)]
    note: Option<Arc<Note>>,
}

impl PackedCall {
    pub fn of(call: &Call) -> Self {
        let Usage { at, tokens, context, searches, recorded_cost, .. } = call.usage;
        let counts =
            [tokens.input, tokens.cache_read, tokens.cache_write_5m, tokens.cache_write_1h, tokens.output];
        Self {
            id: call.id.0,
            at: at.unwrap_or(UNDATED),
            counts,
            context,
            searches,
            recorded_cost,
            note: call.note.clone(),
        }
    }

    /// Writes its fields over `call`, which already has those of its origin. Reusing one `Call` spares allocations.
    pub fn onto<'a>(&self, call: &'a mut Call) -> &'a Call {
        let Self { id, at, counts, context, searches, recorded_cost, .. } = *self;
        let [input, cache_read, cache_write_5m, cache_write_1h, output] = counts;
        let tokens = Tokens { input, cache_read, cache_write_5m, cache_write_1h, output };
        (call.id, call.note) = (CallId(id), self.note.clone());
        call.usage = Usage {
            at: (at != UNDATED).then_some(at),
            tokens,
            context,
            searches,
            recorded_cost,
            ..call.usage
        };
        call
    }

    pub fn day(&self) -> i64 {
        self.at.div_euclid(DAY_MS)
    }
}

/// One row of the `blocks` table.
pub(super) struct Block {
    pub key: i64,
    pub origin: i64,
    pub calls: Vec<PackedCall>,
}

impl Block {
    /// What [`Block::in_row`] reads.
    pub const SELECT: &str = "SELECT key, origin, calls FROM blocks";
    /// What [`Block::in_noted_row`] reads.
    pub const SELECT_NOTED: &str =
        "SELECT key, origin, calls, notes FROM blocks LEFT JOIN notes ON block = key";

    pub fn in_row(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let calls = postcard::from_bytes(row.get_ref(2)?.as_blob()?).map_err(unreadable)?;
        Ok(Self { key: row.get(0)?, origin: row.get(1)?, calls })
    }

    pub fn in_noted_row(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let mut block = Self::in_row(row)?;
        if let Some(packed) = row.get_ref(3)?.as_blob_or_null()? {
            let notes = notes::unpacked(packed).map_err(unreadable)?;
            block.calls.iter_mut().zip(notes).for_each(|(call, note)| call.note = note);
        }
        Ok(block)
    }

    /// With its notes.
    pub fn load(connection: &Connection, key: i64) -> rusqlite::Result<Self> {
        connection
            .prepare_cached(&format!("{} WHERE key = ?", Self::SELECT_NOTED))?
            .query_row([key], Self::in_noted_row)
    }

    /// The times of its first and its latest call.
    pub fn times(&self) -> Option<(i64, i64)> {
        let times = || self.calls.iter().map(|call| call.at);
        times().min().zip(times().max())
    }

    /// Writes it, or removes it if it has no call left.
    pub fn save(&self, connection: &Connection) -> rusqlite::Result<()> {
        if self.calls.iter().any(|call| call.note.is_some()) {
            let packed = notes::packed(self.calls.iter().map(|call| call.note.as_deref()));
            connection
                .prepare_cached("REPLACE INTO notes VALUES (?, ?)")?
                .execute(params![self.key, packed])?;
        } else {
            connection.prepare_cached("DELETE FROM notes WHERE block = ?")?.execute([self.key])?;
        }
        let Some((first, last)) = self.times() else {
            return connection.execute("DELETE FROM blocks WHERE key = ?", [self.key]).map(drop);
        };
        let packed = postcard::to_stdvec(&self.calls).expect("a list of numbers can be written");
        let mut put = connection.prepare_cached("REPLACE INTO blocks VALUES (?, ?, ?, ?, ?)")?;
        put.execute(params![self.key, self.origin, first, last, packed]).map(drop)
    }
}

fn unreadable(error: postcard::Error) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(2, Type::Blob, Box::new(error))
}
