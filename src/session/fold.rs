//! Applies events to the state.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::arrivals::{Arrivals, Moment};
use super::autopilot::SubagentContext;
use super::breaks::Breaks;
use super::journal::Journal;
use super::memory::{Archive, Memory};
use super::payback::Payback;
use super::segment::Segment;
use super::spend::{Books, Novelty};
use crate::key::{Key, combine};
use crate::policy::Observation;
use crate::pricing::{self, Lifetime, Rates, Tariff, Terms};
use crate::project::{Project, Workspace, path};
use crate::report::{Alert, CacheMiss, CallPoint, SegmentCause, SegmentSpan};
use crate::settings::FloorRule;
use crate::transcript::{Call, Event, Lane};
use crate::{Agent, Settings};

/// Keeps the keys of tree nodes apart from those of calls.
const NODE: u64 = u64::MAX;

/// What the fold uses but a checkpoint does not hold.
pub(super) struct Surroundings {
    pub settings: Settings,
    pub workspace: Box<dyn Workspace>,
    pub archive: Option<Box<dyn Archive>>,
    pub journal: Option<Journal>,
    pub tariff: Option<(Arc<str>, Tariff)>,
}

impl Surroundings {
    fn tariff(&mut self, model: &str) -> &(Arc<str>, Tariff) {
        self.tariff.take_if(|(known, _)| **known != *model);
        self.tariff.get_or_insert_with(|| (model.into(), Tariff::of(model, &self.settings)))
    }

