//! Readiness, and closing a task.

use serde::Serialize;

use super::work::Stage;
use super::{Entry, NextAction, ProgressRecord, refuse};
use crate::Result;
use crate::base::key::key_of;

/// Whether the outcome can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Readiness {
    /// The outcome was achieved, and every check passed.
    Ready,
    /// The outcome was achieved, with an open risk or discrepancy, or a check that could not be made.
    ReadyWithRisks,
    /// The outcome was not achieved, a check fails, or work is unfinished.
    NotReady,
}

impl Readiness {
    /// As it is stored and printed.
    pub fn word(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::ReadyWithRisks => "ready_with_risks",
            Self::NotReady => "not_ready",
        }
    }
}

/// Why a closed record could not be stored or read back.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The system's reason.
    pub reason: String,
    /// Whether trying again could help.
    pub is_transient: bool,
}

/// How closing went.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Ending {
    /// The readiness, which stands whether or not the closure was confirmed.
    pub readiness: Readiness,
    /// `closed` once the record was read back, or else `closure_unconfirmed`.
    pub closure: &'static str,
    /// The idempotency key: closing the same evidence always gives the same one.
    pub key: String,
    /// How often storing was tried: 0 for a task that was closed already, and 2 at most.
    pub attempts: u32,
    /// Why it is unconfirmed.
    pub limitation: Option<String>,
}

impl ProgressRecord {
    /// What the evidence supports now.
    pub fn readiness(&self) -> Readiness {
        let any = |wanted: &dyn Fn(&str, &str) -> bool| self.evidence().any(|e| wanted(&e.kind, &e.status));
        let is_unfinished = self.works.iter().any(|work| !matches!(work.stage, Stage::Done | Stage::Stopped));
        if self.status_of("outcome") != "achieved" || is_unfinished || any(&|_, status| status == "fail") {
            Readiness::NotReady
        } else if any(&|kind, status| status == "open" || (kind == "check" && status != "pass"))
            || self.latest("check").is_none()
        {
            Readiness::ReadyWithRisks
        } else {
            Readiness::Ready
        }
    }

    /// Closes the task if nothing else is due. `store` saves a text and returns what it then reads back;
    /// after a transient fault it is called once more, with the very same text.
    pub fn close(
        &mut self,
        at: String,
        store: &mut dyn FnMut(&str) -> std::result::Result<String, Fault>,
    ) -> Result<Ending> {
        let readiness = self.readiness();
        let mut ending =
            Ending { readiness, closure: "closed", key: String::new(), attempts: 0, limitation: None };
        if let Some(earlier) = self.latest("close") {
            return Ok(Ending { key: earlier.name.clone(), ..ending });
        }
        if let Some(due) = self.next_steps().iter().find(|step| step.action != NextAction::Close) {
            let subject = if due.name.is_empty() { "the outcome" } else { &due.name };
            return refuse(format!(
                "the task cannot close while {subject} is unsettled; carrycost progress next says what to do. \
                 To give the task up, record the outcome with --status cancelled"
            ));
        }
        ending.key = format!("{:016x}", key_of(self.text()));
        let (kind, status) = ("close".to_owned(), readiness.word().to_owned());
        let mut closed = self.clone();
        closed.append(Entry { kind, name: ending.key.clone(), status, at, ..Entry::default() })?;
        loop {
            ending.attempts += 1;
            let fault = match store(closed.text()) {
                Ok(stored) if stored == closed.text() => {
                    *self = closed;
                    return Ok(ending);
                }
                Ok(_) => {
                    Fault { reason: "the record did not read back as written".to_owned(), is_transient: true }
                }
                Err(fault) => fault,
            };
            if !fault.is_transient || ending.attempts == 2 {
                return Ok(Ending {
                    closure: "closure_unconfirmed",
                    limitation: Some(fault.reason),
                    ..ending
                });
            }
        }
    }
}
