//! CSV that a spreadsheet can open safely.

use crate::query::{Key, UsageReport, UsageSum};
use crate::text::printable;

const FIGURES: [&str; 9] = [
    "calls",
    "input",
    "cacheRead",
    "cacheWrite5m",
    "cacheWrite1h",
    "output",
    "cost",
    "pricedCost",
    "unpricedCalls",
];

/// A heading and the rows. It has no total, which a sum over a column would count twice.
pub fn of(report: &UsageReport) -> String {
    let has_children = report.by.contains(&Key::Session) && report.by.contains(&Key::Thread);
    let keys = report.by.iter().map(|key| key.name()).chain(has_children.then_some("threadId"));
    let rows = report.rows.iter().map(|row| {
        let UsageSum { calls, tokens, cost, priced_cost, unpriced_calls } = row.sum;
        let values = row.values.iter().map(|(_, value)| value).chain(has_children.then_some(&row.thread_id));
        let counts = [
            calls,
            tokens.input,
            tokens.cache_read,
            tokens.cache_write_5m,
            tokens.cache_write_1h,
            tokens.output,
        ];
        let costs = [cost.map(|cost| cost.to_string()).unwrap_or_default(), priced_cost.to_string()];
        let texts = values.map(|value| value.clone().unwrap_or_default());
        line(
            texts
                .chain(counts.map(|count| count.to_string()))
                .chain(costs)
                .chain([unpriced_calls.to_string()]),
        )
    });
    std::iter::once(line(keys.chain(FIGURES))).chain(rows).collect()
}

/// One row, with its newline.
pub fn line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    Vec::from_iter(cells.into_iter().map(|text| cell(text.as_ref()))).join(",") + "\n"
}

/// An apostrophe goes before whatever a spreadsheet would run as a formula. Where it splits cells at
/// semicolons, that includes what follows one.
fn cell(text: &str) -> String {
    let defused = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    let text = Vec::from_iter(printable(text).split(';').map(defused)).join(";");
    if text.contains([',', '"', ';']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
