//! The one signal: a colour, its words, and whether the user should be told.

use serde::{Deserialize, Serialize};

use crate::policy::geometry::Lamp;
use crate::policy::{Overstay, Verdict};

/// What every surface shows of the verdict, so that colour, words and notices cannot disagree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Signal {
    /// White with no reading, green with nothing to do, amber when a step pays, red when waiting has become dear.
    pub lamp: Lamp,
    /// What to do, in a few words.
    pub headline: String,
    /// Why, in a sentence or three.
    pub reason: String,
    /// Tell the user once for each number in a segment: 0 when the verdict turns, and the next when the loss has doubled.
    pub notice: Option<u32>,
}

impl Signal {
    /// One that brings no notice.
    pub(crate) fn quiet(lamp: Lamp, headline: &str, reason: &str) -> Self {
        Self { lamp, headline: headline.to_owned(), reason: reason.to_owned(), notice: None }
    }

    pub(crate) fn lamp_for(verdict: Verdict, overstay: Option<Overstay>) -> Lamp {
        match verdict {
            Verdict::NotEnoughData => Lamp::White,
            Verdict::KeepGoing => Lamp::Green,
            Verdict::HandOff if overstay.is_some_and(|overstay| overstay.reminders > 0) => Lamp::Red,
            Verdict::HandOff => Lamp::Amber,
        }
    }
}
