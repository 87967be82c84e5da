//! The parts that a report must have, and what its summary says of the ledger.

use super::super::cell::plain;
use super::super::parse::Source;
use super::super::{PROTOCOL, StepReport, figures};
use super::{Faults, Tally};

pub fn front_matter(report: &StepReport, status: &str, faults: &mut Faults) {
    let line_of =
        |key| report.front_matter.iter().find(|field| field.key == key).map_or(1, |field| field.line);
    let message = format!("the front matter must say `protocol: {PROTOCOL}`");
    faults.require(
        report.field("protocol") == Some(PROTOCOL),
        "protocol_string",
        line_of("protocol"),
        &message,
    );
    for key in ["run_id", "status", "testee"] {
        if report.field(key).is_none() {
            faults.lacks("missing_field", key, 1, "the front matter");
        }
    }
    let is_known = matches!(status, "" | "running" | "aborted" | "complete");
    faults.require(
        is_known,
        "invalid_status",
        line_of("status"),
        "the status is running, aborted or complete",
    );
}

pub fn duplicates(report: &StepReport, faults: &mut Faults) {
    let mut seen = [false; 7];
    for section in &report.sections {
        if let Some(number) = section.number
            && std::mem::replace(&mut seen[usize::from(number)], true)
        {
            faults.report(
                &format!("duplicate_section:{number}"),
                section.lines.start,
                "this section is there twice; join the two",
            );
        }
    }
}

pub fn parts(source: &Source, faults: &mut Faults) {
    let report = &source.report;
    let titles = ["Testee", "Execution Summary", "Monitor Ledger", "What We Did", "Issues", "Findings"];
    for (number, title) in (1u8..).zip(titles) {
        let Some(section) = report.section(number) else {
            faults.report(
                &format!("missing_section:{number}"),
                1,
                &format!("there is no `### {number}. {title}`"),
            );
            continue;
        };
        if let Some((line, _)) = source.labelled(&section.lines, "⚠ incomplete") {
            faults.report(
                &format!("incomplete_section:{number}"),
                line,
                "a complete run reaches every section",
            );
        }
    }
    let has_both = report.subsection("Fixed").is_some() && report.subsection("Unresolved").is_some();
    let issues = report.section(5).map_or(1, |section| section.lines.start);
    faults.require(
        has_both,
        "missing_issues_subheads",
        issues,
        "Issues needs `#### Fixed` and `#### Unresolved`",
    );

    let footer = report.footer.clone().unwrap_or(1..1);
    faults.require(!footer.is_empty(), "missing_footer", 1, "there is no `── Dogfood Summary ──`");
    let has = |label| source.lines(&footer).any(|(_, text)| plain(text).contains(label));
    faults.require(has("[live:"), "missing_live_path", footer.start, "the footer has no `[Live: path]`");
    faults.require(
        has("[report:"),
        "missing_report_path",
        footer.start,
        "the footer has no `[Report: path]`",
    );
}

pub fn counts(source: &Source, tally: &Tally, is_complete: bool, faults: &mut Faults) {
    let declared = source.summary("steps:").and_then(|(line, text)| {
        let count = |word| figures::count(figures::before(&text, word)?);
        Some((line, count("derived")?, count("executed")?))
    });
    let Some((line, derived, executed)) = declared else {
        let line = source.report.section(2).map_or(1, |section| section.lines.start);
        let message = "the summary has no `**Steps:** N derived, N executed`";
        return faults.require(!is_complete, "missing_steps_declared", line, message);
    };
    let (steps, all) = (tally.steps as u64, tally.rows as u64);
    let holds = (executed == steps || executed == all) && (!is_complete || derived <= executed);
    let message =
        format!("{derived} derived and {executed} executed, but the table has {steps}; give each step a row");
    faults.require(holds, "ledger_cardinality", line, &message);
}

pub fn result(source: &Source, tally: &Tally, faults: &mut Faults) {
    if tally.has_unresolved {
        let in_footer = source.report.footer.as_ref().and_then(|footer| source.labelled(footer, "result:"));
        for (line, result) in [source.summary("result:"), in_footer].iter().flatten() {
            let message = "a run with an unresolved step is PARTIAL or FAIL";
            faults.require(!result.starts_with("pass"), "result_mismatch", *line, message);
        }
    }
}
