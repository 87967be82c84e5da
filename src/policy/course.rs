//! What the policies remember of a segment, and the one rule that weighs a restart.

use serde::{Deserialize, Serialize};

use super::geometry::MIN_GROWTH;
use super::{Basis, RelativePrices, Restart, Rules, Situation, Tuning};

/// No restart is asked for until this many calls have followed a segment's first.
pub(crate) const SETTLING_CALLS: u64 = 5;
/// Advice stands until the case for it has fallen to this share, so that it does not flap.
const WITHDRAW_BELOW: f64 = 0.5;
/// A segment is taken to begin with this many ordinary calls, so that one early miss or large read is no habit.
const ASSUMED_CALLS: f64 = 20.0;
/// The growth of such a call, in tokens.
const ASSUMED_GROWTH: f64 = 1_500.0;
/// The most calls that a restart may take to pay back, however slowly the context grows: the work may end.
const LONGEST_PAYBACK: f64 = 22.0;
/// A log is expected to be this share of what the context has gained, up to [`LARGEST_LOG`] tokens.
const LOG_SHARE: f64 = 0.09;
const LARGEST_LOG: f64 = 20_000.0;

/// What to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The segment has no call yet.
    NotEnoughData,
    /// A restart would not pay back soon enough.
    KeepGoing,
    /// Restart at the next break, by a handoff or a compaction.
    HandOff,
}

/// How the segment has gone so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Habits {
    /// Main-thread calls.
    pub calls: u64,
    /// Those that followed a prompt.
    pub prompts: u64,
    /// Those that missed the cache.
    pub misses: u64,
}

/// One call, as a policy sees it once it has been made.
#[derive(Clone, Copy)]
pub(crate) struct Observation {
    pub context: f64,
    /// The segment's floor and the files that a handoff would keep.
    pub baseline: f64,
    pub prices: RelativePrices,
    pub after_prompt: bool,
    pub missed_cache: bool,
}

/// How a segment has run so far, which is all the state that the advice and the autopilot have.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Course {
    pub habits: Habits,
    pub advises_restart: bool,
    /// The least context that an earlier segment began with; none in the session's first.
    earlier_floor: Option<f64>,
    /// The tokens that the earlier segments gained, of which a log would still tell.
    earlier_growth: f64,
    /// The context of its first call, and of its latest.
    opening: f64,
    context: f64,
    prices: RelativePrices,
}

impl Course {
    /// The state before a session's next segment, where `floor` is the least that an earlier one began with.
    pub fn above(floor: f64) -> Self {
        Self { earlier_floor: Some(floor), ..Self::default() }
    }

    /// The state of a fork whose copied calls took its segment from `floor` to `context`, at the usual pace.
    pub fn inheriting(floor: f64, context: f64) -> Self {
        let habits =
            Habits { calls: 1 + ((context - floor).max(0.0) / ASSUMED_GROWTH) as u64, ..Habits::default() };
        Self { habits, opening: floor, context, ..Self::above(floor) }
    }

    /// The state after a restart. Until a call shows the new context, the old one stands as the most that it can be.
    pub fn restarted(&self) -> Self {
        Self { context: self.context, earlier_growth: self.growth(), ..Self::above(self.floor()) }
    }

    /// The tokens that the session's segments have gained.
    fn growth(&self) -> f64 {
        let own = if self.habits.calls == 0 { 0.0 } else { self.context - self.opening };
        self.earlier_growth + own.max(0.0)
    }

    fn floor(&self) -> f64 {
        self.earlier_floor.map_or(self.opening, |floor| floor.min(self.opening))
    }

    pub fn observe(&mut self, call: Observation, rules: &Rules) {
        if self.habits.calls == 0 {
            self.opening = call.context;
        }
        (self.context, self.prices) = (call.context, call.prices);
        self.habits.calls += 1;
        self.habits.prompts += u64::from(call.after_prompt);
        self.habits.misses += u64::from(call.missed_cache);
        self.advises_restart = self.habits.advise_restart(
            self.advises_restart,
            &self.situation(rules),
            call.baseline,
            rules.tuning,
        );
    }

    /// Where the latest call left the segment.
    pub fn situation(&self, rules: &Rules) -> Situation {
        let Rules { allowance, log_allowance, compaction, .. } = *rules;
        let after_log = self.floor() + log_allowance + (LOG_SHARE * self.growth()).min(LARGEST_LOG);
        let basis = Basis { floor: self.floor(), opening: self.opening, allowance, after_log, compaction };
        Situation { context: self.context, prices: self.prices, basis }
    }

    pub fn verdict(&self) -> Verdict {
        if self.advises_restart { Verdict::HandOff } else { Verdict::KeepGoing }
    }
}

impl Habits {
    pub(crate) fn have_settled(&self) -> bool {
        self.calls > SETTLING_CALLS
    }

    /// Whether a compaction or a handoff is worth it at the next break. `stood` is the answer before.
    pub(crate) fn advise_restart(&self, stood: bool, now: &Situation, baseline: f64, tuning: Tuning) -> bool {
        let wait = tuning.turn_share * self.calls as f64 / self.prompts.max(1) as f64;
        let case = |restart: Restart| {
            restart.shed / self.shed_that_pays(restart, now, tuning.horizon, wait).max(tuning.least_shed)
        };
        let needed = if stood { WITHDRAW_BELOW } else { 1.0 };
        // A compaction is the restart that has been measured. Only where it is dear can a handoff be due well before it.
        let is_dear = !now.basis.compaction.reads_cache;
        self.have_settled()
            && (case(now.compaction()) >= needed || is_dear && case(now.handoff(baseline)) >= needed)
    }

    /// The tokens that `restart` must shed to pay back within `horizon` half cycles and `wait` more calls.
    pub(super) fn shed_that_pays(&self, restart: Restart, now: &Situation, horizon: f64, wait: f64) -> f64 {
        let calls = self.calls.saturating_sub(1) as f64 + ASSUMED_CALLS;
        let growth = (now.context - now.basis.opening + ASSUMED_CALLS * ASSUMED_GROWTH) / calls;
        // A miss writes the whole context again, so a session that often misses pays a higher rent.
        let rent = 1.0 + self.misses as f64 / calls * (now.prices.write - 1.0).max(0.0);
        // At the economic order quantity, a restart pays back in half a cycle.
        let half_cycle = (restart.price / (2.0 * rent * growth.max(MIN_GROWTH))).sqrt();
        restart.price / (rent * (horizon * half_cycle.min(LONGEST_PAYBACK) + wait))
    }
}
