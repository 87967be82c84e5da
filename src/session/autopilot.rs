//! Puts the autopilot's question to the main thread's course, or to a subagent's own.

use super::Session;
use crate::policy::autopilot::{Approach, Decision, Request};

/// Text is seldom denser than this, so bytes over it err toward too many tokens.
const DENSE_BYTES_PER_TOKEN: f64 = 2.0;
/// A subagent's tool results are not read, so its next call is taken to bring the largest that a client allows.
const SUBAGENT_PENDING_TOKENS: f64 = 25_000.0;

impl Session {
    /// Whether the client should compact before the call that it is about to make.
    pub fn autopilot(&self, request: &Request) -> Decision {
        let (intake, context) = (&self.state.intake, &self.state.intake.context);
        let (course, next) = match &request.subagent {
            Some(name) => {
                let Some((thread, _)) = self.state.children.get(name) else { return Decision::CannotJudge };
                (
                    &intake.children[*thread as usize - 1].course,
                    Approach { at_break: false, pending: SUBAGENT_PENDING_TOKENS },
                )
            }
            None => {
                let bytes = context.arrivals.waiting_bytes() + intake.breaks.typed_bytes;
                let output = context.latest.as_ref().map_or(0, |latest| latest.output);
                let pending = output as f64 + bytes as f64 / DENSE_BYTES_PER_TOKEN;
                (
                    &context.segment.course,
                    Approach { at_break: context.after_prompt || intake.breaks.milestone, pending },
                )
            }
        };
        course.decide(next, request.ceiling as f64, &self.transient.pricer.settings.rules(self.agent()))
    }
}
