//! What some calls come to.

use crate::base::money::Money;

/// A cost that may lack some calls.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub calls: u64,
    pub money: Money,
    pub unpriced_calls: u64,
}

impl Sum {
    pub fn add(&mut self, cost: Option<f64>) {
        self.calls += 1;
        self.money += Money::of(cost.unwrap_or(0.0));
        self.unpriced_calls += u64::from(cost.is_none());
    }

    pub fn of(sums: impl Iterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for sum in sums {
            all.calls += sum.calls;
            all.money += sum.money;
            all.unpriced_calls += sum.unpriced_calls;
        }
        all
    }
}
