//! An agent's process.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The process of an agent, as one of its hooks saw it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Client {
    /// The system's id for it.
    pub pid: u32,
    /// Tells it from a later process with the same pid.
    pub started: u64,
    /// Where the pid is valid.
    pub namespace: PathBuf,
}
