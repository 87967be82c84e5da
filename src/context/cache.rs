//! What the provider has cached of the context, and for how long.

use serde::{Deserialize, Serialize};

use crate::base::text::clipped;
use crate::pricing::{Lifetime, canonical_id};
use crate::record::Usage;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Cache {
    /// The lifetime of the latest write.
    pub lifetime: Option<Lifetime>,
    /// When it was last read or written.
    pub touched_at: Option<i64>,
    /// When a ping in another file last read it. That file may be read before or after the calls around the ping.
    pub pinged_at: Option<i64>,
    /// What the latest call asked for.
    pub cached: CacheScope,
    /// What the next one will.
    chosen: CacheScope,
}

/// The parts of a request that a cache is valid for; none where the transcript does not say.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct CacheScope {
    pub model: Option<String>,
    pub effort: Option<String>,
}

impl Cache {
    pub(super) fn choose_model(&mut self, model: &str) {
        choose(&mut self.chosen.model, model);
    }

    pub(super) fn choose_effort(&mut self, effort: &str) {
        choose(&mut self.chosen.effort, effort);
    }

    /// Takes in a call of the conversation.
    pub fn fill(&mut self, usage: &Usage) {
        self.lifetime = Lifetime::of_write(&usage.tokens).or(self.lifetime);
        self.touched_at = usage.at;
        if self.cached != self.chosen {
            self.cached = self.chosen.clone();
        }
    }

    /// Takes in a call that only keeps it warm.
    pub fn warm(&mut self, usage: &Usage) {
        self.touched_at = self.touched_at.max(usage.at);
    }

    /// Whether another model or effort has been chosen since the latest call, which `answered`.
    pub fn is_voided(&self, answered: &str) -> bool {
        let (cached, chosen) = (&self.cached, &self.chosen);
        let model = cached.model.as_deref().unwrap_or(answered);
        chosen.model.as_deref().is_some_and(|chosen| canonical_id(chosen) != canonical_id(model))
            || cached
                .effort
                .as_ref()
                .zip(chosen.effort.as_ref())
                .is_some_and(|(cached, chosen)| cached != chosen)
    }
}

fn choose(choice: &mut Option<String>, value: &str) {
    let value = Some(clipped(value, 200)).filter(|value| !value.is_empty());
    if choice.as_deref() != value {
        *choice = value.map(str::to_owned);
    }
}
