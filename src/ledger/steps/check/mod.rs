//! The protocol's rules, applied to a report.
//!
//! An error is a missing part, or a figure or outcome that cannot be true. A warning is a departure from the
//! protocol's habits that leaves the figures sound, and that the protocol's own validator lets pass.

mod cost;
mod faults;
mod findings;
mod rows;
mod shape;
mod tally;

use faults::Faults;
use serde::Serialize;
use tally::Tally;

use super::cell::plain;
use super::parse::Source;
use super::{MAX_REPORT_BYTES, MAX_REPORT_LINES};

/// What is wrong with a report, and the figures that follow from its rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Check {
    /// Whether the report has no error.
    pub ok: bool,
    /// The report's errors, up to 100 with each code.
    pub errors: Vec<Violation>,
    /// The ledger's rows, drift included.
    pub rows: usize,
    /// The steps whose cost was not observed. They are in no sum.
    pub unknown_rows: usize,
    /// Estimated new tokens; null when no row is observable.
    pub fresh: Option<u64>,
    /// Estimated reused tokens; null when no row is observable.
    pub cached: Option<u64>,
    /// The estimated reuse share, in percent.
    pub share: Option<u32>,
}

/// A report's [`Check`], with its warnings.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    /// The report's errors and figures.
    #[serde(flatten)]
    pub check: Check,
    /// What could be better, though the report is valid with it; up to 100 with each code.
    pub warnings: Vec<Violation>,
    /// How many errors it has, listed or not.
    pub error_count: usize,
    /// How many warnings it has, listed or not.
    pub warning_count: usize,
}

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Violation {
    /// The rule's name.
    pub code: String,
    /// Where; for something missing, where its section starts, or 1.
    pub line: usize,
    /// What was expected.
    pub message: String,
}

/// Checks a report and recomputes its figures. One that is running or aborted need not have every part.
pub fn check(text: &str) -> Check {
    review(text).check
}

/// Checks a report, and gives its warnings too.
pub fn review(text: &str) -> Review {
    match too_large(text) {
        Some(check) => Review { check, error_count: 1, ..Review::default() },
        None => review_source(&Source::read(text), Faults::default()),
    }
}

/// The first error or warning on one line. What we write ourselves has neither.
pub(super) fn fault_at(text: &str, line: usize) -> Option<Violation> {
    let review = review_source(&Source::read(text), Faults::only_at(line));
    review.check.errors.into_iter().chain(review.warnings).next()
}

/// The check of a text that is past the limits.
pub(super) fn too_large(text: &str) -> Option<Check> {
    let has_too_many = |end| memchr::memchr_iter(end, text.as_bytes()).count() > MAX_REPORT_LINES;
    (text.len() > MAX_REPORT_BYTES || has_too_many(b'\n') || has_too_many(b'\r')).then(|| {
        let message = "a report may have 8 MB and 500,000 lines at most; split the run into several";
        let error = Violation { code: "too_large".to_owned(), line: 1, message: message.to_owned() };
        Check { errors: vec![error], ..Check::default() }
    })
}

fn review_source(source: &Source, mut faults: Faults) -> Review {
    let report = &source.report;
    let status = plain(report.field("status").unwrap_or(""));
    shape::front_matter(report, &status, &mut faults);
    shape::duplicates(report, &mut faults);
    let tally = rows::table(source, &mut faults);
    cost::percentages(source, &mut faults);
    if status != "running" {
        let is_complete = status != "aborted";
        shape::counts(source, &tally, is_complete, &mut faults);
        cost::totals(source, &tally, is_complete, &mut faults);
        findings::claims(source, &mut faults);
        if is_complete {
            shape::parts(source, &mut faults);
            shape::result(source, &tally, &mut faults);
            cost::block(source, &mut faults);
            findings::mandatory(source, &tally, &mut faults);
        }
    }
    let ((errors, error_count), (warnings, warning_count)) = (faults.errors.end(), faults.warnings.end());
    let check = Check {
        ok: errors.is_empty(),
        errors,
        rows: tally.rows,
        unknown_rows: tally.unknown_rows,
        fresh: tally.sums.map(|(fresh, _)| fresh),
        cached: tally.sums.map(|(_, cached)| cached),
        share: tally.share(),
    };
    Review { check, warnings, error_count, warning_count }
}

pub(super) fn check_source(source: &Source) -> Check {
    review_source(source, Faults::default()).check
}
