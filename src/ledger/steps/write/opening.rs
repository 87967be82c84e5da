//! A report before its first step.

use serde::Deserialize;

use super::super::{Column, PROTOCOL, escape_cell};
use super::draft::NOT_REACHED;
use super::required;
use crate::Result;

pub(super) const DECLARED: &str = "- **Declared steps:**";

/// What is known when a run starts.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Opening {
    /// The run's id.
    pub run_id: String,
    /// What is under test.
    pub testee: String,
    /// What kind of thing that is.
    pub classification: Option<String>,
    /// Whether the driver may fix what fails.
    pub fix: bool,
    /// How often a step may be retried; 2 when fixing, else 0.
    pub max_retry: Option<u32>,
    /// The agent that runs the testee.
    pub testee_agent: Option<String>,
    /// An RFC 3339 time.
    pub started_at: String,
    /// The live file.
    pub live_path: String,
    /// The run's mirror.
    pub report_path: String,
    /// How many rows the run must have.
    pub steps: Option<u32>,
    /// The work tree at the start.
    #[serde(skip)]
    pub fingerprint: Option<WorkspaceFingerprint>,
}

/// The state of a git work tree.
#[derive(Clone, Debug)]
pub struct WorkspaceFingerprint {
    /// The workspace's commit.
    pub head: Option<String>,
    /// A hash of its status.
    pub porcelain_hash: String,
}

/// A YAML scalar on one line.
fn scalar(text: Option<&str>) -> String {
    let quoted = |text| {
        format!("\"{}\"", crate::base::text::printable(text).replace('\\', "\\\\").replace('"', "\\\""))
    };
    text.map_or_else(|| "null".to_owned(), quoted)
}

/// A running report with an empty ledger.
pub fn open(run: &Opening) -> Result<String> {
    let testee = required(&run.testee, "testee")?;
    let [run_id, quoted_testee, started_at, live_path, report_path] =
        [&run.run_id, testee, &run.started_at, &run.live_path, &run.report_path]
            .map(|text| scalar(Some(text)));
    let (classification, agent) =
        (scalar(run.classification.as_deref()), scalar(run.testee_agent.as_deref()));
    let (mode, retries) = if run.fix { ("fix", 2) } else { ("observe-only", 0) };
    let retries = run.max_retry.unwrap_or(retries);
    let fingerprint = run.fingerprint.as_ref().map_or(String::new(), |taken| {
        let (head, hash) = (scalar(taken.head.as_deref()), scalar(Some(&taken.porcelain_hash)));
        format!(
            "workspace_fingerprint:\n  head: {head}\n  porcelain_hash: {hash}\n  taken_at: {started_at}\n"
        )
    });
    let declared = run.steps.map_or(String::new(), |steps| format!("{DECLARED} {steps}\n"));
    let (testee, headers) = (escape_cell(testee), Column::ALL.map(Column::header).join(" | "));
    let rule = "---|".repeat(Column::ALL.len());
    Ok(format!(
        "---
run_id: {run_id}
status: running
testee: {quoted_testee}
classification: {classification}
mode: {mode}
max_retry: {retries}
testee_agent: {agent}
started_at: {started_at}
finished_at: null
live_path: {live_path}
report_path: {report_path}
protocol: {PROTOCOL}
{fingerprint}---

### 1. Testee

- **Testee:** {testee}
{declared}
### 2. Execution Summary

{NOT_REACHED}

#### Cost

{NOT_REACHED}

### 3. Monitor Ledger

| {headers} |
|{rule}

### 4. What We Did

{NOT_REACHED}

### 5. Issues

#### Fixed

{NOT_REACHED}

#### Unresolved

{NOT_REACHED}

### 6. Findings

{NOT_REACHED}
"
    ))
}
