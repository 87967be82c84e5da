//! The compactions that are the autopilot's doing, and what each has come to.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::Engagement;
use crate::agents::Agent;
use crate::native::versioned::{self, Versioned};
use crate::native::{files, places};
use crate::report::History;
use crate::restarts::{self, Restart};
use crate::{Result, Session};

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
pub fn of(file: &Path, session: &Session, passed: &[Passed], fixed: Option<&Engagement>) -> Vec<Entry> {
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
        agent: session.any_agent(),
        session_id: session.id().map(str::to_owned),
        project: session.project().map(str::to_owned),
        file: file.display().to_string(),
        is_subagent: passed.iter().any(|passed| passed.is_subagent),
        net: receipt.net(),
        receipt,
    };
    restarts::receipts(&history, &ours, ceiling.unwrap_or(0)).into_iter().map(entry).collect()
}
