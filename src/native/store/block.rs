//! Calls of one origin and one UTC day, packed into one row. A row for each call would take SQLite
//! several times as long to hand over as the pricing takes.

use rusqlite::types::Type;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::Tokens;
use crate::record::{Call, CallId, Usage};

/// The time of a call that has none.
pub(super) const UNDATED: i64 = i64::MIN;
pub(super) const DAY_MS: i64 = 86_400_000;

/// All of a call that its origin does not tell. This layout, in postcard's format, is part of the store's version.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Packed {
    #[serde(with = "postcard::fixint::le")]
    pub id: u64,
    pub at: i64,
    /// Input, cache read, five-minute write, one-hour write and output.
    counts: [u64; 5],
    context: u64,
    searches: u16,
    recorded_cost: Option<f64>,
}

impl Packed {
    pub fn of(call: &Call) -> Self {
        let Usage { at, tokens, context, searches, recorded_cost, .. } = call.usage;
        let counts =
            [tokens.input, tokens.cache_read, tokens.cache_write_5m, tokens.cache_write_1h, tokens.output];
        Self { id: call.id.0, at: at.unwrap_or(UNDATED), counts, context, searches, recorded_cost }
    }

    /// Turns any call of its origin into this one.
    pub fn onto<'a>(&self, call: &'a mut Call) -> &'a Call {
        let Self { id, at, counts, context, searches, recorded_cost } = *self;
        let [input, cache_read, cache_write_5m, cache_write_1h, output] = counts;
        let tokens = Tokens { input, cache_read, cache_write_5m, cache_write_1h, output };
        call.id = CallId(id);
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

pub(super) struct Block {
    pub key: i64,
    pub origin: i64,
    pub calls: Vec<Packed>,
}

impl Block {
    /// What [`Block::in_row`] reads.
    pub const SELECT: &str = "SELECT key, origin, calls FROM blocks";

    pub fn in_row(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let unreadable = |error| rusqlite::Error::FromSqlConversionFailure(2, Type::Blob, Box::new(error));
        let calls = postcard::from_bytes(row.get_ref(2)?.as_blob()?).map_err(unreadable)?;
        Ok(Self { key: row.get(0)?, origin: row.get(1)?, calls })
    }

    pub fn load(connection: &Connection, key: i64) -> rusqlite::Result<Self> {
        connection.prepare_cached(&format!("{} WHERE key = ?", Self::SELECT))?.query_row([key], Self::in_row)
    }

    /// The times of its first and its latest call.
    pub fn times(&self) -> Option<(i64, i64)> {
        let times = || self.calls.iter().map(|call| call.at);
        times().min().zip(times().max())
    }

    /// Writes it, or removes it if it has no call left.
    pub fn save(&self, connection: &Connection) -> rusqlite::Result<()> {
        let Some((first, last)) = self.times() else {
            return connection.execute("DELETE FROM blocks WHERE key = ?", [self.key]).map(drop);
        };
        let packed = postcard::to_stdvec(&self.calls).expect("a list of numbers can be written");
        let mut put = connection.prepare_cached("REPLACE INTO blocks VALUES (?, ?, ?, ?, ?)")?;
        put.execute(params![self.key, self.origin, first, last, packed]).map(drop)
    }
}
