//! The tools of the progress record.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, Tool, answer, arguments};
use crate::ledger::progress::{evidence_kinds, lint};
use crate::native::progress::{Tasks, describe_ending, describe_lint, describe_steps};
use crate::{Error, Result};

pub fn all() -> Vec<Tool> {
    let text = json!({"type": "string"});
    let one_of = |words: &[&str]| json!({"type": "string", "enum": words});
    let kinds: Vec<&str> = evidence_kinds().map(|(kind, _)| kind).collect();
    let statuses: Vec<String> = evidence_kinds()
        .filter(|(_, statuses)| !statuses.is_empty())
        .map(|(kind, statuses)| format!("{kind}: {statuses}"))
        .collect();
    vec![
        Tool {
            name: "progress_open",
            description: "Start a task's progress record. anchor: a server's id for it.",
            arguments: json!({"outcome": text, "scope": text, "anchor": text}),
            required: &["outcome"],
            call: |caller, given| {
                on_tasks(caller, given, |tasks, given| {
                    Ok(format!("Opened {}", tasks.open(arguments(given)?)?.id))
                })
            },
        },
        Tool {
            name: "progress_record",
            description: "Add evidence; returns what to do next. A delegation needs a contract; a worker or report takes its name. source: the delegation that reported it. after: delegations, or plan, comma-separated. impact, next: for the user.",
            arguments: json!({
                "task": text, "kind": one_of(&kinds), "name": text, "text": text,
                "status": {"type": "string", "description": statuses.join("; ")},
                "source": text, "impact": text, "next": text, "contract": text, "after": text, "worker": text,
                "about": one_of(&["requirements", "scope", "acceptance", "authority"]),
                "profile": text, "model": text, "effort": text,
            }),
            required: &["kind"],
            call: |caller, given| {
                on_tasks(caller, given, |tasks, given| {
                    Ok(describe_steps(&tasks.record(arguments(given)?)?.next_steps()))
                })
            },
        },
        Tool {
            name: "progress_step",
            description: "next: what to do now. update: what to tell the user, if anything. show: the evidence. close: pick the readiness and close.",
            arguments: json!({"task": text, "do": one_of(&["next", "update", "show", "close"]), "detail": {"type": "boolean"}}),
            required: &["do"],
            call: |caller, given| on_tasks(caller, given, step),
        },
        Tool {
            name: "progress_lint",
            description: "Check a worker's message against its limits.",
            arguments: json!({"kind": one_of(&["checkpoint", "final"]), "message": text}),
            required: &["kind", "message"],
            call: check_message,
        },
    ]
}

fn on_tasks(caller: &Caller, mut given: Value, act: fn(&Tasks, Value) -> Result<String>) -> Result<String> {
    let named = given.as_object_mut().and_then(|given| {
        given.retain(|_, value| !value.is_null());
        given.remove("task")
    });
    let id: Option<String> = named.map(arguments).transpose()?;
    act(&Tasks { project: &caller.project, id: id.as_deref() }, given)
}

fn step(tasks: &Tasks, given: Value) -> Result<String> {
    #[derive(Deserialize)]
    #[serde(tag = "do", rename_all = "snake_case")]
    enum Request {
        Next,
        Update { detail: Option<bool> },
        Show,
        Close,
    }
    Ok(match arguments(given)? {
        Request::Next => describe_steps(&tasks.read()?.record.next_steps()),
        Request::Update { detail } => match tasks.update(detail.unwrap_or_default())? {
            Some(update) => update.describe(),
            None => "Nothing changed; send no update.".to_owned(),
        },
        Request::Show => {
            let record = tasks.read()?.record;
            answer(&[record.opening()].into_iter().chain(record.evidence()).collect::<Vec<_>>())?
        }
        Request::Close => describe_ending(&tasks.close()?),
    })
}

fn check_message(_: &Caller, given: Value) -> Result<String> {
    #[derive(Deserialize)]
    struct Request {
        kind: String,
        message: String,
    }
    let request: Request = arguments(given)?;
    let found = lint(&request.kind, &request.message)?;
    if found.problems.is_empty() {
        Ok(describe_lint(&found))
    } else {
        Err(Error::Refused(describe_lint(&found)))
    }
}
