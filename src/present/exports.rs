//! What a report on a team's exports says of itself.

use super::missing;
use crate::base::text::{self, counted};
use crate::query::{ExportsRead, Key, UsageReport};

const MOST_MODELS_NAMED: usize = 5;

/// Stands in place of an audit's changes.
pub(super) const VERDICT: &str = "Exports do not hold the settings and tool results that changes are simulated \
                                  from. Each person finds their own with `carrycost audit`.";

/// What stands below a usage table.
pub fn usage_notes(report: &UsageReport) -> Vec<String> {
    let read = report.missing.exports.unwrap_or_default();
    let mut notes = vec![basis(read)];
    notes.extend(unpriced(report.total.unpriced_calls, &report.unpriced_models));
    notes.extend(missing::notes(&report.missing));
    if report.by.contains(&Key::Person) && report.rows.iter().any(|row| row.value(Key::Person).is_none()) {
        notes.push("A call has a person only if it was exported with --label NAME.".to_owned());
    }
    notes
}

/// Which files were read, and at whose prices.
pub(super) fn basis(ExportsRead { files, repeated_rows, .. }: ExportsRead) -> String {
    let repeats = match repeated_rows {
        0 => String::new(),
        rows => format!(", less {} for calls that another row holds", counted(rows, "row")),
    };
    format!("From {}{repeats}. Costs are as exported, at each person's own prices.", counted(files, "export"))
}

/// A price in the reader's own settings would change nothing, so the next step is the exporter's.
pub(super) fn unpriced(calls: u64, models: &[String]) -> Option<String> {
    let models = Vec::from_iter(models.iter().take(MOST_MODELS_NAMED).map(String::as_str));
    (calls > 0).then(|| {
        format!(
            "The cost leaves out {} with no price, such as to {}. The exporter can add one under `models` in their \
             settings, and export again.",
            counted(calls, "call"),
            text::printable(&text::listed(&models, "and"))
        )
    })
}
