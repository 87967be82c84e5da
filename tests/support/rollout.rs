//! Writes a Codex rollout row by row, five seconds apart.

use serde_json::{Value, json};

use super::START;

#[derive(Clone)]
pub struct Rollout {
    pub rows: Vec<Value>,
    pub clock: i64,
    pub rate_limits: Value,
    id: String,
    context: u64,
    total: u64,
}

impl Rollout {
    pub fn new(id: &str, cwd: &str) -> Self {
        Self::opening(json!({"id": id, "cwd": cwd}), START)
    }

    /// A rollout whose first row has this payload.
    pub fn opening(meta: Value, clock: i64) -> Self {
        let id = meta["id"].as_str().unwrap().to_owned();
        let mut rollout =
            Self { rows: Vec::new(), clock, rate_limits: Value::Null, id, context: 0, total: 0 };
        rollout.row("session_meta", meta).settings(json!({}));
        rollout
    }

    /// A later session that says `meta` of itself, and otherwise the same as this one.
    pub fn relative(&self, id: &str, mut meta: Value) -> Self {
        (meta["id"], meta["cwd"]) = (id.into(), self.rows[0]["payload"]["cwd"].clone());
        Self::opening(meta, self.clock)
    }

    /// A fork as older versions write it: every row again, at the time of the fork.
    pub fn copied_as(&self, id: &str) -> Self {
        let mut fork = self.relative(id, json!({"forked_from_id": self.id}));
        fork.rows.truncate(1);
        let at = fork.rows[0]["timestamp"].clone();
        fork.rows.extend(
            self.rows
                .iter()
                .map(|row| json!({"timestamp": at, "type": row["type"], "payload": row["payload"]})),
        );
        Self { context: self.context, total: self.total, ..fork }
    }

    /// A fork as newer versions write it: nothing but a pointer into this file.
    pub fn continued_as(&self, id: &str) -> Self {
        let base = json!({"thread_id": self.id, "end_byte_offset": self.text().len()});
        let fork = self.relative(id, json!({"forked_from_id": self.id, "history_base": base}));
        Self { context: self.context, total: self.total, ..fork }
    }

    pub fn row(&mut self, kind: &str, payload: Value) -> &mut Self {
        self.clock += 5_000;
        let at = jiff::Timestamp::from_millisecond(self.clock).unwrap().to_string();
        self.rows.push(json!({"timestamp": at, "type": kind, "payload": payload}));
        self
    }

    pub fn settings(&mut self, mut settings: Value) -> &mut Self {
        settings.as_object_mut().unwrap().entry("model").or_insert("gpt-5.5".into());
        self.row("turn_context", settings)
    }

    fn grown(&mut self, growth: u64) -> (Value, Value) {
        self.context += growth;
        self.total += self.context;
        let usage = json!({"input_tokens": self.context, "cached_input_tokens": self.context - growth, "output_tokens": 100});
        (usage, json!({"input_tokens": self.total}))
    }

    fn counter(&mut self, (usage, total): (Value, Value)) -> &mut Self {
        let info = json!({"last_token_usage": usage, "total_token_usage": total});
        self.row("event_msg", json!({"type": "token_count", "info": info, "rate_limits": self.rate_limits}))
    }

    /// A call as older versions report it, with no id of its own.
    pub fn counter_only(&mut self, growth: u64) -> &mut Self {
        let counts = self.grown(growth);
        self.counter(counts)
    }

    /// A call that reads the context so far from cache and adds `growth`.
    pub fn call(&mut self, growth: u64) -> &mut Self {
        let ((usage, total), response) = (self.grown(growth), format!("{}-{}", self.id, self.rows.len()));
        let record = json!({"response_id": response, "thread_id": self.id, "usage": usage, "thread_token_usage": total});
        self.row("token_usage_record", record).counter((usage, total))
    }

    pub fn calls(&mut self, count: usize, growth: u64) -> &mut Self {
        (0..count).fold(self, |rollout, _| rollout.call(growth))
    }

    pub fn compact(&mut self) -> &mut Self {
        let response = format!("{}-{}", self.id, self.rows.len());
        self.call(300).row("compacted", json!({"compaction_response_id": response})).context = 0;
        self
    }

    pub fn text(&self) -> String {
        self.rows.iter().map(|row| format!("{row}\n")).collect()
    }
}
