//! The parts that a report must have, and what its summary says of the ledger.

use super::super::cell::plain;
use super::super::parse::Source;
use super::super::{Column, PROTOCOL, StepKind, StepReport, figures};
use super::Check;

pub fn front_matter(report: &StepReport, status: &str, check: &mut Check) {
    let line_of =
        |key| report.front_matter.iter().find(|field| field.key == key).map_or(1, |field| field.line);
    let message = format!("the front matter must say `protocol: {PROTOCOL}`");
    check.require(
        report.field("protocol") == Some(PROTOCOL),
        "protocol_string",
        line_of("protocol"),
        &message,
    );
    for key in ["run_id", "status", "testee"] {
        if report.field(key).is_none() {
            check.lacks("missing_field", key, 1, "the front matter");
        }
    }
    let is_known = matches!(status, "" | "running" | "aborted" | "complete");
    check.require(
        is_known,
        "invalid_status",
        line_of("status"),
        "the status is running, aborted or complete",
    );
}

pub fn duplicates(report: &StepReport, check: &mut Check) {
    let mut seen = [false; 7];
    for section in &report.sections {
        if let Some(number) = section.number
            && std::mem::replace(&mut seen[usize::from(number)], true)
        {
            check.fail(
                &format!("duplicate_section:{number}"),
                section.lines.start,
                "this section is there twice",
            );
        }
    }
}

pub fn parts(source: &Source, check: &mut Check) {
    let report = &source.report;
    let titles = ["Testee", "Execution Summary", "Monitor Ledger", "What We Did", "Issues", "Findings"];
    for (number, title) in (1u8..).zip(titles) {
        let Some(section) = report.section(number) else {
            check.fail(
                &format!("missing_section:{number}"),
                1,
                &format!("there is no `### {number}. {title}`"),
            );
            continue;
        };
        if let Some((line, _)) = source.labelled(&section.lines, "⚠ incomplete") {
            check.fail(&format!("incomplete_section:{number}"), line, "a complete run reaches every section");
        }
    }
    let has_both = report.subsection("Fixed").is_some() && report.subsection("Unresolved").is_some();
    let issues = report.section(5).map_or(1, |section| section.lines.start);
    check.require(
        has_both,
        "missing_issues_subheads",
        issues,
        "Issues needs `#### Fixed` and `#### Unresolved`",
    );

    let footer = report.footer.clone().unwrap_or(1..1);
    check.require(!footer.is_empty(), "missing_footer", 1, "there is no `── Dogfood Summary ──`");
    let has = |label| source.lines(&footer).any(|(_, text)| plain(text).contains(label));
    check.require(has("[live:"), "missing_live_path", footer.start, "the footer has no `[Live: path]`");
    check.require(has("[report:"), "missing_report_path", footer.start, "the footer has no `[Report: path]`");
}

pub fn counts(source: &Source, is_complete: bool, check: &mut Check) {
    let declared = source.summary("steps:").and_then(|(line, text)| {
        let count = |word| figures::count(figures::before(&text, word)?);
        Some((line, count("derived")?, count("executed")?))
    });
    let Some((line, derived, executed)) = declared else {
        let line = source.report.section(2).map_or(1, |section| section.lines.start);
        let message = "the summary has no `**Steps:** N derived, N executed`";
        return check.require(!is_complete, "missing_steps_declared", line, message);
    };
    let rows = &source.report.rows;
    let steps = rows.iter().filter(|row| row.kind != StepKind::Drift).count() as u64;
    let all = rows.len() as u64;
    let holds = (executed == steps || executed == all) && (!is_complete || derived <= executed);
    let message =
        format!("{derived} derived and {executed} executed, but the ledger's steps come to {steps}");
    check.require(holds, "ledger_cardinality", line, &message);
}

pub fn result(source: &Source, check: &mut Check) {
    let mut outcomes = source.report.rows.iter().map(|row| plain(row.cell(Column::Outcome)));
    if outcomes.any(|outcome| outcome.starts_with("unresolved")) {
        let in_footer = source.report.footer.as_ref().and_then(|footer| source.labelled(footer, "result:"));
        for (line, result) in [source.summary("result:"), in_footer].iter().flatten() {
            let message = "a run with an unresolved step is PARTIAL or FAIL";
            check.require(!result.starts_with("pass"), "result_mismatch", *line, message);
        }
    }
}
