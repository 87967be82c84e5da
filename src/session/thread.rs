//! What is kept of a child that has a file of its own.

use serde::{Deserialize, Serialize};

use super::pricer::Pricer;
use crate::Agent;
use crate::policy::{Course, Observation};
use crate::pricing::{self, Lifetime, Rates};
use crate::record::{Fact, Sighting, ThreadKind};
use crate::text::clipped;

/// A child's compactions are not read. A context that falls below this share of itself has had one.
const COMPACTED_BELOW: f64 = 0.95;
const MAX_NAME_CHARACTERS: usize = 200;

#[derive(Serialize, Deserialize)]
pub(super) struct Thread {
    /// Its session id, or else its file's name without the ending.
    pub id: String,
    pub kind: ThreadKind,
    pub branch: Option<String>,
    /// How its own context has gone, for the autopilot.
    pub course: Course,
    context: u64,
    lifetime: Option<Lifetime>,
}

impl Thread {
    pub fn in_file(path: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        Self {
            id: name.split(".jsonl").next().unwrap_or_default().to_owned(),
            kind: ThreadKind::Subagent,
            branch: None,
            course: Course::default(),
            context: 0,
            lifetime: None,
        }
    }

    pub fn note(&mut self, fact: Fact) {
        match fact {
            Fact::Id("") | Fact::Branch("") => {}
            Fact::Id(id) => self.id = clipped(id, MAX_NAME_CHARACTERS).to_owned(),
            Fact::Branch(branch) => self.branch = Some(clipped(branch, MAX_NAME_CHARACTERS).to_owned()),
            Fact::ChildOf(_, kind) => self.kind = kind,
            _ => {}
        }
    }

    pub fn has_calls(&self) -> bool {
        self.context > 0
    }

    pub fn observe(&mut self, call: &Sighting, rates: Option<Rates>, pricer: &Pricer, agent: Option<Agent>) {
        let (context, tokens) = (call.usage.context as f64, call.usage.tokens);
        if context < self.context as f64 * COMPACTED_BELOW {
            (self.course, self.context) = (self.course.restarted(), 0);
        }
        self.lifetime = Lifetime::of_write(&tokens).or(self.lifetime);
        let observation = Observation {
            context,
            baseline: context,
            tokens,
            prices: pricing::in_reads(rates, pricer.prices(call.model, rates, self.lifetime).c_ratio),
            after_prompt: false,
            after_milestone: false,
            missed_cache: tokens.cache_read * 2 < self.context,
        };
        self.course.observe(observation, &pricer.settings.rules(agent));
        self.context = call.usage.context;
    }
}
