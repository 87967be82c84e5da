//! What the coordinator should do now.

use serde::Serialize;

use super::ProgressRecord;
use super::work::{PLAN, Stage, Work};

const LONGEST_WAIT_SECONDS: u32 = 60;

/// A kind of step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum NextAction {
    /// Put the open question to the user. Nothing else pauses the task.
    Ask,
    /// Hand out work, a missing fact or a verification.
    Delegate,
    /// Start a planned delegation.
    Start,
    /// Accept or reject the plan.
    Decide,
    /// Wait for a worker.
    Wait,
    /// Ask that same worker for a checkpoint.
    RequestCheckpoint,
    /// Look up the worker's status with its host.
    Inspect,
    /// Interrupt a worker, or follow up with it.
    Interrupt,
    /// Close the task.
    Close,
    /// The task is closed.
    Done,
}

/// One thing to do now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NextStep {
    /// What to do.
    pub action: NextAction,
    /// The delegation, check or question; empty for the task as a whole.
    pub name: String,
    /// The host's id for the worker; empty when none was recorded.
    pub worker: String,
    /// The longest wait before recording what happened; null for a step with no wait.
    pub wait_seconds: Option<u32>,
    /// The step in English, for the coordinator and not for the user.
    pub text: String,
}

fn step(action: NextAction, name: &str, text: &str) -> NextStep {
    let waits = matches!(action, NextAction::Wait | NextAction::RequestCheckpoint);
    NextStep {
        action,
        name: name.to_owned(),
        worker: String::new(),
        wait_seconds: waits.then_some(LONGEST_WAIT_SECONDS),
        text: text.to_owned(),
    }
}

impl ProgressRecord {
    /// Everything that is due, which is never nothing. No clock is consulted: time alone proves nothing.
    pub fn next_steps(&self) -> Vec<NextStep> {
        if self.is_closed() {
            return vec![step(NextAction::Done, "", "The task is closed.")];
        }
        let outcome = self.status_of("outcome");
        if let Some(question) = self.open_question().filter(|_| outcome != "cancelled") {
            return vec![step(
                NextAction::Ask,
                &question.name,
                "Ask the user, pause, and record the decision.",
            )];
        }
        let is_given_up = matches!(outcome, "cancelled" | "unreachable");
        let mut steps = Vec::new();
        for work in &self.works {
            let (action, text) = match work.stage {
                Stage::Planned | Stage::Short if is_given_up => continue,
                Stage::Running | Stage::Quiet | Stage::Broken if outcome == "cancelled" => (
                    NextAction::Interrupt,
                    "The user cancelled. Interrupt it, and record the worker as stopped.",
                ),
                _ => match self.due(work) {
                    Some(due) => due,
                    None => continue,
                },
            };
            let worker = work.delegation.worker.clone();
            steps.push(NextStep { worker, ..step(action, &work.delegation.name, text) });
        }
        if !steps.is_empty() {
            return steps;
        }
        for check in self.evidence().filter(|entry| entry.kind == "check" && !is_given_up) {
            if check.status == "fail" {
                steps.push(step(
                    NextAction::Delegate,
                    &check.name,
                    "Delegate this: a fix, and the check again.",
                ));
            } else if check.source.is_empty() {
                steps.push(step(
                    NextAction::Delegate,
                    &check.name,
                    "Delegate this: no worker has tried the check.",
                ));
            }
        }
        if steps.is_empty() {
            let (action, text) = match outcome {
                "achieved" if self.latest("check").is_none() => {
                    (NextAction::Delegate, "Delegate this: no check verifies the outcome.")
                }
                "" | "open" => (
                    NextAction::Delegate,
                    "Delegate this: the next stage. If a report settles the outcome, record it.",
                ),
                _ => (NextAction::Close, "Close the task, without asking the user."),
            };
            steps.push(step(action, "", text));
        }
        steps
    }

    fn due(&self, work: &Work) -> Option<(NextAction, &'static str)> {
        Some(match work.stage {
            Stage::Running => {
                (NextAction::Wait, "Then record its report, or the worker as quiet. Send no update.")
            }
            Stage::Quiet if work.quiet_intervals == 1 => {
                (NextAction::RequestCheckpoint, "Ask this same worker for a checkpoint, and wait again.")
            }
            Stage::Quiet => {
                (NextAction::Inspect, "Look up its status and record that. Quiet does not mean stuck.")
            }
            Stage::Broken => (
                NextAction::Interrupt,
                "Interrupt or follow up. Then delegate it again, or record the worker as stopped.",
            ),
            Stage::Short => {
                (NextAction::Delegate, "Delegate this again for the rest, or record the worker as stopped.")
            }
            Stage::Planned => match self.awaited_by(&work.delegation) {
                None => (NextAction::Start, "Start it, and record the worker as running."),
                Some(PLAN) => {
                    (NextAction::Decide, "It waits for the plan. Decide on that once it is reported.")
                }
                Some(need)
                    if self.works.iter().any(|w| w.delegation.name == need && w.stage == Stage::Stopped) =>
                {
                    (NextAction::Delegate, "Delegate this: work that it needs was stopped before its report.")
                }
                Some(_) => return None,
            },
            Stage::Done | Stage::Stopped => return None,
        })
    }
}
