//! What one run of the hook or the statusline leaves for the next about a session or one of its subagents.
//! It lies in the cache: without it the hook is only more careful.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::key::{combine, key_of};
use crate::native::fs::{files, places};

pub struct Thread {
    /// The path of its files, less their extension.
    stem: Option<PathBuf>,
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
        let name = combine(key_of(session), key_of(subagent.unwrap_or_default()));
        Self { stem: places::cache().ok().map(|cache| cache.join(format!("{name:016x}"))) }
    }

    /// The size of the model's real window, which the client tells every hook but the one that needs it.
    pub fn real_window(&self) -> Option<u64> {
        self.read("window")
    }

    pub fn note_real_window(&self, tokens: u64) {
        if self.real_window() != Some(tokens) {
            self.write("window", &tokens);
        }
    }

    pub fn hold(&self) -> Option<Hold> {
        self.read("hold")
    }

    pub fn note_hold(&self, hold: &Hold) {
        self.write("hold", hold);
    }

    pub fn forget_hold(&self) {
        let _ = self.stem.as_ref().map(|stem| fs::remove_file(stem.with_extension("hold")));
    }

    fn read<T: serde::de::DeserializeOwned>(&self, extension: &str) -> Option<T> {
        let bytes = fs::read(self.stem.as_ref()?.with_extension(extension)).ok()?;
        serde_json::Deserializer::from_slice(&bytes).into_iter().next()?.ok()
    }

    /// Writes over the old value, since truncating a file makes ext4 go to the disk. A reader stops at the line's end.
    fn write(&self, extension: &str, value: &impl Serialize) {
        let (Some(stem), Ok(text)) = (&self.stem, serde_json::to_string(value)) else { return };
        let file = files::open_creating(&stem.with_extension(extension), File::options().write(true));
        let _ = file.and_then(|mut file| file.write_all((text + "\n").as_bytes()));
    }
}
