//! One item added to a list in an agent's settings. The user's own items stay, whenever they came.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::document::Document;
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
