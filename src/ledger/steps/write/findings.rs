//! Findings: those given, and those that the ledger makes mandatory.

use super::super::check::fault_at;
use super::super::{Row, StepKind, check, escape_cell};
use super::draft::{Draft, Part};
use super::{refuse, required};
use crate::Result;

pub(super) const DRIFT: &str = "P2 — workspace drift detected during run; attribution to external writer";
pub(super) const WRITE_MODE: &str = "- Ledger write mode:";
const UNSEEN_LEG: &str = "P3 — chained-step cost not observable";
const FINDINGS: Part = Part::Section(6);
const FAST_RUN_MS: i64 = 180_000;
const CHECKLIST: &str = "Before rereading: keep the first capture of the task; load instructions once; ask for JSON; \
    add rows without reloading the report; run the broad suite once; list a batch once; recheck cited lines only.";

/// Something that a run found.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// `P1` to `P4`.
    pub priority: String,
    /// What was found.
    pub text: String,
    /// `feasible`, `stale` or `unverifiable`.
    pub tag: Option<String>,
    /// The text is a hypothesis for a low reuse share.
    pub low_reuse: bool,
    /// The pipeline run in which it was observed.
    pub pipeline_run: Option<String>,
    /// Who takes that observation over.
    pub owner: Option<String>,
}

/// Adds a finding, unless it claims more than a run can show.
pub fn add_finding(text: &str, finding: &Finding) -> Result<String> {
    let priority = finding.priority.trim().to_ascii_uppercase();
    if !matches!(priority.as_bytes(), [b'P', b'1'..=b'4']) {
        return refuse("a priority is P1 (most urgent), P2, P3 or P4; give it before the text");
    }
    let tag = finding.tag.as_deref().map(|tag| tag.trim_matches(['[', ']', ' ']).to_ascii_lowercase());
    let tag = match (tag.as_deref(), finding.low_reuse) {
        (None | Some("unverifiable"), true) => "unverifiable",
        (_, true) => return refuse("a hypothesis from an estimate is tagged unverifiable; leave --tag out"),
        (Some(tag @ ("feasible" | "stale" | "unverifiable")), _) => tag,
        _ => {
            return refuse(
                "a finding is tagged feasible (it can be acted on), stale (it no longer holds) or unverifiable \
                 (this run cannot confirm it); give one as --tag",
            );
        }
    };
    let mut body = escape_cell(required(&finding.text, "finding")?);
    if finding.low_reuse {
        let Some(share) = check(text).share else {
            return refuse(
                "no step has token figures, so there is no share to call low; record one with --fresh-chars first",
            );
        };
        body = format!(
            "estimated reuse share so far ~{share}% — hypothesis: {body}; confirm with per-step metering. {CHECKLIST}"
        );
    }
    match (&finding.pipeline_run, &finding.owner) {
        (None, None) => {}
        (Some(run), Some(owner)) => {
            let (run, owner) =
                (escape_cell(required(run, "run id")?), escape_cell(required(owner, "owner")?));
            body += &format!(
                " (pipeline run {run}; owner: {owner}; speed and cost unmeasured, as one run has no baseline)"
            );
        }
        _ => {
            return refuse(
                "a pipeline observation names both its run id and an owner; give --pipeline-run and --owner",
            );
        }
    }
    let mut draft = Draft::new(text);
    let Some(line) = draft.append(FINDINGS, &format!("- {priority} — {body} `[{tag}]`")) else {
        return refuse("the heading `### 6. Findings` is gone; put it back");
    };
    // Claims are only checked in a run that has ended.
    let mut ended = draft.clone();
    ended.set_field("status", "aborted");
    match fault_at(&ended.text(), line) {
        Some(fault) if fault.code == "unlabelled_hypothesis" => {
            refuse(&format!("{}, as --low-reuse does for you", fault.message))
        }
        Some(fault) if fault.code == "pipeline_provenance" => {
            refuse(&format!("{}; give --pipeline-run and --owner", fault.message))
        }
        Some(fault) => refuse(&fault.message),
        None => draft.finish(),
    }
}

pub(super) fn add_mandatory(draft: &mut Draft) {
    let report = &draft.report;
    let has_drift = report.rows.iter().any(|row| row.kind == StepKind::Drift);
    let has_unseen_leg = report.rows.iter().any(Row::is_unseen_leg);
    let span = report.moment("started_at").zip(report.moment("finished_at"));
    let is_fast = span.is_some_and(|(start, finish)| finish - start < FAST_RUN_MS);
    let is_batch = draft.find(Part::Section(2), WRITE_MODE).is_some();
    if is_batch {
        let mode = match is_fast {
            true => "batch-finalize (fast-run exemption, total wall-clock < 3 min)",
            false => "batch-finalize (not exempt, total wall-clock ≥ 3 min)",
        };
        draft.set(Part::Section(2), WRITE_MODE, mode);
    }
    for (applies, finding) in [
        (has_drift, DRIFT),
        (has_unseen_leg, UNSEEN_LEG),
        (
            is_batch && !is_fast,
            "P3 — protocol violation: rows were batch-written in a run of 3 minutes or more",
        ),
    ] {
        if applies {
            draft.append_once(FINDINGS, &mandatory_line(finding));
        }
    }
}

fn mandatory_line(finding: &str) -> String {
    format!("- {finding} `[feasible]`")
}

/// Takes back what an earlier finalize found in a replaced row, unless a row still bears it out.
pub(super) fn withdraw(draft: &mut Draft, replaced: &Row) {
    if replaced.is_unseen_leg() && !draft.report.rows.iter().any(Row::is_unseen_leg) {
        draft.withdraw(FINDINGS, &mandatory_line(UNSEEN_LEG));
    }
}
