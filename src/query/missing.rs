//! What a report on many sessions leaves out, so that its total is a lower bound.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Query, SavedOutputs};
use crate::Session;
use crate::base::key::{Key, KeySet, combine, key_of};
use crate::discovery::Entry;
use crate::pricing::Prices;
use crate::record::{Call, Gaps};

/// More sessions than this are counted and not named.
const MOST_SESSIONS_NAMED: usize = 20;

/// All that is known to be left out of a total. Every count is 0 when the total is whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Missing {
    /// Files and folders that could not be read.
    pub unreadable_files: u64,
    /// How many of the period's sessions have files that lack something.
    pub incomplete_sessions: u64,
    /// The ids of the first twenty of them.
    pub incomplete_session_ids: Vec<String>,
    /// The keys of the ids of all of them.
    #[serde(skip)]
    pub(crate) incomplete_keys: KeySet,
    /// What they lack, together.
    pub gaps: Gaps,
    /// Calls with no time, which are in no period that has a first day.
    pub undated: CallsLeftOut,
    /// Calls dated after today, which are in no period that ends today.
    pub postdated: CallsLeftOut,
    /// What damage to the history took.
    pub lost: Vec<LostCalls>,
    /// What saved outputs could not tell; absent where none was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub outputs: Option<SavedOutputs>,
    /// Set when the calls come from a team's exports.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub exports: Option<ExportsRead>,
}

/// The exports that a team's report was made from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ExportsRead {
    /// How many files count.
    pub files: u64,
    /// The rows that were left out because another holds the same call, whatever their dates.
    pub repeated_rows: u64,
    /// The files with a call that counts, and that cannot tell pull requests, floors or cache misses.
    pub version_1_files: u64,
}

/// Some calls that are known, and are not in the total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CallsLeftOut {
    /// How many there are.
    pub calls: u64,
    /// The US dollars of those that have a price.
    pub priced_cost: f64,
}

/// Calls that neither the history's copy nor a transcript could give back. Times are Unix milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LostCalls {
    /// Their session's id, if that is known.
    pub session: Option<String>,
    /// How many they were, if that is known.
    pub calls: Option<u64>,
    /// None of them is earlier.
    pub first_at: Option<i64>,
    /// None of them is later.
    pub last_at: i64,
}

/// What one transcript lacked when it was last read, and which reports that bears on.
/// The history stores it, so this layout is part of the store's version.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TranscriptGaps {
    agent: String,
    /// The session that pays.
    pub session: String,
    /// Tells a child that is read without its parent from the session's other files.
    thread: Key,
    /// A digest of the project's path.
    pub project: Option<Key>,
    first_at: i64,
    pub last_at: i64,
    skipped_lines: u64,
    cut_files: u64,
    /// The unknown children in the low 32 bits, and the unknown calls in the high.
    unknown: u64,
}

impl TranscriptGaps {
    /// Of a session that was read from `entry`.
    pub fn of(session: &Session, entry: &Entry) -> Self {
        let (info, Gaps { skipped_lines, cut_files, unknown_children, unknown_calls }) =
            (session.info(), session.gaps());
        // A line that cannot be read has no time, nor has an unknown call, so each may be as late as the file.
        let written_at = if skipped_lines + unknown_calls > 0 { entry.stamp.modified_at() } else { i64::MIN };
        Self {
            agent: session.agent().map(|agent| agent.key().to_owned()).unwrap_or_default(),
            session: info.id.clone().unwrap_or_default(),
            thread: key_of(info.id.as_deref().unwrap_or_default()),
            project: session.repository().map(key_of),
            first_at: info.began_at.unwrap_or(i64::MAX).min(entry.active_at()),
            last_at: entry.active_at().max(written_at),
            skipped_lines,
            cut_files,
            unknown: unknown_calls << 32 | unknown_children,
        }
    }

    /// Is the same at every reading of the transcript, wherever its file lies.
    pub fn key(&self) -> Key {
        combine(combine(key_of(&self.agent), key_of(&self.session)), self.thread)
    }

    pub fn counts(&self) -> Gaps {
        let Self { skipped_lines, cut_files, unknown, .. } = *self;
        let (unknown_children, unknown_calls) = (unknown & u64::from(u32::MAX), unknown >> 32);
        Gaps { skipped_lines, cut_files, unknown_children, unknown_calls }
    }
}

impl Missing {
    /// Takes in a transcript's gaps, if calls that `query` asks for within `span` may lie in them.
    pub(crate) fn add_transcript(&mut self, gaps: &TranscriptGaps, query: &Query, span: &Range<i64>) {
        let is_its = |project: &String| gaps.project == Some(key_of(project));
        if gaps.last_at >= span.start
            && gaps.first_at < span.end
            && query.agent.is_none_or(|agent| agent.key() == gaps.agent)
            && query.projects.as_ref().is_none_or(|projects| projects.iter().any(is_its))
        {
            self.add_gaps(&gaps.session, gaps.counts());
        }
    }

    /// Takes in what one of a session's transcripts lacks.
    pub fn add_gaps(&mut self, session: &str, gaps: Gaps) {
        if gaps.is_empty() {
            return;
        }
        self.gaps.skipped_lines += gaps.skipped_lines;
        self.gaps.cut_files += gaps.cut_files;
        self.gaps.unknown_children += gaps.unknown_children;
        self.gaps.unknown_calls += gaps.unknown_calls;
        if self.incomplete_keys.insert(key_of(session)) {
            let named = &mut self.incomplete_session_ids;
            self.incomplete_sessions += 1;
            named.insert(named.partition_point(|known| known.as_str() < session), session.to_owned());
            named.truncate(MOST_SESSIONS_NAMED);
        }
    }

    /// Whether some of the calls of the session with this id are known to be missing.
    pub fn lacks_some_of(&self, session: &str) -> bool {
        self.incomplete_keys.contains(&key_of(session))
            || self.lost.iter().any(|lost| lost.session.as_deref() == Some(session))
    }

    /// Takes in a call that `query`, whose period is `span`, leaves out only because its time cannot be right.
    pub(super) fn add_if_misdated(
        &mut self,
        call: &Call,
        query: &Query,
        span: &Range<i64>,
        prices: &mut Prices,
    ) {
        let left_out = match call.usage.at {
            None if span.start > i64::MIN => &mut self.undated,
            Some(at) if at >= span.end && query.period.until.is_none() => &mut self.postdated,
            _ => return,
        };
        if query.admits(call) {
            left_out.calls += 1;
            left_out.priced_cost += prices.cost(call).unwrap_or(0.0);
        }
    }

    /// Whether calls of the period itself may be missing, and not only some whose time is unknown.
    pub fn lowers_the_total(&self) -> bool {
        self.unreadable_files > 0
            || self.incomplete_sessions > 0
            || !self.lost.is_empty()
            || self.outputs.is_some_and(|outputs| outputs.lower_the_total())
    }
}
