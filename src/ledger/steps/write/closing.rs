//! Completes a report from its own ledger.

use super::super::{Column, Row, StepKind, check, escape_cell};
use super::cost::{self, Measured, Meter};
use super::draft::{Draft, Part};
use super::opening::DECLARED;
use super::{findings, issues, refuse};
use crate::Result;

const SUMMARY: Part = Part::Section(2);
const ABORTED: &str = "- **Aborted:**";

/// What is known when a run ends.
#[derive(Clone, Debug, Default)]
pub struct Closing {
    /// An RFC 3339 time.
    pub finished_at: String,
    /// The driver gave up.
    pub abort: bool,
    /// Why the run cannot be complete, apart from what the text shows.
    pub reasons: Vec<String>,
    /// What changed in the workspace; none where that is not known.
    pub drift: Option<Drift>,
    /// A day's or a session's meter.
    pub meter: Option<Meter>,
    /// The steps' measured tokens.
    pub measured: Vec<Measured>,
}

/// Files that changed during a run.
#[derive(Clone, Debug)]
pub struct Drift {
    /// The files' paths. One that a row's fix names is not drift.
    pub paths: Vec<String>,
    /// The fingerprints before and after.
    pub basis: String,
}

/// A report whose run has ended.
#[derive(Clone, Debug)]
pub struct Closed {
    /// The report.
    pub text: String,
    /// The report's footer.
    pub summary: String,
    /// The checks that it failed.
    pub reasons: Vec<String>,
}

/// Ends the run as `complete`, or as `aborted` when asked to or when a check fails.
pub fn finalize(text: &str, closing: &Closing) -> Result<Closed> {
    let mut draft = Draft::new(text);
    if draft.report.front_matter_lines.is_none() {
        return refuse(
            "the report's front matter, the block between --- lines at its top, is gone; put it back",
        );
    }
    draft.set_field("finished_at", &format!("\"{}\"", crate::base::text::printable(&closing.finished_at)));
    if let Some(drift) = &closing.drift {
        record_drift(&mut draft, drift);
    }
    findings::add_mandatory(&mut draft);

    let mut reasons = closing.reasons.clone();
    let executed = steps(&draft).count();
    let declared =
        draft.find(Part::Section(1), DECLARED).map(|at| draft.line(at)[DECLARED.len()..].split_whitespace());
    let derived = declared.and_then(|mut words| words.next()?.parse().ok()).unwrap_or(executed);
    if !closing.abort && (derived != executed || executed == 0) {
        let counts = format!("{derived} steps derived, but {executed} recorded");
        let reason = match executed {
            0 => "no step was recorded; record one".to_owned(),
            _ if executed < derived => format!("{counts}; record the rest, as N/A if they were not run"),
            _ => format!("{counts}; correct Declared steps in the live file"),
        };
        reasons.push(format!("ledger_cardinality: {reason}"));
    }
    let counts = format!("{derived} derived, {executed} executed");
    if !closing.abort && reasons.is_empty() {
        let complete = assemble(draft.clone(), closing, &counts, None);
        reasons = check(&complete.text)
            .errors
            .iter()
            .map(|fault| format!("{}: {}", fault.code, fault.message))
            .collect();
        if reasons.is_empty() {
            return Ok(complete);
        }
    }
    let why = if reasons.is_empty() { "by the driver".to_owned() } else { reasons.join("; ") };
    Ok(Closed { reasons, ..assemble(draft, closing, &counts, Some(&why)) })
}

fn steps(draft: &Draft) -> impl Iterator<Item = &Row> {
    draft.report.rows.iter().filter(|row| row.kind != StepKind::Drift)
}

fn names(cell: &str, path: &str) -> bool {
    let joins = |c: char| c.is_alphanumeric() || matches!(c, '/' | '_' | '-' | '.');
    cell.match_indices(path).any(|(at, _)| {
        let before = cell[..at].strip_suffix("./").unwrap_or(&cell[..at]);
        !before.ends_with(joins) && !cell[at + path.len()..].trim_start_matches('.').starts_with(joins)
    })
}

fn record_drift(draft: &mut Draft, drift: &Drift) {
    let is_external = |path: &&str| !steps(draft).any(|row| names(row.cell(Column::Fix), path));
    let paths: Vec<&str> = drift.paths.iter().map(String::as_str).filter(is_external).collect();
    if !paths.is_empty() {
        let paths = paths.join(", ");
        draft.set_row([
            "drift:external",
            "—",
            "drift",
            &paths,
            findings::DRIFT,
            "—",
            "—",
            "—",
            &drift.basis,
            "—",
        ]);
    }
}

fn assemble(mut draft: Draft, closing: &Closing, counts: &str, aborted: Option<&str>) -> Closed {
    draft.set_field("status", if aborted.is_some() { "aborted" } else { "complete" });
    let fixed = issues::list(&mut draft, "Fixed");
    let unresolved = issues::list(&mut draft, "Unresolved");
    if aborted.is_none() {
        for part in
            [Part::Section(4), Part::Subsection("Fixed"), Part::Subsection("Unresolved"), Part::Section(6)]
        {
            draft.settle(part);
        }
    }
    let verdict = match (aborted, unresolved) {
        (Some(_), _) => "FAIL",
        (None, 0) => "PASS",
        (None, _) => "PARTIAL",
    };
    let result = format!(
        "{verdict} ({fixed} fixed, {unresolved} unresolved, {} findings)",
        draft.report.findings.len()
    );
    draft.set(SUMMARY, "- **Result:**", &result);
    draft.set(SUMMARY, "- **Steps:**", counts);
    if closing.drift.is_none() {
        draft.append_once(SUMMARY, "- **Drift:** not checked, for lack of a workspace fingerprint");
    }
    match (aborted, draft.find(SUMMARY, ABORTED)) {
        (Some(why), _) => draft.set(SUMMARY, ABORTED, &escape_cell(why)),
        (None, Some(at)) => draft.splice(at..at + 1, ""),
        (None, None) => {}
    }
    draft.settle(SUMMARY);
    let totals = cost::write(&mut draft, closing.meter.as_ref(), &closing.measured);

    let path = |key| format!("{}]", draft.report.field(key).unwrap_or("n/a"));
    let footer = [
        ("Result:", result),
        ("Tokens:", totals),
        ("[Live:", path("live_path")),
        ("[Report:", path("report_path")),
    ];
    let mut summary = "── Dogfood Summary ──".to_owned();
    if draft.report.footer.is_none() {
        draft = Draft::new(&format!("{}\n{summary}\n", draft.text()));
    }
    for (label, value) in footer {
        draft.set(Part::Footer, label, &value);
        summary += &format!("\n{label} {value}");
    }
    Closed { text: draft.text(), summary, reasons: Vec::new() }
}
