//! The Issues section, which repeats the ledger's fixed and unresolved steps.

use super::super::{Column, Row, escape_cell};
use super::draft::{Draft, Part};

/// The heading that a row belongs under, and its line there.
fn issue_of(row: &Row) -> Option<(&'static str, String)> {
    let outcome = row.cell(Column::Outcome).split(' ').next()?;
    let (heading, detail) = [("Fixed", Column::Fix), ("Unresolved", Column::Finding)]
        .into_iter()
        .find(|(heading, _)| outcome.eq_ignore_ascii_case(heading))?;
    let detail = escape_cell(row.text(detail).unwrap_or("see the ledger"));
    Some((heading, format!("- Step {}: {detail}", escape_cell(row.cell(Column::Step)))))
}

/// Lists the steps that belong under `heading`, and counts them.
pub(super) fn list(draft: &mut Draft, heading: &'static str) -> usize {
    let issues = draft.report.rows.iter().filter_map(issue_of);
    let lines: Vec<String> = issues.filter(|(under, _)| *under == heading).map(|(_, line)| line).collect();
    for line in &lines {
        draft.append_once(Part::Subsection(heading), line);
    }
    lines.len()
}

/// Takes back what an earlier finalize listed for a row that has been replaced.
pub(super) fn withdraw(draft: &mut Draft, replaced: &Row) {
    if let Some((heading, line)) = issue_of(replaced) {
        draft.withdraw(Part::Subsection(heading), &line);
    }
}
