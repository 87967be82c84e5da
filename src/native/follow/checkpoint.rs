//! Saves a follower between runs. A checkpoint is a cache: any doubt about it means reading afresh.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::archive::{self, ArchiveFile, Edition};
use super::mark::Mark;
use super::{Extent, Follower, Pace, Progress};
use crate::native::files::{self, Stamp};
use crate::native::places;
use crate::native::workspace::Consulted;
use crate::{Error, Result, Settings};

/// With more ids than this, they move to the archive.
const MAX_REMEMBERED: usize = 128;
/// A checkpoint is padded to a multiple of this, so that the next one mostly fits in its place.
const PAGE_BYTES: usize = 4_096;
/// Claude Code deletes transcripts of this age by default.
const KEEP_FOR: Duration = Duration::from_secs(30 * 86_400);

#[derive(Serialize, Deserialize)]
struct Header {
    marks: BTreeMap<String, Mark>,
    consulted: Consulted,
    archive: Option<Edition>,
}

/// A session brought up to date through its checkpoint.
pub struct Refreshed {
    pub follower: Follower,
    pub progress: Progress,
    /// Why the next run will have to read the same bytes again.
    pub unsaved: Option<Error>,
}

/// Resumes the transcript's checkpoint, reads what is new, and saves it again. It waits on no lock.
pub fn refresh_cached(path: &Path, settings: &Settings, extent: Extent, pace: Pace) -> Result<Refreshed> {
    let mut follower = Follower::new(path, settings, extent);
    let mut slot = Slot::of(&follower);
    if let Some(resumed) = slot.as_mut().ok().and_then(|slot| slot.load(&follower)) {
        follower = resumed;
    }
    let mut progress = follower.refresh(pace)?;
    if slot.as_ref().is_ok_and(Slot::has_damaged_archive) {
        follower.start_over();
        progress = follower.refresh(pace)?;
    }
    let has_news = progress != Progress::Unchanged && follower.session.agent().is_some();
    let unsaved = has_news.then(|| slot?.save(&mut follower)).and_then(Result::err);
    Ok(Refreshed { follower, progress, unsaved })
}

/// Where one transcript's checkpoint lies.
struct Slot {
    file: PathBuf,
    /// Seeds the checksum, so that another build's checkpoint or one made under other settings fails it.
    fingerprint: u64,
    archive: Option<(Edition, Arc<ArchiveFile>)>,
    /// The checkpoint that was resumed, with its length.
    loaded: Option<(File, usize)>,
    is_new: bool,
}

impl Slot {
    fn of(follower: &Follower) -> Result<Self> {
        // A hook and a statusline with different settings must not take turns at one file.
        let reading = postcard::to_stdvec(&(follower.extent as u8, &follower.settings)).unwrap_or_default();
        let name = xxh3_64_with_seed(follower.path.as_os_str().as_encoded_bytes(), xxh3_64(&reading));
        let build = std::env::current_exe().ok().and_then(|program| Stamp::at(&program));
        let inputs = postcard::to_stdvec(&(env!("CARGO_PKG_VERSION"), build, name));
        let file = places::cache()?.join(format!("{name:016x}.checkpoint"));
        Ok(Self {
            file,
            fingerprint: xxh3_64(&inputs.unwrap_or_default()),
            archive: None,
            loaded: None,
            is_new: true,
        })
    }

    fn has_damaged_archive(&self) -> bool {
        self.archive.as_ref().is_some_and(|(_, archive)| archive.is_damaged())
    }

    /// What follows the checksum, if that holds.
    fn read(&mut self) -> Option<Vec<u8>> {
        let writable = File::options().read(true).write(true).open(&self.file);
        let (mut file, mut bytes) = (writable.or_else(|_| File::open(&self.file)).ok()?, Vec::new());
        self.is_new = false;
        file.read_to_end(&mut bytes).ok()?;
        let (checksum, content) = bytes.split_first_chunk()?;
        (*checksum == xxh3_64_with_seed(content, self.fingerprint).to_le_bytes()).then_some(())?;
        self.loaded = Some((file, bytes.len()));
        bytes.drain(..8);
        Some(bytes)
    }

    fn load(&mut self, empty: &Follower) -> Option<Follower> {
        // Another refresh may have been writing it just then.
        let content = self.read().or_else(|| self.read())?;
        let (header, state): (Header, _) = postcard::take_from_bytes(&content).ok()?;
        let mut follower = Follower::new(&empty.path, &empty.settings, empty.extent);
        follower.session = follower.session.resume(state)?;
        if let Some(edition) = header.archive {
            let archive = Arc::new(ArchiveFile::open(&self.file.with_extension("ids"), edition)?);
            follower.session.set_archive(Box::new(archive.clone()));
            self.archive = Some((edition, archive));
        }
        *follower.disk.consulted() = header.consulted;
        (follower.marks, follower.resumed) = (header.marks, true);
        Some(follower)
    }

    fn save(mut self, follower: &mut Follower) -> Result<()> {
        self.archive.take_if(|_| !follower.resumed);
        if let Some(folder) = self.file.parent().filter(|_| self.is_new) {
            files::create_private_folder(folder)?;
            remove_old_files(folder);
        }
        let mut edition = self.archive.as_ref().map(|(edition, _)| *edition);
        if follower.session.remembered() > MAX_REMEMBERED {
            let archived = self.archive.iter().flat_map(|(_, archive)| archive.entries());
            let (merged, bytes) =
                archive::encode(archived.chain(follower.session.take_remembered()).collect());
            if self.has_damaged_archive() {
                return fs::remove_file(&self.file).map_err(files::failed("remove", &self.file));
            }
            swap_in(&self.file.with_extension("ids"), &bytes)?;
            edition = Some(merged);
        }
        let consulted = follower.disk.consulted().clone();
        let header = Header { marks: follower.marks.clone(), consulted, archive: edition };
        let mut bytes =
            postcard::to_extend(&header, vec![0; 8]).map_err(|error| Error::Refused(error.to_string()))?;
        bytes.extend(follower.session.checkpoint());
        bytes.resize(bytes.len().next_multiple_of(PAGE_BYTES), 0);
        let checksum = xxh3_64_with_seed(&bytes[8..], self.fingerprint);
        bytes[..8].copy_from_slice(&checksum.to_le_bytes());
        // Making a file and removing another would take a tenth of a refresh.
        if let Some((mut file, _)) = self.loaded.filter(|(_, length)| *length == bytes.len())
            && file.rewind().and_then(|()| file.write_all(&bytes)).is_ok()
        {
            return Ok(());
        }
        swap_in(&self.file, &bytes)
    }
}

/// Replaces a file atomically without waiting for the disk; after a crash its checksum decides.
fn swap_in(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        draft.as_file().write_all(bytes)?;
        // A rename over a file makes ext4 start writing at once, which costs more than all the rest of a refresh.
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if renameat_with(CWD, draft.path(), CWD, path, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        draft.persist(path).map(drop).map_err(|refusal| refusal.error)
    };
    write().map_err(files::failed("write", path))
}

fn remove_old_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if age > Some(KEEP_FOR) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
