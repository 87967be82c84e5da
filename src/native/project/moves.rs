//! Whether what was stored under one checkout's path belongs to the checkout at hand, which may be that one
//! after a move, or another worktree of its repository.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::base::key::key_of;
use crate::discovery::HostWorkspace;
use crate::native::fs::machine::Machine;
use crate::native::fs::{files, log, places, versioned};
use crate::project::Checkout;
use crate::project::path::{self, comparable};

const VERSION: u32 = 1;

/// How a stored path stands to the checkout at hand, the closest first.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Relation {
    /// It is this checkout, perhaps before a move.
    Own,
    /// It is another worktree of this repository, or may be this project before a move.
    Near,
    Foreign,
}

/// A checkout, with what it can be known by at another path.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Whereabouts {
    root: String,
    /// The main worktree of its repository.
    project: String,
    is_main: bool,
    signs: Vec<String>,
}

impl Whereabouts {
    pub fn of(root: &str) -> Self {
        let Checkout { project, real_root, .. } = Checkout::at(root, &HostWorkspace::new(Machine::shared()));
        Self { root: root.to_owned(), is_main: project == real_root, signs: signs_of(&project), project }
    }

    /// Notes it down, for the day when its path is gone.
    pub fn remember(&self) -> Result<()> {
        if Self::remembered(&self.root).as_ref() == Some(self) || self.signs.is_empty() {
            return Ok(());
        }
        versioned::write(&file_of(&self.root)?, VERSION, self)
    }

    fn remembered(root: &str) -> Option<Self> {
        versioned::read(&file_of(root).ok()?, VERSION).inspect_err(log::failure).ok()?
    }

    pub fn relation_of(&self, stored_root: &str) -> Relation {
        let is_same = |one: &str, other: &str| comparable(one) == comparable(other);
        if is_same(stored_root, &self.root) {
            return Relation::Own;
        }
        let Some(then) = Self::remembered(stored_root) else {
            // The first release kept nothing but the path.
            let is_namesake = is_same(path::name(stored_root), path::name(&self.project))
                && !Path::new(stored_root).exists();
            let is_near = is_namesake || is_same(&Self::of(stored_root).project, &self.project);
            return if is_near { Relation::Near } else { Relation::Foreign };
        };
        let shares_sign = |signs: &[String]| signs.iter().any(|sign| then.signs.contains(sign));
        // While the original is in its place, this is a copy, and a project of its own.
        let has_moved_here = || shares_sign(&self.signs) && !shares_sign(&signs_of(&then.project));
        match is_same(&then.project, &self.project) || has_moved_here() {
            true if then.is_main && self.is_main => Relation::Own,
            true => Relation::Near,
            false => Relation::Foreign,
        }
    }
}

fn file_of(root: &str) -> Result<PathBuf> {
    Ok(places::data()?.join(format!("projects/{:016x}.json", key_of(&comparable(root)))))
}

/// The folder's identity outlasts a move within one disk, and the first line of git's log a move to another.
fn signs_of(project: &str) -> Vec<String> {
    let folder = Path::new(project);
    let identity =
        files::stamp_at(folder).and_then(|stamp| Some(format!("{} {}", stamp.identity, stamp.created_at?)));
    let log = folder.join(".git/logs/HEAD");
    let first_entry = || BufReader::new(File::open(&log).ok()?.take(1_000)).lines().next()?.ok();
    let signs = identity.into_iter().chain(log.is_file().then(first_entry).flatten());
    signs.map(|sign| format!("{:016x}", key_of(&sign))).collect()
}
