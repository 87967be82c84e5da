//! The state of a git work tree, and what has changed in it since.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// The commit, and the content of each file that differs from it.
#[derive(Serialize, Deserialize)]
pub struct Fingerprint {
    /// None before the first commit.
    pub head: Option<String>,
    pub porcelain_hash: String,
    /// No hash for a deleted file. The status alone would miss a second edit to a dirty one.
    dirty: BTreeMap<String, Option<u64>>,
}

fn git(root: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("git");
    command.arg("--no-optional-locks").args(arguments).current_dir(root).stdin(Stdio::null());
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn content_hash(file: &Path) -> Option<u64> {
    let (mut file, mut hasher) = (file.is_file().then(|| File::open(file))?.ok()?, Xxh3::new());
    std::io::copy(&mut file, &mut hasher).ok().map(|_| hasher.digest())
}

impl Fingerprint {
    /// None outside git. Files for which `is_ledger` holds are left out.
    pub fn take(root: &Path, is_ledger: impl Fn(&str) -> bool) -> Option<Self> {
        let status = git(root, &["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"])?;
        let entries = status.split('\0').filter_map(|entry| Some((entry, entry.get(3..)?)));
        let (entries, paths): (Vec<&str>, Vec<&str>) = entries.filter(|(_, path)| !is_ledger(path)).unzip();
        Some(Self {
            head: git(root, &["rev-parse", "--verify", "HEAD"]).map(|head| head.trim().to_owned()),
            porcelain_hash: format!("{:016x}", xxh3_64(entries.join("\n").as_bytes())),
            dirty: paths.into_iter().map(|path| (path.to_owned(), content_hash(&root.join(path)))).collect(),
        })
    }

    pub fn is_dirty(&self) -> bool {
        !self.dirty.is_empty()
    }

    /// The files whose content differs by the time of `later`, committed or not.
    pub fn changed_by(&self, later: &Self, root: &Path) -> BTreeSet<String> {
        let committed = match (&self.head, &later.head) {
            (Some(old), Some(new)) if old != new => {
                git(root, &["diff", "--name-only", "-z", "--no-renames", "--end-of-options", old, new])
            }
            (None, Some(new)) => git(root, &["ls-tree", "-r", "--name-only", "-z", new]),
            _ => None,
        };
        let committed = committed.iter().flat_map(|paths| paths.split_terminator('\0'));
        let suspects = self.dirty.keys().chain(later.dirty.keys()).map(String::as_str).chain(committed);
        let differs = |path: &&str| self.dirty.get(*path) != Some(&content_hash(&root.join(path)));
        suspects.filter(differs).map(str::to_owned).collect()
    }

    pub fn summary(&self) -> String {
        let head = self.head.as_deref().unwrap_or("none");
        format!("head {}, porcelain {}", crate::base::text::clipped(head, 12), self.porcelain_hash)
    }
}
