//! The fold: one conversation's context, event by event. It neither prices nor advises, and keeps no history.

pub mod arrivals;
mod cache;
pub(crate) mod extent;
pub mod held_files;
pub mod holding;
pub mod holdings;
mod meter;
mod search_hits;
pub mod segment;
mod tree;

use arrivals::{Arrival, Arrivals, Moment};
use cache::Cache;
use extent::Extent;
use segment::Segment;
use serde::{Deserialize, Serialize};

use crate::agents::Event;
use crate::policy::geometry::{Geometry, Position};
use crate::pricing::{self, Rates};
use crate::project::{Project, Workspace};
use crate::record::memory::Memory;
use crate::record::{CallId, SegmentCause, Sighting};
use crate::report::{Alert, AlertKind, CacheMiss};
use crate::settings::FloorRule;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Context {
    pub project: Project,
    pub segment: Segment,
    pub cache: Cache,
    pub arrivals: Arrivals,
    pub latest: Option<LatestCall>,
    pub alert: Option<Alert>,
    pub extremes: Extremes,
    /// A person has typed something since the latest call.
    pub after_prompt: bool,
    /// The rows being read repeat earlier ones.
    pub is_replaying: bool,
    /// Counts events, to order a file's first read against a rewind's target.
    pub tick: u64,
    /// Counts the conversation's calls, each of which tells the size of the context.
    pub calls: u64,
    /// A row with no parent has come, so the next new call opens a segment.
    after_root: bool,
}

/// What is counted over all segments.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Extremes {
    pub peak_context: u64,
    pub cache_misses: u64,
}

/// What the context's arithmetic needs of a call's prices.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct CallPrices {
    pub rates: Option<Rates>,
    /// Write price over read price.
    pub c_ratio: f64,
    pub c_ratio_assumed: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LatestCall {
    id: Option<CallId>,
    extremes_before: Extremes,
    pub model: String,
    pub at: Option<i64>,
    pub output: u64,
    pub prices: CallPrices,
}

/// What one call did to the context.
pub(crate) struct Step {
    pub opens_segment: bool,
    pub after_prompt: bool,
    pub idle_seconds: Option<u64>,
    pub miss: Option<CacheMiss>,
    pub position: Position,
    pub geometry: Geometry,
    pub alert: Option<AlertKind>,
}

/// What the fold is given with a call.
pub(crate) struct Aids<'a> {
    pub floor: FloorRule,
    pub workspace: &'a dyn Workspace,
    pub extent: Extent,
    pub on_arrivals: OnArrivals<'a>,
}

/// Sees what a call's prompt gained, by how many tokens it grew unless it opens a segment, and the project's root.
type OnArrivals<'a> = &'a mut dyn FnMut(&[Arrival], Option<u64>, Option<&str>);

impl Context {
    /// Takes in an event between two calls. If it is a rewind, returns the tick that the conversation went back to.
    pub fn apply(
        &mut self,
        event: Event,
        directory: &str,
        extent: Extent,
        memory: &mut Memory,
    ) -> Option<u64> {
        let now = Moment { tick: self.tick, calls: self.calls, directory, extent };
        match event {
            Event::ToolUse(tool_use) if !self.is_replaying => self.arrivals.request(tool_use, now),
            Event::ToolResult { id, output, failed } if !self.is_replaying => {
                self.arrivals.result(id, output, failed, now);
            }
            Event::Attached { access, bytes } => self.arrivals.attach(access, bytes, now),
            Event::Prompt(_) | Event::PromptAgain(_) => {
                (self.after_prompt, self.is_replaying, self.alert) = (true, false, None);
            }
            Event::PromptUnder { parent, prompt } => {
                return tree::place_prompt(parent, prompt, self.tick, memory)
                    .inspect(|tick| self.rewind(*tick));
            }
            Event::Entry(entry) => tree::visit(entry, self.tick, memory),
            Event::ReturnTo(entry) => return tree::visited(entry, memory).inspect(|tick| self.rewind(*tick)),
            Event::Root => self.after_root = true,
            Event::Compaction(marker)
                if marker.is_some_and(|marker| tree::visited(marker, memory).is_some()) =>
            {
                self.is_replaying = true;
            }
            Event::Compaction(marker) => {
                if let Some(marker) = marker {
                    tree::visit(marker, self.tick, memory);
                }
                self.restart(SegmentCause::Compaction);
            }
            Event::ModelChosen(model) if !self.is_replaying => self.cache.choose_model(model),
            Event::EffortChosen(effort) if !self.is_replaying => self.cache.choose_effort(effort),
            _ => {}
        }
        None
    }

    /// The compaction just before turns out to have left a log.
    pub fn take_log(&mut self) {
        if self.segment.cause == SegmentCause::Compaction && !self.segment.has_calls() {
            self.segment.cause = SegmentCause::Log;
        }
    }

    fn restart(&mut self, cause: SegmentCause) {
        self.segment.restart(cause);
        self.alert = None;
    }

