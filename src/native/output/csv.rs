//! CSV that a spreadsheet can open safely.

use crate::base::text::printable;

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
