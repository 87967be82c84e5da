//! What to do about a session, and what that would have saved on past ones.

pub mod backtest;
mod policy;
mod words;

pub use policy::{ALLOWANCE_TOKENS, Habits, Tuning};
pub(crate) use policy::{Advisor, Situation};
use serde::{Deserialize, Serialize};

use crate::geometry::Position;
use crate::pricing::Lifetime;
use crate::report::Status;

/// What to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The segment has no call yet.
    NotEnoughData,
    /// A restart would not pay back soon enough.
    KeepGoing,
    /// Hand off at the next break.
    HandOff,
}

/// The verdict, and the choices behind it. Every figure is an estimate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Advice {
    /// What to do.
    pub verdict: Verdict,
    /// The same in a few words.
    pub headline: String,
    /// Why, in a sentence or two.
    pub reason: String,
    /// Carry, compact and handoff, in that order; empty with no reading.
    pub options: Vec<PricedOption>,
    /// What a break would cost.
    pub away: Option<Away>,
    /// What the verdict rests on besides the reading.
    pub habits: Habits,
    /// The policy's parameters.
    pub tuning: Tuning,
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
#[non_exhaustive]
pub struct PricedOption {
    /// The action.
    pub action: Action,
    /// The context that it leaves, once the work is under way again.
    pub context: u64,
    /// The tokens that each later call reads less.
    pub shed: u64,
    /// What it costs once.
    pub one_off_cost: Option<f64>,
    /// What each later call saves.
    pub saving_per_call: Option<f64>,
    /// The calls until it has paid for itself; null when it never does.
    pub payback_calls: Option<u64>,
}

/// What stepping away costs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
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
}

impl Advice {
    pub(crate) fn without_reading(tuning: Tuning) -> Self {
        Self {
            verdict: Verdict::NotEnoughData,
            headline: words::headline(Verdict::NotEnoughData).to_owned(),
            reason: "The next call will give a reading.".to_owned(),
            options: Vec::new(),
            away: None,
            habits: Habits::default(),
            tuning,
        }
    }

    pub(crate) fn of(
        advisor: &Advisor,
        situation: &Situation,
        tuning: Tuning,
        expires_at: Option<i64>,
    ) -> Self {
        let Position { context, c_ratio, .. } = situation.position;
        let dollars = |reads: f64| situation.rates.map(|rates| reads * rates.cache_read / 1e6);
        let priced = |action, restart: policy::Restart| PricedOption {
            action,
            context: restart.fresh.min(context) as u64,
            shed: restart.shed as u64,
            one_off_cost: dollars(restart.price),
            saving_per_call: dollars(restart.shed.max(0.0)),
            payback_calls: (restart.shed >= 1.0).then(|| (restart.price / restart.shed).ceil() as u64),
        };
        let carry = priced(Action::Carry, policy::Restart { fresh: context, shed: 0.0, price: 0.0 });
        let handoff = priced(Action::Handoff, situation.handoff());
        let mut away = Away {
            expires_at,
            resume_cost: dollars(context * c_ratio),
            at_risk: dollars(context * (c_ratio - 1.0).max(0.0)),
            handoff_cost: dollars(context + situation.handoff().price),
            draft_cost: dollars(situation.draft().fresh * c_ratio),
            draft_context: situation.draft().fresh as u64,
            advises_draft: advisor.advises_draft(situation, tuning),
            while_warm: String::new(),
            once_cold: String::new(),
        };
        (away.while_warm, away.once_cold) = words::away(&away, context, handoff.context);
        let verdict = advisor.verdict();
        Self {
            verdict,
            headline: words::headline(verdict).to_owned(),
            reason: words::reason(verdict, &handoff, situation.age, advisor.habits.misses),
            options: vec![carry, priced(Action::Compact, situation.compaction()), handoff],
            away: Some(away),
            habits: advisor.habits,
            tuning,
        }
    }

    /// The advice if `status` stood at another position, as after a change of baseline or price ratio.
    pub fn supposing(status: &Status, position: Position) -> Self {
        let Self { habits, tuning, verdict, ref away, .. } = status.advice;
        let expires_at = away.as_ref().and_then(|away| away.expires_at);
        Self::after(verdict, habits, tuning, status.rates, expires_at, position)
    }

    /// The advice at `position`, given what an earlier advice rested on.
    pub(crate) fn after(
        verdict: Verdict,
        habits: Habits,
        tuning: Tuning,
        rates: Option<crate::pricing::Rates>,
        expires_at: Option<i64>,
        position: Position,
    ) -> Self {
        let situation = Situation { position, age: habits.calls.saturating_sub(1) as f64, rates };
        let mut advisor = Advisor { habits, advises_handoff: verdict == Verdict::HandOff };
        advisor.judge(&situation, tuning);
        Self::of(&advisor, &situation, tuning, expires_at)
    }

    /// The handoff among the options.
    pub fn handoff(&self) -> Option<&PricedOption> {
        self.options.iter().find(|option| option.action == Action::Handoff)
    }
}

impl Advisor {
    pub(crate) fn verdict(&self) -> Verdict {
        if self.advises_handoff { Verdict::HandOff } else { Verdict::KeepGoing }
    }
}

/// When a cache last used at `at` goes cold.
pub(crate) fn expiry(at: Option<i64>, lifetime: Option<Lifetime>) -> Option<i64> {
    Some(at? + lifetime?.seconds() as i64 * 1_000)
}
