//! An audit in sentences.

use super::missing;
use crate::base::text::{counted, dollars, percent};
use crate::pricing::basis_in_words;
use crate::query::audit::{Audit, AuditWords, ENOUGH_CALLS};

impl Audit {
    /// Makes its sentences from its figures and names.
    pub fn reword(&mut self) {
        let mut prices = basis_in_words(self.has_own_prices, self.price_multiplier);
        if self.price_multiplier == 1.0 {
            prices += " A subscription is not billed by the token.";
        }
        let notes = missing::notes(&self.missing)
            .into_iter()
            .chain(match self.missing.exports {
                Some(_) => {
                    super::exports::unpriced(self.account.unpriced.calls, &self.account.unpriced.models)
                }
                None => self.account.unpriced.words(),
            })
            .chain(super::prices::notes(&self.price_check))
            .chain([self.missing.exports.map_or(prices, super::exports::basis)])
            .collect();
        let verdict =
            self.missing.exports.map_or_else(|| verdict(self), |_| super::exports::VERDICT.to_owned());
        self.words = AuditWords { headline: headline(self), verdict, notes };
        if let Some(comparison) = &mut self.comparison {
            comparison.later.is_incomplete = self.missing.lowers_the_total();
            comparison.reword();
        }
    }
}

fn headline(Audit { account, sessions, missing, .. }: &Audit) -> String {
    let (calls, sessions) =
        (counted(account.priced_calls + account.unpriced.calls, "call"), counted(*sessions, "session"));
    match (account.priced_calls, account.unpriced.calls) {
        (0, 0) => "No calls".to_owned(),
        (0, _) => format!("{calls} in {sessions}, with no known price"),
        (_, 0) if !missing.lowers_the_total() => {
            format!("{} for {calls} in {sessions}", dollars(account.priced_cost))
        }
        _ => format!("At least {} for {calls} in {sessions}", dollars(account.priced_cost)),
    }
}

fn verdict(Audit { account, is_enough, findings, saving, .. }: &Audit) -> String {
    let share = percent(saving / account.priced_cost);
    match findings.iter().filter(|finding| !finding.is_opt_in).count() {
        _ if !is_enough => format!(
            "Too little history to say what to change: {}, and it takes {ENOUGH_CALLS}.",
            counted(account.priced_calls, "priced call")
        ),
        0 if !findings.is_empty() => {
            "No change would have saved 1% without turning something off.".to_owned()
        }
        0 => "Nothing to change: no change that was tried would have saved 1%.".to_owned(),
        _ if findings.iter().any(|finding| !finding.is_opt_in && !finding.is_in_total) => format!(
            "The best mix of changes would have saved {} ({share}%), in a simulation of your own calls.",
            dollars(*saving)
        ),
        1 => format!(
            "This change would have saved {} ({share}%), in a simulation of your own calls.",
            dollars(*saving)
        ),
        count => format!(
            "{} together would have saved {} ({share}%), in a simulation of your own calls.",
            if count == 2 { "Both changes".to_owned() } else { format!("All {count} changes") },
            dollars(*saving)
        ),
    }
}
