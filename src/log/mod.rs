//! A conversation as a bounded record of itself, which can stand in its place. No model writes it, and nothing is guessed.

mod conversation;
mod entry;
mod page;
mod record;

pub(crate) use conversation::Conversation;
pub(crate) use page::Work;
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use page::disarmed;

use crate::base::text;
use crate::secrets::masked;

/// The most tokens in a log, by the estimate that [`Log::tokens`] is made with.
pub const MOST_TOKENS: u64 = 20_000;

/// What a log tells the agent beside the conversation. An empty value is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surroundings {
    /// The working directory. The transcript's is used if this is empty.
    pub directory: String,
    /// The operating system.
    pub platform: String,
    /// The transcript's path, by which the agent can search what was left out.
    pub transcript: String,
    /// The command that runs carrycost, as a shell reads it.
    pub program: String,
}

/// The text that replaces a conversation.
#[derive(Clone, Debug, PartialEq)]
pub struct Log {
    /// Its first line is `<carrycost-log>`, and its last `</carrycost-log>`.
    pub text: String,
    /// An estimate of its size for the session's model.
    pub tokens: u64,
    /// How many messages and answers of the user's it holds.
    pub prompts: usize,
}

/// `whole` without secrets, and within `limit` characters. The middle goes, since a message ends with its point.
pub(crate) fn abridged(whole: &str, limit: usize) -> String {
    const GAP: &str = " […] ";
    // Masked first, since half a key may not be recognised.
    let whole = masked(whole.trim());
    if text::clipped(&whole, limit).len() == whole.len() {
        return whole.into_owned();
    }
    let half = (limit - GAP.chars().count()) / 2;
    let end = &whole[whole.char_indices().nth_back(half - 1).map_or(0, |(at, _)| at)..];
    format!("{}{GAP}{}", text::clipped(&whole, half).trim_end(), end.trim_start())
}
