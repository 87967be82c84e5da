//! A session as it would have gone with some changes. The work stays the same: only sizes and prices move.

use std::borrow::Cow;

use super::call::PastCall;
use super::conversation::{Conversation, HeldText};
use super::engine::Outcome;
use super::policies::{self, Options, Policy};

/// What one change does to a session.
pub(crate) type Rework<'a> = dyn Fn(&mut Scenario) + 'a;

pub(crate) struct Scenario<'a> {
    pub past: &'a Conversation,
    /// One for each of the session's. They are copied only once a change touches them.
    pub calls: Cow<'a, [PastCall]>,
    /// The tokens that have been taken out of each of the session's texts; empty until one has.
    cuts: Vec<u64>,
    /// Dollars that the calls do not show. A saving is negative.
    pub extra_cost: f64,
    pub policy: Policy<'static>,
    /// The user starts afresh from a draft after a long break.
    pub leaves_cold: bool,
}

impl<'a> Scenario<'a> {
    /// `past` with `reworks`, each made on top of those before it.
    pub fn of(past: &'a Conversation, reworks: &[&Rework]) -> Self {
        let (calls, policy) = (Cow::Borrowed(&past.calls[..]), Policy::Never);
        let mut scenario =
            Self { past, calls, cuts: Vec::new(), extra_cost: 0.0, policy, leaves_cold: false };
        for rework in reworks {
            rework(&mut scenario);
        }
        scenario
    }

    /// How `past` would have gone with `reworks`.
    pub fn outcome(past: &'a Conversation, reworks: &[&Rework], options: Options) -> Outcome {
        let scenario = Self::of(past, reworks);
        let whole = Outcome::of_all(scenario.by_segment(options));
        Outcome { cost: whole.cost + scenario.extra_cost, ..whole }
    }

    pub fn by_segment(&self, options: Options) -> impl Iterator<Item = Outcome> {
        let replay =
            move |segment| policies::replay(segment, self.past.agent, self.policy, self.leaves_cold, options);
        self.past.segments(&self.calls, options).map(replay)
    }

    /// Makes each text shorter by the tokens that `cut` gives, in every call that held it. What an earlier change
    /// took out of a text counts toward that.
    pub fn shorten(&mut self, cut: &dyn Fn(&HeldText) -> u64) {
        if self.past.texts.iter().all(|text| cut(text) == 0) {
            return;
        }
        self.cuts.resize(self.past.texts.len(), 0);
        let further = self.past.texts.iter().zip(&mut self.cuts).map(|(text, taken)| {
            let more = cut(text).saturating_sub(*taken);
            *taken += more;
            (text, more)
        });
        let mut cuts = further.peekable();
        let (mut carried, mut of_floor) = (0, 0);
        for (index, call) in self.calls.to_mut().iter_mut().enumerate() {
            if call.opens_segment {
                (carried, of_floor) = (0, 0);
            } else if call.after_rewind {
                // Which texts a rewind dropped is not known, so none after the floor earns any more.
                carried = of_floor;
            }
            let mut fresh = 0;
            while let Some((text, cut)) = cuts.next_if(|(text, _)| text.first_held == index) {
                fresh += cut;
                of_floor += if text.is_floor { cut } else { 0 };
            }
            call.floor = call.floor.saturating_sub(of_floor);
            call.shed(carried, fresh);
            carried += fresh;
        }
    }

    /// Lets each miss that `is_spared` picks, given the call before, read the earlier context from cache.
    pub fn spare_misses(&mut self, is_spared: &dyn Fn(&PastCall, &PastCall) -> bool) {
        for index in 1..self.calls.len() {
            let (before, call) = (&self.calls[index - 1], &self.calls[index]);
            if call.miss.is_some() && is_spared(before, call) {
                let cached = before.context;
                self.calls.to_mut()[index].hit_cache(cached);
            }
        }
    }
}
