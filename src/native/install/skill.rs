//! The skills, whose texts are built into the binary.

use std::path::PathBuf;

use crate::Result;
use crate::agents::Agent;
use crate::native::fs::places;

#[derive(Clone, Copy)]
pub struct Skill {
    pub name: &'static str,
    pub source: &'static str,
}

impl Skill {
    /// This skill under a second name.
    const fn called(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub fn is_for(&self, agent: Agent) -> bool {
        agent.profile().installation.takes_sw_skills || !self.name.starts_with("sw-")
    }

    /// The skill as the agent's user types it.
    pub fn invocation(&self, agent: Agent) -> String {
        format!("{}{}", agent.profile().installation.skill_sign, self.name)
    }

    pub fn path(&self, agent: Agent) -> Result<PathBuf> {
        Ok(places::of(agent)?.join("skills").join(self.name).join("SKILL.md"))
    }

    pub fn text(&self) -> String {
        let named = self.source.lines().find(|line| line.starts_with("name: ")).unwrap_or_default();
        self.source.replacen(named, &format!("name: {}", self.name), 1)
    }
}

macro_rules! skill {
    ($name:literal) => {
        skill!("plugin/extra-skills", $name)
    };
    ($folder:literal, $name:literal) => {
        Skill {
            name: $name,
            source: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name, "/SKILL.md")),
        }
    };
}

pub(crate) use skill;

const HANDOFF: Skill = skill!("plugin/skills", "carrycost-handoff");
const LOAD: Skill = skill!("plugin/skills", "carrycost-load");
const EXPLAIN: Skill = skill!("plugin/skills", "carrycost-explain");

/// The skills of every install.
pub const SKILLS: &[Skill] = &[
    HANDOFF,
    LOAD,
    EXPLAIN,
    HANDOFF.called("sw-handoff"),
    LOAD.called("sw-load"),
    EXPLAIN.called("sw-explain"),
];

/// A skill of the same name that uses none of our tools is someone else's.
pub fn is_ours(text: &str) -> bool {
    text.contains("mcp__carrycost__")
}
