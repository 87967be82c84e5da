//! A repository, read from its files: a git process would take longer than the whole hook.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::native::fs::files;
use crate::native::process::shell::Job;
use crate::secrets::{self, Kind};

const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];
const GIT_LIMIT: Duration = Duration::from_secs(1);
const REFLOG_TAIL_BYTES: u64 = 32 << 10;

/// The git folder that all of a repository's worktrees share.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Repository(pub PathBuf);

/// A repository, and the branch that a folder is on unless that is a default one or holds a key.
pub struct Checkout {
    pub repository: Repository,
    pub branch: Option<String>,
}

/// One entry of a branch's reflog.
pub struct Move {
    pub to: String,
    /// In Unix seconds.
    pub at: i64,
    pub message: String,
}

fn line_of(path: &Path) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.trim().to_owned())
}

impl Checkout {
    pub fn at(directory: &Path) -> Option<Self> {
        let (own, head) = directory.ancestors().filter(|folder| folder.is_absolute()).find_map(|folder| {
            let link = folder.join(".git");
            let own =
                if link.is_dir() { link } else { folder.join(line_of(&link)?.strip_prefix("gitdir: ")?) };
            line_of(&own.join("HEAD")).map(|head| (own, head))
        })?;
        // A rebase detaches HEAD until it is done.
        let rebasing = || {
            ["rebase-merge", "rebase-apply"]
                .iter()
                .find_map(|kind| line_of(&own.join(kind).join("head-name")))
        };
        let head = head.strip_prefix("ref: ").map(str::to_owned).or_else(rebasing).unwrap_or_default();
        let shared = line_of(&own.join("commondir")).map_or_else(|| own.clone(), |shared| own.join(shared));
        let repository = Repository(fs::canonicalize(shared).ok()?);
        // `.invalid` stands in the HEAD of a repository that keeps its refs in a reftable.
        let is_topic =
            |name: &&str| *name != ".invalid" && !repository.defaults().iter().any(|default| default == name);
        let branch = head.strip_prefix("refs/heads/").filter(is_topic);
        // Watching a branch stores its name, and a card is named after it.
        let branch = branch.filter(|name| secrets::find(name, Kind::Name).is_empty()).map(str::to_owned);
        Some(Self { repository, branch })
    }
}

impl Repository {
    /// The names that count as its default branch.
    pub fn defaults(&self) -> Vec<String> {
        let head = line_of(&self.0.join("refs/remotes/origin/HEAD")).unwrap_or_default();
        let named =
            head.strip_prefix("ref: refs/remotes/origin/").filter(|name| !USUAL_DEFAULTS.contains(name));
        named.into_iter().chain(USUAL_DEFAULTS).map(str::to_owned).collect()
    }

    /// What `git branch --edit-description` saved.
    pub fn description(&self, branch: &str) -> Option<String> {
        let config = fs::read(self.0.join("config")).ok()?;
        let config = String::from_utf8_lossy(&config);
        let heading = format!("[branch \"{}\"]", branch.replace('"', "\\\""));
        let mut is_inside = false;
        let value = config.lines().map(str::trim).find_map(|line| {
            if line.starts_with('[') {
                is_inside = line.starts_with(&heading);
            }
            let (key, value) = line.split_once('=').filter(|_| is_inside)?;
            key.trim_end().eq_ignore_ascii_case("description").then_some(value)
        })?;
        Some(value.replace("\\n", " ").replace("\\t", " ").replace("\\\"", "\""))
    }

    /// False too when the repository itself is gone.
    pub fn has_branch(&self, branch: &str) -> bool {
        let is_packed = || {
            let packed = fs::read_to_string(self.0.join("packed-refs")).unwrap_or_default();
            packed.lines().any(|line| line.split_once(" refs/heads/").is_some_and(|(_, name)| name == branch))
        };
        ["logs/refs/heads", "refs/heads"].iter().any(|folder| self.0.join(folder).join(branch).is_file())
            || is_packed()
    }

    /// The latest moves of each default branch, with its name.
    pub fn default_moves(&self) -> Vec<(String, Vec<Move>)> {
        self.defaults().into_iter().map(|name| (name.clone(), self.moves(&name))).collect()
    }

    /// The latest moves of a branch, newest first.
    pub fn moves(&self, branch: &str) -> Vec<Move> {
        let log = files::read_tail(&self.0.join("logs/refs/heads").join(branch), 0, REFLOG_TAIL_BYTES);
        let parse = |line: &str| {
            let (stamp, message) = line.split_once('\t').unwrap_or((line, ""));
            let is_commit =
                |word: &&str| word.len() >= 40 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
            let to = stamp.split(' ').nth(1).filter(is_commit)?.to_owned();
            Some(Move { to, at: stamp.rsplit(' ').nth(1)?.parse().ok()?, message: message.to_owned() })
        };
        String::from_utf8_lossy(&log.unwrap_or_default()).lines().rev().filter_map(parse).collect()
    }

    /// Whether every change of commit `tip` is in commit `base`, as it is or rebased. This does run git.
    pub fn has_landed(&self, tip: &str, base: &str) -> bool {
        let mut git = Command::new("git");
        // A partial clone would otherwise fetch what it lacks.
        git.env("GIT_ALLOW_PROTOCOL", "").env("GIT_NO_LAZY_FETCH", "1");
        git.arg("--git-dir").arg(&self.0).args(["cherry", "--", base, tip]);
        Job::start(&mut git, GIT_LIMIT).is_ok_and(|mut job| {
            let has_more = job.lines().any(|line| line.starts_with('+'));
            !has_more && job.finish().is_some_and(|status| status.success())
        })
    }
}
