//! Finds what a segment reads again of the files that the one before it held.

use crate::base::key::{KeySet, key_of};
use crate::context::arrivals::{Arrival, Kind};
use crate::project::path;

#[derive(Default)]
pub(super) struct Rereads {
    held_before: KeySet,
    held: KeySet,
    /// The tokens that the latest call gained from such files.
    pub tokens: u64,
    /// Whether every tool that it answers read one.
    pub is_all: bool,
}

impl Rereads {
    pub fn open_segment(&mut self) {
        *self = Self { held_before: std::mem::take(&mut self.held), ..Self::default() };
    }

    /// Takes in what one call's prompt gained, scaled down to the `growth` that was measured.
    pub fn take_in(&mut self, arrivals: &[Arrival], growth: u64, bytes_per_token: f64) {
        let (mut tools, mut rereads, mut reread_bytes, mut bytes, mut has_other_file) = (0, 0, 0, 0, false);
        for arrival in arrivals {
            bytes += arrival.bytes;
            if let Kind::Output = arrival.kind {
                tools += 1;
                continue;
            }
            let file = key_of(&path::comparable(&arrival.name));
            let is_read = matches!(arrival.kind, Kind::Read { .. } | Kind::Lines { .. });
            if is_read && self.held_before.contains(&file) {
                (rereads, reread_bytes) = (rereads + 1, reread_bytes + arrival.bytes);
            } else {
                has_other_file = true;
            }
            // A search shows a few lines, which is not to hold the file.
            if !matches!(arrival.kind, Kind::Hit { .. }) {
                self.held.insert(file);
            }
        }
        let tokens_per_byte = (1.0 / bytes_per_token).min(growth as f64 / bytes.max(1) as f64);
        self.tokens = (reread_bytes as f64 * tokens_per_byte) as u64;
        self.is_all = tools > 0 && rereads >= tools && !has_other_file;
    }
}
