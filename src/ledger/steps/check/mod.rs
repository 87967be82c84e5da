//! The protocol's rules, applied to a report.

mod cost;
mod findings;
mod rows;
mod shape;

use serde::Serialize;

use super::cell::plain;
use super::parse::Source;
use super::{MAX_REPORT_BYTES, Row, share};

/// What is wrong with a report, and the figures that follow from its rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Check {
    /// Whether it breaks no rule.
    pub ok: bool,
    /// The rules that it breaks.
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
    too_large(text).unwrap_or_else(|| check_source(&Source::read(text)))
}

pub(super) fn too_large(text: &str) -> Option<Check> {
    (text.len() > MAX_REPORT_BYTES).then(|| {
        let mut check = Check::default();
        check.fail("too_large", 1, "a report may have 8 MB at most");
        check
    })
}

pub(super) fn check_source(source: &Source) -> Check {
    let report = &source.report;
    let sums = report.rows.iter().filter_map(Row::observed).reduce(|sum, row| (sum.0 + row.0, sum.1 + row.1));
    let mut check = Check {
        rows: report.rows.len(),
        unknown_rows: report.rows.iter().filter(|row| row.is_unknown()).count(),
        fresh: sums.map(|sums| sums.0),
        cached: sums.map(|sums| sums.1),
        share: sums.and_then(|(fresh, cached)| share(fresh, cached)),
        ..Check::default()
    };
    let status = plain(report.field("status").unwrap_or(""));
    shape::front_matter(report, &status, &mut check);
    shape::duplicates(report, &mut check);
    rows::table(report, &mut check);
    if status != "running" {
        let is_complete = status != "aborted";
        shape::counts(source, is_complete, &mut check);
        cost::totals(source, is_complete, &mut check);
        findings::claims(source, &mut check);
        if is_complete {
            shape::parts(source, &mut check);
            shape::result(source, &mut check);
            cost::block(source, &mut check);
            findings::mandatory(source, &mut check);
        }
    }
    check.ok = check.errors.is_empty();
    check
}

impl Check {
    fn fail(&mut self, code: &str, line: usize, message: &str) {
        self.errors.push(Violation { code: code.to_owned(), line, message: message.to_owned() });
    }

    fn require(&mut self, holds: bool, code: &str, line: usize, message: &str) {
        if !holds {
            self.fail(code, line, message);
        }
    }

    /// Reports that `name` is not there, under the code `kind:name`.
    fn lacks(&mut self, kind: &str, name: &str, line: usize, place: &str) {
        self.fail(&format!("{kind}:{name}"), line, &format!("{place} has no {name}"));
    }
}
