//! Runs each policy in the engine, in the state that the live code would have after the same restarts.

use super::call::{PastCall, Share};
use super::cheapest;
use super::engine::{Chooser, Coming, Made, Outcome, PROTOCOL_ALLOWANCE, Segment};
use crate::Settings;
use crate::agents::{Agent, Compaction};
use crate::policy::autopilot::{Moment, Outlook, Pings, RestartKind};
use crate::policy::geometry::{Lamp, Position};
use crate::policy::{Course, Observation, Rules, Tuning};
use crate::pricing::{self, Lifetime};

/// A fixed size restarts only if that sheds more than this, or one near the floor would restart at every call.
const FIXED_SIZE_LEAST_SHED: f64 = 10_000.0;
/// A context is worth leaving behind after a break from this size on, if a fresh one is at most half of it.
const BIG_CONTEXT: f64 = 100_000.0;

/// A rule for when to restart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Policy<'a> {
    /// Carry on always: what really happened.
    #[default]
    Never,
    /// After a prompt, once the context has this many tokens.
    BetweenTurnsAt(u64),
    /// After a prompt, once the lamp has this colour.
    AtLamp(Lamp),
    /// After a prompt, when the statusline says so.
    Advice,
    /// After a prompt, on the cheapest schedule, knowing every later call.
    Hindsight,
    /// Before any call, once the context has this many tokens.
    Window(u64),
    /// The autopilot's own rule, with these of its levers.
    Autopilot {
        /// The most pings for one pause.
        pings: Pings,
        /// Logs at prompts.
        logs: bool,
        /// Summaries inside turns.
        summaries: bool,
    },
    /// Before any call, on the cheapest schedule.
    Limit,
    /// Before the calls of a segment at these ascending indices.
    Schedule(&'a [usize]),
}

/// What can be varied.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The parameters of the advice and the autopilot.
    pub tuning: Tuning,
    /// How far above the floor a summary leaves the context. The advice and the autopilot have learned it.
    pub allowance: f64,
    /// The price of a cache write over that of a read, where the user has fixed it.
    pub c_ratio: Option<f64>,
}

impl Options {
    /// The fixed protocol, with the user's own reluctance.
    pub fn under(settings: &Settings) -> Self {
        Self {
            tuning: settings.tuning(),
            allowance: PROTOCOL_ALLOWANCE,
            c_ratio: settings.c_ratio.map(|it| it.0),
        }
    }
}

/// Replays `segment` of `agent`'s under `policy`. With `leaves_cold`, a large context is also left after a long break.
pub(super) fn replay(
    segment: Segment,
    agent: Option<Agent>,
    policy: Policy,
    leaves_cold: bool,
    options: Options,
) -> Outcome {
    let run = |chooser: &mut dyn Chooser| match leaves_cold {
        true => segment.replay(&mut ColdReturns { otherwise: chooser, context: 0.0 }),
        false => segment.replay(chooser),
    };
    let follow = |is_due: &dyn Fn(&Live) -> bool| {
        let choose =
            |live: &Live, call: Coming| (call.after_prompt && is_due(live)).then_some(RestartKind::Summary);
        run(&mut Live::new(segment, agent, options, &choose))
    };
    let at_size = |size: u64, needs_prompt| {
        let least = segment.fresh(RestartKind::Summary, &PastCall::default()) + FIXED_SIZE_LEAST_SHED;
        run(&mut FixedSize { size: least.max(size as f64), needs_prompt, context: 0.0 })
    };
    match policy {
        _ if !segment.is_priced() => Outcome { cost: 0.0, ..segment.replay(&mut [].as_slice()) },
        Policy::Never => run(&mut [].as_slice()),
        Policy::Schedule(mut calls) => run(&mut calls),
        Policy::BetweenTurnsAt(size) => at_size(size, true),
        Policy::Window(size) => at_size(size, false),
        Policy::AtLamp(lamp) => follow(&|live| live.position.geometry().lamp >= lamp),
        Policy::Advice => follow(&|live| live.course.advises_restart),
        Policy::Autopilot { pings, logs, summaries } => {
            let choose = |live: &Live, call: Coming| {
                let moment = match (call.after_prompt, call.is_cold) {
                    (false, _) => Moment::Step,
                    (true, false) => Moment::Prompt,
                    (true, true) => Moment::ColdPrompt,
                };
                live.outlook()
                    .restart(moment)
                    .filter(|kind| if *kind == RestartKind::Log { logs } else { summaries })
            };
            run(&mut Live { pings, logs, ..Live::new(segment, agent, options, &choose) })
        }
        Policy::Hindsight => run(&mut cheapest::schedule(&segment, |call| call.after_prompt).as_slice()),
        Policy::Limit => run(&mut cheapest::schedule(&segment, |_| true).as_slice()),
    }
}

