//! Measures real compactions: what they leave, and the calls that only read files again.
//!
//! `cargo run --example real_restarts -- FILE...`
#![allow(clippy::disallowed_methods)]

use std::collections::BTreeSet;

use carrycost::replay::recovery::{self, Kind, RECOVERY_CALLS};
use carrycost::{Session, Settings};

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn main() -> std::io::Result<()> {
    let mut seen = BTreeSet::new();
    let (mut allowances, mut reread_calls, mut reread_costs, mut cached) = (vec![], vec![], vec![], vec![]);
    for file in std::env::args().skip(1) {
        let mut session = Session::new(Settings::default());
        session.push(&std::fs::read(file)?);
        session.flush();
        let history = session.history();
        for restart in recovery::measure(&history) {
            let calls = &history.calls[restart.call..=restart.call + restart.recovery_calls];
            let is_new = calls[0].id.is_none_or(|id| seen.insert(id));
            if restart.kind != Kind::Compaction || restart.recovery_calls < RECOVERY_CALLS || !is_new {
                continue;
            }
            // The allowance already pays for the tokens that were read, so only the call itself is extra.
            let extra_calls = calls.windows(2).filter(|pair| pair[1].only_reread).map(|pair| &pair[0]);
            let costs = extra_calls.map(|call| {
                let rates = call.rates?;
                Some(
                    (call.context as f64 * rates.cache_read + call.tokens.output as f64 * rates.output) / 1e6,
                )
            });
            reread_costs.extend(costs.sum::<Option<f64>>());
            reread_calls.push(restart.reread_calls as f64);
            cached.push(calls[0].tokens.cache_read as f64);
            allowances.extend(restart.allowance);
        }
    }
    println!("{} compactions were followed by {RECOVERY_CALLS} calls. Their means:", reread_calls.len());
    println!("  allowance: {:.0} tokens, from {} samples", mean(&allowances), allowances.len());
    println!("  still cached at the first call: {:.0} tokens", mean(&cached));
    println!(
        "  calls that only read files again: {:.1}, for ${:.3}",
        mean(&reread_calls),
        mean(&reread_costs)
    );
    Ok(())
}
