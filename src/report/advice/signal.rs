//! The one signal: a colour, its words, and whether the user should be told.

use serde::{Deserialize, Serialize};

use super::{Advice, Away, words};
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

impl Default for Signal {
    fn default() -> Self {
        Self::quiet(Lamp::White, words::NO_READING, "The next call will give a reading.")
    }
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

    pub(super) fn while_warm(advice: &Advice) -> Self {
        let reason = match advice.loss_in_words() {
            Some(loss) => format!("{} {loss}", advice.reason),
            None => advice.reason.clone(),
        };
        let reminders = advice.overstay.map_or(0, |overstay| overstay.reminders);
        Self {
            notice: (advice.verdict == Verdict::HandOff).then_some(reminders),
            ..Self::quiet(Self::lamp_for(advice.verdict, advice.overstay), &advice.headline, &reason)
        }
    }

    /// Whatever asks the model now pays for the whole context first, so only a drafted handoff is cheap.
    pub(super) fn once_cold(advice: &Advice, away: &Away) -> Self {
        let (lamp, reason) = (advice.signal.lamp, words::cold_reason(advice, away));
        if away.advises_draft {
            Self::quiet(lamp.max(Lamp::Amber), "Start afresh", &reason)
        } else {
            Self::quiet(lamp, &advice.headline, &reason)
        }
    }
}
