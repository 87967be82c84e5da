//! The service tier that a call ran in.

use serde::{Deserialize, Serialize};

/// How urgently a call was served, which changes its price.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// The list price's tier, which is also what an unstated tier counts as.
    #[default]
    Standard,
    /// Fast mode, which OpenAI also calls priority.
    Fast,
    /// Served when there is spare capacity.
    Flex,
    /// Served later, as part of a batch.
    Batch,
    /// OpenAI's tier above fast.
    Ultrafast,
    /// A tier that this release does not know. It has no price.
    Unknown,
}

impl Tier {
    /// Every tier, in the order of their numbers.
    pub const ALL: &[Self] =
        &[Self::Standard, Self::Fast, Self::Flex, Self::Batch, Self::Ultrafast, Self::Unknown];

    /// The tier's name in JSON and in the store.
    pub fn key(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Fast => "fast",
            Self::Flex => "flex",
            Self::Batch => "batch",
            Self::Ultrafast => "ultrafast",
            Self::Unknown => "unknown",
        }
    }

    /// The tier that a client's word for it means, in any case.
    pub fn named(word: &str) -> Self {
        const WORDS: [(&str, Tier); 10] = [
            ("", Tier::Standard),
            ("standard", Tier::Standard),
            ("default", Tier::Standard),
            ("auto", Tier::Standard),
            ("standard_only", Tier::Standard),
            ("fast", Tier::Fast),
            ("priority", Tier::Fast),
            ("flex", Tier::Flex),
            ("batch", Tier::Batch),
            ("ultrafast", Tier::Ultrafast),
        ];
        let word = word.trim_ascii();
        WORDS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(word))
            .map_or(Self::Unknown, |known| known.1)
    }
}
