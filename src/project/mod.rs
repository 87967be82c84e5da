//! Which files a restart would carry: the project's own, unless git or the user says otherwise.

mod gitignore;
pub(crate) mod label;
mod overrides;
pub mod path;
pub(crate) mod worktrees;

use std::collections::BTreeMap;

use gitignore::Gitignore;
pub use overrides::{Choice, OVERRIDES_VERSION, Overrides};
use serde::{Deserialize, Serialize};

/// What stands before a skill's name where a file would have its path.
pub const SKILL_PREFIX: &str = "skill:";
/// How many folders above a file are asked whether they are a worktree.
const MAX_DEPTH: usize = 32;

/// The host's view of the disk. Every path is canonical; each method defaults to finding nothing.
pub trait Workspace: Send {
    /// Whether a file or folder is there.
    fn exists(&self, _path: &str) -> bool {
        false
    }

    /// The text of an ignore file.
    fn read(&self, _path: &str) -> Option<String> {
        None
    }

    /// The text of a `.git` that is a file, as in a linked worktree. A later change to it does not matter.
    fn git_link(&self, path: &str) -> Option<String> {
        self.read(path)
    }

    /// `path` with every link followed, if it exists.
    fn real_path(&self, _path: &str) -> Option<String> {
        None
    }

    /// The text of the user's ignore file for all repositories.
    fn global_gitignore(&self) -> Option<String> {
        None
    }

    /// The text of the file that git's `core.excludesFile` names for the checkout at `root`, or else of the usual one.
    fn excludes_file(&self, _root: &str) -> Option<String> {
        self.global_gitignore()
    }

    /// The user's choices for the project at `root`.
    fn overrides(&self, _root: &str) -> Overrides {
        Overrides::default()
    }
}

/// No disk at hand, as in a browser.
pub struct NoWorkspace;

impl Workspace for NoWorkspace {}

/// Why a file is, or is not, part of `B_default`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Inclusion {
    /// In the project, or a skill.
    InProject,
    /// Outside the project.
    OutsideProject,
    /// Ignored by git.
    Gitignored,
    /// The user included it.
    UserIncluded,
    /// The user excluded it.
    UserExcluded,
    /// New, in a folder whose chosen files are all included.
    SiblingsIncluded,
    /// New, in a folder whose chosen files are all excluded.
    SiblingsExcluded,
}

impl Inclusion {
    /// Whether the file counts in `B_default`.
    pub fn is_included(self) -> bool {
        matches!(self, Self::InProject | Self::UserIncluded | Self::SiblingsIncluded)
    }
}

/// The repository that holds the canonical `directory`, if one does.
pub fn repository_of<'a>(directory: &'a str, workspace: &dyn Workspace) -> Option<&'a str> {
    path::ancestors(directory).find(|folder| workspace.exists(&path::canonical(".git", folder)))
}

/// The checkout that a folder lies in, and the project that the checkout belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkout {
    /// The worktree's root as the folder spells it, or else the folder itself. Choices and handoffs are kept by it.
    pub root: String,
    /// The root with every link followed.
    pub real_root: String,
    /// The repository's main worktree, with every link followed: one name for all of its checkouts.
    pub project: String,
    is_repository: bool,
}

impl Checkout {
    /// The checkout of the canonical `directory`.
    pub fn at(directory: &str, workspace: &dyn Workspace) -> Self {
        let real = |path: &str| workspace.real_path(path).unwrap_or_else(|| path.to_owned());
        // A link may lead into the middle of a repository.
        let real_directory = real(directory);
        let behind_link =
            || (real_directory != directory).then(|| repository_of(&real_directory, workspace))?;
        let repository = repository_of(directory, workspace).or_else(behind_link);
        let root = repository.unwrap_or(directory);
        let main = repository.and_then(|root| main_worktree_of(root, workspace));
        let (project, real_root) = (real(main.as_deref().unwrap_or(root)), real(root));
        Self { root: root.to_owned(), real_root, project, is_repository: repository.is_some() }
    }
}

/// For the root of a linked worktree, the repository that it was added to.
fn main_worktree_of(root: &str, workspace: &dyn Workspace) -> Option<String> {
    let link = workspace.git_link(&path::canonical(".git", root))?;
    let own_folder = path::canonical(link.trim().strip_prefix("gitdir:")?.trim(), root);
    // A submodule's link leads to `modules`, and it is a project of its own.
    let common = path::parent(&own_folder)?.strip_suffix("/worktrees")?;
    Some(common.strip_suffix("/.git").unwrap_or(common).to_owned())
}

/// Judges the files of a session by the project that it started in.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Project {
    pub checkout: Option<Checkout>,
    overrides: Overrides,
    /// By worktree.
    #[serde(skip)]
    gitignores: BTreeMap<String, Gitignore>,
}

impl Project {
    pub fn at(directory: &str, workspace: &dyn Workspace) -> Self {
        let checkout = Checkout::at(directory, workspace);
        Self { overrides: workspace.overrides(&checkout.root), checkout: Some(checkout), ..Self::default() }
    }

    pub fn root(&self) -> Option<&str> {
        self.checkout.as_ref().map(|checkout| checkout.root.as_str())
    }

    pub fn inclusion(&mut self, file: &str, workspace: &dyn Workspace) -> Inclusion {
        match (self.overrides.of_path(file), self.overrides.of_siblings(file)) {
            (Some(Choice::Include), _) => return Inclusion::UserIncluded,
            (Some(Choice::Exclude), _) => return Inclusion::UserExcluded,
            (None, Some(Choice::Include)) => return Inclusion::SiblingsIncluded,
            (None, Some(Choice::Exclude)) => return Inclusion::SiblingsExcluded,
            (None, None) => {}
        }
        let Some(checkout) = self.checkout.as_ref().filter(|_| !file.starts_with(SKILL_PREFIX)) else {
            return Inclusion::InProject;
        };
        let mut judge = |root: &str, file: &str| {
            let relative = path::below(file, root)?;
            let gitignore = self.gitignores.entry(root.to_owned()).or_default();
            let is_ignored = checkout.is_repository && gitignore.ignores(root, relative, workspace);
            Some(if is_ignored { Inclusion::Gitignored } else { Inclusion::InProject })
        };
        let at_home = judge(&checkout.root, file);
        if at_home == Some(Inclusion::InProject) {
            return Inclusion::InProject;
        }
        // It may be reached through a link, or lie in another worktree, which the main one often ignores.
        let real = workspace.real_path(file).unwrap_or_else(|| file.to_owned());
        let is_worktree = |folder: &&str| {
            let main = || {
                main_worktree_of(folder, workspace).and_then(|main| workspace.real_path(&main).or(Some(main)))
            };
            [&checkout.real_root, &checkout.project].iter().any(|root| root == folder)
                || (checkout.is_repository && main().as_ref() == Some(&checkout.project))
        };
        let worktree = path::ancestors(&real).skip(1).take(MAX_DEPTH).find(is_worktree);
        worktree.and_then(|root| judge(root, &real)).or(at_home).unwrap_or(Inclusion::OutsideProject)
    }
}
