//! Finds transcripts where the agents keep them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::files::Stamp;
use super::follow::subagents::is_subagent_file;
use super::places;
use super::workspace::{self, Disk};
use crate::project::path::comparable;
use crate::{Error, Result, Session, Settings};

/// How much of a transcript is read to learn its project.
const PEEK_BYTES: u64 = 1 << 20;

pub struct Found {
    pub path: PathBuf,
    pub stamp: Stamp,
}

/// The folders that hold the user's transcripts, whether or not they exist.
pub fn agent_folders() -> Result<Vec<PathBuf>> {
    let pi = places::from_env("PI_CODING_AGENT_SESSION_DIR").unwrap_or(places::pi()?.join("sessions"));
    let codex = places::codex()?;
    Ok(vec![places::claude()?.join("projects"), codex.join("sessions"), codex.join("archived_sessions"), pi])
}

/// The main transcripts below `folders` that are not empty, newest first.
pub fn transcripts_in(folders: &[PathBuf]) -> Vec<Found> {
    let is_transcript = |path: &Path| {
        let name = path.to_string_lossy();
        (name.ends_with(".jsonl") || name.ends_with(".jsonl.zst")) && !is_subagent_file(path)
    };
    let mut found: Vec<Found> = folders
        .iter()
        .flat_map(|folder| {
            WalkDir::new(folder)
                .follow_links(true)
                .into_iter()
                .filter_entry(|entry| entry.file_name() != "subagents")
        })
        .flatten()
        .filter(|entry| entry.file_type().is_file() && is_transcript(entry.path()))
        .filter_map(|entry| {
            Some(Found { stamp: Stamp::of(&entry.metadata().ok()?), path: entry.into_path() })
        })
        .filter(|found| found.stamp.length > 0)
        .collect();
    found.sort_by(|one, other| {
        other.stamp.modified.cmp(&one.stamp.modified).then_with(|| one.path.cmp(&other.path))
    });
    found
}

/// `file`, or else the newest session of the project that the command runs in.
pub fn given_or_newest(file: Option<&Path>) -> Result<PathBuf> {
    if let Some(file) = file {
        return Ok(file.to_owned());
    }
    let project = workspace::project_of(&workspace::current_directory()?);
    newest_of(&project)?.ok_or_else(|| {
        Error::Refused(format!(
            "found no Claude Code, Codex or Pi session for {project}. \
             Name a transcript, list the others with `carrycost sessions`, or try `carrycost demo`"
        ))
    })
}

pub fn newest_of(project: &str) -> Result<Option<PathBuf>> {
    let mut newest_first = transcripts_in(&agent_folders()?).into_iter();
    Ok(newest_first.find(|found| belongs_to(&found.path, project)).map(|found| found.path))
}

fn belongs_to(transcript: &Path, project: &str) -> bool {
    // Claude Code's folder name loses punctuation, so it decides only when the rows name no folder on this machine.
    let folder_name = project.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let is_filed_there = transcript.parent().is_some_and(|folder| folder.ends_with(&folder_name));
    match peek_project(transcript) {
        Some(named) if comparable(&named) == comparable(project) => true,
        Some(named) => is_filed_there && !Path::new(&named).exists(),
        None => is_filed_there,
    }
}

fn peek_project(transcript: &Path) -> Option<String> {
    let mut session = Session::in_workspace(Settings::default(), Box::new(Disk::default()));
    let mut file = File::open(transcript).ok()?.take(PEEK_BYTES);
    let mut buffer = [0; 16 << 10];
    while session.project().is_none() {
        let length = file.read(&mut buffer).ok().filter(|&length| length > 0)?;
        session.push(&buffer[..length]);
    }
    session.project().map(str::to_owned)
}
