//! The agent's process, as far as Linux's `/proc` shows it. A killed agent runs no hook to say so.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::host::{Client, PID_NAMESPACE_LINK, ProcessStat};

/// The agent may start a hook through a shell, and that shell another.
const MOST_ANCESTORS: usize = 3;

impl Client {
    /// The process of the one agent that runs this hook. It is looked for once.
    pub(crate) fn of_this_hook(agent: &str) -> Option<Self> {
        static FOUND: OnceLock<Option<Client>> = OnceLock::new();
        FOUND.get_or_init(|| Self::among_ancestors(agent)).clone()
    }

    /// The nearest ancestor whose program has the agent's name in its path, or else that runs it as JavaScript.
    fn among_ancestors(agent: &str) -> Option<Self> {
        let ancestors =
            |most| std::iter::successors(parent_of_this(), |&pid| Some(stat(pid)?.parent)).take(most);
        let has_name = |path: &Path, parts| {
            path.iter().rev().take(parts).any(|part| part.to_string_lossy().starts_with(agent))
        };
        let is_program = |&pid: &u32| has_name(&program(pid), 3);
        let is_script = |&pid: &u32| {
            runs_a_script(pid) && arguments(pid).iter().take(2).any(|word| has_name(Path::new(word), 2))
        };
        let pid = ancestors(MOST_ANCESTORS).find(is_program).or_else(|| {
            let script = ancestors(MOST_ANCESTORS).find(|&pid| runs_a_script(pid))?;
            // That script may only pass the hook on, for an agent that started it through a shell.
            ancestors(MOST_ANCESTORS + 2).find(|pid| is_program(pid) || is_script(pid)).or(Some(script))
        })?;
        Some(Self { pid, started: stat(pid)?.started, namespace: namespace()? })
    }

    /// Whether it serves the sessions of many launches.
    pub(crate) fn is_daemon(&self) -> bool {
        arguments(self.pid).iter().any(|argument| argument == "app-server")
    }

    /// None when that cannot be told, as from another container.
    pub(crate) fn is_running(&self) -> Option<bool> {
        let is_visible = namespace().as_ref() == Some(&self.namespace);
        is_visible.then(|| stat(self.pid).is_some_and(|stat| stat.started == self.started))
    }
}

fn program(pid: u32) -> PathBuf {
    fs::read_link(format!("/proc/{pid}/exe")).unwrap_or_default()
}

fn arguments(pid: u32) -> Vec<String> {
    let bytes = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).split('\0').map(str::to_owned).collect()
}

/// Whether it is a JavaScript runtime, and not one that lives only to start this hook, as `npx carrycost` does.
fn runs_a_script(pid: u32) -> bool {
    let is_launcher = |word: &String| {
        let name = word.rsplit('/').next().unwrap_or_default();
        ["carrycost", "npx", "npm", "pnpm", "yarn", "bunx"].iter().any(|launcher| name.starts_with(launcher))
    };
    let program = program(pid);
    // After an upgrade the link ends in ` (deleted)`.
    let name = program.file_name().and_then(|name| name.to_str()?.split(' ').next());
    matches!(name, Some("node" | "nodejs" | "bun" | "deno"))
        && !arguments(pid).iter().take(2).any(is_launcher)
}

fn parent_of_this() -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::process::parent_id());
    #[cfg(not(unix))]
    None
}

fn namespace() -> Option<PathBuf> {
    fs::read_link(PID_NAMESPACE_LINK).ok()
}

fn stat(pid: u32) -> Option<ProcessStat> {
    ProcessStat::of(&fs::read(ProcessStat::file(pid)).ok()?)
}
