//! A session that is kept as one JSON file for itself, one for each message, and one for each part of a message.

use std::io;
use std::path::{Path, PathBuf};

use super::{Host, Stamp, text_at};
use crate::base::order::sorted;

/// The session's own `stamp`, with its messages'. A message is written again when its parts are done.
pub(super) fn stamp(mut stamp: Stamp, messages: &Path, host: &dyn Host) -> io::Result<Stamp> {
    for message in files_in(messages, host)? {
        let message = host.stamp(&message).unwrap_or_default();
        stamp.length += message.length;
        stamp.modified = stamp.modified.max(message.modified);
    }
    Ok(stamp)
}

/// One line for each file, with its value under `sessionFile`, `messageFile` or `partFile`.
pub(super) fn lines(session: &Path, messages: &Path, parts: &Path, host: &dyn Host) -> io::Result<String> {
    let line = |key: &str, json: &str| {
        format!("{{\"{key}\":{}}}\n", json.trim_start_matches('\u{feff}').replace(['\n', '\r'], " "))
    };
    let own = text_at(host, session)?;
    // The messages were paid for, whatever has become of the session's own file.
    let is_whole = serde_json::from_str::<serde::de::IgnoredAny>(own.trim_start_matches('\u{feff}')).is_ok();
    let name = serde_json::json!({"id": session.file_stem().unwrap_or_default().to_string_lossy()});
    let mut lines = if is_whole { String::new() } else { line("sessionFile", &name.to_string()) };
    lines += &line("sessionFile", &own);
    for message in files_in(messages, host)? {
        // A file that cannot be read leaves a broken line, which is reported as skipped.
        lines += &line("messageFile", &text_at(host, &message).unwrap_or_default());
        for part in files_in(&parts.join(message.file_stem().unwrap_or_default()), host)? {
            lines += &line("partFile", &text_at(host, &part).unwrap_or_default());
        }
    }
    Ok(lines)
}

/// The JSON files of a folder, by name; none if there is no such folder.
fn files_in(folder: &Path, host: &dyn Host) -> io::Result<Vec<PathBuf>> {
    let mut names = match host.names_in(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        names => names?,
    };
    let is_data = |name: &str| name.ends_with(".json") && !name.starts_with('.');
    names.retain(|name| is_data(super::file_name(name)));
    Ok(sorted(names, Ord::cmp).into_iter().map(|name| folder.join(name)).collect())
}
