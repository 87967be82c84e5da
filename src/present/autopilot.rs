//! What the autopilot has done, in words.

use crate::base::text::{self, counted, dollars};
use crate::state::receipts::Total;

impl Total {
    /// How often it compacted in `period`, and what that came to.
    pub fn in_words(&self, period: &str) -> String {
        let count = format!("{} {period}", counted(self.compactions as u64, "time"));
        let money =
            format!("about {} {}", dollars(self.net.abs()), if self.net < 0.0 { "lost" } else { "saved" });
        match self.unpriced {
            _ if self.compactions == 0 => format!("No compaction {period}."),
            0 => format!("Compacted {count}, {money}."),
            all if all == self.compactions => format!("Compacted {count}, at an unknown price."),
            some => format!(
                "Compacted {count}, {money}, not counting {} at an unknown price.",
                text::count(some as u64)
            ),
        }
    }
}
