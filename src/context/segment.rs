//! The stretch of a session between two resets of its context.

use serde::{Deserialize, Serialize};

use super::holdings::Holdings;
use super::meter::Meter;
use crate::policy::geometry::Position;
use crate::policy::{Course, Delay, Observation, Overstay, Rules};
use crate::record::SegmentCause;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Segment {
    pub number: u32,
    pub cause: SegmentCause,
    /// The context of its first call, which no restart can shed: system prompt, tools and first request.
    pub floor: u64,
    /// The whole prompt of its latest call, in tokens: L in `docs/reference/model.md`. It is 0 until the segment has a call.
    pub context: u64,
    /// What its mean growth is taken over. It starts above 0 when the segment keeps an earlier one's growth.
    pub calls_after_first: f64,
    pub holdings: Holdings,
    pub meter: Meter,
    pub course: Course,
    /// Set from the first call after which a restart was advised.
    delay: Option<Delay>,
    /// Dollars paid for the context that each call inherited; none once a call had no price.
    pub rent: Option<f64>,
}

impl Segment {
    pub fn has_calls(&self) -> bool {
        self.context > 0
    }

    /// Starts the next segment, unless this one is still empty.
    pub fn restart(&mut self, cause: SegmentCause) {
        if self.has_calls() {
            *self =
                Self { number: self.number + 1, cause, course: self.course.restarted(), ..Self::default() };
        }
    }

    /// Has the policy judge a call. `read_price` is per million tokens.
    pub fn judge(&mut self, call: Observation, rules: &Rules, read_price: Option<f64>) {
        self.course.observe(call, rules);
        // Where reading is free, a restart has no rent to save.
        self.course.advises_restart &= read_price != Some(0.0);
        let (is_advised, per_token) = (self.course.advises_restart, read_price.map(|price| price / 1e6));
        match &mut self.delay {
            Some(delay) => delay.observe(&call, is_advised, per_token),
            None if is_advised => {
                self.delay = Some(Delay::after(self.course.situation(rules).best(call.baseline), per_token));
            }
            None => {}
        }
    }

    pub fn overstay(&self) -> Option<Overstay> {
        self.delay.map(|delay| delay.overstay)
    }

    /// The floor and every file that is held: what a restart that kept them all would write again. B in the JSON.
    pub fn baseline(&self) -> u64 {
        (self.floor + self.holdings.file_tokens).min(self.context)
    }

    /// The baseline over the files that the user includes, which is what the formulas take. B_default in the JSON.
    pub fn default_baseline(&self) -> u64 {
        (self.floor + self.holdings.included_tokens).min(self.context)
    }

    pub fn position(&self, c_ratio: f64) -> Position {
        Position::after_calls(
            self.context as f64,
            self.default_baseline() as f64,
            self.calls_after_first,
            c_ratio,
        )
    }

    /// Charges one call's re-read of the context so far, at `read_price` per million tokens.
    pub fn charge_rent(&mut self, read_price: Option<f64>) {
        let per_token = read_price.map(|price| price / 1e6);
        self.holdings.rent_index += per_token.unwrap_or(0.0);
        self.rent = self.rent.zip(per_token).map(|(rent, price)| rent + price * self.context as f64);
    }
}
