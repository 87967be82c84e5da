//! Where a project's progress records lie, and how they are changed.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::key::key_of;
use crate::ledger::progress::{MAX_RECORD_BYTES, ProgressRecord};
use crate::native::{files, places};
use crate::project::path::comparable;
use crate::{Error, Result};

/// A project asks for its records by having this folder.
const IN_REPOSITORY: &str = ".carrycost/progress";

pub struct Store {
    private: PathBuf,
    shared: PathBuf,
}

pub struct Task {
    pub id: String,
    pub file: PathBuf,
    pub record: ProgressRecord,
}

/// An id is a file's name, so it can hold nothing that leads elsewhere.
pub fn checked_id(id: &str) -> Result<String> {
    let fits = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if (1..=64).contains(&id.len()) && id.chars().all(fits) {
        return Ok(id.to_ascii_lowercase());
    }
    Err(Error::Refused("a task's id is 1 to 64 letters, digits, `-` or `_`".to_owned()))
}

pub fn read_text(file: &Path) -> Result<String> {
    let name = file.display().to_string();
    if !fs::symlink_metadata(file).map_err(files::failed("read", file))?.is_file() {
        return Err(Error::Refused(format!("{name} is a link or a folder, and a record must be a file")));
    }
    let mut bytes = Vec::new();
    let read =
        File::open(file).and_then(|file| file.take(MAX_RECORD_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(files::failed("read", file))?;
    String::from_utf8(bytes).map_err(|error| {
        let sound = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let problem = "this entry is cut or not UTF-8; mend or delete the line".to_owned();
        Error::BadLine { name, line: memchr::memchr_iter(b'\n', sound).count() + 1, problem }
    })
}

impl Task {
    pub fn read(id: String, file: PathBuf) -> Result<Self> {
        let record = ProgressRecord::parse(&read_text(&file)?, &file.display().to_string())?;
        Ok(Self { id, file, record })
    }

    /// The whole file is replaced, so a kill cannot leave half a line.
    pub fn save(&self) -> Result<()> {
        files::replace(&self.file, self.record.text().as_bytes())
    }
}

impl Store {
    pub fn of(project: &str) -> Result<Self> {
        let private = places::data()?.join(format!("progress/{:016x}", key_of(&comparable(project))));
        Ok(Self { private, shared: Path::new(project).join(IN_REPOSITORY) })
    }

    /// Held from reading a record until it is saved.
    pub fn lock(&self) -> Result<File> {
        files::lock(&self.private.with_extension("lock"))
    }

    /// Where a new task goes.
    pub fn place(&self, id: &str, in_repository: bool) -> Result<PathBuf> {
        if in_repository {
            fs::create_dir_all(&self.shared).map_err(files::failed("create", &self.shared))?;
        }
        Ok(if self.shared.is_dir() { &self.shared } else { &self.private }.join(format!("{id}.jsonl")))
    }

    /// Each task's id and file, the latest written last.
    pub fn files(&self) -> Result<Vec<(String, PathBuf)>> {
        let mut found = Vec::new();
        for folder in [&self.private, &self.shared] {
            let entries = match fs::read_dir(folder) {
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    continue;
                }
                entries => entries.map_err(files::failed("read", folder))?,
            };
            for entry in entries {
                let entry = entry.map_err(files::failed("read", folder))?;
                let id =
                    entry.file_name().to_str().and_then(|name| checked_id(name.strip_suffix(".jsonl")?).ok());
                found.extend(id.map(|id| (id, entry.path())));
            }
        }
        found.sort_by_cached_key(|(_, file)| files::stamp_at(file).map(|stamp| stamp.modified));
        Ok(found)
    }

    /// The task called `id`, or else the only open one, or else the latest.
    pub fn find(&self, id: Option<&str>) -> Result<Task> {
        let wanted = id.map(checked_id).transpose()?;
        let files =
            self.files()?.into_iter().filter(|(id, _)| wanted.as_ref().is_none_or(|wanted| wanted == id));
        let tasks = files.map(|(id, file)| Task::read(id, file)).collect::<Result<Vec<_>>>()?;
        let (mut closed, mut open): (Vec<_>, Vec<_>) =
            tasks.into_iter().partition(|task| task.record.is_closed());
        if open.len() > 1 {
            let ids: Vec<&str> = open.iter().map(|task| task.id.as_str()).collect();
            return Err(Error::Refused(format!(
                "several tasks are open; pick one as --task: {}",
                ids.join(", ")
            )));
        }
        open.pop().or_else(|| closed.pop()).ok_or_else(|| {
            Error::Refused(match wanted {
                Some(id) => format!("this project has no task called {id}; see carrycost progress list"),
                None => {
                    "this project has no task; begin one with: carrycost progress open OUTCOME".to_owned()
                }
            })
        })
    }
}
