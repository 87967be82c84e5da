//! What a handoff came to.

use serde::{Deserialize, Serialize};

use crate::base::text::{counted, dollars, tokens};

/// The account of the handoff that a session loaded, against carrying the old context on. An estimate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    /// The handoff's token.
    pub load_token: String,
    /// The context of the session that handed off.
    pub previous_context: u64,
    /// The context with the package loaded, and the kept files that were read again.
    pub fresh_context: u64,
    /// The files that the package kept.
    pub kept_files: usize,
    /// Those read again so far.
    pub reread_files: usize,
    /// Their tokens.
    pub reread_tokens: u64,
    /// Calls since the load.
    pub calls: u64,
    /// The calls that wrote the note, and writing the fresh context to cache.
    pub cost: Option<f64>,
    /// The rent not paid since.
    pub saved: Option<f64>,
    /// The call at which the saving overtook the cost; null while it has not.
    pub paid_back_after: Option<u64>,
    /// All of it in words.
    pub summary: String,
}

impl Receipt {
    pub(crate) fn in_words(&self) -> String {
        let money = self.cost.zip(self.saved).map_or(String::new(), |(cost, saved)| {
            format!(" By estimate it cost {} and has saved {}.", dollars(cost), dollars(saved))
        });
        let outcome = match self.paid_back_after {
            Some(calls) => format!("It paid back after {}.", counted(calls, "call")),
            None if self.fresh_context >= self.previous_context => {
                "It shed nothing, so it will not pay back.".to_owned()
            }
            None => format!("It has not paid back yet, after {}.", counted(self.calls, "call")),
        };
        format!(
            "The handoff took the context from {} to {}, with {} of {} read again ({} tokens).{money} {outcome}",
            tokens(self.previous_context as f64),
            tokens(self.fresh_context as f64),
            self.reread_files,
            counted(self.kept_files as u64, "kept file"),
            tokens(self.reread_tokens as f64),
        )
    }
}
