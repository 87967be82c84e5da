//! Replays real calls with restarts and pings put between them. It knows no policy, and shares no constant with one.
//! Published figures compare only while its protocol stays as it is.

use super::call::PastCall;
use crate::Tokens;
use crate::agents::{Agent, Compaction};
use crate::policy::autopilot::RestartKind;
use crate::pricing::Rates;
use crate::record::MissCause;

/// How far above the floor a summary leaves the context, unless another allowance is asked for.
pub const PROTOCOL_ALLOWANCE: f64 = 25_000.0;
/// The part of that allowance which is the summary itself and what the client adds to it. A log takes its place.
const SUMMARY_ROOM: f64 = 5_000.0;
/// A log is this share of all that the context has gained, up to [`LARGEST_LOG`].
const LOG_SHARE: f64 = 0.09;
const LARGEST_LOG: f64 = 20_000.0;
/// After any restart the agent makes this many more calls to find its feet, each with [`RECOVERY_OUTPUT`].
const RECOVERY_CALLS: f64 = 3.0;
const RECOVERY_OUTPUT: f64 = 150.0;
/// A ping is sent this many seconds before the cache would expire.
const PING_LEAD: u64 = 30;

/// What a restart is charged, in tokens.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    allowance: f64,
    /// A client that keeps more, writes more or reads no cache pays for that. None gets credit for a cheaper summary.
    compaction: Compaction,
}

impl Terms {
    pub fn of(agent: Option<Agent>, allowance: f64) -> Self {
        Self { allowance, compaction: Compaction::of(agent) }
    }
}

/// The real calls between two real restarts.
#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    pub calls: &'a [PastCall],
    /// The smallest first call among the session's segments so far.
    pub floor: f64,
    /// The seconds from its last call to the session's next; none after the session's last.
    pub pause_after: Option<u64>,
    pub is_first: bool,
    /// Its session had real pings, which are paid for already.
    pub was_kept_warm: bool,
    pub terms: Terms,
}

/// Some calls as they would have gone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// In US dollars.
    pub cost: f64,
    /// Each restart, with the index of the call that it came before.
    pub restarts: Vec<(usize, RestartKind)>,
    /// The requests that only kept the cache warm.
    pub pings: u64,
    /// The simulated context of each call.
    pub contexts: Vec<f64>,
}

impl Outcome {
    /// How many of its restarts are of this kind.
    pub fn count(&self, kind: RestartKind) -> usize {
        self.restarts.iter().filter(|(_, own)| *own == kind).count()
    }

    /// The outcome of `segments`, one after the other.
    pub(super) fn of_all(segments: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        for segment in segments {
            let offset = whole.contexts.len();
            whole.cost += segment.cost;
            whole.pings += segment.pings;
            whole.restarts.extend(segment.restarts.into_iter().map(|(call, kind)| (call + offset, kind)));
            whole.contexts.extend(segment.contexts);
        }
        whole
    }
}

/// All that is known of a call before it is made.
#[derive(Clone, Copy)]
pub(super) struct Coming {
    pub index: usize,
    pub after_prompt: bool,
    /// The cache has expired, or is another model's.
    pub is_cold: bool,
    /// The seconds since the call before.
    pub pause: u64,
    /// The context that a log would leave now.
    pub after_log: f64,
}

/// A call as the simulation made it.
pub(super) struct Made<'a> {
    pub call: &'a PastCall,
    pub context: f64,
    pub missed_cache: bool,
    pub restart: Option<RestartKind>,
}

/// Whatever chooses the restarts and the pings. It sees the simulated past only.
pub(super) trait Chooser {
    fn restart_before(&self, call: Coming) -> Option<RestartKind>;

    /// The most pings to send in the pause that begins now.
    fn pings(&self, _is_between_turns: bool) -> u64 {
        0
    }

    fn observe(&mut self, _call: Made) {}
}

/// Has a summary written before the calls at these ascending indices.
impl Chooser for &[usize] {
    fn restart_before(&self, call: Coming) -> Option<RestartKind> {
        self.binary_search(&call.index).ok().map(|_| RestartKind::Summary)
    }
}

/// A simulated call's context, and its cost in US dollars.
#[derive(Clone, Copy)]
pub(super) struct Simulated {
    pub context: f64,
    pub cost: f64,
}

