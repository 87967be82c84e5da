//! A usage report in GitHub's Markdown, short enough for a job's page or a comment.
//!
//! A user's text stands in a code span, the one place where GitHub makes no link, mention or reference of it.

use crate::base::text::{self, clipped, counted, printable};
use crate::present::cost;
use crate::query::{UsageReport, UsageSum};

const MOST_ROWS: usize = 20;
const MOST_CHARACTERS: usize = 200;

/// What the summary says besides the report's figures.
pub struct Words {
    /// Which calls it is about.
    pub scope: String,
    /// For each key, a heading and a name for each row.
    pub names: Vec<(String, Vec<String>)>,
    /// How the cost stands to a limit.
    pub verdict: Option<String>,
    /// Sentences that were made of a [`quoted`] report.
    pub notes: Vec<String>,
}

/// The report without titles, which may come from prompts, and with the texts that its notes repeat made safe.
pub fn quoted(mut report: UsageReport) -> UsageReport {
    report.rows.iter_mut().for_each(|row| row.title = None);
    let disputed = report.price_check.disagreements.iter_mut().map(|it| &mut it.model);
    for model in report.unpriced_models.iter_mut().chain(disputed) {
        *model = code(model);
    }
    let lost = report.missing.lost.iter_mut().filter_map(|loss| loss.session.as_mut());
    for id in report.missing.incomplete_session_ids.iter_mut().chain(lost) {
        id.retain(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    }
    report
}

/// The cost, the verdict, a table and the notes.
pub fn usage(report: &UsageReport, words: &Words) -> String {
    let is_short = report.total.cost.is_none() || report.missing.lowers_the_total();
    let total = match (is_short, report.total.priced_cost) {
        (true, 0.0) => "unknown".to_owned(),
        (false, _) if report.rows.is_empty() => "no calls found".to_owned(),
        (true, cost) => format!("at least {}", text::dollars(cost)),
        (false, cost) => text::dollars(cost),
    };
    let mut blocks = vec![format!("### Agent cost: {total}")];
    blocks.extend(words.verdict.iter().map(|verdict| format!("**{verdict}**")));
    blocks.extend((!report.rows.is_empty()).then(|| table(report, &words.names, is_short)));
    let is_plain = words.scope.chars().all(|c| c.is_ascii_alphanumeric() || " ,()/-+:".contains(c));
    let scope =
        if is_plain && !words.scope.contains("//") { words.scope.clone() } else { code(&words.scope) };
    let notes = [format!("Usage {scope}.")].into_iter().chain(words.notes.iter().cloned());
    blocks.push(Vec::from_iter(notes.map(|note| format!("- {}", note.replace('\n', " ")))).join("\n"));
    blocks.join("\n\n")
}

/// A summary for a run that has no report, because of `problem`.
pub fn failure(verdict: &str, problem: &str) -> String {
    format!("### Agent cost: unknown\n\n**{verdict}**\n\n- {}", code(problem))
}

fn table(report: &UsageReport, names: &[(String, Vec<String>)], is_short: bool) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let figures = |sum: &UsageSum, is_short| {
        let tokens = text::tokens((sum.tokens.prompt() + sum.tokens.output) as f64);
        [text::count(sum.calls), tokens, cost::in_cell(sum.priced_cost, is_short)]
    };
    let headings = names.iter().map(|(heading, _)| heading.as_str()).chain(["Calls", "Tokens", "Cost"]);
    let alignments = names.iter().map(|_| "---").chain(["--:"; 3]);
    let mut lines =
        vec![line(headings.map(Into::into).collect()), line(alignments.map(Into::into).collect())];
    for (place, row) in report.rows.iter().enumerate().take(MOST_ROWS) {
        let named = names.iter().map(|(_, cells)| cell(&cells[place]));
        lines.push(line(named.chain(figures(&row.sum, report.is_short(row))).collect()));
    }
    if report.rows.len() > 1 {
        let mut cells = vec![String::new(); names.len()];
        cells[0] = match report.rows.len().saturating_sub(MOST_ROWS) {
            0 => "**Total**".to_owned(),
            more => format!("**Total**, with {}", counted(more as u64, "more row")),
        };
        cells.extend(figures(&report.total, is_short));
        lines.push(line(cells));
    }
    lines.join("\n")
}

/// A table is split at its pipes before any code span is read, and parsers differ on a backslash before one.
fn cell(text: &str) -> String {
    code(text).replace("\\|", "\\ |").replace('|', "\\|")
}

/// `text` on one line, between more backticks than it has in a row.
fn code(text: &str) -> String {
    let text = printable(clipped(text, MOST_CHARACTERS));
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}
