//! The Cost block and the footer's totals.

use super::super::cell::{is_blank, mentions};
use super::super::figures;
use super::super::parse::Source;
use super::Check;

fn field(source: &Source, label: &str) -> Option<(usize, String)> {
    source.labelled(&source.report.subsection("Cost")?.lines, label)
}

/// The Meter line, if it names a meter.
pub fn meter(source: &Source) -> Option<(usize, String)> {
    field(source, "meter:").filter(|(_, text)| !is_blank(text.split([' ', ';', ',']).next().unwrap_or("")))
}

pub fn block(source: &Source, check: &mut Check) {
    if let Some(footer) = &source.report.footer {
        let has_totals = source.labelled(footer, "tokens:").is_some();
        check.require(has_totals, "missing_footer_tokens", footer.start, "the footer has no `Tokens:` line");
    }
    let Some(block) = source.report.subsection("Cost") else {
        let line = source.report.section(2).map_or(1, |section| section.lines.start);
        return check.fail("missing_cost_block", line, "there is no `#### Cost`");
    };
    for (name, label) in [("Ledger estimate", "ledger estimate:"), ("Method", "method:"), ("Meter", "meter:")]
    {
        if field(source, label).is_none() {
            check.lacks("missing_cost_field", name, block.lines.start, "the Cost block");
        }
    }
    if let Some((line, method)) = field(source, "method:") {
        let is_low = mentions(&method, &["confidence: low", "confidence low", "low confidence"]);
        check.require(is_low, "method_confidence", line, "the ledger's estimates have `confidence: LOW`");
    }
    if let Some((line, meter)) = meter(source) {
        check.require(meter.contains("medium"), "meter_confidence", line, "a meter has `confidence: MEDIUM`");
        let has_scope = mentions(&meter, &["scope", "day", "daily", "session", "as reported"]);
        check.require(has_scope, "meter_scope", line, "a meter names its scope, such as a day or a session");
    }
}

pub fn totals(source: &Source, is_complete: bool, check: &mut Check) {
    let in_footer = source.report.footer.as_ref().and_then(|footer| source.labelled(footer, "tokens:"));
    for (line, text) in [field(source, "ledger estimate:"), in_footer].iter().flatten() {
        let figure = |word| figures::before(text, word);
        let (total, cached) =
            (figure("total").and_then(figures::count), figure("cached").and_then(figures::count));
        let share = figure("hit rate").and_then(figures::percent);
        let has_figures = total.is_some() || cached.is_some() || share.is_some();
        if !has_figures && !is_complete {
            continue;
        }
        if !has_figures && !mentions(text, &["n/a", "unknown"]) {
            check.fail(
                "malformed_cost_line",
                *line,
                "expected `~N total | ~N cached (~N% hit rate)`, or n/a",
            );
            continue;
        }
        let sum = check.fresh.zip(check.cached).map(|(fresh, cached)| fresh + cached);
        let is_all_skipped =
            sum.is_none() && check.unknown_rows == 0 && (total, cached) == (Some(0), Some(0));
        let shown =
            |figure: Option<u64>, unit| figure.map_or("n/a".to_owned(), |figure| format!("~{figure}{unit}"));
        let message =
            format!("the rows give {} total and {} cached", shown(sum, ""), shown(check.cached, ""));
        check.require(
            (total, cached) == (sum, check.cached) || is_all_skipped,
            "aggregate_total",
            *line,
            &message,
        );
        let expected = check.share.map(u64::from);
        check.require(
            share == expected,
            "aggregate_share",
            *line,
            &format!("the rows give {}", shown(expected, "%")),
        );
        let is_labelled = !has_figures || text.contains("estimate");
        check.require(is_labelled, "unlabelled_estimate", *line, "totals are marked `[~estimate]`");
    }
}
