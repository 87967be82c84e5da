//! Where a project's progress records lie, and how they are changed.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::base::key::key_of;
use crate::ledger::progress::{MAX_RECORD_BYTES, ProgressRecord};
use crate::native::fs::{files, places};
use crate::native::project::moves::{Relation, Whereabouts};
use crate::project::path::comparable;
use crate::{Error, Result};

/// A project asks for its records by having this folder.
const IN_REPOSITORY: &str = ".carrycost/progress";

pub struct Store {
    private: PathBuf,
    shared: PathBuf,
    here: Whereabouts,
    /// The private folders of the paths that the project had before, and of its other worktrees.
    others: Vec<(Relation, PathBuf)>,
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
        let here = Whereabouts::of(project);
        let folders = private.parent().and_then(|all| fs::read_dir(all).ok()).into_iter().flatten().flatten();
        let related = |folder: PathBuf| {
            let relation = here.relation_of(&root_of(&folder)?);
            (relation != Relation::Foreign).then_some((relation, folder))
        };
        let mut others: Vec<_> = folders
            .map(|entry| entry.path())
            .filter(|folder| *folder != private)
            .filter_map(related)
            .collect();
        others.sort();
        Ok(Self { private, shared: Path::new(project).join(IN_REPOSITORY), here, others })
    }

    /// Held from reading a record until it is saved. Every writer takes them in one order.
    pub fn lock(&self) -> Result<Vec<File>> {
        self.here.remember()?;
        let mut folders: Vec<_> =
            self.others.iter().map(|(_, folder)| folder).chain([&self.private]).collect();
        folders.sort();
        folders.into_iter().map(|folder| files::lock(&folder.with_extension("lock"))).collect()
    }

    /// Where a new task goes.
    pub fn place(&self, id: &str, in_repository: bool) -> Result<PathBuf> {
        if in_repository {
            fs::create_dir_all(&self.shared).map_err(files::failed("create", &self.shared))?;
        }
        Ok(if self.shared.is_dir() { &self.shared } else { &self.private }.join(format!("{id}.jsonl")))
    }

    /// The id and file of each of this checkout's tasks, the latest written last.
    pub fn own_files(&self) -> Result<Vec<(String, PathBuf)>> {
        let mut found = [tasks_in(&self.private)?, tasks_in(&self.shared)?].concat();
        self.add_others(Relation::Own, &mut found)?;
        Ok(found)
    }

    /// The id and file of this checkout's tasks, and of the other worktrees' tasks that have other ids.
    pub fn files(&self) -> Result<Vec<(String, PathBuf)>> {
        let mut found = self.own_files()?;
        self.add_others(Relation::Near, &mut found)?;
        Ok(found)
    }

    fn add_others(&self, wanted: Relation, found: &mut Vec<(String, PathBuf)>) -> Result<()> {
        for (_, folder) in self.others.iter().filter(|(relation, _)| *relation == wanted) {
            let mut tasks = tasks_in(folder)?;
            tasks.retain(|(id, _)| found.iter().all(|(known, _)| known != id));
            found.extend(tasks);
        }
        found.sort_by_cached_key(|(_, file)| files::stamp_at(file).map(|stamp| stamp.modified));
        Ok(())
    }

    /// The task called `id`, or else the only open one, or else the latest. Without an id, another worktree's
    /// tasks count only where this checkout has none.
    pub fn find(&self, id: Option<&str>) -> Result<Task> {
        let wanted = id.map(checked_id).transpose()?;
        let own = self.own_files()?;
        let files = if wanted.is_some() || own.is_empty() { self.files()? } else { own };
        let files = files.into_iter().filter(|(id, _)| wanted.as_ref().is_none_or(|wanted| wanted == id));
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

fn tasks_in(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        entries => entries.map_err(files::failed("read", folder))?,
    };
    let mut found = Vec::new();
    for entry in entries {
        let entry = entry.map_err(files::failed("read", folder))?;
        let id = entry.file_name().to_str().and_then(|name| checked_id(name.strip_suffix(".jsonl")?).ok());
        found.extend(id.map(|id| (id, entry.path())));
    }
    Ok(found)
}

/// The path that a private folder is named after. Each record's opening entry has it.
fn root_of(folder: &Path) -> Option<String> {
    tasks_in(folder).ok()?.iter().find_map(|(_, file)| {
        let root = |line: &str| {
            Some(serde_json::from_str::<serde_json::Value>(line).ok()?["root"].as_str()?.to_owned())
        };
        read_text(file).ok()?.lines().find_map(root)
    })
}
