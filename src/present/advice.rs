//! Advice as sentences: in money where prices are known, and in tokens where they are not.

use crate::base::text::{counted, dollars, tokens};
use crate::policy::Verdict;
use crate::policy::geometry::Lamp;
use crate::report::{Action, Advice, Away, PricedOption, Signal, Status};

const NO_READING: &str = "Not enough data";
const NO_RENT: &str = "At these prices re-reading the context is free, so a restart saves nothing.";

fn headline(advice: &Advice) -> &'static str {
    match (advice.verdict, advice.restart) {
        (Verdict::NotEnoughData, _) => NO_READING,
        (Verdict::KeepGoing, _) => "Keep going",
        (Verdict::HandOff, Some(Action::Compact)) => "Compact at the next break",
        (Verdict::HandOff, _) => "Hand off at the next break",
    }
}

impl PricedOption {
    /// What the action saves, such as `$0.09 a call`.
    pub fn saving_in_words(&self) -> String {
        saving_in_words(self.saving_per_call, self.shed)
    }
}

impl Away {
    /// What each call after a fresh start from a draft saves, such as `$0.09 a call`.
    pub fn draft_saving(&self, status: &Status) -> String {
        let shed = status.context.unwrap_or_default().saturating_sub(self.draft_context);
        saving_in_words(status.rates.map(|rates| shed as f64 * rates.cache_read / 1e6), shed)
    }
}

fn saving_in_words(saving: Option<f64>, shed: u64) -> String {
    format!("{} a call", saving.map_or_else(|| format!("{} tokens", tokens(shed as f64)), dollars))
}

impl Advice {
    /// Words the figures. `handoff_context` is what a handoff leaves of `context`.
    pub(crate) fn put_in_words(
        &mut self,
        mut away: Away,
        context: f64,
        handoff_context: f64,
        pays_rent: bool,
    ) {
        (away.while_warm, away.once_cold) = stepping_away(&away, context, handoff_context);
        self.headline = headline(self).to_owned();
        self.reason = if pays_rent { reason(self) } else { NO_RENT.to_owned() };
        self.signal = Signal::while_warm(self);
        away.signal = Signal::once_cold(self, &away);
        self.away = Some(away);
    }

    /// What waiting has cost, once that is twice the price of the restart which is still advised.
    pub fn loss_in_words(&self) -> Option<String> {
        let overstay = self.overstay.filter(|overstay| overstay.reminders > 0 && self.restart.is_some())?;
        let calls = counted(overstay.calls, "call");
        Some(match overstay.loss {
            Some(loss) => format!("Waiting {calls} has cost about {}.", dollars(loss)),
            None => format!("It has been due for {calls}."),
        })
    }
}

/// The choices with the cold write in each.
fn cold_reason(advice: &Advice, away: &Away) -> String {
    let restart = advice.best_restart().filter(|_| advice.restart.is_some()).and_then(|option| {
        let (step, cost) = (option.action.as_noun(), dollars(option.cost_when_cold?));
        Some(format!(" A {step} by the agent reads all the context first, so it costs about {cost}."))
    });
    format!("The cache is cold. {}{}", away.once_cold, restart.unwrap_or_default())
}

impl Action {
    fn as_noun(self) -> &'static str {
        if self == Self::Compact { "compaction" } else { "handoff" }
    }
}

fn reason(advice: &Advice) -> String {
    let best =
        advice.best_restart().and_then(|option| Some((option, counted(option.payback_calls?, "call"))));
    match best {
        Some((option, payback)) if advice.verdict == Verdict::HandOff => {
            let price =
                option.one_off_cost.map_or(String::new(), |cost| format!("costs {} once, ", dollars(cost)));
            // The payback assumes a warm cache, so misses can explain advice that it alone would not.
            let sooner = match advice.habits.misses {
                0 | 1 => String::new(),
                misses => {
                    format!(", or sooner if the cache keeps missing, as it has {}", counted(misses, "time"))
                }
            };
            format!(
                "By estimate it {price}saves {} and pays back in {payback}{sooner}. If the task is nearly done, finishing it here is cheaper.",
                option.saving_in_words()
            )
        }
        _ if !advice.habits.have_settled() => "This context has only just begun.".to_owned(),
        Some((option, payback)) => {
            format!("A {} would take about {payback} to pay back.", option.action.as_noun())
        }
        None => "A fresh session would be no smaller than this one.".to_owned(),
    }
}

/// The advice while the cache is warm, and once it is cold.
fn stepping_away(away: &Away, context: f64, handoff_context: f64) -> (String, String) {
    let price = |cost: Option<f64>, written: f64| match cost {
        Some(cost) => format!("costs about {}", dollars(cost)),
        None => format!("writes about {} tokens", tokens(written)),
    };
    let resume = price(away.resume_cost, context);
    let handoff_is_cheaper = away.advises_draft && away.handoff_cost <= away.resume_cost;
    let while_warm = if handoff_is_cheaper {
        format!(
            "Resuming cold {resume}; handing off before a long break {}.",
            price(away.handoff_cost, handoff_context)
        )
    } else {
        format!("Resuming cold {resume}, and a handoff would gain little or nothing.")
    };
    let once_cold = if away.advises_draft {
        format!(
            "Resuming {resume}; a fresh start from a drafted handoff {}.",
            price(away.draft_cost, away.draft_context as f64)
        )
    } else {
        format!("Resuming {resume}, and a fresh start would gain little or nothing.")
    };
    (while_warm, once_cold)
}

impl Default for Signal {
    fn default() -> Self {
        Self::quiet(Lamp::White, NO_READING, "The next call will give a reading.")
    }
}

impl Signal {
    fn while_warm(advice: &Advice) -> Self {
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
    fn once_cold(advice: &Advice, away: &Away) -> Self {
        let (lamp, reason) = (advice.signal.lamp, cold_reason(advice, away));
        if away.advises_draft {
            Self::quiet(lamp.max(Lamp::Amber), "Start afresh", &reason)
        } else {
            Self::quiet(lamp, &advice.headline, &reason)
        }
    }
}
