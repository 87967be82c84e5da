//! Generated transcripts, for trying carrycost on a machine with no agent: one session, and a month of them.

mod claude;
mod codex;
mod dice;
mod month;

use claude::{Script, Setup};
pub use month::{Generated, month};
use serde_json::Value;

const MODELS: [&str; 2] = ["claude-sonnet-4-6", "claude-opus-4-6"];
/// Each request, the minutes away before it, and the calls that it takes.
const REQUESTS: [(&str, i64, u32); 14] = [
    ("Find out how the cart computes its total.", 0, 12),
    ("Add percentage discount codes.", 2, 19),
    ("Cover them with tests.", 3, 14),
    ("The tax test fails now. Why?", 1, 17),
    ("Store the codes in the database.", 75, 16),
    ("Apply a code at checkout.", 2, 15),
    ("Show the discount in the web cart.", 4, 18),
    ("Rounding is off by a cent on three items.", 2, 13),
    ("Let codes expire.", 6, 16),
    ("Stop two codes from stacking.", 95, 17),
    ("Trace why checkout got slower.", 3, 15),
    ("Fix the query that you found.", 2, 12),
    ("Update the pricing docs.", 5, 9),
    ("Run everything once more and tidy up.", 2, 11),
];
const COMPACTS_BEFORE: usize = 4;
const ASKS_A_SUBAGENT_IN: [usize; 2] = [3, 10];

/// One Claude Code session as JSON lines, with its last row at `end`, in Unix milliseconds.
///
/// An agent adds discounts to a shop: it reads, edits and tests, compacts once, loses its cache over
/// two breaks, asks a subagent twice, and switches model.
pub fn transcript(end: i64) -> String {
    let mut script = Script::new(Setup::default());
    for (index, (request, minutes_away, calls)) in REQUESTS.into_iter().enumerate() {
        if index == COMPACTS_BEFORE {
            script.compact();
        }
        script.model = MODELS[usize::from(index >= 2)];
        script.prompt(request, minutes_away);
        if ASKS_A_SUBAGENT_IN.contains(&index) {
            script.subagent();
        }
        script.answer(calls, index as u64);
    }
    script.ending_at(end)
}

/// Rows with their clocks as JSON lines, moved in time so that the last is at `end`.
fn stamped(rows: Vec<(i64, Value)>, end: i64) -> String {
    let last = rows.last().map_or(0, |(clock, _)| *clock);
    let line = |(clock, mut row): (i64, Value)| {
        row["timestamp"] = crate::base::rfc3339::format(end.saturating_add(clock - last)).into();
        row.to_string() + "\n"
    };
    rows.into_iter().map(line).collect()
}
