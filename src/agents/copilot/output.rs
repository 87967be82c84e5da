//! What `copilot --output-format json` prints. It has no tokens, and only its last row names the session.

use crate::agents::json::{self, Raw, fields};
use crate::agents::output_row::{OutputRow, Told};

fields! {
    struct Row {
        r#type = "type": Raw<'a>,
        session = "sessionId": Raw<'a>,
        exit_code = "exitCode": Raw<'a>,
        is_ephemeral = "ephemeral": Raw<'a>,
    }
}

pub(super) fn row(text: &str) -> Option<OutputRow<'_>> {
    let (row, _) = json::first::<Row>(text)?;
    let told = match row.r#type.word() {
        "result" if row.session.is_set() && row.exit_code.is_set() => Told::Working,
        // A transcript keeps no such row.
        kind if kind.contains('.') && row.is_ephemeral.is_true() => Told::Nothing,
        _ => return None,
    };
    Some(OutputRow::new(row.session, None, told))
}
