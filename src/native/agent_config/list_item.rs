//! One item added to a list in an agent's settings. The user's own items stay, whenever they came.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::document::{Document, value_of};
use super::plan::{Owner, Plan};
use crate::Result;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListItem {
    pub file: PathBuf,
    /// The names that lead to the list.
    key: Vec<String>,
    /// Spelled as in the file.
    item: String,
    /// How many of the list and the objects around it were made for it.
    made: usize,
}

impl ListItem {
    pub fn new(file: &Path, document: &Document, key: Vec<String>, item: &str) -> Self {
        let made = (1..=key.len()).filter(|&depth| document.at(&key[..depth]).is_none()).count();
        Self { file: file.to_owned(), key, item: item.to_owned(), made }
    }

    /// The skill, agent or server that it turns off; none for the rule that only adds to a server's own entry.
    pub fn turned_off(&self) -> Option<String> {
        let item = value_of(&self.file, &self.item)?;
        let agent = item.as_str().and_then(|rule| rule.strip_prefix("Agent(")?.strip_suffix(')'));
        agent.or(item["serverName"].as_str()).or(item["name"].as_str()).map(str::to_owned)
    }

    pub fn stands_in(&self, text: &str) -> Result<bool> {
        Ok(Document::parse(&self.file, text)?.place_of(&self.key, &self.item).is_some())
    }

    pub fn make(&self, plan: &mut Plan, owner: &Owner) -> Result<()> {
        let after = plan.document(&self.file)?.with_item(&self.key, &self.item)?;
        plan.write(owner, &self.file, format!("add {} to {}", self.item, self.key.join(".")), Some(after))
    }

    pub fn undo(&self, plan: &mut Plan, owner: &Owner) -> Result<()> {
        let document = plan.document(&self.file)?;
        let Some(place) = document.place_of(&self.key, &self.item) else { return Ok(()) };
        let action = format!("remove {} from {}", self.item, self.key.join("."));
        plan.write(owner, &self.file, action, Some(document.without_item(&self.key, place, self.made)?))
    }
}
