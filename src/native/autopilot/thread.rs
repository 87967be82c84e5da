//! What one run of the hook or the statusline leaves for the next about a session or one of its subagents.
//! It lies in the cache: without it the hook is only more careful.

use std::fs::{self, File};
use std::io::Write;

use serde::{Deserialize, Serialize};

use crate::base::key::{combine, key_of};
use crate::host::CacheKind;
use crate::native::fs::{cache, files};

pub struct Thread {
    /// Names its files.
    key: u64,
}

/// The latest compaction that was held back, until a tool shows that the call after it went through.
#[derive(Serialize, Deserialize)]
pub struct Hold {
    /// Names the client's process and the prompt that it was working on, if it tells both.
    pub turn: Option<String>,
    /// In Unix milliseconds.
    pub at: i64,
    /// The transcript's length in bytes.
    pub length: u64,
}

impl Thread {
    pub fn new(session: &str, subagent: Option<&str>) -> Self {
        Self { key: combine(key_of(session), key_of(subagent.unwrap_or_default())) }
    }

    /// The size of the model's real window, which the client tells every hook but the one that needs it.
    pub fn real_window(&self) -> Option<u64> {
        self.read(CacheKind::Window)
    }

    pub fn note_real_window(&self, tokens: u64) {
        if self.real_window() != Some(tokens) {
            self.write(CacheKind::Window, &tokens);
        }
    }

    pub fn hold(&self) -> Option<Hold> {
        self.read(CacheKind::Hold)
    }

    pub fn note_hold(&self, hold: &Hold) {
        self.write(CacheKind::Hold, hold);
    }

    pub fn forget_hold(&self) {
        let _ = cache::path(CacheKind::Hold, self.key).map(fs::remove_file);
    }

    fn read<T: serde::de::DeserializeOwned>(&self, kind: CacheKind) -> Option<T> {
        let bytes = fs::read(cache::path(kind, self.key).ok()?).ok()?;
        serde_json::Deserializer::from_slice(&bytes).into_iter().next()?.ok()
    }

    /// Writes over the old value, since truncating a file makes ext4 go to the disk. A reader stops at the line's end.
    fn write(&self, kind: CacheKind, value: &impl Serialize) {
        let (Ok(path), Ok(text)) = (cache::path(kind, self.key), serde_json::to_string(value)) else {
            return;
        };
        let file = files::open_creating(&path, File::options().write(true));
        let _ = file.and_then(|mut file| file.write_all((text + "\n").as_bytes()));
    }
}
