//! What the autopilot has come to in one session.

use serde::Serialize;

/// The autopilot's receipts in one session. They are estimates, against the same work without it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SessionReceipts {
    /// All of them in a sentence.
    pub summary: String,
    /// One for each lever that has acted.
    pub levers: Vec<ReceiptLine>,
    /// One for each restart, the newest first.
    pub restarts: Vec<ReceiptLine>,
}

/// What a lever, or one use of it, has come to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ReceiptLine {
    /// The lever's name.
    pub name: &'static str,
    /// What it did.
    pub words: String,
    /// When, if it is one restart.
    pub at: Option<i64>,
    /// What it has saved over what it cost; null with an unknown price.
    pub net: Option<f64>,
}
