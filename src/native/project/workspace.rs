//! The folder that a command runs in, and the user's overrides for it.

use std::path::Path;
use std::{fs, io};

use tempfile::NamedTempFile;

use crate::discovery::{self, CLAIM_LASTS_MS, HostWorkspace, OVERRIDES_CLAIMS};
use crate::native::fs::machine::Machine;
use crate::native::fs::{files, places};
use crate::project::{self, Overrides, path};
use crate::{Result, host};

/// How this program's claims begin. It locks each, so one that is not locked is a dead process's.
const OWN_CLAIMS: &str = "command-";

/// Changes a project's stored overrides. A file that cannot be read is left as it is.
pub fn change_overrides(root: &str, change: impl FnOnce(&mut Overrides)) -> Result<()> {
    let file = discovery::overrides_file(root, &Machine)?;
    let claims = places::data()?.join(OVERRIDES_CLAIMS);
    files::create_private_folder(&claims)?;
    let _claim = files::wait_for_turn(files::LOCK_PATIENCE, || claim_in(&claims))
        .map_err(files::failed("lock", &claims))?;
    let mut overrides = discovery::read_overrides(&file, &Machine)?;
    change(&mut overrides);
    files::replace(&file, overrides.to_json(root).as_bytes())
}

/// Tries for a turn, as [`OVERRIDES_CLAIMS`] describes. It ends when the file is dropped.
fn claim_in(folder: &Path) -> io::Result<Option<NamedTempFile>> {
    let own = NamedTempFile::with_prefix_in(OWN_CLAIMS, folder)?;
    // Until it is locked, another command can take it for a dead one's and remove it.
    if matches!(own.as_file().try_lock(), Err(fs::TryLockError::WouldBlock)) || !own.path().exists() {
        return Ok(None);
    }
    let made_at = files::stamp_of(&own.as_file().metadata()?).modified_at();
    for other in fs::read_dir(folder)? {
        let other = other?.path();
        let Some(stamp) = files::stamp_at(&other).filter(|_| other.file_name() != own.path().file_name())
        else {
            continue;
        };
        let of_command =
            host::file_name(&other).starts_with(OWN_CLAIMS).then(|| fs::File::open(&other).ok()).flatten();
        let is_dead = of_command.as_ref().is_some_and(|claim| claim.try_lock().is_ok());
        if !is_dead && stamp.modified_at().abs_diff(made_at) < CLAIM_LASTS_MS.into() {
            return Ok(None);
        }
        let _ = fs::remove_file(other);
    }
    Ok(Some(own))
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
