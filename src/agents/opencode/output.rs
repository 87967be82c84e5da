//! What `opencode run --format json` prints, in versions 1 and 2: each call with its cost, and no model.

use super::counts::{Circumstances, Counts, Origin};
use super::milliseconds;
use crate::agents::json::{self, BadRow, Raw, fields};
use crate::agents::output_row::{Billed, OutputRow, Told};
use crate::record::believable_cost;

fields! {
    struct Row {
        r#type = "type": Raw<'a>,
        session = "sessionID": Raw<'a>,
        timestamp = "timestamp": Raw<'a>,
        part = "part": Part<'a>,
    }

    struct Part {
        id = "id": Raw<'a>,
        tool = "tool": Raw<'a>,
        reason = "reason": Raw<'a>,
        cost = "cost": Raw<'a>,
        tokens = "tokens": Counts<'a>,
    }
}

pub(super) fn row(text: &str) -> Option<OutputRow<'_>> {
    let (row, _) = json::first::<Row>(text)?;
    let at = milliseconds(row.timestamp).filter(|_| row.session.is_set())?;
    let told = match row.r#type.word() {
        "step_start" => Told::Start,
        "step_finish" => call(&row.part, at).unwrap_or(Told::Working),
        "tool_use" if matches!(row.part.tool.word(), "task" | "subagent") => Told::HiddenChild,
        "tool_use" | "text" | "reasoning" | "error" => Told::Nothing,
        _ => return None,
    };
    Some(OutputRow::new(row.session, Some(at), told))
}

fn call(part: &Part, at: i64) -> Result<Told, BadRow> {
    if !part.tokens.has_counts() || part.tokens.lacks_a_count() {
        return Err(BadRow);
    }
    let (origin, at) = (Origin::default(), Some(at));
    let counted =
        part.tokens.counted(&Circumstances { origin, at, provider: "", model: "", is_entry: false })?;
    let mut billed = Billed::call("", counted.billed, at);
    billed.usage.recorded_cost = believable_cost(part.cost.amount());
    Ok(Told::Call { id: part.id.key().ok_or(BadRow)?, billed, ends_run: part.reason.word() != "tool-calls" })
}