    pub fn rates(&mut self, call: &Call) -> Option<Rates> {
        let terms = Terms { at: call.at, prompt: call.context, fast: call.fast, us_only: call.us_only };
        self.tariff(call.model).1.rates(terms)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Fold {
    pub id: Option<String>,
    pub project: Project,
    pub books: Books,
    pub memory: Memory,
    pub segment: Segment,
    pub latest: Option<LatestCall>,
    pub lifetime: Option<Lifetime>,
    pub alert: Option<Alert>,
    pub payback: Option<Payback>,
    pub peak_context: u64,
    pub cache_misses: u64,
    pub subagents: BTreeMap<String, SubagentContext>,
    pub breaks: Breaks,
    pub arrivals: Arrivals,
    pub after_prompt: bool,
    agent: Option<Agent>,
    directory: String,
    /// Counts events, to order a file's first read against a rewind's target.
    tick: u64,
    /// Counts the main-thread calls that set L.
    calls: u64,
    after_root: bool,
    /// The rows being read repeat earlier ones.
    replaying: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LatestCall {
    key: Option<Key>,
    pub model: String,
    pub at: Option<i64>,
    pub output: u64,
    pub rates: Option<Rates>,
    pub c_ratio: f64,
    pub c_ratio_assumed: bool,
}

impl Fold {
    pub fn apply(&mut self, mut event: Event, around: &mut Surroundings) {
        self.tick += u64::from(!matches!(event, Event::Format(_)));
        if !self.replaying || matches!(event, Event::Prompt(_)) {
            self.breaks.observe(&event);
        }
        if let Some(journal) = &mut around.journal {
            journal.agenda.observe(&mut event, self.tick, self.replaying);
        }
        let now = Moment { tick: self.tick, calls: self.calls, directory: &self.directory };
        match event {
            Event::Format(agent) => self.agent = Some(agent),
            Event::Identity(id) if self.id.is_none() && !id.is_empty() => {
                self.id = Some(crate::text::clipped(id, 200).to_owned());
            }
            Event::Identity(_) | Event::Directory("") => {}
            Event::Directory(directory) => {
                self.directory = path::canonical(directory, "");
                if self.project.root.is_none() {
                    self.project = Project::at(&self.directory, &*around.workspace);
                }
            }
            Event::Call(call) => drop(self.bill(&call, around)),
            Event::ToolUse(_) | Event::ToolResult { .. } if self.replaying => {}
            Event::ToolUse(tool_use) => self.arrivals.request(tool_use, now),
            Event::ToolResult { id, output, failed } => {
                self.arrivals.result(id, output, failed, now);
                let project = self.project.root.as_deref().unwrap_or_default();
                if let Some(loaded) = Payback::from_result(output, project) {
                    self.payback = Some(loaded);
                }
            }
            Event::Attached { access, bytes } => self.arrivals.attach(access, bytes, now),
            Event::Prompt(_) => (self.after_prompt, self.replaying, self.alert) = (true, false, None),
            Event::PromptUnder { parent, prompt } => self.place_prompt(parent, prompt, around),
            Event::Entry(entry) => self.memory.set(combine(entry, NODE), self.tick),
            Event::ReturnTo(entry) => {
                if let Some(tick) = self.memory.get(combine(entry, NODE), around.archive.as_deref()) {
                    self.rewind(tick, around);
                }
            }
            Event::Root => self.after_root = true,
            Event::Compaction => self.restart(SegmentCause::Compaction),
        }
    }

    /// A subagent's file leaves the main context alone, whatever its rows call themselves.
    pub fn apply_subagent(&mut self, name: &str, event: Event, around: &mut Surroundings) {
        if let Event::Call(call) = event
            && self.bill(&Call { lane: Lane::Side, ..call }, around) == Novelty::New
            && call.context > 0
        {
            let (rates, rules) = (around.rates(&call), around.settings.rules(self.agent));
            self.subagents.entry(name.to_owned()).or_default().observe(&call, rates, &rules);
        }
    }

    fn restart(&mut self, cause: SegmentCause) {
        self.segment.restart(cause);
        self.alert = None;
    }

    /// Remembers a parent's first prompt, as the top of its id above the tick.
    fn place_prompt(&mut self, parent: Key, prompt: Key, around: &mut Surroundings) {
        const TICK_BITS: u64 = (1 << 40) - 1;
        match self.memory.get(combine(parent, NODE), around.archive.as_deref()) {
            None => self.memory.set(combine(parent, NODE), prompt & !TICK_BITS | self.tick & TICK_BITS),
            Some(first) if (first ^ prompt) & !TICK_BITS != 0 => self.rewind(first & TICK_BITS, around),
            Some(_) => {}
        }
    }

    fn rewind(&mut self, tick: u64, around: &mut Surroundings) {
        around.journal.iter_mut().for_each(|journal| journal.agenda.rewind(tick));
        self.segment.holdings.rewind(tick);
        self.arrivals.drop_after(tick);
    }

    fn bill(&mut self, call: &Call, around: &mut Surroundings) -> Novelty {
        if call.tokens.is_zero() {
            return Novelty::Repeat;
        }
        let (key, novelty) = self.books.bill(call, &mut self.memory, around);
        let cost = around.rates(call).map(|rates| rates.cost(&call.tokens));
        if let (Some(journal), Some(key), true) = (&mut around.journal, key, novelty != Novelty::Repeat) {
            journal.bills.extend(cost.map(|cost| (combine(key, call.tokens.prompt()), cost)));
            journal.lengthen(key, call.tokens, cost);
        }
        if call.lane == Lane::Side || call.context == 0 {
            return novelty;
        }
        if novelty == Novelty::New {
            self.advance(call, key, around);
        } else if self.after_root || self.latest.as_ref().is_some_and(|latest| latest.key != key) {
            // A root followed by known calls is history written again, not a fresh start.
            (self.replaying, self.after_root) = (true, false);
        } else if let Some(latest) = &mut self.latest {
            latest.output = latest.output.max(call.tokens.output);
        }
        novelty
    }

    /// Moves the reading on by one main-thread call.
    fn advance(&mut self, call: &Call, key: Option<Key>, around: &mut Surroundings) {
        self.calls += 1;
        self.replaying = false;
        self.peak_context = self.peak_context.max(call.context);
        self.lifetime = Lifetime::of_write(&call.tokens).or(self.lifetime);
        let lifetime = self.lifetime.unwrap_or_default();
        let rates = around.rates(call);
        let known_ratio = around.settings.c_ratio.map(|fixed| fixed.0).or_else(|| rates?.c_ratio(lifetime));
        let c_ratio = known_ratio.unwrap_or_else(|| pricing::assumed_c_ratio(call.model, lifetime));
        let previous_at = self.latest.as_ref().and_then(|latest| latest.at);
        let idle_seconds = call.at.zip(previous_at).map(|(now, then)| (now - then).max(0) as u64 / 1_000);

        let previous_context = self.grow(call, rates, c_ratio, around);
        let miss =
            (call.tokens.cache_read * 2 < previous_context).then(|| miss(call, previous_context, rates));
        self.cache_misses += u64::from(miss.is_some());
        let handoff_from = self.payback.as_ref().and_then(Payback::just_loaded);
        if let Some(payback) = &mut self.payback {
            payback.advance(&self.segment, rates, c_ratio);
        }
        let position = self.segment.position(c_ratio);
        let geometry = position.geometry();
        let alert = self.segment.meter.advance(&geometry);
        self.alert = alert.map(|kind| Alert { kind, call: self.calls - 1 }).or(self.alert);
        let after_prompt = std::mem::take(&mut self.after_prompt);
        let after_milestone = self.breaks.pass_call();
        let observation = Observation {
            context: position.context,
            baseline: position.baseline,
            prices: pricing::in_reads(rates, c_ratio),
            after_prompt,
            after_milestone,
            missed_cache: miss.is_some(),
        };
        self.segment.course.observe(observation, &around.settings.rules(self.agent));

        let model = around.tariff(call.model).0.clone();
        if let Some(journal) = &mut around.journal {
            let Segment { number, cause, floor, ref meter, .. } = self.segment;
            let point = CallPoint {
                // Cut to the 53 bits that a JSON number keeps.
                id: key.map(|key| combine(key, call.tokens.prompt()) >> 11),
                segment: number,
                at: call.at,
                idle_seconds,
                after_prompt,
                after_milestone,
                handoff_from,
                reread_tokens: journal.rereads.tokens,
                only_reread: journal.rereads.is_all,
                model,
                tokens: call.tokens,
                cost: rates.map(|rates| rates.cost(&call.tokens)),
                rates,
                cache_lifetime: self.lifetime,
                verdict: self.segment.course.verdict(),
                total_cost: None,
                context: call.context,
                baseline: self.segment.baseline(),
                default_baseline: self.segment.default_baseline(),
                growth: position.growth,
                c_ratio,
                u: geometry.u,
                bp: geometry.bp,
                lamp: geometry.lamp,
                bill_progress: meter.progress,
                bill_cycles: meter.cycles,
                depth: meter.depth(&geometry),
                alert,
                miss: miss.map(Box::new),
            };
            journal.record(
                key,
                point,
                SegmentSpan { segment: number, cause, floor, first_call: 0, calls: 0 },
            );
        }
        let (model, c_ratio_assumed) = (call.model.to_owned(), known_ratio.is_none());
        self.latest = Some(LatestCall {
            key,
            model,
            at: call.at,
            output: call.tokens.output,
            rates,
            c_ratio,
            c_ratio_assumed,
        });
    }

    /// Sets L, in a new segment if need be. Returns the previous L, or 0 if the call opens a segment.
    fn grow(&mut self, call: &Call, rates: Option<Rates>, c_ratio: f64, around: &mut Surroundings) -> u64 {
        let arrivals = self.arrivals.take_due(self.calls);
        if std::mem::take(&mut self.after_root) {
            self.restart(SegmentCause::NewRoot);
        }
        let previous_context = self.segment.context;
        if call.context * 2 < previous_context {
            let (floor, growth) =
                (self.segment.floor.min(call.context), self.segment.position(c_ratio).growth);
            self.restart(SegmentCause::ContextFell);
            self.segment.floor = floor;
            self.segment.calls_after_first = (call.context - floor) as f64 / growth;
        } else if previous_context == 0 {
            let largest = call.tokens.input.max(call.tokens.cache_read).max(call.tokens.cache_write());
            self.segment.floor = match around.settings.floor {
                FloorRule::Sum => call.context,
                FloorRule::Largest => largest.clamp(1, call.context),
            };
        } else {
            self.segment.charge_rent(rates.map(|rates| rates.cache_read));
            let growth = call.context.saturating_sub(previous_context);
            if let Some(journal) = &mut around.journal {
                journal.rereads.take_in(&arrivals, growth, pricing::bytes_per_token(call.model));
            }
            let inclusion_of = |file: &str| self.project.inclusion(file, &*around.workspace);
            self.segment.holdings.take_in(
                arrivals,
                growth,
                pricing::bytes_per_token(call.model),
                inclusion_of,
            );
            self.segment.calls_after_first += 1.0;
            self.segment.context = call.context;
            return previous_context;
        }
        self.segment.context = call.context;
        self.segment.rent = rates.map(|_| 0.0);
        around.journal.iter_mut().for_each(|journal| journal.rereads.open_segment());
        0
    }
}

/// The miss's cost is what the unread part of the previous context cost over reading it.
fn miss(call: &Call, previous_context: u64, rates: Option<Rates>) -> CacheMiss {
    let tokens = previous_context.min(call.context).saturating_sub(call.tokens.cache_read);
    let unread = crate::Tokens { cache_read: 0, output: 0, ..call.tokens };
    let surcharge =
        |rates: Rates| rates.cost(&unread) / unread.prompt().max(1) as f64 - rates.cache_read / 1e6;
    let reason = Some(crate::text::clipped(call.miss_reason, 100)).filter(|reason| !reason.is_empty());
    CacheMiss {
        tokens,
        cost: rates.map(|rates| tokens as f64 * surcharge(rates).max(0.0)),
        reason: reason.map(str::to_owned),
    }
}
