//! Edits a TOML file so that all that is not edited keeps its order, comments and line ends.

use std::path::Path;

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
    let lines = written.split_inclusive('\n').filter(|line| !line.trim_end().ends_with(DOOMED));
    let mut edited = String::from_iter([mark].into_iter().chain(lines));
    // It also ends every last line.
    if original.len() > mark.len() && !original.ends_with('\n') && edited.ends_with('\n') {
        edited.pop();
    }
    if original.contains("\r\n") { edited.replace("\r\n", "\n").replace('\n', "\r\n") } else { edited }
}
