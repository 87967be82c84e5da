//! A report as the viewer shows it.

use serde::Serialize;

use super::cell::plain;
use super::check::{check_source, too_large};
use super::parse::Source;
use super::{Check, Column, Estimate, Finding, Row, StepKind, StepReport, Violation};

/// A large file's opening is enough to tell a report from other text.
const OPENING_BYTES: usize = 65_536;

/// A report's check, steps and findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    /// The report's errors and totals.
    pub check: Check,
    /// The run's id.
    pub run_id: Option<String>,
    /// What was tried.
    pub testee: Option<String>,
    /// `running`, `aborted` or `complete`.
    pub status: Option<String>,
    /// In Unix milliseconds.
    pub started_at: Option<i64>,
    /// `PASS`, `PARTIAL` or `FAIL`.
    pub result: Option<String>,
    /// The ledger's rows.
    pub steps: Vec<InspectedStep>,
    /// The items under Findings.
    pub findings: Vec<Finding>,
}

/// A row of the ledger.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct InspectedStep {
    /// The step's line.
    pub line: usize,
    /// The step's label.
    pub step: String,
    /// How many times it ran.
    pub attempts: Option<u64>,
    /// The step's outcome, as written.
    pub outcome: Option<String>,
    /// What was changed.
    pub fix: Option<String>,
    /// What was noticed.
    pub finding: Option<String>,
    /// New context.
    pub fresh: Estimate,
    /// Reused context.
    pub cached: Estimate,
    /// The reuse share in percent, recomputed.
    pub share: Option<u32>,
    /// What the estimates rest on.
    pub basis: Option<String>,
    /// The time taken, as written.
    pub wall_clock: Option<String>,
    /// What the row records.
    pub kind: StepKind,
}

/// Reads and checks a report; none if `text` neither claims the protocol nor has a ledger table.
pub fn inspect(text: &str) -> Option<Inspection> {
    inspect_with(text, |source| source.rows().map(|row| InspectedStep::of(&row)).collect())
}

/// Reads and checks a report without keeping its steps, which a trend has no use for and which can fill the memory.
pub(crate) fn inspect_totals(text: &str) -> Option<Inspection> {
    inspect_with(text, |_| Vec::new())
}

fn inspect_with(text: &str, steps: fn(&Source) -> Vec<InspectedStep>) -> Option<Inspection> {
    if let Some(check) = too_large(text) {
        return inspect_totals(crate::base::text::clipped(text, OPENING_BYTES))
            .map(|_| Inspection { check, ..Inspection::default() });
    }
    let source = Source::read(text);
    let report = &source.report;
    if !claims_protocol(report) && source.ledger.is_none() && report.footer.is_none() {
        return None;
    }
    let result = source.summary("result:").and_then(|(_, text)| {
        let word = text.split(|c: char| !c.is_ascii_alphabetic()).find(|word| !word.is_empty())?;
        matches!(word, "pass" | "partial" | "fail").then(|| word.to_ascii_uppercase())
    });
    Some(Inspection {
        check: check_source(&source),
        run_id: report.field("run_id").map(str::to_owned),
        testee: report.field("testee").map(str::to_owned),
        status: report.field("status").map(plain),
        started_at: report.moment("started_at"),
        result,
        steps: steps(&source),
        findings: source.report.findings,
    })
}

/// Whether `text` is meant as a report. Any test plan may have a table of steps and outcomes, and any page may speak
/// of the protocol, so it takes a part that only a report has.
pub fn is_report(text: &str) -> bool {
    let text = if too_large(text).is_some() { crate::base::text::clipped(text, OPENING_BYTES) } else { text };
    let Source { report, ledger, .. } = Source::read(text);
    let has = |column| report.columns.contains(&Some(column));
    let has_ledger_section =
        report.section(3).is_some_and(|section| plain(&section.title).contains("ledger"));
    let has_table_of_a_run =
        ledger.is_some() && ((has(Column::Fresh) && has(Column::Cached)) || report.field("testee").is_some());
    claims_protocol(&report)
        || has_table_of_a_run
        || (has_ledger_section && ledger.is_some())
        || (report.footer.is_some() && (has_ledger_section || ledger.is_some()))
}

/// The errors of `text` if it [is meant as a report](is_report).
pub fn errors_if_report(text: &str) -> Vec<Violation> {
    if is_report(text) { super::check(text).errors } else { Vec::new() }
}

fn claims_protocol(report: &StepReport) -> bool {
    report.field("protocol").is_some_and(|protocol| protocol.contains("dogfood"))
}

impl InspectedStep {
    fn of(row: &Row) -> Self {
        let text = |column| row.text(column).map(str::to_owned);
        let is_skipped = row.kind == StepKind::NotApplicable;
        Self {
            line: row.line,
            step: row.cell(Column::Step).to_owned(),
            attempts: row.attempts,
            outcome: text(Column::Outcome).or_else(|| is_skipped.then(|| "N/A".to_owned())),
            fix: text(Column::Fix),
            finding: text(Column::Finding),
            fresh: row.fresh,
            cached: row.cached,
            share: row.share(),
            basis: text(Column::Basis),
            wall_clock: text(Column::WallClock),
            kind: row.kind,
        }
    }
}
