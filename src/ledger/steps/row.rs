//! The ledger's columns and rows.

use serde::Serialize;

use super::cell::{is_blank, plain};
use super::table::TableRow;
use super::{Estimate, figures, share};

/// A column of the ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// The step's label.
    Step,
    /// How many times it ran.
    Attempts,
    /// `PASS`, `FIXED`, `UNRESOLVED`, `N/A` or `drift`.
    Outcome,
    /// What was changed.
    Fix,
    /// What was noticed.
    Finding,
    /// The estimate of new context.
    Fresh,
    /// The estimate of reused context.
    Cached,
    /// The reused part.
    Share,
    /// What the estimates rest on.
    Basis,
    /// The time taken.
    WallClock,
}

impl Column {
    /// The columns in the protocol's order.
    pub const ALL: [Self; 10] = {
        use Column::*;
        [Step, Attempts, Outcome, Fix, Finding, Fresh, Cached, Share, Basis, WallClock]
    };

    /// The column's header in the protocol.
    pub fn header(self) -> &'static str {
        match self {
            Self::Step => "Step",
            Self::Attempts => "Attempts",
            Self::Outcome => "Outcome",
            Self::Fix => "Fix Applied",
            Self::Finding => "Finding",
            Self::Fresh => "Fresh Tokens",
            Self::Cached => "Cached Tokens",
            Self::Share => "Cache %",
            Self::Basis => "Basis",
            Self::WallClock => "Wall-clock",
        }
    }

    /// The column that a header names, in full or by its first word.
    pub(super) fn named(header: &str) -> Option<Self> {
        let header = plain(header);
        let header = header.trim_start_matches(['~', '_']);
        if header.contains('%') {
            return Some(Self::Share);
        }
        let stems =
            ["step", "attempt", "outcome", "fix", "finding", "fresh", "cached", "share", "basis", "wall"];
        Some(Self::ALL[stems.iter().position(|stem| header.starts_with(stem))?])
    }
}

/// What a row records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// A step of the driver's own.
    Step,
    /// Work that a step handed on, costed apart from the driver's.
    Chained,
    /// Files changed by someone else. Not a step.
    Drift,
    /// A step that did not apply.
    NotApplicable,
}

/// A row of the ledger.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The row's line.
    pub line: usize,
    /// What the row records.
    pub kind: StepKind,
    /// How many times the step ran.
    pub attempts: Option<u64>,
    /// New context.
    pub fresh: Estimate,
    /// Reused context.
    pub cached: Estimate,
    /// The time taken.
    pub wall_clock_ms: Option<u32>,
    /// Whether the row has as many cells as the header. If not, its figures are unknown.
    pub aligned: bool,
    cells: [String; 10],
}

/// Keeps the sums of the largest report exact in JavaScript.
const MAX_CELL: u64 = 9_999_999_999;

impl Row {
    pub(super) fn read(row: &TableRow, columns: &[Option<Column>]) -> Self {
        let mut cells: [String; 10] = Default::default();
        for (column, cell) in columns.iter().zip(&row.cells) {
            if let Some(column) = column {
                cells[*column as usize].clone_from(cell);
            }
        }
        let aligned =
            row.cells.len() >= columns.len() && row.cells[columns.len()..].iter().all(String::is_empty);
        let cell = |column: Column| plain(&cells[column as usize]);
        let count = |column| figures::count(&cell(column)).filter(|&count| aligned && count <= MAX_CELL);
        let step = cell(Column::Step);
        let label = step.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ' ');
        let kind = if label.starts_with("drift:") {
            StepKind::Drift
        } else if cell(Column::Outcome).starts_with("n/a") {
            StepKind::NotApplicable
        } else if label.starts_with("chained:") {
            StepKind::Chained
        } else {
            StepKind::Step
        };
        Self {
            line: row.line,
            kind,
            attempts: count(Column::Attempts),
            fresh: count(Column::Fresh),
            cached: count(Column::Cached),
            wall_clock_ms: figures::milliseconds(&cell(Column::WallClock)),
            aligned,
            cells,
        }
    }

    /// A cell as written, unescaped; empty if the table has no such column.
    pub fn cell(&self, column: Column) -> &str {
        &self.cells[column as usize]
    }

    /// A cell's text, unless it is a dash or a word for nothing.
    pub fn text(&self, column: Column) -> Option<&str> {
        Some(self.cell(column)).filter(|cell| !is_blank(cell))
    }

    /// Fresh and cached, if the row counts towards the totals. A skipped step's zeros are no observation.
    pub fn observed(&self) -> Option<(u64, u64)> {
        let figures = self.fresh.zip(self.cached)?;
        let is_skipped = self.kind == StepKind::NotApplicable && figures == (0, 0);
        (self.kind != StepKind::Drift && !is_skipped).then_some(figures)
    }

    /// Whether the step had a cost that nobody observed.
    pub fn is_unknown(&self) -> bool {
        let says_so = |column| plain(self.cell(column)).contains("unknown");
        match self.kind {
            StepKind::Drift => false,
            StepKind::NotApplicable => says_so(Column::Fresh) || says_so(Column::Cached),
            StepKind::Step | StepKind::Chained => self.observed().is_none(),
        }
    }

    /// Whether the row is a chained step whose cost nobody observed, which is a finding of its own.
    pub(super) fn is_unseen_leg(&self) -> bool {
        self.kind == StepKind::Chained && self.is_unknown()
    }

    /// The reuse share that follows from the row's estimates.
    pub fn share(&self) -> Option<u32> {
        self.observed().and_then(|(fresh, cached)| share(fresh, cached))
    }
}
