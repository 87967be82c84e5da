//! How far a file has been read, and whether what was read is still there.

use std::io::{self, SeekFrom};

use serde::{Deserialize, Serialize};

use crate::host::{Bytes, Stamp};

/// Hashing both ends of what was read finds a rewrite without reading the file again.
const SAMPLE_BYTES: u64 = 2_048;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Mark {
    pub stamp: Stamp,
    pub read: u64,
    digest: u64,
    /// The session came from a checkpoint, which leaves out an unfinished line, so it may hold less than `read`.
    #[serde(skip)]
    pub is_from_checkpoint: bool,
}

impl Mark {
    pub fn new(file: &mut dyn Bytes, stamp: Stamp, read: u64) -> io::Result<Self> {
        Ok(Self { stamp, read, digest: digest(file, read)?, is_from_checkpoint: false })
    }

    /// For a source that is read again whole after any change.
    pub fn of_whole(stamp: Stamp) -> Self {
        Self { stamp, read: stamp.length, digest: 0, is_from_checkpoint: false }
    }

    /// Whether the file has only grown since it was marked.
    pub fn still_holds(&self, file: &mut dyn Bytes, now: Stamp) -> bool {
        let grew = now.identity == self.stamp.identity && now.length > self.stamp.length;
        now == self.stamp || (grew && digest(file, self.read).is_ok_and(|digest| digest == self.digest))
    }
}

fn digest(file: &mut dyn Bytes, end: u64) -> io::Result<u64> {
    let length = end.min(SAMPLE_BYTES);
    let mut samples = [0; 2 * SAMPLE_BYTES as usize];
    for (sample, start) in samples.chunks_mut(SAMPLE_BYTES as usize).zip([0, end - length]) {
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut sample[..length as usize])?;
    }
    Ok(xxhash_rust::xxh3::xxh3_64(&samples))
}
