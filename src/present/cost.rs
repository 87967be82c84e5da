//! What a session has cost, in words.

use crate::Settings;
use crate::base::text::{counted, dollars, printable};
use crate::report::Status;

/// The client's total is worth showing beside ours when they differ by this share, and by a cent.
const NOTABLE_DIFFERENCE: f64 = 0.02;

/// A sum that may lack some calls: `$1.20`, `$1.20 + 3 unpriced calls` or `3 unpriced calls`.
pub fn known(priced_cost: f64, unpriced_calls: u64) -> String {
    let unpriced = counted(unpriced_calls, "unpriced call");
    match (unpriced_calls, priced_cost > 0.0) {
        (0, _) => dollars(priced_cost),
        (_, true) => format!("{} + {unpriced}", dollars(priced_cost)),
        (_, false) => unpriced,
    }
}

/// A cost for a table, whose caption counts the unpriced calls: `$1.20`, `$1.20+?` or `unknown`.
pub fn in_cell(priced_cost: f64, lacks_some: bool) -> String {
    match (lacks_some, priced_cost > 0.0) {
        (false, _) => dollars(priced_cost),
        (true, true) => format!("{}+?", dollars(priced_cost)),
        (true, false) => "unknown".to_owned(),
    }
}

/// Whether the user has set the price of any of the session's models.
pub fn has_own_prices(status: &Status) -> bool {
    status.main.spend.models.iter().chain(&status.subagents.models).any(|model| model.is_own_price)
}

/// What the session's money is at: `list price` or `your prices`.
pub fn basis(status: &Status) -> &'static str {
    named_basis(has_own_prices(status))
}

/// Which prices the money of many sessions is at, where their models are not at hand.
pub fn basis_under(settings: &Settings) -> &'static str {
    named_basis(!settings.models.is_empty())
}

/// Which prices money is at that the settings' multiplier has been applied to.
pub fn basis_with_multiplier(settings: &Settings) -> &'static str {
    named_basis(!settings.models.is_empty() || settings.usage.price_multiplier() != 1.0)
}

/// Says that the prices of these models are only being tried. None if there are none.
pub fn trial(models: &[String]) -> Option<String> {
    let names = crate::base::text::listed(&Vec::from_iter(models.iter().map(String::as_str)), "and");
    (!models.is_empty()).then(|| {
        format!(
            "This page uses the prices that you entered for {names}. They are not stored, \
             and the statusline and the commands keep the usual ones."
        )
    })
}

pub(crate) fn named_basis(is_own: bool) -> &'static str {
    if is_own { "your prices" } else { "list price" }
}

/// The session's own cost, for a line. It reads `$1.20+?` where the files lack some calls.
pub fn briefly(status: &Status) -> String {
    let sum = in_cell(status.priced_cost, !status.gaps().is_empty());
    match (status.cost, client_priced_calls(status)) {
        (Some(0.0), _) if !status.gaps().is_empty() => "cost unknown".to_owned(),
        (Some(_), 0) => format!("{sum} at {}", basis(status)),
        (Some(_), _) => format!("{sum} spent"),
        (None, _) if status.priced_cost > 0.0 => known(status.priced_cost, status.unpriced_calls),
        (None, _) => "price unknown".to_owned(),
    }
}

/// The client's own total, as the host tells it or else the transcript, unless it is much the same as ours.
pub fn clients_if_different(status: &Status, told: Option<f64>) -> Option<String> {
    let theirs = told.or(status.client_cost).filter(|cost| *cost > 0.0)?;
    let gap = (theirs - status.priced_cost).abs();
    (gap >= 0.01 && gap >= theirs * NOTABLE_DIFFERENCE).then(|| dollars(theirs))
}

/// The session's own cost and what to know about it, a sentence or two in each item.
pub fn in_full(status: &Status) -> Vec<String> {
    let agent = status.agent.map_or("The client", |agent| agent.name());
    let recorded = match client_priced_calls(status) {
        0 => None,
        calls => {
            Some(format!("No list price fits {}, so {agent}'s own figure counts.", counted(calls, "call")))
        }
    };
    let clients = status.client_cost.map(|theirs| {
        let cause = match clients_if_different(status, None) {
            Some(_) if theirs > status.priced_cost && status.inherited.is_some() => {
                " In a fork it may include the parent's, and it counts calls that leave no row."
            }
            Some(_) if theirs > status.priced_cost => {
                " It also counts calls that leave no row, such as titles, summaries and searches."
            }
            Some(_) => " It uses prices of its own, and may have started counting afresh.",
            None => "",
        };
        format!("{agent}'s own total is {}.{cause}", dollars(theirs))
    });
    [Some(ours(status)), recorded, clients].into_iter().flatten().collect()
}

fn ours(status: &Status) -> String {
    if status.cost == Some(0.0) && status.unknown_calls > 0 {
        return "Its cost is unknown.".to_owned();
    }
    if let Some(cost) = status.cost {
        return format!(
            "{} recorded, at {}. A subscription is not billed by the token.",
            dollars(cost),
            basis(status)
        );
    }
    let mut names: Vec<String> = Vec::new();
    for unpriced in
        status.main.spend.models.iter().chain(&status.subagents.models).filter(|model| model.cost.is_none())
    {
        names.extend(Some(printable(&unpriced.model)).filter(|name| !names.contains(name)));
    }
    let others = match status.priced_cost {
        0.0 => String::new(),
        cost => format!(" The other calls cost {} at {}.", dollars(cost), basis(status)),
    };
    format!("No price is known for {}; add one under `models` in the settings.{others}", names.join(", "))
}

fn client_priced_calls(status: &Status) -> u64 {
    status.main.spend.client_priced_calls + status.subagents.client_priced_calls
}
