//! The Cost block, and the measured figures that stay apart from the estimates.

use super::super::{check, escape_cell};
use super::draft::{Draft, Part};
use crate::Tokens;

const COST: Part = Part::Subsection("Cost");
const UNKNOWN_ROWS: &str = "- **Unknown rows:**";

/// A reading that covers more than one step.
#[derive(Clone, Debug)]
pub struct Meter {
    /// What took it.
    pub source: String,
    /// What the meter covers.
    pub scope: String,
    /// What the meter counted.
    pub tokens: Tokens,
}

/// The calls of one thread inside a step's time span.
#[derive(Clone, Debug, Default)]
pub struct Measured {
    /// The step's name.
    pub step: String,
    /// Whether subagents made the calls.
    pub by_subagents: bool,
    /// The number of calls.
    pub calls: u64,
    /// The calls' tokens.
    pub tokens: Tokens,
}

fn reading(source: &str, scope: &str, tokens: Tokens) -> String {
    let (Tokens { input, cache_read, output, .. }, cache_write) = (tokens, tokens.cache_write());
    format!(
        "{}: {input} input, {cache_write} cache write, {cache_read} cache read, {output} output; \
         confidence: MEDIUM; scope: {}",
        escape_cell(source),
        escape_cell(scope)
    )
}

/// Writes the block, and returns the totals.
pub(super) fn write(draft: &mut Draft, meter: Option<&Meter>, measured: &[Measured]) -> String {
    let figures = check(&draft.text());
    let totals = figures.fresh.zip(figures.cached).map_or("n/a".to_owned(), |(fresh, cached)| {
        let share = figures.share.map_or("n/a".to_owned(), |share| format!("~{share}%"));
        format!("~{} total | ~{cached} cached ({share} hit rate) [~estimate]", fresh + cached)
    });
    draft.set(COST, "- **Ledger estimate:**", &totals);
    draft.set(COST, "- **Method:**", "chars/4 heuristic; confidence: LOW; scope: per-step trend");
    let in_steps = measured.iter().map(|line| line.tokens).reduce(Tokens::plus);
    let readings = [
        in_steps.map(|tokens| reading("transcript", "the session's calls during the steps", tokens)),
        meter.map(|meter| reading(&meter.source, &meter.scope, meter.tokens)),
    ];
    let readings: Vec<String> = readings.into_iter().flatten().collect();
    draft.set(
        COST,
        "- **Meter:**",
        &if readings.is_empty() { "n/a".to_owned() } else { readings.join(". ") },
    );
    if figures.unknown_rows > 0 || draft.find(COST, UNKNOWN_ROWS).is_some() {
        draft.set(COST, UNKNOWN_ROWS, &format!("{}, in no sum", figures.unknown_rows));
    }
    let proposal = "- **Proposal for the driver:** give each step's material, or a transcript.";
    if figures.fresh.is_none() && readings.is_empty() {
        draft.append_once(COST, proposal);
    } else {
        draft.withdraw(COST, proposal);
    }
    if !measured.is_empty() {
        table(draft, measured);
    }
    totals
}

fn table(draft: &mut Draft, measured: &[Measured]) {
    const HEAD: &str = "| Measured step | Thread | Calls | Input | Cache write | Cache read | Output |";
    let mut text = format!("{HEAD}\n|---|---|--:|--:|--:|--:|--:|\n");
    for Measured { step, by_subagents, calls, tokens } in measured {
        let (step, thread) = (escape_cell(step), if *by_subagents { "subagents" } else { "main" });
        let (Tokens { input, cache_read, output, .. }, cache_write) = (tokens, tokens.cache_write());
        text +=
            &format!("| {step} | {thread} | {calls} | {input} | {cache_write} | {cache_read} | {output} |\n");
    }
    let part = Part::Subsection("Measured");
    if let (Some(start), Some(range)) = (draft.find(part, HEAD), draft.range(part)) {
        let end = (start..range.end).find(|&at| !draft.line(at).starts_with('|')).unwrap_or(range.end);
        draft.splice(start..end, &text);
    } else if let Some(cost) = draft.range(COST) {
        draft.splice(cost.end..cost.end, &format!("#### Measured tokens\n\n{text}\n"));
    }
}
