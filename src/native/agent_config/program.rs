//! Writing shell commands that run this binary, and recognising them later.

use std::path::{Path, PathBuf};

use crate::native::fs::{files, places};
use crate::native::process::quoting;
use crate::{Error, Result};

/// This binary.
pub struct Program {
    /// With every link followed.
    path: String,
    /// Where the agents get a copy of it, if it came in an npm package.
    kept_path: Option<String>,
}

/// A saved shell command that runs carrycost, from wherever it was at the time.
pub struct Invocation<'a> {
    pub binary: PathBuf,
    /// The subcommand and the rest, as written.
    pub arguments: &'a str,
}

impl Program {
    pub fn current() -> Result<Self> {
        let path = std::env::current_exe().map_err(files::failed("find", Path::new("this program")))?;
        // Such a folder goes with npx's cache, a project's dependencies, or a version of Node.
        let is_packaged = path.iter().any(|folder| folder == "node_modules" || folder == "@carrycost");
        let kept_path = is_packaged.then(|| text_of(&kept_path()?)).transpose()?;
        Ok(Self { path: text_of(&path)?, kept_path })
    }

    /// This binary and the place for its copy, if it is in a folder that may vanish.
    pub fn to_keep(&self) -> Option<(&Path, &Path)> {
        Some((self.path.as_ref(), self.kept_path.as_ref()?.as_ref()))
    }

    pub fn command(&self, arguments: &str) -> Result<String> {
        let path = self.lasting_path();
        let path = if cfg!(windows) { quoting::with_slashes(&path) } else { path };
        Ok(format!("{} {arguments}", quoting::program(&path)))
    }

    /// The path that it was started by. A package manager keeps its link over an upgrade, and removes what that led to.
    pub fn lasting_path(&self) -> String {
        if let Some(kept) = &self.kept_path {
            return kept.clone();
        }
        let typed = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        let folders =
            std::env::var_os("PATH").filter(|_| typed.components().count() == 1).unwrap_or_default();
        let found = std::env::split_paths(&folders).map(|folder| folder.join(&typed));
        let target = std::fs::canonicalize(&self.path).ok();
        (found.filter(|link| std::fs::canonicalize(link).ok() == target))
            .find_map(|link| std::path::absolute(link).ok()?.into_os_string().into_string().ok())
            .filter(|link| self.is_named_by(link))
            .unwrap_or_else(|| self.path.clone())
    }

    pub fn is_named_by(&self, binary: &str) -> bool {
        let name = Path::new(binary).file_name().unwrap_or_default();
        name == "carrycost" || name == "carrycost.exe" || Some(name) == Path::new(&self.path).file_name()
    }

    /// Takes `command` apart if it starts with carrycost's `subcommand`.
    pub fn invocation<'a>(&self, command: &'a str, subcommand: &str) -> Option<Invocation<'a>> {
        command.match_indices(' ').find_map(|(space, _)| {
            let arguments = &command[space + 1..];
            let [binary] = <[String; 1]>::try_from(shlex::split(&command[..space])?).ok()?;
            (self.is_named_by(&binary) && arguments.split(' ').next() == Some(subcommand))
                .then(|| Invocation { binary: binary.into(), arguments })
        })
    }
}

/// Where a binary that came in an npm package is copied to.
pub fn kept_path() -> Result<PathBuf> {
    Ok(places::data()?.join("bin").join(format!("carrycost{}", std::env::consts::EXE_SUFFIX)))
}

fn text_of(path: &Path) -> Result<String> {
    let unusable = || Error::Refused(format!("{} is not UTF-8; move the program", path.display()));
    path.to_str().map(str::to_owned).ok_or_else(unusable)
}

/// One word for a POSIX shell.
pub fn quoted(word: &str) -> Result<String> {
    let quoted = shlex::try_quote(word);
    quoted.map(String::from).map_err(|error| Error::cannot(format!("quote {word:?}"), error))
}
