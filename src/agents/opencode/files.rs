//! Where OpenCode keeps its sessions: in databases, and up to version 1.1 in JSON files beside them.

use std::path::{Path, PathBuf};

use super::database;
use crate::host::{self, Host, Places, Source, Storage};

const DATABASE: &str = "opencode.db";
/// Has a folder for each project, and in that a file for each session.
const SESSION_FILES: &str = "storage/session";

fn data_folder(places: Places) -> Option<PathBuf> {
    Some(places.named_or("XDG_DATA_HOME", ".local/share").ok()?.join("opencode"))
}

/// The database that a released OpenCode writes to.
pub(super) fn database_in_use(places: Places) -> Option<PathBuf> {
    Some(data_folder(places)?.join(places.named_by("OPENCODE_DB").unwrap_or(DATABASE.into())))
}

/// The databases and the JSON files. The folder around them holds whole repositories, and is never walked.
pub(super) fn session_folders(_settings: &Path, places: Places) -> Vec<PathBuf> {
    let Some(folder) = data_folder(places) else { return Vec::new() };
    let mut names = places.0.list(&folder);
    names.retain(|name| name != DATABASE && has_usual_name(host::file_name(name)));
    let usual = [DATABASE, SESSION_FILES].map(PathBuf::from);
    let names = usual.into_iter().chain(names).chain(places.named_by("OPENCODE_DB"));
    names.map(|name| folder.join(name)).collect()
}

/// The move from JSON files to a database may have taken only some of a family.
pub(super) fn around(path: &Path) -> Vec<PathBuf> {
    match (session_file(path), path.parent()) {
        (Some((folder, _)), _) => vec![folder.join(DATABASE), folder.join(SESSION_FILES)],
        (None, Some(folder)) if has_usual_name(host::file_name(path)) => {
            vec![path.to_owned(), folder.join(SESSION_FILES)]
        }
        _ => Vec::new(),
    }
}

/// Each release channel has a file of its own.
fn has_usual_name(name: &str) -> bool {
    name.starts_with("opencode") && name.ends_with(".db")
}

fn is_database(path: &Path, host: &dyn Host) -> bool {
    let name = host::file_name(path);
    has_usual_name(name)
        || host.variable("OPENCODE_DB").is_some_and(|moved| moved.file_name() == Some(name.as_ref()))
}

/// For a session's JSON file: OpenCode's data folder, and the session's id.
fn session_file(path: &Path) -> Option<(&Path, &str)> {
    let id = host::file_name(path).strip_suffix(".json").filter(|id| id.starts_with("ses_"))?;
    let sessions = path.ancestors().nth(2).filter(|folder| folder.ends_with(SESSION_FILES))?;
    Some((sessions.ancestors().nth(2)?, id))
}

fn messages_folder(folder: &Path, id: &str) -> PathBuf {
    folder.join("storage/message").join(id)
}

fn scattered(path: &Path, folder: &Path, id: &str) -> Source {
    let (messages, parts) = (messages_folder(folder, id), folder.join("storage/part"));
    Source { path: path.to_owned(), storage: Storage::Scattered { messages, parts } }
}

pub(super) fn sources_in(path: &Path, host: &dyn Host) -> Vec<Source> {
    match session_file(path) {
        Some((folder, id)) if !was_moved(folder, id, host) => vec![scattered(path, folder, id)],
        None if is_database(path, host) => database::sessions(path, host),
        _ => Vec::new(),
    }
}

/// Whether the database has all of a session's messages. The move left the files in place, and skipped some.
fn was_moved(folder: &Path, id: &str, host: &dyn Host) -> bool {
    let moved = database::message_ids(&folder.join(DATABASE), id, host);
    let is_moved = |name: &PathBuf| {
        host::file_name(name).strip_suffix(".json").is_none_or(|message| moved.contains(message))
    };
    !moved.is_empty() && host.list(&messages_folder(folder, id)).iter().all(is_moved)
}

/// A session goes by its JSON file, or by its database's path, a slash and its id.
pub(super) fn named(path: &Path, host: &dyn Host) -> Option<Source> {
    if let Some((folder, id)) = session_file(path) {
        return Some(scattered(path, folder, id));
    }
    let id = host::file_name(path);
    match path.parent().filter(|parent| id.starts_with("ses_") && is_database(parent, host)) {
        Some(file) => Some(database::session(file, id, host)),
        None => is_database(path, host).then(|| database::as_a_whole(path, host)),
    }
}
