//! A skill's text, built into the binary.

#[derive(Clone, Copy)]
pub struct Skill {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! skill {
    ($name:literal) => {
        Skill {
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/skills/", $name, "/SKILL.md")),
        }
    };
}

pub(crate) use skill;
