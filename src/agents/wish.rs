//! The changes that the audit can ask of an agent, and the settings that make them.

use std::fmt;

/// A shell's output is cut to about this many characters.
pub(crate) const OUTPUT_LIMIT: u64 = 10_000;

/// How Claude Code's settings spell a skill that is listed without its description.
pub(crate) const NAME_ONLY: &str = "\"name-only\"";

/// A change that the audit proposes, in terms that all agents share. Each agent's profile turns it into [`Setting`]s.
#[derive(Clone, Copy)]
pub(crate) enum Wish<'a> {
    HourCache,
    FiveMinuteCache,
    StandardSpeed,
    /// Hold a command's output to [`OUTPUT_LIMIT`], and keep the whole in a file that the model can read.
    ShortOutput,
    /// Show only a short preview of an output over [`OUTPUT_LIMIT`], and keep the whole in a file.
    PreviewOutput,
    /// Drop what a command prints past [`OUTPUT_LIMIT`].
    DropOutput,
    /// List a skill without its description. It stays usable.
    SkillByName(&'a str),
    TurnOffSkill(&'a str),
    TurnOffAgent(&'a str),
    TurnOffServer(&'a str),
}

/// One setting of an agent's. `tests/clients/findings.test.mjs` tries each on the real client.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setting {
    /// In the agent's folder.
    pub file: &'static str,
    /// The names that lead to it.
    pub key: Vec<String>,
    /// Spelled as in the file.
    pub value: String,
    pub placing: Placing,
    /// The environment variables that the agent obeys instead, if one is set.
    pub beaten_by: &'static [&'static str],
}

/// How a setting's value goes into its file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Placing {
    /// It replaces whatever is there.
    Value,
    /// Any value of the user's own stays.
    UnlessSet,
    /// A limit, so a lower one of the user's own does as well.
    AtMost,
    /// One more item of a list.
    Item,
    /// A value in a server's own table, which is never made for it.
    OfServer,
}

impl Setting {
    pub fn new(file: &'static str, key: &[&str], value: &str, placing: Placing) -> Self {
        Self {
            file,
            key: key.iter().map(|&name| name.to_owned()).collect(),
            value: value.to_owned(),
            placing,
            beaten_by: &[],
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (key, value) = (self.key.join("."), &self.value);
        match self.placing {
            Placing::Item => write!(formatter, "add {value} to {key}"),
            _ => write!(formatter, "set {key} to {value}"),
        }
    }
}

/// A server's name as far as tools' names keep it: the clients turn other characters into underscores.
pub(crate) fn server_key(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// Whether a name from a transcript can stand in a setting as it is: it needs no escape, and is no pattern.
pub(super) fn is_plain(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || " -_.:@/".contains(c))
}
