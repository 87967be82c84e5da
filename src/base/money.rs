//! Dollars that add up to the same total in any order or grouping.

const UNITS_PER_DOLLAR: f64 = 1e12;

/// A sum of calls' costs, in whole trillionths of a dollar.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Money(u128);

impl Money {
    /// One call's cost.
    pub fn of(dollars: f64) -> Self {
        Self(((dollars * UNITS_PER_DOLLAR + 0.5) as u64).into())
    }

    pub fn dollars(self) -> f64 {
        self.0 as f64 / UNITS_PER_DOLLAR
    }
}

impl std::ops::AddAssign for Money {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}
