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
    /// Dollars that the calls do not show. A saving is negative.
    pub extra_cost: f64,
    pub policy: Policy<'static>,
    /// The user starts afresh from a draft after a long break.
    pub leaves_cold: bool,
}

impl<'a> Scenario<'a> {
    /// How `past` would have gone with `reworks`, each made on top of those before it.
    pub fn outcome(past: &'a Conversation, reworks: &[&Rework], options: Options) -> Outcome {
        let calls = Cow::Borrowed(&past.calls[..]);
        let mut scenario = Self { past, calls, extra_cost: 0.0, policy: Policy::Never, leaves_cold: false };
        for rework in reworks {
            rework(&mut scenario);
        }
        let Self { calls, extra_cost, policy, leaves_cold, .. } = scenario;
        let mut whole = Outcome { cost: extra_cost, ..Outcome::default() };
        for segment in past.segments(&calls, options) {
            whole.extend(policies::replay(segment, past.agent, policy, leaves_cold, options));
        }
        whole
    }

    /// Makes each text shorter by the tokens that `cut` gives, in every call that held it.
    pub fn shorten(&mut self, cut: &dyn Fn(&HeldText) -> u64) {
        let mut cuts =
            self.past.texts.iter().map(|text| (text, cut(text))).filter(|(_, cut)| *cut > 0).peekable();
        if cuts.peek().is_none() {
            return;
        }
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
