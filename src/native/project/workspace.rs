//! The folder that a command runs in, and the user's overrides for it.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use tempfile::NamedTempFile;

use crate::discovery::{self, CLAIM_LASTS_MS, HostWorkspace, OVERRIDES_CLAIMS};
use crate::native::fs::machine::Machine;
use crate::native::fs::{files, places};
use crate::project::{self, Overrides, path};
use crate::{Result, host};

/// How this program's claims begin. It claims only under the lock, so another such claim is a dead process's.
const OWN_CLAIMS: &str = "command-";
const RETRY_AFTER: Duration = Duration::from_millis(5);

/// Changes a project's stored overrides. A file that cannot be read is left as it is.
pub fn change_overrides(root: &str, change: impl FnOnce(&mut Overrides)) -> Result<()> {
    let file = discovery::overrides_file(root, &Machine)?;
    // The first release knows only the lock, and the editor extension only the claim.
    let _lock = files::lock(&file.with_file_name(".lock"))?;
    let claims = places::data()?.join(OVERRIDES_CLAIMS);
    files::create_private_folder(&claims)?;
    let _claim = claim_in(&claims).map_err(files::failed("lock", &claims))?;
    let mut overrides = discovery::read_overrides(&file, &Machine)?;
    change(&mut overrides);
    files::replace(&file, overrides.to_json(root).as_bytes())
}

/// Waits for a turn, as [`OVERRIDES_CLAIMS`] describes. It ends when the file is dropped.
fn claim_in(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        let own = NamedTempFile::with_prefix_in(OWN_CLAIMS, folder)?;
        let made_at = files::stamp_of(&own.as_file().metadata()?).modified_at();
        let mut is_contested = false;
        for other in fs::read_dir(folder)? {
            let other = other?.path();
            let Some(stamp) = files::stamp_at(&other).filter(|_| other.file_name() != own.path().file_name())
            else {
                continue;
            };
            let is_stale = stamp.modified_at().abs_diff(made_at) >= CLAIM_LASTS_MS.into();
            if is_stale || host::file_name(&other).starts_with(OWN_CLAIMS) {
                let _ = fs::remove_file(other);
            } else {
                is_contested = true;
            }
        }
        if !is_contested {
            return Ok(own);
        }
        drop(own);
        std::thread::sleep(RETRY_AFTER);
    }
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