impl Segment<'_> {
    /// A segment with a call that has no price is left out of every figure.
    pub fn is_priced(&self) -> bool {
        self.calls.iter().all(|call| call.rates.is_some())
    }

    pub fn replay(&self, chooser: &mut dyn Chooser) -> Outcome {
        let mut outcome = Outcome { contexts: Vec::with_capacity(self.calls.len()), ..Outcome::default() };
        let (mut shed, mut warm_for) = (0.0, None);
        for (index, real) in self.calls.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| (&self.calls[before], outcome.contexts[before]));
            let mut call = *real;
            if let Some((previous, _)) =
                before.filter(|_| call.missed_for_pause() && Some(call.pause) <= warm_for)
            {
                call.hit_cache(previous.context);
            }
            let restart = before.filter(|_| call.is_in_period).and_then(|(previous, carried)| {
                let PastCall { after_prompt, pause, .. } = call;
                let is_cold = matches!(call.miss, Some(MissCause::Pause | MissCause::Model));
                let after_log = self.fresh(RestartKind::Log, previous);
                let kind =
                    chooser.restart_before(Coming { index, after_prompt, is_cold, pause, after_log })?;
                Some((kind, self.restarted(&call, kind, previous, carried)))
            });
            let Simulated { context, cost } =
                restart.map_or_else(|| self.carried(&call, shed), |(_, made)| made);
            let restart = restart.map(|(kind, _)| kind);
            if let Some(kind) = restart {
                shed = call.context as f64 - context;
                outcome.restarts.extend(call.is_counted().then_some((index, kind)));
            }
            let missed_cache = call.miss.is_some() && restart.is_none();
            chooser.observe(Made { call: &call, context, missed_cache, restart });
            let pause = self.calls.get(index + 1).map(|next| next.pause).or(self.pause_after);
            let interval = call.lifetime.seconds() - PING_LEAD;
            // A client knows at the start of a pause whether the turn has ended.
            let is_between_turns = self.calls.get(index + 1).is_none_or(|next| next.after_prompt);
            let wanted = if self.was_kept_warm { 0 } else { chooser.pings(is_between_turns) };
            let pings = wanted.min(pause.map_or(u64::MAX, |pause| pause / interval));
            warm_for = (call.is_in_period && pings > 0).then(|| pings * interval + call.lifetime.seconds());
            if let Some(rates) = call.counted_rates() {
                outcome.pings += pings;
                outcome.cost += cost + priced(rates, pings as f64 * context, 0.0);
            }
            outcome.contexts.push(context);
        }
        outcome
    }

    /// The context that a restart after `previous` leaves, before the next call's own growth.
    pub fn fresh(&self, kind: RestartKind, previous: &PastCall) -> f64 {
        let Terms { allowance, compaction } = self.terms;
        let log = (LOG_SHARE * (previous.context as f64 - self.floor)).clamp(0.0, LARGEST_LOG);
        self.floor
            + match kind {
                RestartKind::Summary => allowance + compaction.kept,
                RestartKind::Log => self.allowance_after_log() + log,
            }
    }

    /// How far above the floor and the log itself a log leaves the context.
    pub fn allowance_after_log(&self) -> f64 {
        (self.terms.allowance - SUMMARY_ROOM).max(0.0)
    }

    /// `call` with `shed` tokens less context.
    pub fn carried(&self, call: &PastCall, shed: f64) -> Simulated {
        let real = call.context as f64;
        let context = (real - shed).max(self.floor).min(real);
        let Some(rates) = call.rates.filter(|_| shed > 0.0) else {
            return Simulated { context, cost: call.rates.map_or(0.0, |rates| rates.cost(&call.tokens)) };
        };
        let unread = Tokens { cache_read: 0, output: 0, ..call.tokens };
        let (really_read, really_written) = (call.tokens.cache_read as f64, unread.prompt() as f64);
        let written = match call.miss {
            Some(_) => context - really_read.min(self.floor).min(context),
            None => really_written.min(context),
        };
        // A call of several iterations read its context more than once.
        let passes = really_read / (real - really_written);
        let read = (context - written) * if passes.is_finite() { passes.max(1.0) } else { 1.0 };
        let write_price = rates.cost(&unread) / really_written.max(1.0);
        Simulated { context, cost: written * write_price + priced(rates, read, call.tokens.output as f64) }
    }

    /// `call` as the first of a fresh context. `carried` is the simulated context of the `previous` call.
    pub fn restarted(
        &self,
        call: &PastCall,
        kind: RestartKind,
        previous: &PastCall,
        carried: f64,
    ) -> Simulated {
        let growth = call.context.saturating_sub(previous.context) as f64;
        let context = (self.fresh(kind, previous) + growth).min(call.context as f64);
        let Some(rates) = call.rates else { return Simulated { context, cost: 0.0 } };
        let write_price = rates.cache_write(call.lifetime) / 1e6;
        let summary = match kind {
            RestartKind::Log => 0.0,
            RestartKind::Summary => self.summary_cost(rates, call, carried, call.miss.is_some()),
        };
        let recovery = RECOVERY_CALLS * priced(rates, context, RECOVERY_OUTPUT);
        let own = context * write_price + priced(rates, 0.0, call.tokens.output as f64);
        Simulated { context, cost: summary + recovery + own }
    }

    /// The US dollars of a summary of `carried` tokens, just before `call`.
    pub fn summary_cost(&self, rates: Rates, call: &PastCall, carried: f64, is_cold: bool) -> f64 {
        let compaction = self.terms.compaction;
        let input = match (compaction.reads_cache, is_cold) {
            (false, _) => compaction.uncached_input(carried, self.floor) * rates.input,
            (true, true) => carried * rates.cache_write(call.lifetime),
            (true, false) => carried * rates.cache_read,
        };
        (input + compaction.summary * rates.output) / 1e6
    }
}

/// The US dollars of reading and of putting out so many tokens.
fn priced(rates: Rates, read: f64, output: f64) -> f64 {
    (read * rates.cache_read + output * rates.output) / 1e6
}
