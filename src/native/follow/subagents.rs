//! Finds the files in which Claude Code keeps a session's subagents.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

const COMPACTION_LOG: &str = "calls.jsonl.record";

pub fn is_subagent_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name == COMPACTION_LOG || (name.starts_with("agent-") && name.ends_with(".jsonl"))
}

/// Those in the folder named after the transcript, and those that older versions put beside it.
pub fn files_of(transcript: &Path, session_id: Option<&str>) -> Vec<PathBuf> {
    let files = |folder: &Path, depth| {
        let entries =
            WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name().into_iter().flatten();
        let wanted = entries.filter(|entry| entry.file_type().is_file() && is_subagent_file(entry.path()));
        wanted.map(walkdir::DirEntry::into_path)
    };
    let mut found: Vec<PathBuf> = files(&transcript.with_extension(""), 5).collect();
    if let (Some(folder), Some(id), false) = (transcript.parent(), session_id, is_subagent_file(transcript)) {
        found.extend(files(folder, 1).filter(|file| first_row_names(file, id)));
    }
    found
}

fn first_row_names(file: &Path, session_id: &str) -> bool {
    let mut row = Vec::new();
    let read =
        File::open(file).and_then(|file| BufReader::new(file.take(1 << 20)).read_until(b'\n', &mut row));
    read.is_ok() && memchr::memmem::find(&row, format!("\"{session_id}\"").as_bytes()).is_some()
}
