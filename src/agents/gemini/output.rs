//! What `gemini --output-format` prints as `json` or `stream-json`. After a resume its totals start from nothing.

use crate::Tokens;
use crate::agents::json::{self, BadRow, Members, Raw, fields};
use crate::agents::output_row::{Billed, OutputRow, Told, Total};

fields! {
    struct Row {
        r#type = "type": Raw<'a>,
        session = "session_id": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        answer = "response" | "error": Raw<'a>,
        status = "status": Raw<'a>,
        stats = "stats": Raw<'a>,
        hook = "hook_event_name": Raw<'a>,
    }

    struct Stats { models = "models": Members<'a, Raw<'a>> }

    /// A stream has these for each model, and `json` has them under `tokens`.
    struct Counts {
        nested = "tokens": Raw<'a>,
        prompt = "input_tokens" | "prompt": Raw<'a>,
        cached = "cached": Raw<'a>,
        tool = "tool": Raw<'a>,
        total = "total_tokens" | "total": Raw<'a>,
    }
}

pub(super) fn row(text: &str) -> Option<OutputRow<'_>> {
    let (row, _) = json::first::<Row>(text)?;
    // A hook's payload can name a session and an error too.
    row.hook.is_absent().then_some(())?;
    let has_stats = row.stats.is_set();
    let told = match row.r#type.word() {
        "init" if row.session.is_set() => Told::Start,
        "result" if row.status.is_set() && has_stats => total(row.stats).unwrap_or(Told::Working),
        "" if row.answer.is_set() && has_stats => total(row.stats).unwrap_or(Told::Working),
        "" if row.answer.is_set() && row.session.is_set() => Told::Start,
        _ => return None,
    };
    Some(OutputRow::new(row.session, row.timestamp.time(), told))
}

fn total(stats: Raw) -> Result<Told, BadRow> {
    let mut by_model = stats.parse::<Stats>().models.0;
    if by_model.is_empty() {
        // An older stream has one sum for all models.
        by_model.push(("", stats));
    }
    let mut models = Vec::new();
    for (model, counts) in by_model {
        let counts = counts.parse::<Counts>().nested.or(counts).parse::<Counts>();
        if !counts.prompt.is_set() || !counts.cached.is_set() || !counts.total.is_set() {
            return Err(BadRow);
        }
        let (prompt, cache_read) = (counts.prompt.count()? + counts.tool.count()?, counts.cached.count()?);
        // Only the total has the thoughts in every form.
        let (input, output) =
            (prompt.saturating_sub(cache_read), counts.total.count()?.saturating_sub(prompt));
        models.push(Billed::sum(model, Tokens { input, cache_read, output, ..Tokens::default() }));
    }
    Ok(Told::Total(Total { models, own_if_running: None }))
}
