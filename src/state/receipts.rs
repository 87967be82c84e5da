//! The compactions that are the autopilot's doing, and what each has come to.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::autopilot::Engagement;
use super::stored::{StoredJson, text_if_present};
use crate::agents::Agent;
use crate::host::Host;
use crate::report::History;
use crate::restarts::{self, Restart};
use crate::{Result, Session};

/// Each line is a [`Passed`], with a version of its own.
pub const LOG: StoredJson = StoredJson { name: "autopilot/compactions.jsonl", version: 1 };
/// Claude Code deletes transcripts after these 30 days, and a receipt is worked out from its transcript.
pub const REACH: i64 = 30 * 86_400_000;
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
    pub fn since(host: &dyn Host, start: i64) -> Result<Vec<Self>> {
        let text = text_if_present(host, &LOG.path(host)?)?.unwrap_or_default();
        let entries = text.lines().filter_map(|line| LOG.parse::<Self>(line).ok());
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
pub struct CompactionReceipt {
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
pub fn in_session<Edit>(
    file: &Path,
    session: &Session,
    passed: &[Passed],
    fixed: Option<&Engagement<Edit>>,
) -> Vec<CompactionReceipt> {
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
    let entry = |receipt: restarts::Receipt| CompactionReceipt {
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

/// The receipts from `start` on, the newest first, and each once: a fork repeats the compactions of its parent.
pub fn in_order(mut entries: Vec<CompactionReceipt>, start: i64) -> Vec<CompactionReceipt> {
    entries.retain(|entry| entry.receipt.restart.at >= Some(start));
    entries.sort_by_key(|entry| std::cmp::Reverse((entry.receipt.restart.at, entry.receipt.calls)));
    entries.dedup_by_key(|entry| (entry.receipt.restart.at, entry.receipt.restart.before));
    entries
}

/// What some compactions come to.
#[derive(Serialize)]
pub struct Total {
    pub compactions: usize,
    /// Those with an unknown price, which `net` leaves out.
    pub unpriced: usize,
    pub net: f64,
}

impl Total {
    pub fn since(start: i64, receipts: &[CompactionReceipt]) -> Self {
        let recent = || receipts.iter().filter(|entry| entry.receipt.restart.at >= Some(start));
        Self {
            compactions: recent().count(),
            unpriced: recent().filter(|entry| entry.net.is_none()).count(),
            net: recent().filter_map(|entry| entry.net).fold(0.0, |sum, net| sum + net),
        }
    }
}
