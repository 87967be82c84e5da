//! One task's rows and live record, written step by step. Times are in minutes from `START`.

/// In Unix seconds.
pub const START: i64 = 1_700_000_000;

#[derive(Clone, Debug)]
pub struct Worker {
    pub lane: &'static str,
    pub id: String,
    pub rows: String,
    /// The texts of `.busy-gen` and `.busy-state`.
    pub live: Option<(String, String)>,
    launch: u32,
    seq: u32,
}

impl Worker {
    /// A task whose spawn row, at minute 0, ends in `fields`.
    pub fn spawned(id: &str, fields: &str) -> Self {
        Self { lane: "@primary", id: id.to_owned(), rows: String::new(), live: None, launch: 1, seq: 0 }
            .row(0, &format!("spawn harness=claude {fields}"))
    }

    pub fn rated(id: &str, rating: u32) -> Self {
        Self::spawned(id, &format!("parent=- capture=supported rating={rating}"))
    }

    /// A rated task that worked for one turn, retired and was merged.
    pub fn done(id: &str, rating: u32, from: i64, to: i64) -> Self {
        Self::rated(id, rating).turn(from, to).retire(to).row(to, "merged")
    }

    pub fn in_lane(self, lane: &'static str) -> Self {
        Self { lane, ..self }
    }

    pub fn row(mut self, minute: i64, kind_and_fields: &str) -> Self {
        self.rows += &format!("v1 ts={} id={} row={kind_and_fields}\n", START + minute * 60, self.id);
        self
    }

    /// An event that reaches the live record, and whose row is lost.
    pub fn unrecorded(mut self, state: &str) -> Self {
        self.seq += 1;
        let Self { launch, seq, .. } = self;
        self.live = Some((format!("g{launch}\n"), format!("v1 gen=g{launch} seq={seq} state={state}\n")));
        self
    }

    /// The same, with its time in the live record.
    pub fn unrecorded_at(self, minute: i64, state: &str) -> Self {
        self.unrecorded(&format!("{state} ts={}", START + minute * 60))
    }

    pub fn event(mut self, minute: i64, state: &str, event: &str) -> Self {
        self = self.unrecorded(state);
        let Self { launch, seq, .. } = self;
        let kind = match (state, seq) {
            ("retired", _) => "retire",
            (_, 1) => "arm",
            _ => "turn",
        };
        self.row(minute, &format!("{kind} gen=g{launch} seq={seq} state={state} source=test event={event}"))
    }

    pub fn begin(self, minute: i64) -> Self {
        self.event(minute, "busy", "user-prompt-submit")
    }

    pub fn end(self, minute: i64) -> Self {
        self.event(minute, "idle", "stop")
    }

    pub fn turn(self, from: i64, to: i64) -> Self {
        self.begin(from).end(to)
    }

    pub fn retire(self, minute: i64) -> Self {
        self.event(minute, "retired", "session-end").gone()
    }

    /// The incarnation ends with no row; a later event belongs to a new one.
    pub fn gone(self) -> Self {
        Self { live: None, launch: self.launch + 1, seq: 0, ..self }
    }
}
