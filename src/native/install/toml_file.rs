//! Edits a TOML file so that all that is not edited keeps its order, comments and line ends.

use std::path::Path;

use toml_edit::DocumentMut;

use crate::{Error, Result};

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

/// The text of `document`, with the line ends and the byte order mark of the `original`, which toml_edit drops.
pub fn text_like(original: &str, document: &DocumentMut) -> String {
    let mark = if original.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let edited = format!("{mark}{document}");
    if original.contains("\r\n") { edited.replace("\r\n", "\n").replace('\n', "\r\n") } else { edited }
}