    fn rewind(&mut self, tick: u64) {
        self.segment.holdings.rewind(tick);
        self.arrivals.drop_after(tick);
    }

    /// Takes in a further row of a call that has its place already.
    pub fn see_again(&mut self, id: Option<CallId>, output: u64) {
        match &mut self.latest {
            Some(latest) if latest.id == id && !self.after_root => {
                latest.output = latest.output.max(output);
            }
            // A root followed by known calls is history written again, not a fresh start.
            _ => (self.is_replaying, self.after_root) = (true, false),
        }
    }

    /// The call turns out to have written a compaction's summary. Tells whether it was the latest one.
    pub fn withdraw(&mut self, id: Option<CallId>) -> bool {
        let Some(latest) = self.latest.as_ref().filter(|latest| latest.id == id) else { return false };
        (self.extremes, self.calls) = (latest.extremes_before, self.calls - 1);
        true
    }

    /// Moves the reading on by one call.
    pub fn advance(&mut self, id: Option<CallId>, call: &Sighting, prices: CallPrices, aids: Aids) -> Step {
        let (usage, extremes_before) = (call.usage, self.extremes);
        (self.calls, self.is_replaying) = (self.calls + 1, false);
        let previous_at = self.latest.as_ref().and_then(|latest| latest.at);
        let previous_context = self.grow(call, prices, aids);
        let has_missed = usage.tokens.cache_read * 2 < previous_context;
        self.extremes.peak_context = self.extremes.peak_context.max(usage.context);
        self.extremes.cache_misses += u64::from(has_missed && !call.is_inherited);
        let position = self.segment.position(prices.c_ratio);
        let geometry = position.geometry();
        let alert = self.segment.meter.advance(&geometry);
        self.alert = alert.map(|kind| Alert { kind, call: self.calls - 1 }).or(self.alert);
        let mut model = self.latest.take().map(|latest| latest.model).unwrap_or_default();
        call.model.clone_into(&mut model);
        let (at, output) = (usage.at, usage.tokens.output);
        self.latest = Some(LatestCall { id, extremes_before, model, at, output, prices });
        Step {
            opens_segment: previous_context == 0,
            after_prompt: std::mem::take(&mut self.after_prompt),
            idle_seconds: at.zip(previous_at).map(|(now, then)| (now - then).max(0) as u64 / 1_000),
            miss: has_missed.then(|| miss(call, previous_context, prices.rates)),
            position,
            geometry,
            alert,
        }
    }

    /// Takes the call's prompt as the context, in a new segment if need be.
    /// Returns the context before it, or 0 if the call opens a segment.
    fn grow(&mut self, call: &Sighting, prices: CallPrices, aids: Aids) -> u64 {
        let (context, tokens) = (call.usage.context, call.usage.tokens);
        let arrivals = self.arrivals.take_due(self.calls);
        if std::mem::take(&mut self.after_root) {
            self.restart(SegmentCause::NewRoot);
        }
        let previous_context = self.segment.context;
        if context * 2 < previous_context {
            let (floor, growth) =
                (self.segment.floor.min(context), self.segment.position(prices.c_ratio).growth);
            self.restart(SegmentCause::ContextFell);
            self.segment.floor = floor;
            self.segment.calls_after_first = (context - floor) as f64 / growth;
        } else if previous_context == 0 {
            self.segment.floor = match aids.floor {
                FloorRule::Sum => context,
                FloorRule::Largest => {
                    tokens.input.max(tokens.cache_read).max(tokens.cache_write()).clamp(1, context)
                }
            };
        } else {
            self.segment.charge_rent(prices.rates.map(|rates| rates.cache_read));
            let growth = context.saturating_sub(previous_context);
            (aids.on_arrivals)(&arrivals, Some(growth), self.project.root());
            if aids.extent.wants_reading() && !arrivals.is_empty() {
                let inclusion_of = |file: &str| self.project.inclusion(file, aids.workspace);
                self.segment.holdings.take_in(
                    arrivals,
                    growth,
                    pricing::bytes_per_token(call.model),
                    inclusion_of,
                );
            }
            self.segment.calls_after_first += 1.0;
            self.segment.context = context;
            return previous_context;
        }
        (aids.on_arrivals)(&arrivals, None, self.project.root());
        self.segment.context = context;
        self.segment.rent = prices.rates.map(|_| 0.0);
        0
    }
}

/// The miss's cost is what the unread part of the previous context cost over reading it.
fn miss(call: &Sighting, previous_context: u64, rates: Option<Rates>) -> CacheMiss {
    let tokens = previous_context.min(call.usage.context).saturating_sub(call.usage.tokens.cache_read);
    CacheMiss {
        tokens,
        cost: rates.map(|rates| rates.over_reading(tokens, &call.usage.tokens)),
        reason: call.miss_reason().map(str::to_owned),
        cause: None,
        why: "",
        is_unavoidable: false,
    }
}
