//! A generated Claude Code session, for trying carrycost on a machine with no agent.
//!
//! An agent adds discounts to a shop: it reads, edits and tests, compacts once, loses its cache over
//! two breaks, asks a subagent twice, and switches model.

use serde_json::{Value, json};

const PROJECT: &str = "/home/dev/shop";
const MODELS: [&str; 2] = ["claude-sonnet-4-6", "claude-opus-4-6"];
const BYTES_PER_TOKEN: u64 = 3;
const FILES: [(&str, u64); 14] = [
    ("src/cart/pricing.rs", 420),
    ("src/cart/mod.rs", 260),
    ("src/checkout/order.rs", 380),
    ("src/cart/discount.rs", 190),
    ("tests/checkout.rs", 340),
    ("src/checkout/tax.rs", 150),
    ("src/db/schema.rs", 230),
    ("web/src/Cart.tsx", 280),
    ("web/src/api.ts", 120),
    ("docs/pricing.md", 90),
    ("migrations/0042_discounts.sql", 40),
    ("tests/fixtures/orders.json", 900),
    ("Cargo.toml", 45),
    ("/tmp/checkout-trace.log", 700),
];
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

/// The session as JSON lines, with its last row at `end`, in Unix milliseconds.
pub fn transcript(end: i64) -> String {
    let mut script = Script { context: 21_400, seed: 7, ..Script::default() };
    for (index, (request, minutes_away, calls)) in REQUESTS.into_iter().enumerate() {
        if index == COMPACTS_BEFORE {
            script.compact();
        }
        script.clock += minutes_away * 60_000;
        script.cached = if minutes_away > 60 { script.cached.min(14_000) } else { script.cached };
        script.model = MODELS[usize::from(index >= 2)];
        script.row(json!({"type": "user", "message": {"role": "user", "content": request}}));
        if ASKS_A_SUBAGENT_IN.contains(&index) {
            script.subagent();
        }
        (1..calls).for_each(|_| script.work(index as u64));
        script.call(json!({"type": "text", "text": "Done."}));
    }
    let stamped = |(clock, mut row): (i64, Value)| {
        row["timestamp"] = crate::rfc3339::format(end.saturating_add(clock - script.clock)).into();
        row.to_string() + "\n"
    };
    script.rows.into_iter().map(stamped).collect()
}

#[derive(Default)]
struct Script {
    rows: Vec<(i64, Value)>,
    clock: i64,
    model: &'static str,
    context: u64,
    cached: u64,
    seed: u64,
}

impl Script {
    fn draw(&mut self, below: u64) -> u64 {
        self.seed = crate::key::combine(self.seed, below);
        self.seed % below
    }

    fn row(&mut self, mut row: Value) {
        let number = self.rows.len();
        let is_root = number == 0 || row["type"] == "system";
        row["parentUuid"] = if is_root { Value::Null } else { format!("row-{}", number - 1).into() };
        row["uuid"] = format!("row-{number}").into();
        row["sessionId"] = "demo".into();
        row["cwd"] = PROJECT.into();
        self.clock += 2_000 + self.draw(14_000) as i64;
        self.rows.push((self.clock, row));
    }

    fn reply(&mut self, model: &str, block: Value, usage: Value, is_sidechain: bool) {
        let id = format!("msg-{}", self.rows.len());
        let message =
            json!({"id": id, "role": "assistant", "model": model, "content": [block], "usage": usage});
        self.row(json!({"type": "assistant", "isSidechain": is_sidechain, "message": message}));
    }

    fn call(&mut self, block: Value) {
        let (written, output) = (self.context - self.cached, 150 + self.draw(700));
        let usage = json!({
            "input_tokens": 3, "cache_read_input_tokens": self.cached, "cache_creation_input_tokens": written,
            "cache_creation": {"ephemeral_1h_input_tokens": written}, "output_tokens": output,
        });
        self.reply(self.model, block, usage, false);
        self.cached = self.context;
        self.context += output;
    }

    fn tool(&mut self, name: &str, input: Value, lines: u64) {
        let id = format!("tool-{}", self.rows.len());
        self.call(json!({"type": "tool_use", "id": id, "name": name, "input": input}));
        let output: String =
            (1..=lines).map(|line| format!("{line}\tlet total = subtotal - discount;\n")).collect();
        self.context += output.len() as u64 / BYTES_PER_TOKEN + 20;
        let block = json!({"type": "tool_result", "tool_use_id": id, "content": output});
        self.row(json!({"type": "user", "message": {"role": "user", "content": [block]}}));
    }

    /// One step of a request. Later requests reach further into the project.
    fn work(&mut self, request: u64) {
        let (file, lines) = FILES[self.draw((4 + request).min(FILES.len() as u64)) as usize];
        let file_path = crate::project::path::joined(PROJECT, file);
        let length = 10 + self.draw(70);
        match self.draw(20) {
            0..4 => self.tool("Read", json!({"file_path": file_path}), lines),
            4..6 => self.tool("Read", json!({"file_path": file_path, "offset": length, "limit": 30}), 30),
            6..12 => {
                let (old, new) = ("total".repeat(20), "total".repeat(length as usize));
                self.tool("Edit", json!({"file_path": file_path, "old_string": old, "new_string": new}), 2);
            }
            12..18 => self.tool("Bash", json!({"command": "cargo test"}), length),
            18 => self.tool("Glob", json!({"pattern": "**/*.rs"}), 20),
            _ => self.tool("WebFetch", json!({"url": "https://example.com/vat-rounding"}), length * 3),
        }
    }

    fn subagent(&mut self) {
        for step in 0..9 {
            let usage = json!({"cache_read_input_tokens": step * 6_000, "cache_creation_input_tokens": 6_000, "output_tokens": 400});
            self.reply("claude-haiku-4-5", json!({"type": "text", "text": "Searching."}), usage, true);
        }
        self.tool("Agent", json!({"description": "Search the code"}), 60);
    }

    fn compact(&mut self) {
        self.row(json!({"type": "system", "subtype": "compact_boundary"}));
        (self.context, self.cached) = (27_800, 14_000);
    }
}
