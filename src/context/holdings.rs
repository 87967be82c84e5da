//! The tokens that each file, skill and tool holds in one segment, and the rent paid on them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::arrivals::{Arrival, Kind};
use super::held_files::HeldFiles;
use super::holding::{File, Holding};
use crate::base::key::key_of;
use crate::project::{Inclusion, path};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Holdings {
    pub files: HeldFiles,
    pub tools: BTreeMap<String, Holding>,
    /// Copies of files that a later read or write replaced. They stay in the context.
    pub superseded: Holding,
    pub file_tokens: u64,
    pub included_tokens: u64,
    /// Dollars that one token has paid since the segment began. Rent is charged from it when asked for.
    pub rent_index: f64,
}

impl Holdings {
    /// Takes in what one call's prompt gained, scaled down to the `growth` that was measured.
    pub fn take_in(
        &mut self,
        arrivals: Vec<Arrival>,
        growth: u64,
        bytes_per_token: f64,
        mut inclusion_of: impl FnMut(&str) -> Inclusion,
    ) {
        let bytes: u64 = arrivals.iter().map(|arrival| arrival.bytes).sum();
        let tokens_per_byte = (1.0 / bytes_per_token).min(growth as f64 / bytes.max(1) as f64);
        let in_tokens = |bytes: u64| (bytes as f64 * tokens_per_byte) as u64;
        for Arrival { name, kind, bytes, tick, .. } in arrivals {
            if let Kind::Output = kind {
                let tool = self.tools.entry(name).or_default();
                tool.uses += 1;
                tool.resize(tool.tokens + in_tokens(bytes), self.rent_index);
                continue;
            }
            let file = self.files.get_or_insert(key_of(&path::comparable(&name)), || {
                let inclusion = inclusion_of(&name);
                File::new(name, inclusion, tick)
            });
            let before = file.holding.tokens;
            let after = file.take_in(kind, in_tokens(bytes), in_tokens);
            file.holding.resize(after, self.rent_index);
            file.holding.uses += u32::from(file.holding.uses == 0 || file.last_tick != tick);
            file.last_tick = tick;
            self.file_tokens = self.file_tokens + after - before;
            if file.inclusion.is_included() {
                self.included_tokens = self.included_tokens + after - before;
            }
            let replaced = (before + in_tokens(bytes)).saturating_sub(after);
            self.superseded.resize(self.superseded.tokens + replaced, self.rent_index);
        }
    }

    /// Lets go of the files that were first read after `tick`.
    pub fn rewind(&mut self, tick: u64) {
        for (_, file) in self.files.all_mut().extract_if(.., |_, file| file.first_tick > tick) {
            self.file_tokens -= file.holding.tokens;
            self.included_tokens -= if file.inclusion.is_included() { file.holding.tokens } else { 0 };
        }
    }
}
