//! Where Claude Code keeps its sessions, and their subagents' files.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::agents::adapter::lines_stem;
use crate::base::key::{Key, key_of};
use crate::host::{self, Host, Places, Source};

/// Holds the calls that wrote summaries, and those of plugins.
const MODEL_CALLS: &str = "calls.jsonl.record";
const FIRST_ROW_BYTES: u64 = 1 << 20;
/// A workflow's agents lie a few folders below the session's.
const PARTS_DEPTH: usize = 5;

/// Its own, and those of Claude Desktop's Cowork, which has one for each organisation, account and session.
pub(super) fn session_folders(home: &Path, places: Places) -> Vec<PathBuf> {
    let applications = [places.config(), places.in_home("Library/Application Support")];
    let mut desktop: Vec<PathBuf> = applications
        .into_iter()
        .flatten()
        .map(|folder| folder.join("Claude/local-agent-mode-sessions"))
        .collect();
    for _ in 0..3 {
        let within =
            |folder: &PathBuf| Vec::from_iter(places.0.list(folder).iter().map(|name| folder.join(name)));
        desktop = desktop.iter().flat_map(within).collect();
    }
    let desktop = desktop.iter().map(|session| session.join(".claude/projects"));
    [home.join("projects")]
        .into_iter()
        .chain(desktop.filter(|folder| places.0.stamp(folder).is_ok()))
        .collect()
}

pub(super) fn is_part_of_session(name: &str) -> bool {
    name == "subagents" || is_subagent_file(name)
}

fn is_subagent_file(name: &str) -> bool {
    name == MODEL_CALLS || lines_stem(Path::new(name)).is_some_and(|stem| stem.starts_with("agent-"))
}

/// Those in the folder named after the transcript, and those that older versions put beside it.
pub(super) fn parts_of(transcript: &Path, session_id: Option<&str>, host: &dyn Host) -> Vec<Source> {
    let own_folder = lines_stem(transcript)
        .map_or_else(|| transcript.with_extension(""), |stem| transcript.with_file_name(stem));
    let mut parts = Vec::new();
    // A tool's saved outputs are many, and none is a subagent's.
    let obstacles = host::walk(
        host,
        &own_folder,
        PARTS_DEPTH,
        &|name| name != Path::new("tool-results"),
        &mut |path, _| {
            parts.extend(is_subagent_file(host::file_name(&path)).then(|| Source::lines(path)));
        },
    );
    parts.extend(obstacles);
    if let (Some(folder), Some(id), false) =
        (transcript.parent(), session_id, is_subagent_file(host::file_name(transcript)))
    {
        parts.extend(
            host.filed_under(folder, key_of(id), &|| by_session(folder, host)).into_iter().map(Source::lines),
        );
    }
    parts
}

/// The subagents' files in `folder`, each under the id of the session that its first row names.
fn by_session(folder: &Path, host: &dyn Host) -> Vec<(Key, PathBuf)> {
    let names = host.list(folder).into_iter().filter(|name| is_subagent_file(host::file_name(name)));
    let filed = |name| {
        let (part, mut row) = (Source::lines(folder.join(name)), Vec::new());
        let bytes = part.stamp(host).and_then(|_| part.read(host)).ok()?;
        BufReader::new(bytes.take(FIRST_ROW_BYTES)).read_until(b'\n', &mut row).ok()?;
        let row = String::from_utf8_lossy(&row);
        Some((key_of(row.split_once("\"sessionId\"")?.1.split('"').nth(1)?), part.path))
    };
    crate::base::order::sorted(names.collect(), Ord::cmp).into_iter().filter_map(filed).collect()
}

/// A project's folder is named after its path, with a dash for all but letters and digits.
pub(super) fn is_filed_under(transcript: &Path, project: &str) -> bool {
    let name = project.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    transcript.parent().is_some_and(|folder| host::file_name(folder) == name)
}
