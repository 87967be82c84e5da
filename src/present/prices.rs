//! What a report says of the prices behind it.

use crate::base::text::{counted, dollars, printable};
use crate::pricing::{PriceCheck, PriceDisagreement};

const MOST_MODELS_NAMED: usize = 3;

/// The way to newer prices.
pub const UPDATE: &str = "Update carrycost, or see `carrycost prices` to load newer prices.";

/// Which prices are in force, to follow a label such as "Prices".
pub fn origin(check: &PriceCheck) -> String {
    format!("{}, as of {}", if check.is_loaded { "loaded from your file" } else { "built in" }, check.date)
}

/// Nothing while the prices give no cause for doubt.
pub fn notes(check: &PriceCheck) -> Vec<String> {
    let mut notes = Vec::new();
    if check.is_file_damaged {
        notes.push(
            "The prices that you loaded cannot be read, so the built-in ones apply. See `carrycost prices`."
                .into(),
        );
    }
    if check.is_old {
        notes.push(format!("Prices are as of {}, and may have changed since. {UPDATE}", check.date));
    }
    notes.extend(disagreements(check));
    notes
}

/// The models whose clients recorded other costs, and what to do about it.
pub fn disagreements(check: &PriceCheck) -> Option<String> {
    let of_model = |PriceDisagreement { model, calls, list_cost, client_cost }: &PriceDisagreement| {
        let (theirs, ours) = (dollars(*client_cost), dollars(*list_cost));
        format!("{theirs} for {} to {}, against {ours} here", counted(*calls, "call"), printable(model))
    };
    let mut models = Vec::from_iter(check.disagreements.iter().take(MOST_MODELS_NAMED).map(of_model));
    let more = (check.disagreements.len() - models.len()) as u64;
    models.extend((more > 0).then(|| format!("and other costs for {}", counted(more, "more model"))));
    (!models.is_empty()).then(|| {
        format!(
            "Your agent recorded {}. Its price or ours (as of {}) may be out of date: check your bill, \
             and if the agent is right, set the price under `models` in the settings.",
            models.join("; "),
            check.date
        )
    })
}
