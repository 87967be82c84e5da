//! What `doctor` says of the prices.

use crate::native::config::prices;
use crate::native::now;
use crate::native::store::HistoryStore;
use crate::present::prices::{UPDATE, disagreements, origin};
use crate::pricing::{PriceCheck, PriceChecking, Prices};
use crate::{Result, Settings};

/// How far back the clients' own costs are compared.
const COMPARED_MS: i64 = 30 * 24 * 3_600_000;

/// The prices in force, then any doubt about them. Only a file that cannot be read is a fault of the setup.
pub fn examine(settings: &Settings) -> Vec<Result<String>> {
    let check = PriceCheck::as_of(Some(now()), settings);
    let age = if check.is_old { format!(", and may have changed since. {UPDATE}") } else { String::new() };
    let standing = prices::stored().map(|_| origin(&check) + &age);
    // The history's own line tells if it cannot be read.
    let differing = of_recent_calls(settings).ok().as_ref().and_then(disagreements);
    [standing]
        .into_iter()
        .chain(differing.map(|words| Ok(format!("compared over the last 30 days. {words}"))))
        .collect()
}

fn of_recent_calls(settings: &Settings) -> Result<PriceCheck> {
    let (mut checking, mut prices) = (PriceChecking::default(), Prices::new(settings));
    if let Some(store) = HistoryStore::existing()? {
        store.each_call(now() - COMPARED_MS..i64::MAX, |call| checking.add(call, &mut prices))?;
    }
    Ok(checking.finish(settings))
}
