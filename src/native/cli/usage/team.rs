//! `carrycost usage` on a team's exports.

use super::{Selection, csv, table};
use crate::native::cli::{output, scan, team};
use crate::native::store::UsageQuestion;
use crate::query::UsageReport;
use crate::{Result, Settings};

pub fn report(
    selection: &Selection,
    question: &UsageQuestion,
    (json, csv): (bool, bool),
    settings: &Settings,
) -> Result<()> {
    // The table alone, since the heading and the notes around it are about one's own history.
    let table = |report: &UsageReport| {
        let screen = table::describe(report, question, false, settings.statusline.ascii);
        screen.split("\n\n").nth(1).unwrap_or_default().to_owned()
    };
    let (report, words) = team::usage(selection, question, settings, table)?;
    if csv {
        scan::warn_missing(&report.missing);
        return output::print(&csv::of(&report));
    }
    output::show(&report, json, |_| words)
}
