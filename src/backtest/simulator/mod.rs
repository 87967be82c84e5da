//! Replays real calls with restarts put between them. It knows no policy, and shares no constant with one.

mod cheapest;
mod step;

pub use step::Step;

/// The allowance that the protocol charges unless it is given another.
pub const PROTOCOL_ALLOWANCE: f64 = 25_000.0;
/// The output that the protocol charges for a summary.
const PROTOCOL_SUMMARY: f64 = 4_000.0;

/// What a simulated restart is charged, in tokens.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    /// How far above the floor the fresh context stands.
    pub allowance: f64,
    pub summary: f64,
    /// Whether the summary's call may read the old context from cache.
    pub reads_cache: bool,
    /// The part of the floor that need not be written again.
    pub stays_cached: f64,
}

impl Terms {
    /// The fixed protocol, which is the same for every client.
    pub fn protocol(allowance: f64) -> Self {
        Self { allowance, summary: PROTOCOL_SUMMARY, reads_cache: true, stays_cached: 0.0 }
    }

    /// The context that a restart leaves, before the next call's own growth.
    pub fn fresh(&self, floor: f64) -> f64 {
        floor + self.allowance
    }
}

/// The calls that a restart may come before.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chances {
    AfterPrompt,
    AnyCall,
}

impl Chances {
    fn include(self, step: &Step) -> bool {
        !step.is_shared && (step.after_prompt || self == Self::AnyCall)
    }
}

/// The real calls between two real restarts.
#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    pub steps: &'a [Step],
    /// The smallest first call among the session's segments so far.
    pub floor: f64,
}

/// One segment as it would have gone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    /// In US dollars.
    pub cost: f64,
    /// The indices of the calls that a restart came before.
    pub restarts: Vec<usize>,
    /// The simulated context of each call.
    pub contexts: Vec<f64>,
}

/// All that is known of a call before it is made.
#[derive(Clone, Copy)]
pub(super) struct Coming {
    pub index: usize,
    /// A prompt, a commit or a finished to-do has just come.
    pub at_break: bool,
}

/// A call as the simulation made it.
pub(super) struct Made<'a> {
    pub step: &'a Step,
    pub context: f64,
    pub missed_cache: bool,
    pub follows_restart: bool,
}

/// Whatever chooses the restarts.
pub(super) trait Chooser {
    fn restarts_before(&self, call: Coming) -> bool;
    fn observe(&mut self, _call: Made) {}
}

/// Restarts before the calls at these ascending indices.
impl Chooser for &[usize] {
    fn restarts_before(&self, call: Coming) -> bool {
        self.binary_search(&call.index).is_ok()
    }
}

impl Segment<'_> {
    pub fn replay(&self, terms: &Terms, chances: Chances, chooser: &mut dyn Chooser) -> Replay {
        let (mut replay, mut shed) = (Replay::default(), 0.0);
        let mut latest: Option<(&Step, f64)> = None;
        for (index, step) in self.steps.iter().enumerate() {
            let coming = Coming { index, at_break: step.after_prompt || step.after_milestone };
            let restart = latest.filter(|_| chances.include(step) && chooser.restarts_before(coming));
            let outcome = match restart {
                Some((previous, carried)) => step.restarted(previous, carried, self.floor, terms),
                None => step.carried(latest.map(|(previous, _)| previous), shed, self.floor),
            };
            let (context, follows_restart) = (outcome.context, restart.is_some());
            if follows_restart {
                shed = step.context - context;
                replay.restarts.push(index);
            }
            chooser.observe(Made { step, context, missed_cache: outcome.missed_cache, follows_restart });
            replay.cost += outcome.cost;
            replay.contexts.push(context);
            latest = Some((step, context));
        }
        replay
    }

    /// The cheapest replay there is, knowing every later call.
    pub fn replay_cheapest(&self, terms: &Terms, chances: Chances) -> Replay {
        self.replay(terms, chances, &mut cheapest::schedule(self, terms, chances).as_slice())
    }
}
