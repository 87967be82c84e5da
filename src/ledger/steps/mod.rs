//! Step reports: one ledger row per step of a trial run, in the format `sp:dogfood-testing@1.2`.
//!
//! Lines are counted from 1, and a range of lines leaves out its end.
//!
//! ```
//! let check = carrycost::ledger::steps::check("| Step | Fresh | Cached |\n|-|-|-|\n| build | ~300 | ~100 |");
//! assert_eq!(check.share, Some(25));
//! ```

mod cell;
mod check;
mod estimate;
mod figures;
mod inspect;
mod parse;
mod row;
mod table;
mod trend;
pub mod write;

pub use cell::{escape_cell, unescape_cell};
pub use check::{Check, Review, Violation, check, review};
pub use estimate::{Estimate, estimate, share};
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use inspect::inspect_totals;
pub use inspect::{InspectedStep, Inspection, errors_if_report, inspect, is_report};
pub(crate) use parse::lines_of;
pub use parse::{Field, Finding, Section, StepReport, parse};
pub use row::{Column, Row, StepKind};
pub use table::{Table, TableRow};
pub use trend::{Trend, TrendRun, trend};

/// The format's name, as the front matter gives it.
pub const PROTOCOL: &str = "sp:dogfood-testing@1.2";

/// The largest report that is checked.
pub const MAX_REPORT_BYTES: usize = 8_000_000;

/// The most lines in a report that is checked.
pub const MAX_REPORT_LINES: usize = 500_000;
