//! Which files a restart would carry: the project's own, unless git or the user says otherwise.

mod gitignore;
mod overrides;
pub mod path;

use gitignore::Gitignore;
pub use overrides::{Choice, OVERRIDES_VERSION, Overrides};
use serde::{Deserialize, Serialize};

/// What stands before a skill's name where a file would have its path.
pub const SKILL_PREFIX: &str = "skill:";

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

    /// The text of the user's ignore file for all repositories.
    fn global_gitignore(&self) -> Option<String> {
        None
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

/// The repository, or else the folder, that a session started in.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Project {
    pub root: Option<String>,
    is_repository: bool,
    overrides: Overrides,
    #[serde(skip)]
    gitignore: Gitignore,
}

impl Project {
    pub fn at(directory: &str, workspace: &dyn Workspace) -> Self {
        let repository = repository_of(directory, workspace);
        let root = repository.unwrap_or(directory);
        Self {
            root: Some(root.to_owned()),
            is_repository: repository.is_some(),
            overrides: workspace.overrides(root),
            gitignore: Gitignore::default(),
        }
    }

    pub fn inclusion(&mut self, file: &str, workspace: &dyn Workspace) -> Inclusion {
        match (self.overrides.of_path(file), self.overrides.of_siblings(file)) {
            (Some(Choice::Include), _) => return Inclusion::UserIncluded,
            (Some(Choice::Exclude), _) => return Inclusion::UserExcluded,
            (None, Some(Choice::Include)) => return Inclusion::SiblingsIncluded,
            (None, Some(Choice::Exclude)) => return Inclusion::SiblingsExcluded,
            (None, None) => {}
        }
        let Some(root) = self.root.as_deref().filter(|_| !file.starts_with(SKILL_PREFIX)) else {
            return Inclusion::InProject;
        };
        match path::below(file, root) {
            None => Inclusion::OutsideProject,
            Some(relative) if self.is_repository && self.gitignore.ignores(root, relative, workspace) => {
                Inclusion::Gitignored
            }
            Some(_) => Inclusion::InProject,
        }
    }
}
