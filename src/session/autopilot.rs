//! Puts the autopilot's question to the session's course. A subagent's file is read [as its own](crate::Reach::OwnThread).

use super::Session;
use crate::Tokens;
use crate::policy::Observation;
use crate::policy::autopilot::{Approach, Decision, Request};

/// Text is seldom denser than this, so bytes over it err toward too many tokens.
const DENSE_BYTES_PER_TOKEN: f64 = 2.0;
/// A forecast takes a call to add at least this many tokens, as nearly any does that uses a tool.
const LEAST_GROWTH: f64 = 1_000.0;

impl Session {
    /// Whether the client should compact before the call that it is about to make.
    pub fn autopilot(&self, request: &Request) -> Decision {
        let (intake, context) = (&self.state.intake, &self.state.intake.context);
        let bytes = context.arrivals.waiting_bytes() + intake.breaks.typed_bytes;
        let output = context.latest.as_ref().map_or(0, |latest| latest.output);
        let pending = output as f64 + bytes as f64 / DENSE_BYTES_PER_TOKEN;
        let next = Approach { at_break: context.after_prompt || intake.breaks.milestone, pending };
        let course = &context.segment.course;
        course.decide(next, request.ceiling as f64, &self.transient.pricer.settings.rules(self.agent()))
    }

    /// The context from which the autopilot could let a compaction through, if the calls go on as they have.
    /// None if that is more than `calls` away, or there is no call to go by.
    pub fn next_compaction(&self, ceiling: u64, calls: u32) -> Option<u64> {
        let rules = self.transient.pricer.settings.rules(self.agent());
        let mut course = self.state.intake.context.segment.course;
        let now = course.situation(&rules);
        let gained = (now.context - now.basis.opening) / course.habits.calls.saturating_sub(1).max(1) as f64;
        let (growth, mut context) = (gained.max(LEAST_GROWTH), now.context);
        for _ in 0..=calls {
            match course.decide(Approach { at_break: true, pending: 0.0 }, ceiling as f64, &rules) {
                Decision::CannotJudge => return None,
                Decision::TooEarly => {}
                _ => return Some(context as u64),
            }
            let tokens =
                Tokens { cache_read: context as u64, cache_write_5m: growth as u64, ..Tokens::default() };
            context += growth;
            let (after_prompt, after_milestone, missed_cache) = (false, false, false);
            let (baseline, prices) = (context, now.prices);
            let call = Observation {
                context,
                baseline,
                tokens,
                prices,
                after_prompt,
                after_milestone,
                missed_cache,
            };
            course.observe(call, &rules);
        }
        None
    }
}
