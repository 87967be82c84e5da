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

/// The trend over reports, each with its file's name. A run that several files hold counts once.
pub fn trend(reports: &[(String, Inspection)]) -> Trend {
    let is_outdone = |file: &&File| reports.iter().any(|other| outdoes(other, file));
    let reports = Vec::from_iter(reports.iter().filter(|file| !is_outdone(file)));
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
    let runs = crate::base::order::sorted(runs.collect(), |one, other| {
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

/// A report, with its file's name.
type File = (String, Inspection);

/// Whether both hold the same run, as its live file and its report do, and `one` is the copy to count:
/// the finished one, then the longer, then one with errors, which must not be hidden.
fn outdoes(one: &File, other: &File) -> bool {
    fn rank((name, report): &File) -> (bool, usize, bool, &str) {
        (report.status.as_deref() != Some("running"), report.check.rows, !report.check.ok, name)
    }
    let (first, second) = (&one.1, &other.1);
    let is_same_run = first.started_at == second.started_at && first.run_id == second.run_id;
    is_same_run && first.run_id.is_some() && rank(one) > rank(other)
}
