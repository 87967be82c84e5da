//! Advice as sentences: in money where prices are known, and in tokens where they are not.

use super::{Action, Advice, Away, PricedOption};
use crate::base::text::{counted, dollars, tokens};
use crate::policy::Verdict;

pub(super) const NO_READING: &str = "Not enough data";
pub(super) const NO_RENT: &str =
    "At these prices re-reading the context is free, so a restart saves nothing.";

pub(super) fn headline(advice: &Advice) -> &'static str {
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

pub(crate) fn saving_in_words(saving: Option<f64>, shed: u64) -> String {
    format!("{} a call", saving.map_or_else(|| format!("{} tokens", tokens(shed as f64)), dollars))
}

impl Advice {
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
pub(super) fn cold_reason(advice: &Advice, away: &Away) -> String {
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

pub(super) fn reason(advice: &Advice) -> String {
    let best =
        advice.best_restart().and_then(|option| Some((option, counted(option.payback_calls?, "call"))));
    match best {
        Some((option, payback)) if advice.verdict == Verdict::HandOff => {
            let price =
                option.one_off_cost.map_or(String::new(), |cost| format!("costs {} once, ", dollars(cost)));
            // The payback assumes a warm cache, so misses can explain advice that it alone would not.
            let sooner = match advice.habits.misses {
                0 | 1 => String::new(),
                misses => format!(", or sooner if the cache keeps missing, as it has {misses} times"),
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
pub(super) fn away(away: &Away, context: f64, handoff_context: f64) -> (String, String) {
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
