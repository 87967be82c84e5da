//! The stored copy of one event file, which only ever grows.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use foldhash::HashSet;

use crate::Result;
use crate::native::fs::files;

const MAX_FILE_MB: u64 = 64;

/// A file's bytes; none when there is no such file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = fs::symlink_metadata(path).and_then(|metadata| {
        // A link could lead outside the ledger, and a pipe would never end.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        if metadata.len() > MAX_FILE_MB << 20 {
            return Err(io::Error::other(format!("it is larger than {MAX_FILE_MB} MB")));
        }
        bytes.reserve_exact(metadata.len() as usize);
        File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)
    });
    match read {
        Err(error) if !is_absent(&error) => Err(files::failed("read", path)(error)),
        _ => Ok(bytes),
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

pub struct StoredCopy {
    path: PathBuf,
    /// What is stored, followed by what is to be added.
    pub bytes: Vec<u8>,
    /// How many of `bytes` are stored; none if the file could not be read, and so must be left alone.
    stored: Option<usize>,
    /// The copy's source ends in a line with no end yet.
    pub is_waiting: bool,
    /// A file that it is copied from is still there.
    pub has_source: bool,
}

impl StoredCopy {
    /// The copy at `path`, and whether it could be read.
    pub fn open(path: PathBuf) -> (Self, Result<()>) {
        let mut bytes = Vec::new();
        let outcome = read(&path).map(|stored| bytes = stored);
        let stored = outcome.is_ok().then_some(bytes.len());
        (Self { path, stored, bytes, is_waiting: false, has_source: false }, outcome)
    }

    /// Whether the copy could be read, and neither it nor its source ends in half a line.
    pub fn is_whole(&self) -> bool {
        self.stored.is_some() && !self.is_waiting && split_partial(&self.bytes).1.is_empty()
    }

    /// Takes the complete lines of `source` that it lacks, in memory.
    pub fn take(&mut self, source: &[u8]) {
        let (source, partial) = split_partial(source);
        (self.is_waiting, self.has_source) = (!bare(partial).is_empty(), true);
        if let Some(growth) = source.strip_prefix(self.bytes.as_slice()) {
            self.bytes.extend_from_slice(growth);
        } else if !self.bytes.starts_with(source) && !self.bytes.ends_with(source) {
            self.take_rewritten(source);
        }
    }

    fn take_rewritten(&mut self, source: &[u8]) {
        let (whole, torn) = split_partial(&self.bytes);
        let known: HashSet<&[u8]> = whole.lines().map(bare).collect();
        let is_new = |line: &&[u8]| !bare(line).is_empty() && !known.contains(bare(line));
        let new: Vec<&[u8]> = source.lines_with_terminator().filter(is_new).collect();
        let (new, torn) = (new.concat(), torn.to_vec());
        match new.strip_prefix(torn.as_slice()) {
            // A copy that was cut short goes on where it stopped.
            Some(rest) => self.bytes.extend_from_slice(rest),
            None if new.is_empty() => {}
            None => self.bytes.extend([b"\n", new.as_slice()].concat()),
        }
    }

    /// Appends what was taken, and returns the number of lines. The caller holds the store's lock.
    pub fn land(&mut self) -> Result<u64> {
        let Some(stored) = self.stored.filter(|&stored| stored < self.bytes.len()) else { return Ok(0) };
        let (new, folder) = (&self.bytes[stored..], self.path.parent().unwrap_or(&self.path));
        files::create_private_folder(folder)?;
        let file = File::options().create(true).append(true).open(&self.path);
        // Naming the folder makes one failure of a full disk, and not one for each task.
        file.and_then(|mut file| file.write_all(new)).map_err(files::failed("copy to", folder))?;
        self.stored = Some(self.bytes.len());
        Ok(memchr::memchr_iter(b'\n', new).count() as u64)
    }

    /// Waits for the disk. Until its source goes away, a copy that a crash undid is simply made again.
    pub fn sync(&self) -> Result<()> {
        if self.bytes.is_empty() {
            return Ok(());
        }
        let file = File::options().append(true).open(&self.path);
        file.and_then(|file| file.sync_all()).map_err(files::failed("write", &self.path))
    }
}

/// Whether every line of `source` is among those of `stored`.
pub fn is_within(source: &[u8], stored: &[u8]) -> bool {
    source == stored || {
        let known: HashSet<&[u8]> = stored.lines().map(bare).collect();
        source.lines().map(bare).all(|line| line.is_empty() || known.contains(line))
    }
}

fn split_partial(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1))
}

/// A line as it is whichever editor saved it.
fn bare(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}
