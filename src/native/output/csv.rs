//! CSV that a spreadsheet can open safely.

use crate::base::text::printable;

/// One row, with its newline.
pub fn line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut line = String::new();
    for (place, text) in cells.into_iter().enumerate() {
        let text = text.as_ref();
        line.extend((place > 0).then_some(','));
        if is_plain(text) { line += text } else { line += &cell(text) }
    }
    line + "\n"
}

/// Whether [`cell`] would leave it as it is, as it does every number, date and id.
fn is_plain(text: &str) -> bool {
    !text.starts_with('-')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:/".contains(&byte))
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