/// How often the verdict turned to a restart, and how often back, in the segment as it really went.
pub(super) fn verdict_turns(segment: Segment, agent: Option<Agent>, options: Options) -> (usize, usize) {
    let (stood, turns) = (std::cell::Cell::new(false), std::cell::Cell::new((0, 0)));
    let count = |live: &Live, _| {
        let (advised, withdrawn) = turns.get();
        let (stands, stood) = (live.course.advises_restart, stood.replace(live.course.advises_restart));
        turns.set((advised + usize::from(stands && !stood), withdrawn + usize::from(stood && !stands)));
        None
    };
    segment.replay(&mut Live::new(segment, agent, options, &count));
    turns.get()
}

/// What a live session would know of the simulated past.
struct Live<'a> {
    rules: Rules,
    c_ratio: Option<f64>,
    course: Course,
    position: Position,
    /// The real baseline less the simulated one: a restart holds its first context, and the files read since.
    forgotten: f64,
    choose: &'a dyn Fn(&Live, Coming) -> Option<RestartKind>,
    pings: Pings,
    logs: bool,
    /// The lifetime of the cache that the latest call left; none if it left none.
    lifetime: Option<Lifetime>,
}

impl<'a> Live<'a> {
    fn new(
        segment: Segment,
        agent: Option<Agent>,
        Options { tuning, allowance, c_ratio }: Options,
        choose: &'a dyn Fn(&Live, Coming) -> Option<RestartKind>,
    ) -> Self {
        Self {
            rules: Rules {
                tuning,
                allowance,
                log_allowance: segment.allowance_after_log(),
                compaction: Compaction::of(agent),
            },
            c_ratio,
            course: if segment.is_first { Course::default() } else { Course::above(segment.floor) },
            position: Position::after_calls(segment.floor, segment.floor, 0.0, 1.0),
            forgotten: 0.0,
            choose,
            pings: Pings::default(),
            logs: false,
            lifetime: None,
        }
    }

    fn outlook(&self) -> Outlook {
        Outlook::of(&self.course.habits, &self.course.situation(&self.rules), self.rules.tuning)
    }
}

impl Chooser for Live<'_> {
    fn restart_before(&self, call: Coming) -> Option<RestartKind> {
        (self.choose)(self, call)
    }

    fn pings(&self, is_between_turns: bool) -> u64 {
        let is_wanted = !self.logs || self.outlook().wants_warmth(is_between_turns);
        self.lifetime.filter(|_| is_wanted).map_or(0, |lifetime| self.pings.on(lifetime))
    }

    fn observe(&mut self, Made { call, context, missed_cache, restart }: Made) {
        let real_baseline = (call.floor + call.files) as f64;
        if call.share == Share::Unseen {
            self.course = Course::inheriting(call.floor as f64, context);
        } else if restart.is_some() {
            (self.course, self.forgotten) = (self.course.restarted(), real_baseline - context);
        }
        let c_ratio = self.c_ratio.or_else(|| call.rates?.c_ratio(call.lifetime));
        let c_ratio = c_ratio.unwrap_or_else(|| pricing::assumed_c_ratio("", call.lifetime));
        let baseline = (real_baseline - self.forgotten).max(1.0).min(context);
        self.position = Position::after_calls(context, baseline, self.course.habits.calls as f64, c_ratio);
        self.lifetime = (call.tokens.cache_read + call.tokens.cache_write() > 0).then_some(call.lifetime);
        let (prices, after_prompt) = (pricing::in_reads(call.rates, c_ratio), call.after_prompt);
        let seen = Observation { context, baseline, prices, after_prompt, missed_cache };
        self.course.observe(seen, &self.rules);
    }
}

/// Restarts once the context has `size` tokens.
struct FixedSize {
    size: f64,
    needs_prompt: bool,
    context: f64,
}

impl Chooser for FixedSize {
    fn restart_before(&self, call: Coming) -> Option<RestartKind> {
        (self.context >= self.size && (call.after_prompt || !self.needs_prompt))
            .then_some(RestartKind::Summary)
    }

    fn observe(&mut self, call: Made) {
        self.context = call.context;
    }
}

/// A user who comes back to a large context after over an hour starts afresh from a draft.
struct ColdReturns<'a> {
    otherwise: &'a mut dyn Chooser,
    context: f64,
}

impl Chooser for ColdReturns<'_> {
    fn restart_before(&self, call: Coming) -> Option<RestartKind> {
        let is_back = call.after_prompt && call.pause > Lifetime::OneHour.seconds();
        let is_big = self.context >= BIG_CONTEXT.max(2.0 * call.after_log);
        if is_back && is_big { Some(RestartKind::Log) } else { self.otherwise.restart_before(call) }
    }

    fn pings(&self, is_between_turns: bool) -> u64 {
        self.otherwise.pings(is_between_turns)
    }

    fn observe(&mut self, call: Made) {
        self.context = call.context;
        self.otherwise.observe(call);
    }
}
