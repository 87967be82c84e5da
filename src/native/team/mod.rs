//! A team's exports, read back as calls. Each call counts once, as in `docs/team-costs.sql`, at the cost that its
//! exporter gave it. Nothing here opens the user's own history.

mod cells;
mod csv;
mod fields;
mod listing;
mod parquet;
mod repeats;
mod report;
mod runs;

use std::path::{Path, PathBuf};

pub use fields::Detail;
use jiff::tz::TimeZone;
pub use listing::{Listing, holds_exports};
use rayon::prelude::*;
use runs::{Packing, Run};

use crate::base::text::count;
use crate::{Error, Result};

/// A row takes about 32 bytes of memory.
const MOST_ROWS: u64 = 25_000_000;
/// A CSV's rows are not counted before it is read, and are seldom shorter than this.
const CSV_ROW_BYTES: u64 = 250;

/// The calls of some exports, packed in memory.
pub struct Team {
    /// In the order of their sessions' ids.
    runs: Vec<Run>,
    /// How many files were read.
    files: u64,
    repeated_rows: u64,
    /// Why each of the other files does not count.
    pub skipped: Vec<Error>,
}

/// What to read of the exports.
#[derive(Clone)]
pub struct Reading {
    pub detail: Detail,
    /// The zone in which each call is to fall on the day that its exporter gave it. With none, it keeps its time.
    pub keeps_days_in: Option<TimeZone>,
}

/// Why a file does not count, as the rest of a sentence that starts with its name.
type Cause = String;

impl Team {
    /// A file counts whole or not at all. It is an error if none does.
    pub fn read(listing: &Listing, reading: &Reading) -> Result<Self> {
        refuse_too_many(listing)?;
        let tables: Vec<_> =
            listing.files.par_iter().with_max_len(1).map(|file| read_file(&file.path, reading)).collect();
        let (mut runs, mut files, mut skipped) = (Vec::new(), 0, Vec::new());
        let mut skip = |path: &PathBuf, cause: &str| {
            skipped.push(Error::Refused(format!("{} {cause}", path.display())));
        };
        for (file, table) in listing.files.iter().zip(tables) {
            match table {
                Ok(table) => {
                    runs.extend(table.finish(files));
                    files += 1;
                }
                Err(cause) => skip(&file.path, &cause),
            }
        }
        for (path, cause) in &listing.others {
            skip(path, cause);
        }
        if files == 0 {
            let first = skipped.first().map(|error| format!(": {error}")).unwrap_or_default();
            return Err(Error::Refused(format!("found no export that can be read{first}")));
        }
        let repeated_rows = repeats::strike_out(&mut runs);
        runs.sort_by(|one, other| one.session_key().cmp(&other.session_key()));
        Ok(Self { runs, files, repeated_rows, skipped })
    }
}

fn read_file<'a>(path: &Path, reading: &'a Reading) -> std::result::Result<Packing<'a>, Cause> {
    let mut table =
        if parquet::is_one(path) { parquet::read(path, reading) } else { csv::read(path, reading) }?;
    table.shrink();
    Ok(table)
}

fn refuse_too_many(listing: &Listing) -> Result<()> {
    let rows_of = |file: &listing::Listed| match parquet::is_one(&file.path) {
        true => parquet::rows(&file.path).unwrap_or(0),
        false => file.bytes / CSV_ROW_BYTES,
    };
    let rows = listing.files.iter().map(rows_of).fold(0, u64::saturating_add);
    if rows <= MOST_ROWS {
        return Ok(());
    }
    Err(Error::Refused(format!(
        "these exports have about {} rows, and carrycost reads up to {}. Give it fewer files, or use DuckDB or \
         Spark, as docs/reference/teams.md shows",
        count(rows),
        count(MOST_ROWS)
    )))
}

fn unreadable(error: impl std::fmt::Display) -> Cause {
    format!("cannot be read: {error}")
}
