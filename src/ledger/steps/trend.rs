//! The reuse share across runs.

use serde::Serialize;

use super::Inspection;

/// Runs in order, and how their reuse share moved.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Trend {
    /// Oldest first. Runs with no start time come before the others, by name.
    pub runs: Vec<TrendRun>,
    /// Percentage points from the first known share to the last; null with fewer than two.
    pub change: Option<i32>,
    /// The change in words, marked as an estimate.
    pub label: String,
}

/// One run's totals.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TrendRun {
    /// The report's file name.
    pub name: String,
    /// The run's id.
    pub run_id: Option<String>,
    /// What was tried.
    pub testee: Option<String>,
    /// In Unix milliseconds.
    pub started_at: Option<i64>,
    /// Estimated new tokens.
    pub fresh: Option<u64>,
    /// Estimated reused tokens.
    pub cached: Option<u64>,
    /// The estimated reuse share, in percent.
    pub share: Option<u32>,
    /// The steps that are in none of these figures.
    pub unknown_rows: usize,
}

/// The trend over reports, each with its file's name.
pub fn trend(reports: &[(String, Inspection)]) -> Trend {
    let runs = reports.iter().map(|(name, report)| TrendRun {
        name: name.clone(),
        run_id: report.run_id.clone(),
        testee: report.testee.clone(),
        started_at: report.started_at,
        fresh: report.check.fresh,
        cached: report.check.cached,
        share: report.check.share,
        unknown_rows: report.check.unknown_rows,
    });
    let runs = crate::order::sorted(runs.collect(), |one, other| {
        (one.started_at, &one.name).cmp(&(other.started_at, &other.name))
    });
    let mut shares = runs.iter().filter_map(|run| run.share);
    let ends = shares.next().zip(shares.next_back());
    let label = match ends {
        None => "The estimated reuse share has no trend until two runs have one".to_owned(),
        Some((first, last)) if first == last => {
            format!("The estimated reuse share began and ended at ~{last}%")
        }
        Some((first, last)) => {
            let verb = if last > first { "rose" } else { "fell" };
            format!("The estimated reuse share {verb} from ~{first}% to ~{last}%")
        }
    };
    Trend {
        runs,
        change: ends.map(|(first, last)| last as i32 - first as i32),
        label: label + " [~estimate]",
    }
}
