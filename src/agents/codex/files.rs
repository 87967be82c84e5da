//! Where Codex keeps its transcripts, which it calls rollouts, and what it keeps beside them.

use std::path::{Path, PathBuf};

use super::row::Payload;
use crate::agents::json;
use crate::host::{self, Host};

const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];

pub(super) fn session_folders(home: &Path) -> Vec<PathBuf> {
    FOLDERS.map(|folder| home.join(folder)).into()
}

/// Rollouts are filed by day, so a relative may be anywhere in the same home.
pub(super) fn relatives_folders(rollout: &Path) -> Vec<PathBuf> {
    let top = rollout.ancestors().take(5).find(|folder| FOLDERS.contains(&host::file_name(folder)));
    top.and_then(Path::parent).map(session_folders).unwrap_or_default()
}

/// A later title of a session replaces an earlier one.
pub(super) fn titles(home: &Path, host: &dyn Host) -> Vec<(String, String)> {
    let title = |line: &str| {
        let (entry, _) = json::first::<Payload>(line)?;
        Some((entry.id.text()?.into(), entry.thread_name.text()?.into()))
    };
    host::text_at(host, &home.join("session_index.jsonl"))
        .unwrap_or_default()
        .lines()
        .filter_map(title)
        .collect()
}

/// Nothing links a rollout to the one before `/clear`, but Codex holds a lock for each that it has loaded.
pub(super) fn has_closed(home: &Path, id: &str, host: &dyn Host) -> bool {
    let locks = home.join("thread-writer-locks");
    host.stamp(&locks).is_ok() && !host.list(&locks).iter().any(|lock| host::file_name(lock).starts_with(id))
}
