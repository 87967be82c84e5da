//! The agent's process, as far as Linux's `/proc` shows it. A killed agent runs no hook to say so.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The agent may start a hook through a shell, and that shell another.
const MOST_ANCESTORS: usize = 3;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Client {
    pub pid: u32,
    /// Tells it from a later process with the same pid.
    started: u64,
    namespace: PathBuf,
}

impl Client {
    /// The nearest ancestor whose program has the agent's name in its path.
    pub fn of_this_hook(agent: &str) -> Option<Self> {
        let ancestors = std::iter::successors(parent_of_this(), |&pid| Some(stat(pid)?.parent));
        let is_agent = |pid: &u32| {
            let program = fs::read_link(format!("/proc/{pid}/exe")).unwrap_or_default();
            program.iter().rev().take(3).any(|part| part.to_string_lossy().starts_with(agent))
        };
        let pid = ancestors.take(MOST_ANCESTORS).find(is_agent)?;
        Some(Self { pid, started: stat(pid)?.started, namespace: namespace()? })
    }

    /// Whether it serves the sessions of many launches.
    pub fn is_daemon(&self) -> bool {
        let arguments = fs::read(format!("/proc/{}/cmdline", self.pid)).unwrap_or_default();
        arguments.split(|&byte| byte == 0).any(|argument| argument == b"app-server")
    }

    /// False when that cannot be told, as from another container.
    pub fn is_gone(&self) -> bool {
        stat(self.pid).is_none_or(|stat| stat.started != self.started)
            && namespace().as_ref() == Some(&self.namespace)
    }
}

fn parent_of_this() -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::process::parent_id());
    #[cfg(not(unix))]
    None
}

fn namespace() -> Option<PathBuf> {
    fs::read_link("/proc/self/ns/pid").ok()
}

struct Stat {
    parent: u32,
    started: u64,
}

/// None for a process that has ended, even if nobody has waited for it yet.
fn stat(pid: u32) -> Option<Stat> {
    let bytes = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut fields = text.rsplit_once(')')?.1.split_ascii_whitespace();
    fields.next().filter(|&state| state != "Z")?;
    Some(Stat { parent: fields.next()?.parse().ok()?, started: fields.nth(17)?.parse().ok()? })
}
