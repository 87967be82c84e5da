//! What `codex exec --json` prints. It has no model and no time.

use super::row::Usage;
use crate::Tokens;
use crate::agents::json::{self, Raw, fields};
use crate::agents::output_row::{Billed, OutputRow, Told, Total};

fields! {
    struct Row {
        r#type = "type": Raw<'a>,
        thread = "thread_id": Raw<'a>,
        item = "item": Item<'a>,
        usage = "usage": Usage<'a>,
    }

    struct Item { r#type = "type": Raw<'a> }
}

pub(super) fn row(text: &str) -> Option<OutputRow<'_>> {
    let (row, _) = json::first::<Row>(text)?;
    let told = match row.r#type.word() {
        "thread.started" | "turn.started" | "turn.failed" => Told::Working,
        "item.started" | "item.completed" if row.item.r#type.word() == "collab_tool_call" => {
            Told::HiddenChild
        }
        // It is the thread's running total, and not the turn's.
        "turn.completed" => row.usage.tokens().map_or(Told::Working, |tokens| {
            Told::Total(Total {
                models: vec![Billed::sum("", tokens)],
                own_if_running: Some(Tokens::default()),
            })
        }),
        _ => return None,
    };
    Some(OutputRow::new(row.thread, None, told))
}
