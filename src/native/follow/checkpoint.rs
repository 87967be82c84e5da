//! Saves a follower between runs. A checkpoint is a cache: any doubt about it means reading afresh.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::archive::{self, ArchiveFile, Edition};
use super::file_archive::{self, ArchivedFiles};
use super::{Pace, follower_of, refresh};
use crate::context::held_files::HeldFiles;
use crate::discovery::{Bookmarks, Extent, Follower, Progress};
use crate::host::CacheKind;
use crate::native::fs::machine::Machine;
use crate::native::fs::{cache, files};
use crate::{Error, Result, Settings};

/// With more ids than this, they move to the archive.
const MAX_REMEMBERED: usize = 128;
/// With more files than this, they move to an archive of their own.
const MAX_RECENT_FILES: usize = 256;
/// A checkpoint is padded to a multiple of this, so that the next one mostly fits in its place.
const PAGE_BYTES: usize = 4_096;
const CHECKSUM_BYTES: usize = 8;

#[derive(Serialize, Deserialize)]
struct Header {
    bookmarks: Bookmarks,
    archive: Option<Edition>,
    files: Option<Edition>,
}

/// A session brought up to date through its checkpoint. Saving takes its older ids and files from it, so it is good
/// for its status, and not for its buckets or for reading on.
pub struct Refreshed {
    pub follower: Follower,
    pub progress: Progress,
    /// Why the next run will have to read the same bytes again.
    pub unsaved: Option<Error>,
}

/// Resumes the transcript's checkpoint, reads what is new, and saves it again. It waits on no lock.
pub fn refresh_cached(path: &Path, settings: &Settings, extent: Extent, pace: Pace) -> Result<Refreshed> {
    let mut follower = follower_of(path, settings, extent);
    let mut slot = Slot::of(&follower.source().location(), settings, extent);
    if let Some(resumed) = slot.as_mut().ok().and_then(|slot| slot.load(&follower)) {
        follower = resumed;
    }
    let mut progress = refresh(&mut follower, pace)?;
    if slot.as_ref().is_ok_and(Slot::has_damaged_archive) {
        follower = follower.afresh();
        progress = refresh(&mut follower, pace)?;
    }
    let has_news = progress != Progress::Unchanged && follower.session.agent().is_some();
    let unsaved = has_news.then(|| slot?.save(&mut follower)).and_then(Result::err);
    Ok(Refreshed { follower, progress, unsaved })
}

/// Where one transcript's checkpoint lies.
struct Slot {
    file: PathBuf,
    fingerprint: u64,
    archive: Option<(Edition, Arc<ArchiveFile>)>,
    files: Option<Arc<ArchivedFiles>>,
    /// The checkpoint that was resumed, with its length.
    loaded: Option<(File, usize)>,
    is_new: bool,
}

impl Slot {
    fn of(transcript: &Path, settings: &Settings, extent: Extent) -> Result<Self> {
        // A hook and a statusline with different settings must not take turns at one file.
        let reading = postcard::to_stdvec(&(extent, settings)).unwrap_or_default();
        let name = xxh3_64_with_seed(transcript.as_os_str().as_encoded_bytes(), xxh3_64(&reading));
        let file = cache::path(CacheKind::Checkpoint, name)?;
        Ok(Self {
            file,
            fingerprint: CacheKind::Checkpoint.seed(name, &Machine),
            archive: None,
            files: None,
            loaded: None,
            is_new: true,
        })
    }

    fn has_damaged_archive(&self) -> bool {
        self.archive.as_ref().is_some_and(|(_, archive)| archive.is_damaged())
            || self.files.as_ref().is_some_and(|files| files.is_damaged())
    }

    /// What follows the checksum, if that holds.
    fn read(&mut self) -> Option<Vec<u8>> {
        let writable = File::options().read(true).write(true).open(&self.file);
        let (mut file, mut bytes) = (writable.or_else(|_| File::open(&self.file)).ok()?, Vec::new());
        self.is_new = false;
        file.read_to_end(&mut bytes).ok()?;
        cache::unsealed(&bytes, self.fingerprint)?;
        self.loaded = Some((file, bytes.len()));
        bytes.drain(..CHECKSUM_BYTES);
        Some(bytes)
    }

    fn load(&mut self, empty: &Follower) -> Option<Follower> {
        // Another refresh may have been writing it just then.
        let content = self.read().or_else(|| self.read())?;
        let (header, state): (Header, _) = postcard::take_from_bytes(&content).ok()?;
        let mut follower = empty.resumed(header.bookmarks, state)?;
        if let Some(edition) = header.archive {
            let archive = Arc::new(ArchiveFile::open(
                &self.file.with_extension(CacheKind::ArchivedIds.name()),
                edition,
            )?);
            follower.session.set_archive(Box::new(archive.clone()));
            self.archive = Some((edition, archive));
        }
        if let Some(edition) = header.files {
            let files = Arc::new(ArchivedFiles::open(
                &self.file.with_extension(CacheKind::ArchivedFiles.name()),
                edition,
            )?);
            follower.session.held_files().archive = Some(Box::new(files.clone()));
            self.files = Some(files);
        }
        Some(follower)
    }

    /// Returns the archive that the checkpoint will need.
    fn archive_files(&self, held: &mut HeldFiles) -> Result<Option<Edition>> {
        if held.recent.len() <= MAX_RECENT_FILES {
            return Ok(held.archive.as_ref().and(self.files.as_ref()).map(|files| files.edition));
        }
        let (edition, bytes) = file_archive::encode(held.all_mut());
        cache::swap_in(&self.file.with_extension(CacheKind::ArchivedFiles.name()), &bytes)?;
        held.recent.clear();
        Ok(Some(edition))
    }

    fn save(mut self, follower: &mut Follower) -> Result<()> {
        if !follower.is_resumed() {
            (self.archive, self.files) = (None, None);
        }
        if self.is_new {
            cache::remove_old_files();
        }
        let mut edition = self.archive.as_ref().map(|(edition, _)| *edition);
        if follower.session.remembered() > MAX_REMEMBERED {
            let archived = self.archive.iter().flat_map(|(_, archive)| archive.entries());
            let (merged, bytes) =
                archive::encode(archived.chain(follower.session.take_remembered()).collect());
            cache::swap_in(&self.file.with_extension(CacheKind::ArchivedIds.name()), &bytes)?;
            edition = Some(merged);
        }
        let files = self.archive_files(follower.session.held_files())?;
        if self.has_damaged_archive() {
            return fs::remove_file(&self.file).map_err(files::failed("remove", &self.file));
        }
        let header = Header { bookmarks: follower.bookmarks(), archive: edition, files };
        let mut content =
            postcard::to_stdvec(&header).map_err(|error| Error::cannot("save the checkpoint", error))?;
        content.extend(follower.session.checkpoint());
        content.resize((CHECKSUM_BYTES + content.len()).next_multiple_of(PAGE_BYTES) - CHECKSUM_BYTES, 0);
        let bytes = cache::sealed(&content, self.fingerprint);
        // Making a file and removing another would take a tenth of a refresh.
        if let Some((mut file, _)) = self.loaded.filter(|(_, length)| *length == bytes.len())
            && file.rewind().and_then(|()| file.write_all(&bytes)).is_ok()
        {
            return Ok(());
        }
        cache::swap_in(&self.file, &bytes)
    }
}
