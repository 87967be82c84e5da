//! What a handoff came to.

use serde::{Deserialize, Serialize};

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
    /// The kept files read again so far.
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
