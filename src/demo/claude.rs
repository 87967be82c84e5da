//! Writes a Claude Code transcript, request by request.

use serde_json::{Value, json};

use super::dice::Dice;

const BYTES_PER_TOKEN: u64 = 3;
/// What the provider keeps cached for every session, even after a pause.
const SHARED_PREFIX: u64 = 14_000;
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

/// Where a session runs, and how its client is set up.
pub struct Setup {
    pub id: String,
    pub project: &'static str,
    pub branch: Option<&'static str>,
    pub seed: u64,
    pub floor: u64,
    pub cache_minutes: i64,
    /// How many times as long as a quiet run the tests' output is.
    pub test_noise: u64,
}

impl Default for Setup {
    fn default() -> Self {
        let (id, project) = ("demo".to_owned(), "/home/dev/shop");
        Self { id, project, branch: None, seed: 7, floor: 21_400, cache_minutes: 60, test_noise: 1 }
    }
}

pub struct Script {
    pub model: &'static str,
    pub context: u64,
    setup: Setup,
    dice: Dice,
    rows: Vec<(i64, Value)>,
    clock: i64,
    cached: u64,
}

impl Script {
    pub fn new(setup: Setup) -> Self {
        let (context, dice) = (setup.floor, Dice(setup.seed));
        Self { model: "", context, setup, dice, rows: Vec::new(), clock: 0, cached: 0 }
    }

    pub fn prompt(&mut self, request: &str, minutes_away: i64) {
        self.clock += minutes_away * 60_000;
        if minutes_away > self.setup.cache_minutes {
            self.cached = self.cached.min(SHARED_PREFIX);
        }
        self.row(json!({"type": "user", "message": {"role": "user", "content": request}}));
    }

    /// Works for so many calls. A greater `reach` goes further into the project.
    pub fn answer(&mut self, calls: u32, reach: u64) {
        for _ in 1..calls {
            self.work(reach);
        }
        self.call(json!({"type": "text", "text": "Done."}));
    }

    /// Another model shares no cache with this one.
    pub fn switch_to(&mut self, model: &'static str) {
        (self.model, self.cached) = (model, 0);
    }

    pub fn subagent(&mut self) {
        for step in 0..9 {
            let usage = json!({"cache_read_input_tokens": step * 6_000, "cache_creation_input_tokens": 6_000, "output_tokens": 400});
            self.reply("claude-haiku-4-5", json!({"type": "text", "text": "Searching."}), usage, true);
        }
        self.tool("Agent", json!({"description": "Search the code"}), 60);
    }

    pub fn compact(&mut self) {
        self.row(json!({"type": "system", "subtype": "compact_boundary"}));
        (self.context, self.cached) = (self.setup.floor + 6_400, SHARED_PREFIX);
    }

    pub fn row(&mut self, mut row: Value) {
        let number = self.rows.len();
        let is_root = number == 0 || row["type"] == "system";
        row["parentUuid"] = if is_root { Value::Null } else { self.id_of("row", number - 1).into() };
        row["uuid"] = self.id_of("row", number).into();
        row["sessionId"] = self.setup.id.as_str().into();
        row["cwd"] = self.setup.project.into();
        if let Some(branch) = self.setup.branch {
            row["gitBranch"] = branch.into();
        }
        self.clock += 2_000 + self.dice.below(14_000) as i64;
        self.rows.push((self.clock, row));
    }

    pub fn ending_at(self, end: i64) -> String {
        super::stamped(self.rows, end)
    }

    fn id_of(&self, kind: &str, number: usize) -> String {
        format!("{kind}-{number}-{}", self.setup.id)
    }

    fn reply(&mut self, model: &str, block: Value, usage: Value, is_sidechain: bool) {
        let id = self.id_of("msg", self.rows.len());
        let message =
            json!({"id": id, "role": "assistant", "model": model, "content": [block], "usage": usage});
        self.row(json!({"type": "assistant", "isSidechain": is_sidechain, "message": message}));
    }

    fn call(&mut self, block: Value) {
        let (written, output) = (self.context - self.cached, 150 + self.dice.below(700));
        let mut usage = json!({
            "input_tokens": 3, "cache_read_input_tokens": self.cached, "cache_creation_input_tokens": written,
            "output_tokens": output,
        });
        let is_long = self.setup.cache_minutes == 60;
        let lifetime = if is_long { "ephemeral_1h_input_tokens" } else { "ephemeral_5m_input_tokens" };
        usage["cache_creation"][lifetime] = written.into();
        self.reply(self.model, block, usage, false);
        self.cached = self.context;
        self.context += output;
    }

    fn tool(&mut self, name: &str, input: Value, lines: u64) {
        let id = self.id_of("tool", self.rows.len());
        self.call(json!({"type": "tool_use", "id": id, "name": name, "input": input}));
        let output: String =
            (1..=lines).map(|line| format!("{line}\tlet total = subtotal - discount;\n")).collect();
        self.context += output.len() as u64 / BYTES_PER_TOKEN + 20;
        let block = json!({"type": "tool_result", "tool_use_id": id, "content": output});
        self.row(json!({"type": "user", "message": {"role": "user", "content": [block]}}));
    }

    fn work(&mut self, reach: u64) {
        let (file, lines) = self.dice.pick(&FILES[..FILES.len().min(4 + reach as usize)]);
        let file_path = crate::project::path::joined(self.setup.project, file);
        let length = 10 + self.dice.below(70);
        match self.dice.below(20) {
            0..4 => self.tool("Read", json!({"file_path": file_path}), lines),
            4..6 => self.tool("Read", json!({"file_path": file_path, "offset": length, "limit": 30}), 30),
            6..12 => {
                let (old, new) = ("total".repeat(20), "total".repeat(length as usize));
                self.tool("Edit", json!({"file_path": file_path, "old_string": old, "new_string": new}), 2);
            }
            12..18 => self.tool("Bash", json!({"command": "cargo test"}), length * self.setup.test_noise),
            18 => self.tool("Glob", json!({"pattern": "**/*.rs"}), 20),
            _ => self.tool("WebFetch", json!({"url": "https://example.com/vat-rounding"}), length * 3),
        }
    }
}
