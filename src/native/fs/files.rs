//! Reading, replacing and locking files, with errors that name them.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::clock;
use super::draft::{self, Draft};
use crate::host::{Kind, Stamp};
use crate::{Error, Result};

/// How long [`lock`] waits. Its holders only read and replace small files.
pub const LOCK_PATIENCE: Duration = Duration::from_secs(60);
const SHORTEST_PAUSE: Duration = Duration::from_micros(500);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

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

/// Replaces a file as [`replace`] does, with content that is too large to hold, which `fill` writes.
pub fn replace_with(path: &Path, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // A link stays a link, as in a dotfiles repository.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    create_private_folder(draft::folder_of(&target))?;
    let write = || {
        let mut draft = Draft::of(&target)?;
        if let Ok(existing) = fs::metadata(&target) {
            draft.file.set_permissions(existing.permissions())?;
        }
        fill(&mut draft.file)?;
        draft.finish()
    };
    write().map_err(failed("write", path))
}

/// Takes the lock at `path`, or gives up after a minute. It ends when the file is dropped or the process dies.
pub fn lock(path: &Path) -> Result<File> {
    lock_within(path, LOCK_PATIENCE)
}

/// Takes the lock at `path`, or gives up after `patience`.
pub fn lock_within(path: &Path, patience: Duration) -> Result<File> {
    lock_by(path, patience, File::try_lock)
}

/// Takes the lock at `path` by `try_lock`, which may ask for a shared one, or gives up after `patience`.
pub fn lock_by(
    path: &Path,
    patience: Duration,
    mut try_lock: impl FnMut(&File) -> std::result::Result<(), TryLockError>,
) -> Result<File> {
    let file = open_creating(path, File::options().read(true).append(true)).map_err(failed("open", path))?;
    let attempt = || match try_lock(&file) {
        Err(TryLockError::WouldBlock) => Ok(None),
        outcome => Ok(Some(outcome?)),
    };
    wait_for_turn(patience, attempt).map(|()| file).map_err(failed("lock", path))
}

/// Repeats `attempt` until it gives something, or `patience` is over.
pub fn wait_for_turn<T>(
    patience: Duration,
    mut attempt: impl FnMut() -> io::Result<Option<T>>,
) -> io::Result<T> {
    let start = Instant::now();
    loop {
        if let Some(turn) = attempt()? {
            return Ok(turn);
        }
        if start.elapsed() >= patience {
            let reason = "another process holds it. Try again, or end that process";
            return Err(io::Error::new(io::ErrorKind::WouldBlock, reason));
        }
        // Pauses of one length would keep two who withdraw for each other in step.
        let share = f64::from(getrandom::u32().unwrap_or(u32::MAX)) / f64::from(u32::MAX);
        std::thread::sleep(SHORTEST_PAUSE + (start.elapsed() / 4).min(LONGEST_PAUSE).mul_f64(share));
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
    let changed_at = stamp_at(path)?.modified_at();
    u64::try_from(clock::now() - changed_at).ok().map(Duration::from_millis)
}

/// The state of a file.
pub fn stamp_of(metadata: &Metadata) -> Stamp {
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
        modified: metadata.modified().map_or(0, clock::nanoseconds_of),
        created_at: metadata.created().ok().map(|time| (clock::nanoseconds_of(time) / 1_000_000) as i64),
        identity,
    }
}

/// The state of the file at `path`, if there is one.
pub fn stamp_at(path: &Path) -> Option<Stamp> {
    fs::metadata(path).ok().as_ref().map(stamp_of)
}
