//! What is one agent's lies in its folder under `src/agents`, so that adding an agent touches nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use carrycost::Agent;

/// The files and folders in `src` that may name an agent.
const EXCEPTIONS: &[&str] = &[
    "agents",
    // These name a maker's models.
    "pricing",
    "present/statusline/words.rs",
    // These serve what only Claude Code has: its plugin, its statusline, and the earlier autopilot's low window.
    "native/install/plugin.rs",
    "native/quota/mod.rs",
    "native/statusline/live_facts.rs",
    "present/steps.rs",
    "present/statusline/live_facts.rs",
    "present/statusline/signal.rs",
    "native/autopilot/upgrade",
    "state/acts.rs",
];

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then_some(path)),
    }
}

#[test]
fn no_code_outside_an_agents_folder_branches_on_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let names =
        Agent::ALL.iter().flat_map(|agent| [format!("Agent::{agent:?}"), format!("{:?}", agent.key())]);
    let names = Vec::from_iter(names);
    let mut naming = sources(root.clone());
    naming.retain(|file| {
        let text = fs::read_to_string(file).unwrap();
        let code = text.split("#[cfg(test)]").next().unwrap();
        names.iter().any(|name| code.contains(name))
    });
    assert!(naming.contains(&root.join("agents/codex/mod.rs")));
    naming.retain(|file| !EXCEPTIONS.iter().any(|exception| file.starts_with(root.join(exception))));
    assert!(naming.is_empty(), "make it a field of the agent's Profile: {naming:?}");
}
