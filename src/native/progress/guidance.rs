//! What the `progress` commands add for a person: what a word means, and the command to type next.

use crate::ledger::progress::{
    NextAction, NextStep, ProgressRecord, Readiness, evidence_kinds, evidence_needs,
};

pub const OVERVIEW: &str = "\
Use this when one agent, the coordinator, hands parts of a task to others, its workers. Record what was handed out and \
what came back. From that alone, carrycost says what to do next, what to tell the user, and whether the task is done.

Example:
  carrycost progress open \"Checkout accepts gift cards\"
  carrycost progress record delegation \"Build it\" --name build --contract \"Report the tests run\"
  carrycost progress record report \"Gift cards work\" --name build
  carrycost progress record check \"The payment tests\" --name tests --status pass --source build
  carrycost progress record outcome \"Gift cards work\" --status achieved --source build
  carrycost progress close";

fn purpose_of(kind: &str) -> &'static str {
    match kind {
        "delegation" => "Work that you hand to a worker",
        "worker" => "How a delegation's worker is doing; quiet means that a wait brought nothing",
        "report" => "What a delegation's worker said at the end",
        "check" => "A test or review; pass and fail need --source",
        "risk" => "Something that may still go wrong",
        "artifact" => "A file or page for the user to look at",
        "discrepancy" => "A place where the documentation is wrong",
        "question" => "A question for the user, which pauses the task",
        "decision" => "The user's answer, under the question's name",
        "plan" => "How the work will be done",
        "scope" => "A change in what the work may touch",
        _ => "How the task ended; achieved and unreachable need --source",
    }
}

/// Each kind of evidence: what it is for, what it needs, and its statuses.
pub fn kinds_help() -> String {
    let mut help = "Kinds (where --status may be left out, the first is meant):".to_owned();
    for (kind, statuses) in evidence_kinds() {
        let flag = |field| if field == "text" { "a text".to_owned() } else { format!("--{field}") };
        let needs = Vec::from_iter(evidence_needs(kind).split(' ').map(flag)).join(", ");
        help += &format!("\n  {kind:12} {}\n  {:12}   needs: {needs}", purpose_of(kind), "");
        if !statuses.is_empty() {
            help += &format!("\n  {:12}   statuses: {}", "", statuses.replace(' ', ", "));
        }
    }
    help
}

/// The commands that can record how `step` went, each without `carrycost progress`.
pub fn commands_after(step: &NextStep, record: &ProgressRecord) -> Vec<String> {
    let name = shlex::try_quote(&step.name).unwrap_or_default();
    let worker = |status| format!("record worker --name {name} --status {status}");
    let report = format!("record report \"what it reported\" --name {name}");
    let delegation = |name: &str| {
        format!("record delegation \"the work\" --name {name} --contract \"what to read and report\"")
    };
    let check = |name: &str, source: &str| {
        format!("record check \"what was checked\" --name {name} --status pass --source {source}")
    };
    let latest_report = record.evidence().filter(|entry| entry.kind == "report").last();
    let source = latest_report.and_then(|report| shlex::try_quote(&report.name).ok());
    let is_check = record.evidence().any(|entry| entry.kind == "check" && entry.name == step.name);
    match step.action {
        NextAction::Ask => vec![format!("record decision \"the answer\" --name {name}")],
        NextAction::Delegate if step.name.is_empty() => {
            let claims = source.iter().flat_map(|source| {
                let outcome =
                    format!("record outcome \"what is true now\" --status achieved --source {source}");
                [check("NAME", source), outcome]
            });
            [delegation("NAME")].into_iter().chain(claims).collect()
        }
        NextAction::Delegate if is_check => {
            [delegation("NAME")].into_iter().chain(source.map(|source| check(&name, &source))).collect()
        }
        NextAction::Delegate => vec![delegation(&name), worker("stopped")],
        NextAction::Start => vec![worker("running")],
        NextAction::Decide => vec!["record plan \"the plan\" --status accepted".to_owned()],
        NextAction::Wait => vec![report, worker("quiet")],
        NextAction::RequestCheckpoint => vec![worker("checkpoint"), worker("quiet"), report],
        NextAction::Inspect => vec![worker("running"), worker("failed"), report],
        NextAction::Interrupt => vec![worker("stopped")],
        NextAction::Close => vec!["close".to_owned()],
        NextAction::Done => Vec::new(),
    }
}

pub fn meaning_of(readiness: Readiness) -> &'static str {
    match readiness {
        Readiness::Ready => "The task is done, and every check passed.",
        Readiness::ReadyWithRisks => "The task is done, but a risk is open or a check could not be made.",
        Readiness::NotReady => "The task ended without its outcome.",
    }
}
