//! Where Gemini CLI keeps its chats: `tmp/PROJECT/chats`, with each one's subagents in a folder named by its id.

use std::path::Path;

use crate::agents::adapter::{FactSink, lines_stem};
use crate::host::{self, Host, Source};
use crate::record::{Fact, ThreadKind};

const CHATS: &str = "chats";
/// Lies beside `chats`, and holds the project's path.
const PROJECT_FILE: &str = ".project_root";

/// An older chat that is resumed is copied whole to a file of rows beside it, which then stands for both.
pub(super) fn sources_in(path: &Path, host: &dyn Host) -> Vec<Source> {
    let name = host::file_name(path);
    let is_older_chat = name.starts_with("session-")
        && name.ends_with(".json")
        && host.stamp(&path.with_extension("jsonl")).is_err();
    Vec::from_iter((is_older_chat || lines_stem(path).is_some()).then(|| Source::lines(path)))
}

pub(super) fn parts_of(chat: &Path, session_id: Option<&str>, host: &dyn Host) -> Vec<Source> {
    let is_plain = |id: &&str| id.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    let mut parts = Vec::new();
    if let Some(id) = session_id.filter(is_plain) {
        let obstacles = host::walk(host, &chat.with_file_name(id), 1, &|_| false, &mut |path, _| {
            parts.extend(sources_in(&path, host));
        });
        parts.extend(obstacles);
    }
    parts
}

/// No row names a subagent's parent, and in an older chat none names the project.
pub(super) fn facts_of_place(chat: &Path, host: &dyn Host, tell: FactSink) {
    let mut folders = chat.ancestors().skip(1).take(2);
    let Some(chats) = folders.find(|folder| host::file_name(folder) == CHATS) else { return };
    if let Some(own) = chat.parent().filter(|own| *own != chats) {
        tell(Fact::ChildOf(host::file_name(own), ThreadKind::Subagent));
    }
    tell(Fact::Directory(
        host::text_at(host, &chats.with_file_name(PROJECT_FILE)).unwrap_or_default().trim(),
    ));
}
