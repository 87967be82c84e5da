//! Where Gemini CLI keeps its chats: `tmp/PROJECT/chats`, with each one's subagents in a folder named by its id.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::agents::adapter::{FactSink, lines_stem};
use crate::base::key::key_of;
use crate::host::{self, Host, Source};
use crate::record::{Fact, ThreadKind};

const HASH_DIGITS: usize = 64;
const CHATS: &str = "chats";
/// Lies beside `chats`, and holds the project's path.
const PROJECT_FILE: &str = ".project_root";

/// In the sandbox of macOS it may not write to its own folder, and keeps its chats below `.cache` instead.
pub(super) fn session_folders(home: &Path) -> Vec<PathBuf> {
    let sandboxed =
        (host::file_name(home) == ".gemini").then(|| home.with_file_name(".cache").join(".gemini"));
    [home.to_owned()].into_iter().chain(sandboxed).map(|folder| folder.join("tmp")).collect()
}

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
    if let Some(project) = chats.parent().and_then(|folder| project_of(folder, host)) {
        tell(Fact::Directory(&project));
    }
}

/// Older versions named a project's folder by the hash of its path. Newer ones copy it to a folder that states the path.
fn project_of(folder: &Path, host: &dyn Host) -> Option<String> {
    let stated =
        |folder: &Path| Some(host::text_at(host, &folder.join(PROJECT_FILE)).ok()?.trim().to_owned());
    let (name, all) = (host::file_name(folder), folder.parent()?);
    let by_hash = || {
        let projects = host.list(all).into_iter().filter_map(|name| stated(&all.join(name)));
        projects.map(|path| (key_of(&format!("{:x}", Sha256::digest(&path))), path.into())).collect()
    };
    stated(folder).or_else(|| {
        let known = (name.len() == HASH_DIGITS).then(|| host.filed_under(all, key_of(name), &by_hash))?;
        Some(known.first()?.to_str()?.to_owned())
    })
}
