//! What it has cost not to restart when that was first advised, and when to say so again.

use serde::{Deserialize, Serialize};

use super::{Observation, Restart};

/// The account of a restart that was advised and not made. Every figure is an estimate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Overstay {
    /// The calls since the segment's verdict first asked for a restart.
    pub calls: u64,
    /// What that restart would have saved by now, less its price, in dollars. Below 0 until it would have paid back.
    pub loss: Option<f64>,
    /// How often the loss has doubled, starting from the restart's price.
    pub reminders: u32,
}

/// Keeps an [`Overstay`] up to date. It lasts as long as its segment, so a verdict that wavers is told only once.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Delay {
    pub overstay: Overstay,
    missed: Restart,
    /// The loss in cache-read tokens, which are known even when prices are not.
    loss: f64,
    /// The loss at the last reminder, or before the first the restart's price.
    told: f64,
}

impl Delay {
    /// `read_price` is in dollars a token.
    pub fn after(missed: Restart, read_price: Option<f64>) -> Self {
        let loss = read_price.map(|price| -missed.price * price);
        Self {
            overstay: Overstay { calls: 0, loss, reminders: 0 },
            missed,
            loss: -missed.price,
            told: missed.price,
        }
    }

    /// Takes in a later call, which carried what the restart would have shed.
    pub fn observe(&mut self, call: &Observation, is_advised: bool, read_price: Option<f64>) {
        // After a rewind, less is left to shed.
        let carried = self.missed.shed.min(call.context - self.missed.fresh).max(0.0);
        let rent = carried * if call.missed_cache { call.prices.write } else { 1.0 };
        self.loss += rent;
        self.overstay.calls += 1;
        self.overstay.loss = self.overstay.loss.zip(read_price).map(|(loss, price)| loss + rent * price);
        if is_advised && self.loss >= 2.0 * self.told {
            self.told = self.loss;
            self.overstay.reminders += 1;
        }
    }
}
