//! The findings that a run must report, and the claims that it may not make.

use super::super::cell::{mentions, plain};
use super::super::parse::Source;
use super::super::{StepKind, StepReport};
use super::{Check, cost};

const FAST_RUN_MS: i64 = 180_000;

pub fn mandatory(source: &Source, check: &mut Check) {
    let report = &source.report;
    let reports = |words: &[&str]| {
        let mut findings = report.findings.iter().map(|finding| plain(&finding.text));
        findings.any(|text| words.iter().all(|word| text.contains(word)))
    };
    if let Some(row) = report.rows.iter().find(|row| row.kind == StepKind::Drift) {
        let message = "Findings needs `P2 — workspace drift detected during run`";
        check.require(reports(&["p2", "drift"]), "missing_drift_finding", row.line, message);
    }
    if let Some(row) = report.rows.iter().find(|row| row.is_unseen_leg()) {
        let message = "Findings needs `P3 — chained-step cost not observable`";
        check.require(
            reports(&["p3", "chained", "not observable"]),
            "missing_chained_finding",
            row.line,
            message,
        );
    }
    if let Some((line, mode)) =
        source.summary("ledger write mode:").filter(|(_, mode)| mode.starts_with("batch"))
    {
        if duration(report) >= FAST_RUN_MS {
            let message =
                "a run of 3 minutes or more that wrote its rows in a batch reports that as a P3 finding";
            check.require(reports(&["p3", "batch"]), "missing_batch_finding", line, message);
        } else {
            let message = "expected `batch-finalize (fast-run exemption, total wall-clock < 3 min)`";
            check.require(mode.contains("fast-run exemption"), "batch_note", line, message);
        }
    }
}

/// From start to finish, or failing that the sum of the driver's steps, within which chained ones run.
fn duration(report: &StepReport) -> i64 {
    let own = report.rows.iter().filter(|row| row.kind != StepKind::Chained);
    match report.moment("started_at").zip(report.moment("finished_at")) {
        Some((start, finish)) => finish - start,
        None => own.filter_map(|row| row.wall_clock_ms).map(i64::from).sum(),
    }
}

/// Prose is judged by its phrases, so only the plain cases are caught.
pub fn claims(source: &Source, check: &mut Check) {
    let has_meter = cost::meter(source).is_some();
    for finding in &source.report.findings {
        let (text, line) = (plain(&finding.text), finding.line);
        let says = |phrases: &[&str]| mentions(&text, phrases);
        if !has_meter
            && says(&["reuse share", "cache%", "cache %", "cache hit rate"])
            && says(&[" low", "below", "wast"])
        {
            let is_hypothesis = says(&["[unverifiable]"]) && says(&["hypothesis"]) && says(&["confirm"]);
            let message = "with no meter, a low share is a hypothesis, tagged [unverifiable], that says how to confirm it";
            check.require(is_hypothesis, "unlabelled_hypothesis", line, message);
        }
        if says(&["pipeline"])
            && says(&["% faster", "x faster", "× faster", "% cheaper", "speedup of", "saves $", "saved $"])
        {
            check.fail(
                "performance_claim",
                line,
                "one run supports no claim about a pipeline's speed or price",
            );
        }
        if says(&["non-terminal run row", "no action_runs"]) {
            let is_anchored =
                says(&["run id", "run_id", "run:", "(run ", "pipeline run "]) && says(&["owner"]);
            check.require(
                is_anchored,
                "pipeline_provenance",
                line,
                "a pipeline observation names its run id and an owner",
            );
        }
    }
}
