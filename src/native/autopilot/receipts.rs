//! The compactions that are the autopilot's doing, and what each has come to.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::{Engagement, Record};
use crate::agents::Agent;
use crate::base::text::{counted, dollars};
use crate::discovery::{self, Catalogue};
use crate::host::Source;
use crate::native::follow::{self, Extent, discover};
use crate::native::fs::machine::Machine;
use crate::native::fs::versioned::{self, Versioned};
use crate::native::fs::{files, places};
use crate::report::History;
use crate::restarts::{self, Restart};
use crate::{Error, Result, Session, Settings};

/// Claude Code deletes transcripts after these 30 days, and a receipt is worked out from its transcript.
pub const REACH: i64 = 30 * 86_400_000;
const VERSION: u32 = 1;
/// The last call before a compaction at a fixed size stands below that size by what its tools brought.
const NEAR_SIZE: f64 = 0.8;

/// A compaction that the hook let through because it paid. Times are in Unix milliseconds.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Passed {
    pub at: i64,
    pub transcript: PathBuf,
    pub is_subagent: bool,
    /// The time of the latest call in the transcript, which finds the compaction there later.
    pub last_call_at: Option<i64>,
    /// The context at which the client would have compacted alone.
    pub ceiling: u64,
}

impl Passed {
    fn file() -> Result<PathBuf> {
        Ok(places::data()?.join("autopilot/compactions.jsonl"))
    }

    /// Appends it in one write. The line break comes first, so that a torn line spoils no other.
    pub fn log(&self) -> Result<()> {
        let (path, entry) = (Self::file()?, Versioned { version: VERSION, content: self });
        let append = || {
            let line = format!("\n{}", serde_json::to_string(&entry)?);
            files::open_creating(&path, File::options().append(true))?.write_all(line.as_bytes())
        };
        append().map_err(files::failed("write", &path))
    }

    pub fn since(start: i64) -> Result<Vec<Self>> {
        let path = Self::file()?;
        let bytes =
            path.exists().then(|| std::fs::read(&path)).transpose().map_err(files::failed("read", &path))?;
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        let entries = text.lines().filter_map(|line| versioned::parse::<Self>(line, VERSION).ok());
        Ok(entries.filter(|passed| passed.at >= start).collect())
    }

    /// The hook may have seen the transcript a call behind.
    fn led_to(&self, restart: &Restart, history: &History) -> bool {
        let before = history.calls[..restart.call].iter().rev().take(2);
        self.last_call_at.is_some() && before.into_iter().any(|call| call.at == self.last_call_at)
    }
}

/// One compaction's account, and where it was.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub agent: Option<Agent>,
    pub session_id: Option<String>,
    pub project: Option<String>,
    pub file: String,
    pub is_subagent: bool,
    #[serde(flatten)]
    pub receipt: restarts::Receipt,
    /// `saved` less `cost`. A loss is negative.
    pub net: Option<f64>,
}

/// The receipts in one transcript: for what the hook `passed`, or for compactions at the `fixed` size.
fn of(file: &Path, session: &Session, passed: &[Passed], fixed: Option<&Engagement>) -> Vec<Entry> {
    let history = session.history();
    let passed: Vec<_> = passed.iter().filter(|passed| passed.transcript == file).collect();
    let is_at_size = |restart: &Restart| {
        fixed.and_then(|fixed| Some((fixed.size?, fixed.since))).is_some_and(|(size, since)| {
            let share = restart.before as f64 / size as f64;
            restart.previous_at >= Some(since) && (NEAR_SIZE..1.0 / NEAR_SIZE).contains(&share)
        })
    };
    let mut ours = restarts::measure(&history);
    ours.retain(|restart| {
        is_at_size(restart) || passed.iter().any(|passed| passed.led_to(restart, &history))
    });
    let ceiling = passed.iter().map(|passed| passed.ceiling).min().or(fixed.and_then(|fixed| fixed.ceiling));
    let entry = |receipt: restarts::Receipt| Entry {
        agent: session.agent(),
        session_id: session.id().map(str::to_owned),
        project: session.project().map(str::to_owned),
        file: file.display().to_string(),
        is_subagent: passed.iter().any(|passed| passed.is_subagent),
        net: receipt.net(),
        receipt,
    };
    restarts::receipts(&history, &ours, ceiling.unwrap_or(0)).into_iter().map(entry).collect()
}

/// The receipts from `start` on, the newest first. `skip` hears of each transcript that cannot be read.
pub fn since(start: i64, record: &Record, settings: &Settings, skip: &dyn Fn(&Error)) -> Result<Vec<Entry>> {
    let passed = Passed::since(start)?;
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
    let each = follow::read_each(&wanted, &catalogue, (settings, Extent::OwnHistory), skip, |entry, read| {
        of(&entry.source.path, &read.session, &passed, fixed(entry))
    });
    let mut entries: Vec<Entry> = each.into_iter().flatten().collect();
    entries.retain(|entry| entry.receipt.restart.at >= Some(start));
    entries.sort_by_key(|entry| Reverse((entry.receipt.restart.at, entry.receipt.calls)));
    // A fork repeats the compactions of its parent.
    entries.dedup_by_key(|entry| (entry.receipt.restart.at, entry.receipt.restart.before));
    Ok(entries)
}

/// What some compactions come to.
#[derive(Serialize)]
pub struct Total {
    pub compactions: usize,
    /// Those with an unknown price, which `net` leaves out.
    unpriced: usize,
    net: f64,
}

impl Total {
    pub fn since(start: i64, receipts: &[Entry]) -> Self {
        let recent = || receipts.iter().filter(|entry| entry.receipt.restart.at >= Some(start));
        Self {
            compactions: recent().count(),
            unpriced: recent().filter(|entry| entry.net.is_none()).count(),
            net: recent().filter_map(|entry| entry.net).fold(0.0, |sum, net| sum + net),
        }
    }

    pub fn in_words(&self, period: &str) -> String {
        let count = format!("{} {period}", counted(self.compactions as u64, "time"));
        let money =
            format!("about {} {}", dollars(self.net.abs()), if self.net < 0.0 { "lost" } else { "saved" });
        match self.unpriced {
            _ if self.compactions == 0 => format!("No compaction {period}."),
            0 => format!("Compacted {count}, {money}."),
            all if all == self.compactions => format!("Compacted {count}, at an unknown price."),
            some => format!("Compacted {count}, {money}, not counting {some} at an unknown price."),
        }
    }
}
