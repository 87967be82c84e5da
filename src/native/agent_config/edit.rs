//! One value set in an agent's JSON or TOML settings, with all that it takes to put the user's own back.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::document::Document;
use super::plan::{Owner, Plan};
use crate::Result;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit<Ours = Number> {
    pub file: PathBuf,
    /// The names that lead to the setting.
    pub key: Vec<String>,
    /// A number, or any value as the file spells it.
    pub ours: Ours,
    /// The user's own value, spelled as in the file; none if they had not set it.
    pub own: Option<String>,
    /// How many of the objects around the setting were made for it, the file itself being the outermost.
    pub made: usize,
}

impl<Ours: Display> Edit<Ours> {
    /// The edit that would set `key` in a file whose text is now `text`.
    pub fn new(file: &Path, text: Option<&str>, key: Vec<String>, ours: Ours) -> Result<Self> {
        let (own, present) = match text {
            Some(text) => Document::parse(file, text)?.spelling_at(&key),
            None => (None, 0),
        };
        Ok(Self { file: file.to_owned(), made: key.len() - present, key, ours, own })
    }

    pub fn name(&self) -> String {
        self.key.join(".")
    }

    /// The user's own value, if it is a number and no larger than ours.
    pub fn own_if_no_larger(&self) -> Option<f64> {
        number(self.own.as_deref()?).filter(|&own| Some(own) <= number(&self.ours.to_string()))
    }

    /// Whether `text` still has our value. Any other is the user's later choice.
    pub fn stands_in(&self, text: &str) -> Result<bool> {
        let ours = self.ours.to_string();
        let is_ours =
            |value: String| value == ours || number(&value).is_some_and(|value| Some(value) == number(&ours));
        Ok(Document::parse(&self.file, text)?.spelling_at(&self.key).0.is_some_and(is_ours))
    }

    pub fn make(&self, plan: &mut Plan, owner: &Owner) -> Result<()> {
        let after =
            plan.document(&self.file)?.with_value(&self.key, Some(&self.ours.to_string()), self.made)?;
        let from = self.own.as_ref().map_or(String::new(), |own| format!(" from {own}"));
        plan.write(owner, &self.file, format!("set {}{from} to {}", self.name(), self.ours), Some(after))
    }

    pub fn undo(&self, plan: &mut Plan, owner: &Owner) -> Result<()> {
        let text = plan.text_of(&self.file)?.unwrap_or_default();
        if !self.stands_in(&text)? {
            return Ok(());
        }
        let after = plan.document(&self.file)?.with_value(&self.key, self.own.as_deref(), self.made)?;
        let is_empty = after.chars().all(|c| c.is_whitespace() || "{}".contains(c));
        let action = match &self.own {
            Some(own) => format!("set {} back to {own}", self.name()),
            None => format!("remove {}", self.name()),
        };
        let was_made = is_empty && self.made == self.key.len();
        plan.write(owner, &self.file, action, Some(after).filter(|_| !was_made))
    }
}

fn number(spelling: &str) -> Option<f64> {
    spelling.replace('_', "").parse().ok()
}
