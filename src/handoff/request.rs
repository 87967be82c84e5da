//! What a session asks to have kept, and the limits on it.

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Error, Result};

/// The most paths in one handoff.
pub const MAX_PATHS: usize = 50;
/// The longest summary, in characters. Clients cut a tool's result that is much longer.
pub const MAX_SUMMARY: usize = 32_000;
/// The longest next task, in characters.
pub const MAX_NEXT_TASK: usize = 2_000;
const MAX_SKILLS: usize = 50;
const MAX_SYMBOLS: usize = 50;
pub(crate) const MAX_NAME: usize = 1_000;

/// Between the densest and the loosest tokenizer's figure for prose.
const BYTES_PER_TOKEN: f64 = 3.5;

/// A handoff to be stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "HandoffRequest"))]
#[serde(rename = "HandoffRequest", deny_unknown_fields)]
pub struct Request {
    /// What was done and decided.
    pub summary: String,
    /// What the next session should do.
    pub next_task: String,
    /// The files that it will need.
    #[serde(default, deserialize_with = "empty_if_null")]
    pub paths_to_keep: Vec<KeptPath>,
    /// The skills that it will need.
    #[serde(default, deserialize_with = "empty_if_null")]
    pub skills_to_keep: Vec<String>,
    /// The handoff that this one revises.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub load_token: Option<String>,
}

/// A file to keep. In JSON, a bare string will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(not(target_arch = "wasm32"), serde(from = "Spelling"))]
pub struct KeptPath {
    /// Absolute, or from the project's root.
    pub path: String,
    /// The definitions in it that matter, such as `total` or `Cart.total`.
    pub symbols: Vec<String>,
}

// Left out of WebAssembly for its size.
#[cfg(not(target_arch = "wasm32"))]
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected each of paths_to_keep to be a string or {path, symbols: [string]}")]
enum Spelling {
    Bare(String),
    Full { path: String, symbols: Option<Vec<String>> },
}

#[cfg(not(target_arch = "wasm32"))]
impl From<Spelling> for KeptPath {
    fn from(spelling: Spelling) -> Self {
        match spelling {
            Spelling::Bare(path) => Self { path, symbols: Vec::new() },
            Spelling::Full { path, symbols } => Self { path, symbols: symbols.unwrap_or_default() },
        }
    }
}

fn empty_if_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    list: D,
) -> std::result::Result<Vec<T>, D::Error> {
    Option::deserialize(list).map(Option::unwrap_or_default)
}

impl Request {
    /// Refuses a request that is empty or past a limit, and says which. Nothing is ever cut.
    pub fn check(&self) -> Result<()> {
        within("summary", self.summary.chars().count(), MAX_SUMMARY, "characters")?;
        within("next_task", self.next_task.chars().count(), MAX_NEXT_TASK, "characters")?;
        within("paths_to_keep", self.paths_to_keep.len(), MAX_PATHS, "paths")?;
        within("skills_to_keep", self.skills_to_keep.len(), MAX_SKILLS, "skills")?;
        for kept in &self.paths_to_keep {
            within("a path in paths_to_keep", kept.symbols.len(), MAX_SYMBOLS, "symbols")?;
        }
        for name in self.names() {
            within("a path, symbol or skill", name.chars().count(), MAX_NAME, "characters")?;
            if name.trim().is_empty() {
                return Err(Error::Refused("a path, symbol or skill is empty; leave it out".to_owned()));
            }
        }
        if self.summary.trim().is_empty() && self.next_task.trim().is_empty() {
            return Err(Error::Refused(
                "summary and next_task are both empty; write at least one".to_owned(),
            ));
        }
        Ok(())
    }

    /// An estimate of the tokens that the note takes, written or read.
    pub fn note_tokens(&self) -> u64 {
        let bytes: usize = self.names().chain([&self.summary, &self.next_task]).map(String::len).sum();
        (bytes as f64 / BYTES_PER_TOKEN).ceil() as u64
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        let of_paths = self.paths_to_keep.iter().flat_map(|kept| kept.symbols.iter().chain([&kept.path]));
        of_paths.chain(&self.skills_to_keep)
    }
}

fn within(field: &str, count: usize, limit: usize, unit: &str) -> Result<()> {
    if count > limit {
        return Err(Error::Refused(format!("{field} has {count} {unit}; the limit is {limit}")));
    }
    Ok(())
}
