//! The folder that a command runs in, and the user's overrides for it.

use std::path::Path;

use super::files;
use super::machine::Machine;
use crate::Result;
use crate::discovery::{self, HostWorkspace};
use crate::project::{self, Overrides, path};

/// Changes a project's stored overrides. A file that cannot be read is left as it is.
pub fn change_overrides(root: &str, change: impl FnOnce(&mut Overrides)) -> Result<()> {
    let file = discovery::overrides_file(root, &Machine)?;
    let _lock = files::lock(&file.with_file_name(".lock"))?;
    let mut overrides = discovery::read_overrides(&file, &Machine)?;
    change(&mut overrides);
    files::replace(&file, overrides.to_json(root).as_bytes())
}

/// The working directory, as a canonical path.
pub fn current_directory() -> Result<String> {
    let directory =
        std::env::current_dir().map_err(files::failed("find", Path::new("the working directory")))?;
    Ok(path::canonical(&directory.to_string_lossy(), ""))
}

/// The root of the checkout that holds the canonical `directory`, or else that folder itself.
pub fn project_of(directory: &str) -> String {
    project::repository_of(directory, &HostWorkspace::new(Machine::shared())).unwrap_or(directory).to_owned()
}
