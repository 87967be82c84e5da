//! One item added to a list in an agent's settings. The user's own items stay, whenever they came.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toml_edit::{ArrayOfTables, Item, Table};

use super::document::{Document, value_of};
use crate::native::autopilot::edit::{self, is_toml};
use crate::native::install::agents::Owner;
use crate::native::install::plan::Plan;
use crate::native::install::{json_file, toml_file};
use crate::{Error, Result};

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

    fn refusal(&self) -> Error {
        Error::Refused(format!("{}: expected {} to be a list", self.file.display(), self.key.join(".")))
    }

    /// The list in `text`, and where our item stands in it.
    fn find(&self, text: &str) -> Result<(Vec<Value>, Option<usize>)> {
        let list = match Document::parse(&self.file, text)?.at(&self.key) {
            Some(list) => list.as_array().ok_or_else(|| self.refusal())?.clone(),
            None => Vec::new(),
        };
        let place =
            value_of(&self.file, &self.item).and_then(|ours| list.iter().rposition(|item| *item == ours));
        Ok((list, place))
    }

    pub fn stands_in(&self, text: &str) -> Result<bool> {
        Ok(self.find(text)?.1.is_some())
    }

    pub fn make(&self, plan: &mut Plan, owner: &Owner) -> Result<()> {
        let text = plan.text_of(&self.file)?.unwrap_or_default();
        let (mut list, _) = self.find(&text)?;
        let after = if is_toml(&self.file) {
            let mut document = toml_file::parse(&self.file, &text)?;
            self.push_table(document.as_item_mut()).ok_or_else(|| self.refusal())?;
            toml_file::text_like(&text, &document)
        } else {
            list.extend(value_of(&self.file, &self.item));
            json_file::edit(&self.file, &text, |settings| {
                edit::set(settings, &self.key, Some(list.into()), 0)
            })?
        };
        plan.write(owner, &self.file, format!("add {} to {}", self.item, self.key.join(".")), Some(after))
    }

    pub fn undo(&self, plan: &mut Plan, owner: &Owner) -> Result<()> {
        let text = plan.text_of(&self.file)?.unwrap_or_default();
        let Ok((mut list, Some(place))) = self.find(&text) else { return Ok(()) };
        list.remove(place);
        let after = if is_toml(&self.file) {
            let mut document = toml_file::parse(&self.file, &text)?;
            match self.key.iter().fold(document.as_item_mut(), |item, name| &mut item[name]) {
                Item::ArrayOfTables(tables) => drop(tables.remove(place)),
                items => drop(items.as_array_mut().map(|items| items.remove(place))),
            }
            toml_file::text_like(&text, &document)
        } else {
            let list = (self.made == 0 || !list.is_empty()).then(|| list.into());
            json_file::edit(&self.file, &text, |settings| {
                edit::set(settings, &self.key, list, self.made.saturating_sub(1))
            })?
        };
        plan.write(
            owner,
            &self.file,
            format!("remove {} from {}", self.item, self.key.join(".")),
            Some(after),
        )
    }

    /// In the form that the list has, or else as a `[[table]]` of its own. None if the file has something else there.
    fn push_table(&self, root: &mut Item) -> Option<()> {
        let ours = self.item.parse::<toml_edit::Value>().ok()?;
        let (name, parents) = self.key.split_last()?;
        let mut unwritten = Table::new();
        unwritten.set_implicit(true);
        let parent = parents.iter().try_fold(root, |item, name| {
            Some(item.as_table_like_mut()?.entry(name).or_insert(Item::Table(unwritten.clone())))
        })?;
        let empty = if parent.is_table() {
            ArrayOfTables::new().into()
        } else {
            toml_edit::value(toml_edit::Array::new())
        };
        match parent.as_table_like_mut()?.entry(name).or_insert(empty) {
            Item::ArrayOfTables(tables) => tables.push(ours.as_inline_table()?.clone().into_table()),
            items => items.as_array_mut()?.push(ours),
        }
        Some(())
    }
}
