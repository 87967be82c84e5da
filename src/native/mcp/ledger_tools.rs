//! The tools of a step ledger.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, Tool, answer, arguments};
use crate::ledger::steps;
use crate::native::steps::{Ledgers, Reply, reports, requests};
use crate::{Error, Result};

pub fn all() -> Vec<Tool> {
    let [text, count, flag] = ["string", "integer", "boolean"].map(|kind| json!({"type": kind}));
    let [texts, counts] = [&text, &count].map(|item| json!({"type": "array", "items": item}));
    let one_of = |words: &[&str]| json!({"type": "string", "enum": words});
    vec![
        Tool {
            name: "ledger_start",
            description: "Open a step ledger. steps: its rows, chained ones too. fix: you may fix failures. mutates, pipeline: what the testee does.",
            arguments: json!({"testee": text, "steps": count, "fix": flag, "max_retry": count, "mutates": flag, "pipeline": flag}),
            required: &["testee"],
            call: |caller, given| on_run(caller, |ledgers| ledgers.start(arguments(given)?)),
        },
        Tool {
            name: "ledger_step",
            description: "Record a step as it resolves. With no fresh or cached material its tokens are unknown. batch: written after the fact.",
            arguments: json!({
                "name": text, "outcome": one_of(&["PASS", "FIXED", "UNRESOLVED", "N/A"]), "attempts": count,
                "fix": text, "finding": text, "basis": text, "changed": texts, "tool_calls": count,
                "fresh_file": texts, "fresh_chars": counts, "cached_file": texts, "cached_chars": counts,
                "chained": flag, "batch": flag, "update": flag,
            }),
            required: &["name", "outcome"],
            call: |caller, given| on_run(caller, |ledgers| ledgers.step(arguments(given)?)),
        },
        Tool {
            name: "ledger_add",
            description: "Add a note or a finding to the run, or open or close a proof window.",
            arguments: json!({
                "kind": one_of(&["note", "finding", "proof_open", "proof_close"]), "text": text,
                "priority": one_of(&["P1", "P2", "P3", "P4"]), "tag": one_of(&["feasible", "stale", "unverifiable"]),
                "low_reuse": flag, "pipeline_run": text, "owner": text,
            }),
            required: &["kind"],
            call: add,
        },
        Tool {
            name: "ledger_finalize",
            description: "Complete and validate the run's report. ccusage: a file of its daily or session JSON.",
            arguments: json!({"abort": flag, "ccusage": text}),
            required: &[],
            call: |caller, given| {
                on_run(caller, |ledgers| {
                    ledgers.finalize(arguments(given)?, caller.transcript().unwrap_or_default())
                })
            },
        },
        Tool {
            name: "ledger_read",
            description: "Check a report, estimate a file's tokens, or show the trend in a folder of reports.",
            arguments: json!({"kind": one_of(&["check", "estimate", "trend"]), "path": text}),
            required: &["kind"],
            call: read,
        },
    ]
}

fn on_run(caller: &Caller, act: impl FnOnce(&Ledgers) -> Result<Reply>) -> Result<String> {
    let reply = act(&Ledgers { project: &caller.project, settings: &caller.settings()? })?;
    if reply.valid { Ok(reply.text) } else { Err(Error::Refused(reply.text)) }
}

fn add(caller: &Caller, given: Value) -> Result<String> {
    #[derive(Deserialize)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    enum Addition {
        Note { text: String },
        Finding(requests::Finding),
        ProofOpen,
        ProofClose,
    }
    on_run(caller, |ledgers| match arguments(given)? {
        Addition::Note { text } => ledgers.note(&text),
        Addition::Finding(finding) => ledgers.finding(finding),
        Addition::ProofOpen => ledgers.open_proof(),
        Addition::ProofClose => ledgers.close_proof(),
    })
}

fn read(caller: &Caller, given: Value) -> Result<String> {
    #[derive(Deserialize)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    enum Question {
        Check { path: PathBuf },
        Estimate { path: PathBuf },
        Trend { path: Option<PathBuf> },
    }
    match arguments(given)? {
        Question::Check { path } => answer(&steps::review(&reports::read(&path)?)),
        Question::Estimate { path } => {
            answer(&json!({"tokens": steps::estimate(reports::characters(&[path])?)}))
        }
        Question::Trend { path: Some(folder) } => answer(&reports::trend_in(&folder, drop)?),
        Question::Trend { path: None } => {
            answer(&Ledgers { project: &caller.project, settings: &caller.settings()? }.trend(drop)?)
        }
    }
}
