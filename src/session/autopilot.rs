//! Puts the autopilot's question to the main thread's course, or to a subagent's own.

use serde::{Deserialize, Serialize};

use super::Session;
use crate::policy::autopilot::{Approach, Decision, Request};
use crate::policy::{Course, Observation, Rules};
use crate::pricing::{self, Lifetime, Rates};
use crate::transcript::Call;

/// Text is seldom denser than this, so bytes over it err toward too many tokens.
const DENSE_BYTES_PER_TOKEN: f64 = 2.0;
/// A subagent's tool results are not read, so its next call is taken to bring the largest that a client allows.
const SUBAGENT_PENDING_TOKENS: f64 = 25_000.0;
/// A subagent's compactions are not read either. A context that falls below this share of itself has had one.
const COMPACTED_BELOW: f64 = 0.95;

impl Session {
    /// Whether the client should compact before the call that it is about to make.
    pub fn autopilot(&self, request: &Request) -> Decision {
        let fold = &self.state.fold;
        let (course, next) = match &request.subagent {
            Some(name) => {
                let Some(subagent) = fold.subagents.get(name) else { return Decision::CannotJudge };
                (&subagent.course, Approach { at_break: false, pending: SUBAGENT_PENDING_TOKENS })
            }
            None => {
                let bytes = fold.arrivals.waiting_bytes() + fold.breaks.typed_bytes;
                let output = fold.latest.as_ref().map_or(0, |latest| latest.output);
                let pending = output as f64 + bytes as f64 / DENSE_BYTES_PER_TOKEN;
                (
                    &fold.segment.course,
                    Approach { at_break: fold.after_prompt || fold.breaks.milestone, pending },
                )
            }
        };
        course.decide(next, request.ceiling as f64, &self.surroundings.settings.rules(self.agent()))
    }
}

/// All that is kept of a subagent's context.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct SubagentContext {
    course: Course,
    context: u64,
    lifetime: Option<Lifetime>,
}

impl SubagentContext {
    pub fn observe(&mut self, call: &Call, rates: Option<Rates>, rules: &Rules) {
        let context = call.context as f64;
        if context < self.context as f64 * COMPACTED_BELOW {
            (self.course, self.context) = (self.course.restarted(), 0);
        }
        self.lifetime = Lifetime::of_write(&call.tokens).or(self.lifetime);
        let lifetime = self.lifetime.unwrap_or_default();
        let known_ratio = rates.and_then(|rates| rates.c_ratio(lifetime));
        let c_ratio = known_ratio.unwrap_or_else(|| pricing::assumed_c_ratio(call.model, lifetime));
        let observation = Observation {
            context,
            baseline: context,
            prices: pricing::in_reads(rates, c_ratio),
            after_prompt: false,
            after_milestone: false,
            missed_cache: call.tokens.cache_read * 2 < self.context,
        };
        self.course.observe(observation, rules);
        self.context = call.context;
    }
}
