//! Reading and replacing files, with errors that name them.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::draft::{self, Draft};
use crate::host::{Kind, Stamp};
use crate::{Error, Result};

/// Turns an I/O error into one that says "cannot `action` `path`".
pub fn failed(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::File { action, name: path.display().to_string(), source }
}

/// A file's text; none when there is no such file.
pub fn read_if_present(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        outcome => outcome.map(Some).map_err(failed("read", path)),
    }
}

/// Removes a file, unless it is gone already.
pub fn remove_if_present(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.map_err(failed("remove", path)),
    }
}

/// Creates a folder, and those above it, for the user's eyes only.
pub fn create_private_folder(folder: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(failed("create", folder))
}

/// Replaces a file so that a crash leaves either the old content or the new. A new file is private.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    replace_with(path, &|file| file.write_all(content))
}

/// The same for content that is too large to hold, which `fill` writes.
pub fn replace_with(path: &Path, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // A link stays a link, as in a dotfiles repository.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    create_private_folder(draft::folder_of(&target))?;
    let write = || {
        let mut draft = Draft::of(&target, draft::PRIVATE)?;
        fill(&mut draft.file)?;
        draft.finish()
    };
    write().map_err(failed("write", path))
}

/// Waits for the lock at `path`. It ends when the file is dropped or the process dies.
pub fn lock(path: &Path) -> Result<File> {
    path.parent().map(create_private_folder).transpose()?;
    let file = File::options().create(true).append(true).open(path).map_err(failed("open", path))?;
    file.lock().map_err(failed("lock", path))?;
    Ok(file)
}

/// The same, but gives up after `patience`.
pub fn lock_within(path: &Path, patience: Duration) -> Result<File> {
    let file = open_creating(path, File::options().append(true)).map_err(failed("open", path))?;
    let deadline = Instant::now() + patience;
    loop {
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(Duration::from_micros(500));
            }
            outcome => return outcome.map(|()| file).map_err(|error| failed("lock", path)(error.into())),
        }
    }
}

/// Opens a file, creating it and, only if they are missing, its folders.
pub fn open_creating(path: &Path, options: &mut fs::OpenOptions) -> io::Result<File> {
    match (options.create(true).open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            create_private_folder(folder).map_err(io::Error::other)?;
            options.open(path)
        }
        (outcome, _) => outcome,
    }
}

/// The last `limit` bytes of a regular file, and none before `offset` unless the file has shrunk below it.
pub fn read_tail(path: &Path, offset: u64, limit: u64) -> io::Result<Vec<u8>> {
    let length =
        Some(fs::metadata(path)?).filter(Metadata::is_file).ok_or(io::ErrorKind::InvalidInput)?.len();
    let start = length.saturating_sub(limit).max(if offset > length { 0 } else { offset });
    let (mut file, mut bytes) = (File::open(path)?, Vec::with_capacity((length - start) as usize));
    file.seek(io::SeekFrom::Start(start))?;
    file.take(length - start).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The first `limit` bytes of a regular file.
pub fn read_start(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    Some(fs::metadata(path)?).filter(Metadata::is_file).ok_or(io::ErrorKind::InvalidInput)?;
    let mut bytes = Vec::new();
    File::open(path)?.take(limit).read_to_end(&mut bytes).map(|_| bytes)
}

/// How long ago a file was changed; none if there is no such file, or its time is yet to come.
pub fn age_of(path: &Path) -> Option<Duration> {
    fs::metadata(path).ok()?.modified().ok()?.elapsed().ok()
}

/// The state of a file.
pub fn stamp_of(metadata: &Metadata) -> Stamp {
    let since_epoch = |time: io::Result<SystemTime>| time.ok()?.duration_since(UNIX_EPOCH).ok();
    #[cfg(unix)]
    let identity = std::os::unix::fs::MetadataExt::ino(metadata);
    #[cfg(not(unix))]
    let identity = 0;
    Stamp {
        kind: match metadata.file_type() {
            kind if kind.is_file() => Kind::File,
            kind if kind.is_dir() => Kind::Folder,
            _ => Kind::Special,
        },
        length: metadata.len(),
        modified: since_epoch(metadata.modified()).unwrap_or_default().as_nanos() as u64,
        created_at: since_epoch(metadata.created()).map(|time| time.as_millis() as i64),
        identity,
    }
}

/// The state of the file at `path`, if there is one.
pub fn stamp_at(path: &Path) -> Option<Stamp> {
    fs::metadata(path).ok().as_ref().map(stamp_of)
}
