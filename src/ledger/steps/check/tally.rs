//! What the rules need to know of the ledger as a whole, so that no row has to be kept.

use super::super::cell::plain;
use super::super::{Column, Row, StepKind, share};

#[derive(Default)]
pub struct Tally {
    pub rows: usize,
    /// The rows that are not drift.
    pub steps: usize,
    pub unknown_rows: usize,
    /// Fresh and cached tokens; none until a row is observed.
    pub sums: Option<(u64, u64)>,
    pub has_unresolved: bool,
    /// The line of the first drift row.
    pub drift_line: Option<usize>,
    /// The line of the first chained step whose cost nobody observed.
    pub unseen_leg_line: Option<usize>,
    /// The time of the steps that are not chained. Chained ones run within those.
    pub own_ms: i64,
}

impl Tally {
    pub fn add(&mut self, row: &Row) {
        self.rows += 1;
        self.unknown_rows += usize::from(row.is_unknown());
        if let Some((fresh, cached)) = row.observed() {
            let sums = self.sums.get_or_insert_default();
            *sums = (sums.0 + fresh, sums.1 + cached);
        }
        self.has_unresolved |= plain(row.cell(Column::Outcome)).starts_with("unresolved");
        if row.kind == StepKind::Drift {
            self.drift_line.get_or_insert(row.line);
        } else {
            self.steps += 1;
        }
        if row.is_unseen_leg() {
            self.unseen_leg_line.get_or_insert(row.line);
        }
        if row.kind != StepKind::Chained {
            self.own_ms += row.wall_clock_ms.map_or(0, i64::from);
        }
    }

    pub fn share(&self) -> Option<u32> {
        self.sums.and_then(|(fresh, cached)| share(fresh, cached))
    }
}
