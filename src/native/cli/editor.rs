//! What the VS Code extension asks of the binary, which alone reads the history.

use jiff::tz::TimeZone;
use serde_json::json;

use super::output;
use crate::native::audit::overview;
use crate::native::now;
use crate::native::output::json;
use crate::native::store::HistoryStore;
use crate::overview::OverviewQuery;
use crate::query::Day;
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    /// The version of the core in the extension, whose pages draw only that version's overview
    version: String,
    /// The body of `POST /api/overview`
    query: String,
}

/// Prints the overview that `carrycost view` shows, with a message for each file that it had to leave out.
pub fn run(Arguments { version, query }: &Arguments, settings: &Settings) -> Result<()> {
    let own = env!("CARGO_PKG_VERSION");
    if version != own {
        return Err(Error::Refused(format!(
            "it is version {own}, and the extension {version}; update the older one"
        )));
    }
    let asked: OverviewQuery =
        serde_json::from_str(query).map_err(|error| Error::cannot("read the query", error))?;
    let zone = TimeZone::system();
    let query = asked.read(Day::at(now(), &zone))?;
    let (store, skipped) = HistoryStore::caught_up(&[])?;
    let overview = overview::private(&store, &query, &zone, settings)?;
    let skipped = Vec::from_iter(skipped.iter().map(Error::to_string));
    output::print(&json::text(&json!({"overview": overview, "skipped": skipped})))
}
