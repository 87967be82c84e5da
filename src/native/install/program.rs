//! Writing shell commands that run this binary, and recognising them later.

use std::path::{Path, PathBuf};

use crate::native::files;
use crate::{Error, Result};

/// This binary.
pub struct Program {
    /// With every link followed.
    path: String,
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
        let unusable = || Error::Refused(format!("{} is not UTF-8; move the program", path.display()));
        Ok(Self { path: path.to_str().ok_or_else(unusable)?.to_owned() })
    }

    pub fn command(&self, arguments: &str) -> Result<String> {
        Ok(format!("{} {arguments}", quoted(&self.lasting_path())?))
    }

    /// The path that it was started by. A package manager keeps its link over an upgrade, and removes what that led to.
    pub fn lasting_path(&self) -> String {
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

pub fn quoted(word: &str) -> Result<String> {
    let quoted = shlex::try_quote(word);
    quoted.map(String::from).map_err(|error| Error::Refused(format!("cannot quote {word:?}: {error}")))
}
