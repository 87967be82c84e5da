//! An agent's process.
#![cfg_attr(not(all(feature = "native", not(target_arch = "wasm32"))), allow(dead_code))]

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

/// On Linux, the link whose text names where this process's pids are valid.
pub(crate) const PID_NAMESPACE_LINK: &str = "/proc/self/ns/pid";

/// What Linux tells of a process.
pub(crate) struct ProcessStat {
    pub parent: u32,
    pub started: u64,
}

impl ProcessStat {
    pub fn file(pid: u32) -> PathBuf {
        format!("/proc/{pid}/stat").into()
    }

    /// None for a process that has ended, even if nobody has waited for it yet.
    pub fn of(file_content: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(file_content);
        let mut fields = text.rsplit_once(')')?.1.split_ascii_whitespace();
        fields.next().filter(|&state| state != "Z")?;
        Some(Self { parent: fields.next()?.parse().ok()?, started: fields.nth(17)?.parse().ok()? })
    }
}
