//! Edits a TOML file so that all that is not edited keeps its order, comments and line ends.

use std::path::Path;

use similar::{Algorithm, capture_diff_slices};
use toml_edit::{Decor, DocumentMut, Item, TableLike};

use crate::{Error, Result};

/// Marks a line that [`text_like`] leaves out.
const DOOMED: &str = "# removed by carrycost";

pub fn parse(path: &Path, text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let offset = error.span().map_or(0, |span| span.start);
        Error::BadLine {
            name: path.display().to_string(),
            line: 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count(),
            problem: error.message().to_owned(),
        }
    })
}

/// Removes a table or a value, and keeps a comment above it. That belongs to the line below, so the line goes last.
pub fn remove(parent: &mut dyn TableLike, name: &str) {
    let has_comment = |decor: &Decor| {
        decor.prefix().and_then(|above| above.as_str()).is_some_and(|above| above.contains('#'))
    };
    match parent.get_key_value_mut(name) {
        Some((_, Item::Table(table))) if has_comment(table.decor()) => {
            table.clear();
            table.decor_mut().set_suffix(DOOMED);
        }
        Some((key, Item::Value(value))) if has_comment(key.leaf_decor()) => {
            *value = toml_edit::Value::from(0).decorated("", DOOMED);
        }
        _ => drop(parent.remove(name)),
    }
}

/// The text of `document`, with the line ends and the byte order mark of the `original`, which toml_edit drops.
pub fn text_like(original: &str, document: &DocumentMut) -> String {
    let mark = if original.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let written = document.to_string();
    let original = &original[mark.len()..];
    let (old, ends) = (Vec::from_iter(original.lines()), line_ends(original));
    let new = Vec::from_iter(written.lines().filter(|line| !line.trim_end().ends_with(DOOMED)));
    let mut pieces = vec![mark];
    for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (first, last) = (change.old_range().start, change.old_range().end.saturating_sub(1));
        // A file may mix its line ends, so a line ends as the one that it replaces, or else follows.
        for (place, line) in (first..).zip(&new[change.new_range()]) {
            pieces.extend([line, ends.get(place.min(last)).or(ends.last()).unwrap_or(&"\n")]);
        }
    }
    // toml_edit also ends every last line.
    if !original.is_empty() && !original.ends_with('\n') && !new.is_empty() {
        pieces.pop();
    }
    pieces.concat()
}

fn line_ends(text: &str) -> Vec<&'static str> {
    text.match_indices('\n').map(|(at, _)| if text[..at].ends_with('\r') { "\r\n" } else { "\n" }).collect()
}
