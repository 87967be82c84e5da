//! Runs each policy in the simulator, in the state that the live code would have after the same restarts.

use super::simulator::{Chances, Chooser, Coming, Made, Replay, Segment, Terms};
use super::{Options, Policy};
use crate::agents::Compaction;
use crate::policy::autopilot::Approach;
use crate::policy::geometry::{Lamp, Position};
use crate::policy::{Course, Observation, Rules};
use crate::pricing;

/// A fixed size restarts only if that sheds more than this, or one near the floor would restart at every call.
const FIXED_SIZE_LEAST_SHED: f64 = 10_000.0;

/// What a live session would know of the simulated past.
struct Live<'a> {
    rules: Rules,
    course: Course,
    position: Position,
    /// The real baseline less the simulated one: a restart holds its first context, and the files read since.
    forgotten: f64,
    rule: &'a dyn Fn(&Live, Coming) -> bool,
}

impl Chooser for Live<'_> {
    fn restarts_before(&self, call: Coming) -> bool {
        (self.rule)(self, call)
    }

    fn observe(&mut self, Made { step, context, missed_cache, follows_restart }: Made) {
        if follows_restart {
            (self.course, self.forgotten) = (self.course.restarted(), step.baseline - context);
        }
        let baseline = (step.baseline - self.forgotten).max(1.0).min(context);
        self.position =
            Position::after_calls(context, baseline, self.course.habits.calls as f64, step.c_ratio);
        let (after_prompt, after_milestone) = (step.after_prompt, step.after_milestone);
        let prices = pricing::in_reads(step.rates, step.c_ratio);
        // A policy weighs the tokens only until the first restart, and that far they are the real ones.
        let call = Observation {
            context,
            baseline,
            tokens: step.tokens,
            prices,
            after_prompt,
            after_milestone,
            missed_cache,
        };
        self.course.observe(call, &self.rules);
    }
}

fn follow(
    segment: Segment,
    options: Options,
    chances: Chances,
    rule: &dyn Fn(&Live, Coming) -> bool,
) -> Replay {
    let first = segment.steps.first();
    let compaction = Compaction::of(first.and_then(|step| step.agent));
    let follows_another = first.is_some_and(|step| step.segment > 0);
    let mut live = Live {
        rules: Rules { tuning: options.tuning, allowance: options.allowance, compaction },
        course: if follows_another { Course::above(segment.floor) } else { Course::default() },
        position: Position::after_calls(segment.floor, segment.floor, 0.0, 1.0),
        forgotten: 0.0,
        rule,
    };
    segment.replay(&Terms::protocol(options.allowance), chances, &mut live)
}

/// Restarts once the context has `size` tokens.
struct FixedSize {
    size: f64,
    context: f64,
}

impl Chooser for FixedSize {
    fn restarts_before(&self, _: Coming) -> bool {
        self.context >= self.size
    }

    fn observe(&mut self, call: Made) {
        self.context = call.context;
    }
}

pub(super) fn at_size(segment: Segment, size: f64, terms: &Terms, chances: Chances) -> Replay {
    let size = size.max(terms.fresh(segment.floor) + FIXED_SIZE_LEAST_SHED);
    segment.replay(terms, chances, &mut FixedSize { size, context: 0.0 })
}

/// One of the policies that act between turns.
pub(super) fn between_turns(segment: Segment, policy: Policy, options: Options) -> Replay {
    let (terms, chances) = (Terms::protocol(options.allowance), Chances::AfterPrompt);
    let at_lamp =
        |lamp: Lamp| follow(segment, options, chances, &|live, _| live.position.geometry().lamp >= lamp);
    match policy {
        Policy::Never => segment.replay(&terms, chances, &mut [].as_slice()),
        Policy::At(size) => at_size(segment, size.into(), &terms, chances),
        Policy::Amber => at_lamp(Lamp::Amber),
        Policy::Red => at_lamp(Lamp::Red),
        Policy::Advice => follow(segment, options, chances, &|live, _| live.course.advises_restart),
        Policy::Hindsight => segment.replay_cheapest(&terms, chances),
    }
}

/// A simulated context is never above the real one, which the client let stand, so there is no ceiling to keep.
pub(super) fn autopilot(segment: Segment, options: Options) -> Replay {
    follow(segment, options, Chances::AnyCall, &|live, Coming { at_break, .. }| {
        live.course.decide(Approach { at_break, pending: 0.0 }, f64::INFINITY, &live.rules).lets_through()
    })
}

pub(super) fn limit(segment: Segment, options: Options) -> Replay {
    segment.replay_cheapest(&Terms::protocol(options.allowance), Chances::AnyCall)
}

/// How often the verdict turned to a restart, and how often back, in the segment as it really went.
pub(super) fn verdict_turns(segment: Segment, options: Options) -> (usize, usize) {
    let (stood, turns) = (std::cell::Cell::new(false), std::cell::Cell::new((0, 0)));
    follow(segment, options, Chances::AnyCall, &|live, _| {
        let (advised, withdrawn) = turns.get();
        let (stands, stood) = (live.course.advises_restart, stood.replace(live.course.advises_restart));
        turns.set((advised + usize::from(stands && !stood), withdrawn + usize::from(stood && !stands)));
        false
    });
    turns.get()
}
