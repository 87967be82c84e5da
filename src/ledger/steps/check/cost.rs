//! The Cost block and the footer's totals.

use super::super::cell::{is_blank, mentions, plain};
use super::super::figures;
use super::super::parse::Source;
use super::{Faults, Tally};

fn field(source: &Source, label: &str) -> Option<(usize, String)> {
    source.labelled(&source.report.subsection("Cost")?.lines, label)
}

fn footer_totals(source: &Source) -> Option<(usize, String)> {
    source.labelled(source.report.footer.as_ref()?, "tokens:")
}

/// The Meter line, if it names a meter.
pub fn meter(source: &Source) -> Option<(usize, String)> {
    field(source, "meter:").filter(|(_, text)| !is_blank(text.split([' ', ';', ',']).next().unwrap_or("")))
}

pub fn block(source: &Source, faults: &mut Faults) {
    if let Some(footer) = &source.report.footer {
        let has_totals = footer_totals(source).is_some();
        faults.require(has_totals, "missing_footer_tokens", footer.start, "the footer has no `Tokens:` line");
    }
    let Some(block) = source.report.subsection("Cost") else {
        let line = source.report.section(2).map_or(1, |section| section.lines.start);
        return faults.report("missing_cost_block", line, "there is no `#### Cost`");
    };
    for (name, label) in [("Ledger estimate", "ledger estimate:"), ("Method", "method:"), ("Meter", "meter:")]
    {
        if field(source, label).is_none() {
            faults.lacks("missing_cost_field", name, block.lines.start, "the Cost block");
        }
    }
    if let Some((line, method)) = field(source, "method:") {
        let is_low = mentions(&method, &["confidence: low", "confidence low", "low confidence"]);
        faults.require(is_low, "method_confidence", line, "the ledger's estimates have `confidence: LOW`");
    }
    if let Some((line, meter)) = meter(source) {
        faults.require(
            meter.contains("medium"),
            "meter_confidence",
            line,
            "a meter has `confidence: MEDIUM`",
        );
        let has_scope = mentions(&meter, &["scope", "day", "daily", "session", "as reported"]);
        faults.require(has_scope, "meter_scope", line, "a meter names its scope, such as a day or a session");
    }
}

/// Every percentage in the Cost block and in the footer's totals is a part of a whole.
pub fn percentages(source: &Source, faults: &mut Faults) {
    let block = source.report.subsection("Cost").into_iter().flat_map(|block| source.lines(&block.lines));
    // A table under the block names steps, and a step may be called anything.
    let lines = block.filter(|(_, text)| !text.starts_with('|')).map(|(line, text)| (line, plain(text)));
    for (line, text) in lines.chain(footer_totals(source)) {
        faults.require_possible_percentages(line, &text);
    }
}

pub fn totals(source: &Source, tally: &Tally, is_complete: bool, faults: &mut Faults) {
    for (line, text) in [field(source, "ledger estimate:"), footer_totals(source)].iter().flatten() {
        let figure = |word| figures::before(text, word);
        let (total, cached) =
            (figure("total").and_then(figures::count), figure("cached").and_then(figures::count));
        let share = figure("hit rate").and_then(figures::percent);
        let has_figures = total.is_some() || cached.is_some() || share.is_some();
        if !has_figures && !is_complete {
            continue;
        }
        if !has_figures && !mentions(text, &["n/a", "unknown"]) {
            faults.report(
                "malformed_cost_line",
                *line,
                "expected `~N total | ~N cached (~N% hit rate)`, or n/a",
            );
            continue;
        }
        let sum = tally.sums.map(|(fresh, cached)| fresh + cached);
        let cached_sum = tally.sums.map(|(_, cached)| cached);
        let is_all_skipped =
            sum.is_none() && tally.unknown_rows == 0 && (total, cached) == (Some(0), Some(0));
        let shown =
            |figure: Option<u64>, unit| figure.map_or("n/a".to_owned(), |figure| format!("~{figure}{unit}"));
        let message = format!("the rows give {} total and {} cached", shown(sum, ""), shown(cached_sum, ""));
        faults.require(
            (total, cached) == (sum, cached_sum) || is_all_skipped,
            "aggregate_total",
            *line,
            &message,
        );
        let right = tally.share().map(u64::from);
        let message = format!("the rows give {}", shown(right, "%"));
        faults.wrong_share("aggregate_share", *line, [share, right], &message);
        let is_labelled = !has_figures || text.contains("estimate");
        faults.require(is_labelled, "unlabelled_estimate", *line, "totals are marked `[~estimate]`");
    }
}
