//! Looks at kept paths, but only inside the project and where the user has included one.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::package::StoredPath;
use super::symbols::Outline;
use crate::discovery::HostWorkspace;
use crate::handoff::{LoadedPath, Symbol};
use crate::host::Stamp;
use crate::native::fs::files;
use crate::native::fs::machine::Machine;
use crate::project::{Choice, Overrides, Workspace, path};

/// A larger file is not read: its length and time of change stand for its content.
const LARGEST_READ: u64 = 4 << 20;

/// The places that may be opened.
pub struct Fence<'a> {
    project: &'a str,
    overrides: Overrides,
}

/// What is at a path.
pub enum Sight {
    /// Out of bounds, or not readable.
    Unopened,
    Missing,
    /// A folder, pipe or device.
    NoFile,
    Large(Stamp),
    Content(Vec<u8>),
}

impl<'a> Fence<'a> {
    pub fn around(project: &'a str) -> Self {
        Self { project, overrides: HostWorkspace::new(Machine::shared()).overrides(project) }
    }

    pub fn look(&self, name: &str) -> Sight {
        let place = path::canonical(name, self.project);
        // The spelling is judged first: even a look at a network share would connect to it.
        if path::below(&place, self.project).is_none()
            && self.overrides.of_path(&place) != Some(Choice::Include)
        {
            return Sight::Unopened;
        }
        match fs::canonicalize(&place) {
            Ok(real) if self.admits(&place, &real) => read(&real).unwrap_or(Sight::Unopened),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                let nearest = path::ancestors(&place).find_map(|folder| fs::canonicalize(folder).ok());
                let is_linked_out = path::below(&place, self.project).is_some()
                    && nearest.is_some_and(|real| !self.admits(&place, &real));
                if is_linked_out { Sight::Unopened } else { Sight::Missing }
            }
            _ => Sight::Unopened,
        }
    }

    /// Whether `place`, which its links lead to `real`, is still within bounds.
    fn admits(&self, place: &str, real: &Path) -> bool {
        let chosen = self.overrides.files.iter().chain(&self.overrides.folders);
        let included =
            chosen.filter(|(top, choice)| **choice == Choice::Include && path::below(place, top).is_some());
        let mut tops = included.map(|(top, _)| top.as_str()).chain([self.project]);
        tops.any(|top| fs::canonicalize(top).is_ok_and(|top: PathBuf| real.starts_with(top)))
            || self.overrides.of_path(&path::canonical(&real.to_string_lossy(), "")) == Some(Choice::Include)
    }
}

fn read(real: &Path) -> std::io::Result<Sight> {
    let metadata = fs::metadata(real)?;
    if !metadata.is_file() {
        return Ok(Sight::NoFile);
    }
    if metadata.len() > LARGEST_READ {
        return Ok(Sight::Large(files::stamp_of(&metadata)));
    }
    let mut content = Vec::new();
    File::open(real)?.take(LARGEST_READ).read_to_end(&mut content)?;
    Ok(Sight::Content(content))
}

impl Sight {
    /// Equal for equal content; none when nothing could be seen.
    pub fn hash(&self) -> Option<String> {
        match self {
            Self::Unopened => None,
            Self::Missing => Some("missing".to_owned()),
            Self::NoFile => Some("no file".to_owned()),
            Self::Large(stamp) => Some(format!("{} bytes at {}", stamp.length, stamp.modified)),
            Self::Content(content) => Some(format!("{:016x}", xxh3_64(content))),
        }
    }

    pub fn compared_with(&self, stored: &StoredPath) -> LoadedPath {
        let (hash, is_missing) = (self.hash(), matches!(self, Self::Missing));
        let outline = match self {
            Self::Content(content) if !stored.symbols.is_empty() => Outline::of(&stored.path, content),
            Self::Missing => Some(Outline::default()),
            _ => None,
        };
        let symbol = |name: &String| {
            let (line, end_line) = outline.as_ref().and_then(|outline| outline.lines_of(name)).unzip();
            Symbol { name: name.clone(), line, end_line, missing: outline.as_ref().map(|_| line.is_none()) }
        };
        LoadedPath {
            path: stored.path.clone(),
            symbols: stored.symbols.iter().map(symbol).collect(),
            stale: hash.as_ref().zip(stored.hash.as_ref()).map(|(now, then)| now != then && !is_missing),
            missing: hash.map(|_| is_missing),
        }
    }
}
