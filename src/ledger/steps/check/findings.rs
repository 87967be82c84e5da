//! The findings that a run must report, and the claims that it may not make.

use super::super::cell::{mentions, plain};
use super::super::parse::Source;
use super::{Faults, Tally, cost};

const FAST_RUN_MS: i64 = 180_000;

pub fn mandatory(source: &Source, tally: &Tally, faults: &mut Faults) {
    let report = &source.report;
    let reports = |words: &[&str]| {
        let mut findings = report.findings.iter().map(|finding| plain(&finding.text));
        findings.any(|text| words.iter().all(|word| text.contains(word)))
    };
    if let Some(line) = tally.drift_line {
        let message = "Findings needs `P2 — workspace drift detected during run`";
        faults.require(reports(&["p2", "drift"]), "missing_drift_finding", line, message);
    }
    if let Some(line) = tally.unseen_leg_line {
        let message = "Findings needs `P3 — chained-step cost not observable`";
        faults.require(
            reports(&["p3", "chained", "not observable"]),
            "missing_chained_finding",
            line,
            message,
        );
    }
    if let Some((line, mode)) =
        source.summary("ledger write mode:").filter(|(_, mode)| mode.starts_with("batch"))
    {
        let span = report.moment("started_at").zip(report.moment("finished_at"));
        if span.map_or(tally.own_ms, |(start, finish)| finish - start) >= FAST_RUN_MS {
            let message =
                "a run of 3 minutes or more that wrote its rows in a batch reports that as a P3 finding";
            faults.require(reports(&["p3", "batch"]), "missing_batch_finding", line, message);
        } else {
            let message = "expected `batch-finalize (fast-run exemption, total wall-clock < 3 min)`";
            faults.require(mode.contains("fast-run exemption"), "batch_note", line, message);
        }
    }
}

/// Prose is judged by its phrases, so only the plain cases are caught.
pub fn claims(source: &Source, faults: &mut Faults) {
    let has_meter = cost::meter(source).is_some();
    for finding in &source.report.findings {
        let (text, line) = (plain(&finding.text), finding.line);
        let says = |phrases: &[&str]| mentions(&text, phrases);
        if !has_meter
            && says(&["reuse share", "cache%", "cache %", "cache hit rate"])
            && says(&[" low", "below", "wast"])
        {
            let is_hypothesis = says(&["[unverifiable]"]) && says(&["hypothesis"]) && says(&["confirm"]);
            let message = "estimates cannot show why reuse is low; call it a hypothesis, \
                tag it [unverifiable], and say how to confirm it";
            faults.require(is_hypothesis, "unlabelled_hypothesis", line, message);
        }
        if says(&["pipeline"])
            && says(&["% faster", "x faster", "× faster", "% cheaper", "speedup of", "saves $", "saved $"])
        {
            faults.report(
                "performance_claim",
                line,
                "one run supports no claim about a pipeline's speed or price; leave the claim out",
            );
        }
        if says(&["non-terminal run row", "no action_runs"]) {
            let is_anchored =
                says(&["run id", "run_id", "run:", "(run ", "pipeline run "]) && says(&["owner"]);
            faults.require(
                is_anchored,
                "pipeline_provenance",
                line,
                "a pipeline observation names its run id and an owner",
            );
        }
    }
}
