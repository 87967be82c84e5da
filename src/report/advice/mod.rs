//! The advice as a report: the policy's verdict, with each choice priced and put in words.

mod signal;

use serde::{Deserialize, Serialize};
pub use signal::Signal;

use crate::policy::geometry::Position;
use crate::policy::{Basis, Habits, Overstay, Restart, Situation, Tuning, Verdict};
use crate::pricing::{self, Rates};

/// Unless a restart is due anyway, a draft must shed this share of the context to be worth the detail that it loses.
const LEAST_DRAFT_SHARE: f64 = 1.0 / 3.0;

/// The verdict, and the choices behind it. Every figure is an estimate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Advice {
    /// What to do.
    pub verdict: Verdict,
    /// The restart to make, while the verdict asks for one.
    pub restart: Option<Action>,
    /// The verdict in a few words.
    pub headline: String,
    /// Why, in a sentence or two.
    pub reason: String,
    /// The colour, words and notice to show while the cache is warm. `away` has those for a cold one.
    #[cfg_attr(not(target_arch = "wasm32"), serde(default))]
    pub signal: Signal,
    /// What waiting has cost, once this segment has been advised to restart.
    pub overstay: Option<Overstay>,
    /// Carry, compact and handoff, in that order; empty with no reading.
    pub options: Vec<PricedOption>,
    /// What a break would cost.
    pub away: Option<Away>,
    /// What the verdict rests on besides the reading.
    pub habits: Habits,
    /// The policy's parameters.
    pub tuning: Tuning,
    /// What the options' sizes and prices are worked out from.
    #[serde(default)]
    pub basis: Basis,
}

/// What an advice rests on besides the position.
#[derive(Clone, Copy)]
pub(crate) struct Grounds {
    /// The verdict so far, which stands until the case for it has halved.
    pub verdict: Verdict,
    pub habits: Habits,
    pub tuning: Tuning,
    pub basis: Basis,
    pub overstay: Option<Overstay>,
}

/// A thing that can be done with a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Go on as it is.
    Carry,
    /// Let the agent summarise it.
    Compact,
    /// Start afresh from a note.
    Handoff,
}

/// One action against carrying on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PricedOption {
    /// The action.
    pub action: Action,
    /// The context that it leaves, once the work is under way again.
    pub context: u64,
    /// The tokens that each later call reads less.
    pub shed: u64,
    /// What it costs once.
    pub one_off_cost: Option<f64>,
    /// What it costs once the cache is cold, with the context that the next call then writes again.
    pub cost_when_cold: Option<f64>,
    /// What each later call saves.
    pub saving_per_call: Option<f64>,
    /// The calls until it has paid for itself; null when it never does.
    pub payback_calls: Option<u64>,
}

/// What stepping away costs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Away {
    /// When the cache goes cold, counted from the last call; null when no write has shown its lifetime.
    pub expires_at: Option<i64>,
    /// What the first call after that pays to write the context again.
    pub resume_cost: Option<f64>,
    /// How much more that is than the same call pays while the cache is warm.
    pub at_risk: Option<f64>,
    /// What a handoff now, and the fresh start later, cost instead.
    pub handoff_cost: Option<f64>,
    /// What a fresh start from a drafted note costs once the cache is cold.
    pub draft_cost: Option<f64>,
    /// The context of that fresh start.
    pub draft_context: u64,
    /// Whether to take it.
    pub advises_draft: bool,
    /// The advice while the cache is warm, in words.
    pub while_warm: String,
    /// The advice once it is cold.
    pub once_cold: String,
    /// The colour and words to show once it is cold.
    #[cfg_attr(not(target_arch = "wasm32"), serde(default))]
    pub signal: Signal,
}

impl Advice {
    pub(crate) fn without_reading(tuning: Tuning) -> Self {
        let signal = Signal::default();
        Self {
            verdict: Verdict::NotEnoughData,
            restart: None,
            headline: signal.headline.clone(),
            reason: signal.reason.clone(),
            signal,
            overstay: None,
            options: Vec::new(),
            away: None,
            habits: Habits::default(),
            tuning,
            basis: Basis::default(),
        }
    }

    /// The advice at `position`.
    pub(crate) fn at(
        position: Position,
        grounds: Grounds,
        rates: Option<Rates>,
        expires_at: Option<i64>,
    ) -> Self {
        let Grounds { verdict, habits, tuning, basis, overstay } = grounds;
        let Position { context, baseline, c_ratio, .. } = position;
        let now = Situation { context, prices: pricing::in_reads(rates, c_ratio), basis };
        // The policy counts in cache reads, so where those are free it has nothing to save and no sums to give.
        let pays_rent = rates.is_none_or(|rates| rates.cache_read > 0.0);
        let rates = rates.filter(|_| pays_rent);
        let advises_restart =
            pays_rent && habits.advise_restart(verdict == Verdict::HandOff, &now, baseline, tuning);
        let dollars = |reads: f64| rates.map(|rates| reads * rates.cache_read / 1e6);
        // A compaction that never reads the cache has the input price in its own, and writes nothing first.
        let cold_read = |action| match action {
            Action::Compact if !basis.compaction.reads_cache => context,
            _ => context * c_ratio,
        };
        let priced = |action, restart: Restart| PricedOption {
            action,
            context: restart.fresh.min(context) as u64,
            shed: restart.shed as u64,
            one_off_cost: dollars(restart.price),
            cost_when_cold: dollars(restart.price + cold_read(action)),
            saving_per_call: dollars(restart.shed.max(0.0)),
            payback_calls: (pays_rent && restart.shed >= 1.0)
                .then(|| (restart.price / restart.shed).ceil() as u64),
        };
        let (handoff, draft) = (now.handoff(baseline), now.draft(baseline));
        let least_shed =
            if advises_restart { 0.0 } else { tuning.least_shed.max(context * LEAST_DRAFT_SHARE) };
        let away = Away {
            expires_at,
            resume_cost: dollars(context * c_ratio),
            at_risk: dollars(context * (c_ratio - 1.0).max(0.0)),
            handoff_cost: dollars(now.handoff_before_break(baseline)),
            draft_cost: dollars(draft.fresh * c_ratio),
            draft_context: draft.fresh as u64,
            advises_draft: pays_rent && habits.have_settled() && draft.shed > least_shed,
            while_warm: String::new(),
            once_cold: String::new(),
            signal: Signal::default(),
        };
        let mut advice = Self {
            verdict: if advises_restart { Verdict::HandOff } else { Verdict::KeepGoing },
            restart: None,
            headline: String::new(),
            reason: String::new(),
            signal: Signal::default(),
            overstay,
            options: vec![
                priced(Action::Carry, Restart { fresh: context, shed: 0.0, price: 0.0 }),
                priced(Action::Compact, now.compaction()),
                priced(Action::Handoff, handoff),
            ],
            away: None,
            habits,
            tuning,
            basis,
        };
        advice.restart = advice.best_restart().filter(|_| advises_restart).map(|option| option.action);
        advice.put_in_words(away, context, handoff.fresh.min(context), pays_rent);
        advice
    }

    /// The handoff among the options.
    pub fn handoff(&self) -> Option<&PricedOption> {
        self.options.iter().find(|option| option.action == Action::Handoff)
    }

    /// The restart that pays back soonest, and in a tie the handoff; none if neither ever does.
    pub fn best_restart(&self) -> Option<&PricedOption> {
        let paying = self.options.iter().rev().filter(|option| option.payback_calls.is_some());
        paying.min_by_key(|option| option.payback_calls)
    }
}
