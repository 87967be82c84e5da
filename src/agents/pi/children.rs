//! The sessions that Pi's extensions start as subagents. No row marks one, but it lies in a folder below its parent's
//! file: one that is named after that file, or any other if its header names the file.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::files::id_in;
use crate::agents::adapter::{FactSink, lines_stem};
use crate::agents::json::{self, Raw, fields};
use crate::base::key::{Key, key_of};
use crate::host::{self, Host, Source};
use crate::record::{Fact, ThreadKind};

const HEADER_BYTES: u64 = 16 << 10;
/// Each generation of subagents may add a folder for the session, the run and the task.
const DEPTH: usize = 8;

fields! {
    struct HeaderRow {
        r#type = "type": Raw<'a>,
        id = "id": Raw<'a>,
        parent_session = "parentSession": Raw<'a>,
    }
}

struct Header {
    id: String,
    /// The name of the file that it was started or forked from.
    parent_file: Option<String>,
}

/// None for what is no session, such as the logs that extensions keep beside them.
fn header_of(file: &Path, host: &dyn Host) -> Option<Header> {
    lines_stem(file)?;
    let (source, mut line) = (Source::lines(file), Vec::new());
    let bytes = source.stamp(host).and_then(|_| source.read(host)).ok()?;
    BufReader::new(bytes.take(HEADER_BYTES)).read_until(b'\n', &mut line).ok()?;
    let line = String::from_utf8_lossy(&line);
    let (row, _) = json::first::<HeaderRow>(line.trim_start_matches('\u{feff}'))?;
    let parent_file =
        row.parent_session.text().and_then(|path| Some(path.rsplit(['/', '\\']).next()?.into()));
    (row.r#type.word() == "session").then(|| Header { id: row.id.word().to_owned(), parent_file })
}

/// The children of the session in `file`, and theirs.
pub(super) fn of(file: &Path, _id: Option<&str>, host: &dyn Host) -> Vec<Source> {
    let mut loose = Vec::new();
    if let Some(project) = file.ancestors().skip(1).take(DEPTH).find(|folder| is_of_project(folder)) {
        loose = host.filed_under(project, key_of(&file.to_string_lossy()), &|| by_ancestor(project, host));
    }
    let (mut children, mut obstacles) = (loose.clone(), Vec::new());
    for parent in loose.iter().map(PathBuf::as_path).chain([file]) {
        if let Some(stem) = lines_stem(parent).filter(|stem| !stem.is_empty()) {
            obstacles.extend(host::walk(
                host,
                &parent.with_file_name(stem),
                DEPTH,
                &|_| true,
                &mut |path, _| {
                    children.extend(header_of(&path, host).map(|_| path));
                },
            ));
        }
    }
    let mut children = crate::base::order::sorted(children, Ord::cmp);
    children.dedup();
    children.into_iter().map(Source::lines).chain(obstacles).collect()
}

/// The sessions in those of a project's folders that are named after no session, each under all of its ancestors.
fn by_ancestor(project: &Path, host: &dyn Host) -> Vec<(Key, PathBuf)> {
    let mut filed = Vec::new();
    let mut file = |child: PathBuf, _| {
        let ancestors =
            std::iter::successors(named_parent(&child, host), |parent| named_parent(parent, host));
        filed.extend(ancestors.map(|ancestor| (key_of(&ancestor.to_string_lossy()), child.clone())));
    };
    for name in host.list(project).iter().filter(|name| !is_of_session(host::file_name(name))) {
        host::walk(host, &project.join(name), DEPTH, &|_| true, &mut file);
    }
    filed
}

/// The file that the header of `child` names, if that lies in a folder above it within one project's.
fn named_parent(child: &Path, host: &dyn Host) -> Option<PathBuf> {
    let project = child.ancestors().skip(2).take(DEPTH).find(|folder| is_of_project(folder))?;
    let name = header_of(child, host)?.parent_file?;
    let above = child.ancestors().skip(2).take_while(|folder| folder.starts_with(project));
    above.map(|folder| folder.join(&name)).find(|file| lines_stem(file).is_some() && host.stamp(file).is_ok())
}

pub(super) fn tell_parent(file: &Path, host: &dyn Host, tell: FactSink) {
    let owner_of = |folder: &Path| {
        let name = host::file_name(folder);
        let beside = header_of(&folder.with_file_name(format!("{name}.jsonl")), host);
        beside.map(|header| header.id).or_else(|| is_of_session(name).then(|| id_in(name).to_owned()))
    };
    let mut folders = file.ancestors().skip(1).take(DEPTH).take_while(|folder| !is_of_project(folder));
    let parent = folders.find_map(owner_of).or_else(|| Some(header_of(&named_parent(file, host)?, host)?.id));
    if let Some(parent) = parent {
        tell(Fact::ChildOf(&parent, ThreadKind::Subagent));
    }
}

/// A project's folder is its path between double dashes.
fn is_of_project(folder: &Path) -> bool {
    let name = host::file_name(folder);
    name.starts_with("--") && name.ends_with("--")
}

/// A session's name is its time, an underscore and its id.
fn is_of_session(name: &str) -> bool {
    name.split_once("Z_").is_some_and(|(time, _)| time.contains('T') && time.starts_with('2'))
}
