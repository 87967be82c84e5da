//! A file's next content, written beside it and then put in its place in one step.
//!
//! A process that is killed cannot clean up, and the folder may be the user's repository. So on Linux a draft has
//! no name until it is whole, and everywhere the next writer removes the drafts that were left behind.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::{Builder, TempPath};

const PREFIX: &str = ".carrycost-";
const SUFFIX: &str = ".draft";
/// A writer locks its draft within this time of making it.
const TIME_TO_LOCK: Duration = Duration::from_secs(60);

/// For the owner's eyes only.
pub const PRIVATE: u32 = 0o600;

pub struct Draft<'a> {
    /// Locked for as long as its writer lives.
    pub file: File,
    target: &'a Path,
    name: Option<TempPath>,
}

fn names() -> Builder<'static, 'static> {
    let mut names = Builder::new();
    names.prefix(PREFIX).suffix(SUFFIX);
    names
}

impl<'a> Draft<'a> {
    /// A draft of `target`, with its permissions. If it is new they are `mode`, less the umask.
    pub fn of(target: &'a Path, mode: u32) -> io::Result<Self> {
        let draft = Self::with_mode(target, mode)?;
        if let Ok(existing) = fs::metadata(target) {
            draft.file.set_permissions(existing.permissions())?;
        }
        Ok(draft)
    }

    /// A draft of `target` whose permissions are `mode`, less the umask, whatever they are now.
    pub fn with_mode(target: &'a Path, mode: u32) -> io::Result<Self> {
        let folder = folder_of(target);
        remove_abandoned(folder);
        let (file, name) = match nameless::create_in(folder, mode) {
            Ok(file) => (file, None),
            Err(_) => {
                #[cfg_attr(not(unix), allow(unused_mut))]
                let mut names = names();
                #[cfg(unix)]
                names.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
                let (file, name) = names.tempfile_in(folder)?.into_parts();
                (file, Some(name))
            }
        };
        // Where there are no locks, no draft is taken for abandoned either.
        let _ = file.try_lock();
        Ok(Self { file, target, name })
    }

    /// Waits for the disk, and then takes the place of its target.
    pub fn finish(self) -> io::Result<()> {
        let folder = folder_of(self.target);
        self.file.sync_all()?;
        let name = match self.name {
            Some(name) => name,
            None => names().make_in(folder, |name| nameless::link(&self.file, name))?.into_temp_path(),
        };
        name.persist(self.target)?;
        if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft =
            entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        let Some(draft) = is_draft.then(|| entry.metadata().ok()).flatten().filter(fs::Metadata::is_file)
        else {
            continue;
        };
        let age = draft.modified().ok().and_then(|time| time.elapsed().ok());
        let was_locked = draft.len() > 0 || age > Some(TIME_TO_LOCK);
        if was_locked && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    /// Fails on a file system without such files, and without the `/proc` through which one gets its name.
    pub fn create_in(folder: &Path, mode: u32) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from_raw_mode(mode))?);
        std::fs::symlink_metadata(handle(&file)).map(|_| file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create_in(_: &Path, _: u32) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
