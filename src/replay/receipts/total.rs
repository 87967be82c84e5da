//! Sums of receipts.

use serde::Serialize;

use super::{Lever, Receipt};

/// What some receipts come to, in US dollars.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReceiptsTotal {
    /// The restarts of all kinds.
    pub compactions: u64,
    /// The receipts with an unknown price, which the dollars leave out.
    pub unpriced: u64,
    /// What was saved over what was paid. A loss is negative.
    pub net: f64,
    /// One for each lever that has a receipt.
    pub levers: Vec<LeverTotal>,
}

/// What one lever's receipts come to, in US dollars.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LeverTotal {
    /// The lever.
    pub lever: Lever,
    /// Its restarts, its pings, or the calls that had the lighter floor.
    pub count: u64,
    /// The receipts with an unknown price, which the dollars leave out.
    pub unpriced: u64,
    /// What was paid for it; null if no receipt has a price.
    pub cost: Option<f64>,
    /// What was not paid thanks to it; null likewise.
    pub saved: Option<f64>,
    /// `saved` less `cost`.
    pub net: Option<f64>,
}

impl ReceiptsTotal {
    /// The sum of `receipts`.
    pub fn of<'a>(receipts: impl Iterator<Item = &'a Receipt> + Clone) -> Self {
        let of_lever =
            |&lever: &Lever| LeverTotal::of(lever, receipts.clone().filter(|it| it.lever == lever));
        let levers = Vec::from_iter(Lever::ALL.iter().map(of_lever).filter(|total| total.count > 0));
        Self {
            compactions: levers.iter().filter(|it| it.lever.restarts()).map(|it| it.count).sum(),
            unpriced: levers.iter().map(|it| it.unpriced).sum(),
            net: levers.iter().filter_map(|it| it.net).fold(0.0, |sum, net| sum + net),
            levers,
        }
    }
}

impl LeverTotal {
    fn of<'a>(lever: Lever, receipts: impl Iterator<Item = &'a Receipt>) -> Self {
        let mut total = Self { lever, count: 0, unpriced: 0, cost: None, saved: None, net: None };
        for receipt in receipts {
            total.count += if lever.restarts() { 1 } else { receipt.calls };
            match receipt.cost.zip(receipt.saved) {
                Some((cost, saved)) => {
                    *total.cost.get_or_insert(0.0) += cost;
                    *total.saved.get_or_insert(0.0) += saved;
                    *total.net.get_or_insert(0.0) += saved - cost;
                }
                None => total.unpriced += 1,
            }
        }
        total
    }
}
