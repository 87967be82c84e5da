//! The autopilot's plugins, whose texts are built into the binary: a mod for Claude Code, and an extension for Pi.

use std::path::PathBuf;

use serde_json::json;

use crate::agents::Agent;
use crate::agents::control::PluginControl;
use crate::native::agent_config::package::Package;
use crate::native::agent_config::plan::{Owner, Plan};
use crate::native::agent_config::program::Program;
use crate::native::fs::files;
use crate::state::plugin_setup::{self, AutopilotSetup};
use crate::{Error, Result};

/// Where a plugin's files go within an agent's folder.
struct Layout {
    /// The file, or the folder that holds them all.
    root: &'static str,
    /// Each path and its source. The last one makes the client load the others.
    files: &'static [(&'static str, &'static str)],
    /// What the client may write beside them.
    litter: &'static [&'static str],
}

macro_rules! source {
    ($($path:literal),+) => { include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin/", $($path),+)) };
}

macro_rules! mod_layout {
    ($root:literal, files: [$($file:literal),+], litter: [$($litter:literal),+]) => {
        Layout {
            root: $root,
            files: &[$((concat!($root, "/", $file), source!("autopilot/", $file))),+],
            litter: &[$(concat!($root, "/", $litter)),+],
        }
    };
}

const MOD: Layout = mod_layout!(
    "skills/carrycost-autopilot",
    files: [
        "hooks/program.ts",
        "hooks/floor.ts",
        "hooks/restart.ts",
        "hooks/warmth.ts",
        "hooks/screen.ts",
"hooks/state.d.ts",
        "hooks/register.ts",
        "hooks/hooks.json",
        ".claude-plugin/plugin.json"
    ],
    litter: [".claude-plugin/types", "tsconfig.json"]
);

const EXTENSION_FILE: &str = "extensions/carrycost-autopilot.ts";
const EXTENSION: Layout =
    Layout { root: EXTENSION_FILE, files: &[(EXTENSION_FILE, source!("pi/autopilot.ts"))], litter: &[] };

/// The autopilot's plugin in one agent's folder, whether or not it is installed.
pub struct AutopilotPlugin {
    owner: Owner,
    control: PluginControl,
    layout: &'static Layout,
}

impl AutopilotPlugin {
    /// None for an agent that takes no plugin.
    pub fn of(agent: Agent) -> Result<Option<Self>> {
        let Some(control) = agent.profile().control.and_then(|control| control.plugin()) else {
            return Ok(None);
        };
        let has_setup = |layout: &&Layout| layout.files.iter().any(|(path, _)| *path == control.setup_file);
        let (owner, layout) = (Owner::of(agent)?, [&MOD, &EXTENSION].into_iter().find(has_setup));
        Ok(layout.map(|layout| Self { owner, control, layout }))
    }

    /// The program that the installed plugin runs. None if there is no plugin that we wrote.
    pub fn command(&self) -> Result<Option<String>> {
        let text = files::read_if_present(&self.owner.folder.join(self.control.setup_file))?;
        Ok(text.and_then(|text| plugin_setup::read(&text)).map(|AutopilotSetup { command }| command))
    }

    /// Refuses if a file that we did not write has the name of one of ours.
    pub fn check_room(&self) -> Result<()> {
        let is_ours = self.command()?.is_some();
        match self.paths().find(|path| !is_ours && path.exists()) {
            Some(path) => Err(Error::Refused(format!("{} is not carrycost's; move it away", path.display()))),
            None => Ok(()),
        }
    }

    pub fn missing_file(&self) -> Option<PathBuf> {
        self.paths().find(|path| !path.is_file())
    }

    /// The files that differ from this version's for `command`, each with the text that it should have.
    pub fn outdated_files(&self, command: &str) -> Vec<(PathBuf, String)> {
        let setup = json!({"command": command});
        let texts = self.layout.files.iter().map(|(_, source)| plugin_setup::filled(source, &setup));
        let differs = |(path, text): &(PathBuf, String)| {
            !std::fs::read(path).is_ok_and(|found| found == text.as_bytes())
        };
        self.paths().zip(texts).filter(differs).collect()
    }

    pub fn install(&self, plan: &mut Plan, program: &Program) {
        let files = self.outdated_files(&program.lasting_path());
        self.add_to(plan, "set up", files.into_iter().map(|(path, text)| (path, Some(text))).collect());
    }

    pub fn remove(&self, plan: &mut Plan) {
        let litter = self.layout.litter.iter().map(|path| self.owner.folder.join(path));
        let present = self.paths().rev().chain(litter).filter(|path| path.symlink_metadata().is_ok());
        self.add_to(plan, "remove", present.map(|path| (path, None)).collect());
    }

    fn paths(&self) -> impl DoubleEndedIterator<Item = PathBuf> {
        self.layout.files.iter().map(|(path, _)| self.owner.folder.join(path))
    }

    fn add_to(&self, plan: &mut Plan, verb: &str, contents: Vec<(PathBuf, Option<String>)>) {
        let Owner { agent, folder } = self.owner.clone();
        let root = folder.join(self.layout.root);
        plan.packages.retain(|earlier| earlier.root != root);
        if !contents.is_empty() {
            plan.packages.push(Package {
                agent,
                folder,
                root,
                action: format!("{verb} the autopilot's plugin"),
                contents,
            });
        }
    }
}
