//! Every kind of file in the cache. These only save time: any doubt about one means doing its work again.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Host, Places, file_name};
use crate::Result;
use crate::base::key::combine;

/// Seeds the checksum of each file that outlives an update. Raise it when the content of such a kind changes shape.
const VERSION: u64 = 1;

macro_rules! cache_kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// A kind of cache file. Each file is named by a key and its kind's name: `00000000000000ff.stage`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum CacheKind {
            $($(#[$doc])* $kind,)*
        }

        impl CacheKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The ending of its files.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

cache_kinds! {
    /// A session as far as it has been read, by transcript and settings.
    Checkpoint = "checkpoint",
    /// The older ids of a checkpoint, under its key.
    ArchivedIds = "ids",
    /// The older held files of a checkpoint, under its key.
    ArchivedFiles = "files",
    /// The checkpoints of the sessions that have been listed, by settings.
    Shelf = "shelf",
    /// The outline of every transcript. There is one.
    Catalogue = "catalogue",
    /// The last output of the user's own statusline while it counts as slow, by command and session.
    SlowLineOutput = "beside",
    /// The payload for that statusline's next run, under the output's key.
    SlowLinePayload = "payload",
    /// A folder with a file for each request that waits for a background job, by job.
    Requests = "requests",
    /// The lock of a background process, under the key of what it works on.
    Running = "running",
    /// What has been spent of the budgets, by settings.
    Spent = "spent",
    /// Its time is when the budgets' sums were last asked for, by settings.
    SpentAsked = "asked",
    /// What a dollar takes of the five-hour window, by agent.
    QuotaRate = "quota-rate",
    /// How far a handoff has come, by session.
    Stage = "stage",
    /// The id of a session that was cleared, by agent or by the session that follows it.
    Cleared = "cleared",
    /// Whether a session's client has it open, by session.
    Presence = "presence",
    /// It exists once the user has had a notice, by notice.
    Told = "told",
    /// It exists once the allowance has been learned, by period.
    Learned = "learned",
    /// What the autopilot keeps about a session in which its plugin runs, by session.
    Steered = "steered",
}

impl CacheKind {
    /// Whether it can hold the name of a project, a branch or a session, so that forgetting removes it.
    pub fn can_hold_names(self) -> bool {
        use CacheKind::*;
        match self {
            Checkpoint | ArchivedIds | ArchivedFiles | Shelf | Catalogue | SlowLineOutput
            | SlowLinePayload | Requests | Cleared => true,
            // These sums count the calls that are being forgotten.
            Spent => true,
            Running | SpentAsked | QuotaRate | Stage | Presence | Told | Learned | Steered => false,
        }
    }

    /// Whether only the build that wrote it can read it.
    pub fn is_tied_to_build(self) -> bool {
        matches!(
            self,
            Self::Checkpoint | Self::ArchivedIds | Self::ArchivedFiles | Self::Shelf | Self::Catalogue
        )
    }

    /// The kind that a file's ending names.
    pub fn of(file: &Path) -> Option<Self> {
        let ending = file_name(file).rsplit('.').next()?;
        Self::ALL.iter().copied().find(|kind| kind.name() == ending)
    }

    /// Where its file for `key` lies.
    pub fn path(self, key: u64, host: &dyn Host) -> Result<PathBuf> {
        Ok(Places(host).cache()?.join(format!("{key:016x}.{}", self.name())))
    }

    /// Seeds the checksum of its file for `key`, so that one of another version or build fails it.
    pub fn seed(self, key: u64, host: &dyn Host) -> u64 {
        if self.is_tied_to_build() { combine(host.build(), key) } else { VERSION }
    }

    /// The bytes from which [`read`](Self::read) gives `value` back.
    pub fn encode(self, key: u64, value: &impl Serialize, host: &dyn Host) -> Vec<u8> {
        sealed(&postcard::to_stdvec(value).unwrap_or_default(), self.seed(key, host))
    }

    /// The value in its file for `key`; none if that is missing, damaged, or of another version.
    pub fn read<T: DeserializeOwned>(self, key: u64, host: &dyn Host) -> Option<T> {
        let mut bytes = Vec::new();
        host.open(&self.path(key, host).ok()?).ok()?.read_to_end(&mut bytes).ok()?;
        postcard::from_bytes(unsealed(&bytes, self.seed(key, host))?).ok()
    }
}

/// `content` behind its checksum.
pub fn sealed(content: &[u8], seed: u64) -> Vec<u8> {
    [&xxh3_64_with_seed(content, seed).to_le_bytes(), content].concat()
}

/// What follows the checksum, if that holds.
pub fn unsealed(bytes: &[u8], seed: u64) -> Option<&[u8]> {
    let (checksum, content) = bytes.split_first_chunk()?;
    (*checksum == xxh3_64_with_seed(content, seed).to_le_bytes()).then_some(content)
}
