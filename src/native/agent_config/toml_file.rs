//! Edits a TOML file so that all that is not edited keeps its order, comments and line ends.

use std::path::Path;

use similar::{Algorithm, capture_diff_slices};
use toml_edit::{ArrayOfTables, Decor, DocumentMut, Item, Table, TableLike, Value};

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

/// Sets or removes the value at `key`. None if its table is not there.
pub fn set(root: &mut Item, key: &[String], value: Option<Value>) -> Option<()> {
    let (name, around) = key.split_last()?;
    let table = around.iter().try_fold(root, |item, name| item.get_mut(name))?.as_table_like_mut()?;
    let Some(mut value) = value else {
        remove(table, name);
        return Some(());
    };
    // A comment behind the value stays there.
    if let Some(present) = table.get(name).and_then(Item::as_value) {
        *value.decor_mut() = present.decor().clone();
    }
    *table.entry(name).or_insert(Item::None) = value.into();
    Some(())
}

/// Adds `ours` to the list at `key` in the form that it has, or else as a `[[table]]` of its own. None if the file has something else there.
pub fn push(root: &mut Item, key: &[String], ours: Value) -> Option<()> {
    let (name, parents) = key.split_last()?;
    let mut unwritten = Table::new();
    unwritten.set_implicit(true);
    let parent = parents.iter().try_fold(root, |item, name| {
        Some(item.as_table_like_mut()?.entry(name).or_insert(Item::Table(unwritten.clone())))
    })?;
    let empty = if parent.is_table() {
        ArrayOfTables::new().into()
    } else {
        toml_edit::value(toml_edit::Array::new())
    };
    match parent.as_table_like_mut()?.entry(name).or_insert(empty) {
        Item::ArrayOfTables(tables) => tables.push(ours.as_inline_table()?.clone().into_table()),
        items => items.as_array_mut()?.push(ours),
    }
    Some(())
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
            *value = Value::from(0).decorated("", DOOMED);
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
