//! A skill's text, built into the binary.

#[derive(Clone, Copy)]
pub struct Skill {
    pub name: &'static str,
    pub source: &'static str,
}

impl Skill {
    /// The same skill under a second name.
    pub const fn called(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Whether it has one of the first release's names, which only Claude Code has.
    pub fn has_old_name(&self) -> bool {
        self.name.starts_with("sw-")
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
