//! Logs the compactions that the hook lets through, and reads the transcripts that have receipts.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use super::record::Record;
use crate::discovery::{self, Catalogue};
use crate::host::Source;
use crate::native::follow::{self, Extent, discover};
use crate::native::fs::files;
use crate::native::fs::machine::Machine;
use crate::native::fs::versioned::Versioned;
use crate::state::receipts::{self, LOG};
pub use crate::state::receipts::{CompactionReceipt as Entry, Passed, REACH, Total};
use crate::{Error, Result, Settings};

impl Passed {
    /// Appends it in one write. The line break comes first, so that a torn line spoils no other.
    pub fn log(&self) -> Result<()> {
        let (path, entry) = (LOG.path(&Machine)?, Versioned { version: LOG.version, content: self });
        let append = || {
            let line = format!("\n{}", serde_json::to_string(&entry)?);
            files::open_creating(&path, File::options().append(true))?.write_all(line.as_bytes())
        };
        append().map_err(files::failed("write", &path))
    }
}

/// The receipts from `start` on, the newest first. `skip` hears of each transcript that cannot be read.
pub fn since(start: i64, record: &Record, settings: &Settings, skip: &dyn Fn(&Error)) -> Result<Vec<Entry>> {
    let passed = Passed::since(&Machine, start)?;
    let fixed = |entry: &discovery::Entry| {
        let engagement = record.engagement(entry.outline.agent?)?;
        (engagement.size.is_some() && entry.active_at() >= start.max(engagement.since)).then_some(engagement)
    };
    let has_fixed = record.on.iter().any(|engagement| engagement.size.is_some());
    let mut catalogue = if has_fixed { discover::catalogue()? } else { Catalogue::default() };
    let logged: BTreeSet<&Path> = passed.iter().map(|passed| &*passed.transcript).collect();
    for source in logged.iter().filter(|file| file.is_file()).map(Source::lines) {
        if catalogue.entry(&source).is_none() {
            catalogue.add(source, &Machine);
        }
    }
    let is_wanted =
        |entry: &&discovery::Entry| logged.contains(&*entry.source.path) || fixed(entry).is_some();
    let wanted: Vec<_> = catalogue.entries().iter().filter(is_wanted).collect();
    let each =
        follow::read_each(&wanted, &catalogue, (settings, Extent::OWN_HISTORY), skip, |entry, read| {
            receipts::in_session(&entry.source.path, &read.session, &passed, fixed(entry))
        });
    Ok(receipts::in_order(each.into_iter().flatten().collect(), start))
}
