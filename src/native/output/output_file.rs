//! A file that the user names for a command's output. It is private, and takes the place of nothing but an earlier
//! output of its kind.

use std::io;
use std::path::{Path, PathBuf};

use crate::agents::Agent;
use crate::native::fs::draft::{self, Draft};
use crate::native::fs::{files, places};
use crate::{Error, Result};

/// Neither carrycost nor an agent keeps anything under such a name.
const OUTPUT_ENDINGS: [&str; 4] = ["html", "htm", "csv", "parquet"];

/// What a command writes.
pub struct OutputKind {
    /// Such as `report`.
    pub name: &'static str,
    /// Tells by a file's content, so that no link or spelling gets past it.
    pub is_earlier_one: fn(&Path) -> io::Result<bool>,
    /// How to name another file.
    pub advice: &'static str,
}

pub struct OutputFile<'a> {
    named: &'a Path,
    /// Where the links in the name lead, so that a link stays a link.
    target: PathBuf,
    kind: &'static OutputKind,
}

impl<'a> OutputFile<'a> {
    /// Refuses a name that must not be written to.
    pub fn named(named: &'a Path, kind: &'static OutputKind) -> Result<Self> {
        let file = Self { named, target: resolved(named), kind };
        file.check().map(|()| file)
    }

    /// Writes what `fill` gives. The file appears whole or not at all.
    pub fn write<T>(&self, fill: impl FnOnce(&std::fs::File) -> Result<T>) -> Result<T> {
        files::create_private_folder(draft::folder_of(&self.target))?;
        let draft = Draft::of(&self.target).map_err(self.failed())?;
        let outcome = fill(&draft.file)?;
        // Reading a history takes a while, in which the name may have been taken.
        self.check()?;
        draft.finish().map_err(self.failed())?;
        Ok(outcome)
    }

    /// Turns an I/O error into one that names this file.
    pub fn failed(&self) -> impl Fn(io::Error) -> Error {
        files::failed("write", self.named)
    }

    fn check(&self) -> Result<()> {
        let OutputKind { name, is_earlier_one, advice } = self.kind;
        let has_other_content = |length: u64| {
            Ok(length > 0 && !is_earlier_one(&self.target).map_err(files::failed("read", self.named))?)
        };
        let obstacle = match self.target.symlink_metadata() {
            Ok(found) if found.is_symlink() => "is a link that leads to no file".to_owned(),
            Ok(found) if !found.is_file() => "is not a regular file".to_owned(),
            Ok(found) if has_other_content(found.len())? => format!("exists, and is not a carrycost {name}"),
            _ if is_reserved(&self.target) => {
                "is among the files that carrycost or an agent keeps".to_owned()
            }
            _ => return Ok(()),
        };
        Err(Error::Refused(format!("{} {obstacle}; {advice}", self.named.display())))
    }
}

/// The whole path, with the links followed in as much of it as exists.
fn resolved(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let from_existing = |folder: &Path| {
        let mut real = folder.canonicalize().ok()?;
        for part in whole.strip_prefix(folder).ok()? {
            if part == ".." {
                real.pop();
            } else {
                real.push(part);
            }
        }
        // Past a folder that is missing, `..` may have led to a link again.
        Some(real.canonicalize().unwrap_or(real))
    };
    whole.ancestors().find_map(from_existing).unwrap_or_else(|| whole.clone())
}

/// Whether a store, a lock, a transcript or settings could have this path, even if it is empty or not there yet.
fn is_reserved(target: &Path) -> bool {
    let ending = target.extension().unwrap_or_default();
    let own = [places::data(), places::cache(), places::settings_file()];
    let mut places = own.into_iter().chain(Agent::ALL.iter().map(|&agent| places::of(agent))).flatten();
    !OUTPUT_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
        && places.any(|place| target.starts_with(resolved(&place)))
}
