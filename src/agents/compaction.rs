//! How each client compacts, as far as that decides the price.

use serde::{Deserialize, Serialize};

/// What one client's compaction does. Sizes are in tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Compaction {
    /// The summary that the model writes: about the median of real ones.
    pub summary: f64,
    /// Whether the call that writes it reads the context from cache. If not, it pays the input price.
    pub reads_cache: bool,
    /// Where it does not, the share of the messages to summarise that it sends. A client may cut tools' results.
    #[serde(default = "whole")]
    pub sent_share: f64,
    /// The start of the prompt, such as tools and system text, that is still cached afterwards.
    pub stays_cached: f64,
    /// The latest messages, which are kept word for word beside the summary.
    pub kept: f64,
    /// The context from which the client can be made to compact at all.
    pub earliest: f64,
}

impl Compaction {
    /// What is assumed of a client that has not been measured.
    pub(super) const PLAIN: Self = Self {
        summary: 4_000.0,
        reads_cache: true,
        sent_share: 1.0,
        stays_cached: 0.0,
        kept: 0.0,
        earliest: 0.0,
    };

    /// The tokens at the input price that a summary of `context` takes, where it reads no cache.
    pub(crate) fn uncached_input(&self, context: f64, floor: f64) -> f64 {
        self.sent_share * (context - floor - self.kept).max(0.0)
    }
}

fn whole() -> f64 {
    1.0
}
