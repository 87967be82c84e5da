//! Finds what a session reads again of the files that it has held.

use serde::{Deserialize, Serialize};

use crate::base::key::{Key, key_of};
use crate::context::arrivals::{Arrival, Kind};
use crate::project::path;
use crate::record::ToolTally;

/// Further files are not remembered, so that a checkpoint stays small.
const MAX_FILES: usize = 5_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Rereads {
    /// In the order of their keys, each with whether an earlier segment held it.
    files: Vec<(Key, bool)>,
}

impl Rereads {
    pub fn open_segment(&mut self) {
        for (_, was_held_before) in &mut self.files {
            *was_held_before = true;
        }
    }

    /// Adds to `tally` what one call's prompt gained, scaled down to the `growth` that was measured.
    pub fn take_in(
        &mut self,
        arrivals: &[Arrival],
        growth: u64,
        bytes_per_token: f64,
        tally: &mut ToolTally,
    ) {
        let (mut tools, mut rereads, mut reread_bytes, mut bytes, mut has_other_file) = (0, 0, 0, 0, false);
        // A search shows a few lines, which is not to hold the file. They count as its tool's output.
        for arrival in arrivals.iter().filter(|arrival| !matches!(arrival.kind, Kind::Hit { .. })) {
            if let Kind::Output = arrival.kind {
                (tools, bytes) = (tools + 1, bytes + arrival.with_hits);
                continue;
            }
            bytes += arrival.bytes;
            let file = key_of(&path::comparable(&arrival.name));
            let place = self.files.binary_search_by_key(&file, |(key, _)| *key);
            let is_repeated = place.is_ok() && matches!(arrival.kind, Kind::Read { .. } | Kind::Lines { .. });
            tally.repeated_reads = tally.repeated_reads.saturating_add(is_repeated.into());
            if is_repeated && place.is_ok_and(|place| self.files[place].1) {
                (rereads, reread_bytes) = (rereads + 1, reread_bytes + arrival.bytes);
            } else {
                has_other_file = true;
            }
            if let Err(place) = place
                && self.files.len() < MAX_FILES
            {
                self.files.insert(place, (file, false));
            }
        }
        let tokens_per_byte = (1.0 / bytes_per_token).min(growth as f64 / bytes.max(1) as f64);
        tally.reread_tokens = (reread_bytes as f64 * tokens_per_byte) as u32;
        tally.only_reread = tools > 0 && rereads >= tools && !has_other_file;
    }
}
