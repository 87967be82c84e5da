//! The reading after each call, kept only when history is wanted.

use std::sync::Arc;

use super::agenda::Agenda;
use super::recorder::{Recorder, with_room};
use crate::Tokens;
use crate::base::key::KeyMap;
use crate::context::{Context, Step};
use crate::pricing::Charge;
use crate::record::{CallId, Sighting, ToolTally};
use crate::report::{CallPoint, SegmentSpan, Signal};

#[derive(Default)]
pub(super) struct Journal {
    pub calls: Vec<CallPoint>,
    pub segments: Vec<SegmentSpan>,
    /// Every call of any thread, for the account.
    pub recorder: Recorder,
    pub agenda: Agenda,
    /// The token of the latest handoff that the session loaded.
    pub loaded: Option<String>,
    /// The cost of every priced call in any thread.
    pub bills: KeyMap<f64>,
    positions: KeyMap<usize>,
}

/// A call that has just moved the context.
pub(super) struct JournalEntry<'a> {
    pub id: Option<CallId>,
    pub call: &'a Sighting<'a>,
    pub model: Arc<str>,
    pub charge: Charge,
    pub step: Step,
    pub after_milestone: bool,
    pub handoff_from: Option<u64>,
    pub tally: ToolTally,
}

impl Journal {
    pub fn record(&mut self, entry: JournalEntry, context: &Context) {
        let (JournalEntry { id, call, model, charge, step, after_milestone, handoff_from, tally }, segment) =
            (entry, &context.segment);
        self.positions.extend(id.map(|id| (id.0, self.calls.len())));
        if self.segments.last().is_none_or(|span| span.segment != segment.number) {
            let (cause, floor, first_call) = (segment.cause, segment.floor, self.calls.len());
            let (segment, cost, rent) = (segment.number, None, None);
            self.segments.push(SegmentSpan {
                segment,
                cause,
                floor,
                first_call,
                calls: 0,
                peak: 0,
                cost,
                rent,
            });
        }
        if let Some(span) = self.segments.last_mut() {
            span.calls += 1;
        }
        with_room(&mut self.calls).push(CallPoint {
            // Cut to the 53 bits that a JSON number keeps.
            id: id.map(|id| id.0 >> 11),
            segment: segment.number,
            at: call.usage.at,
            idle_seconds: step.idle_seconds,
            after_prompt: step.after_prompt,
            after_milestone,
            is_inherited: call.is_inherited,
            files_read: 0,
            handoff_from,
            reread_tokens: tally.reread_tokens.into(),
            only_reread: tally.only_reread,
            model,
            tokens: call.usage.tokens,
            cost: charge.cost,
            rates: charge.rates,
            cache_lifetime: context.cache.lifetime,
            verdict: segment.course.verdict(),
            signal: Signal::lamp_for(segment.course.verdict(), segment.overstay()),
            total_cost: None,
            context: call.usage.context,
            baseline: segment.baseline(),
            default_baseline: segment.default_baseline(),
            growth: step.position.growth,
            c_ratio: step.position.c_ratio,
            u: step.geometry.u,
            bp: step.geometry.bp,
            lamp: step.geometry.lamp,
            bill_progress: segment.meter.progress,
            bill_cycles: segment.meter.cycles,
            depth: segment.meter.depth(&step.geometry),
            alert: step.alert,
            miss: step.miss.map(Box::new),
        });
    }

    /// Takes a call's counts and cost as they now stand.
    pub fn bill(&mut self, id: CallId, tokens: Tokens, cost: Option<f64>) {
        self.bills.extend(cost.map(|cost| (id.0, cost)));
        if let Some(point) = self.positions.get(&id.0).and_then(|&position| self.calls.get_mut(position)) {
            (point.tokens, point.cost) = (tokens, cost);
        }
    }

    /// Forgets the latest call, which was not one of the conversation after all.
    pub fn withdraw(&mut self, id: Option<CallId>) {
        id.and_then(|id| self.positions.remove(&id.0));
        self.calls.pop();
        if let Some(span) = self.segments.last_mut() {
            span.calls -= 1;
        }
        self.segments.pop_if(|span| span.calls == 0);
    }
}
