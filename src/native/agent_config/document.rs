//! One file of an agent's settings, to read and to edit, whether it is JSON or TOML.

use std::path::{Path, PathBuf};

use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use super::json_file::{self, cannot_edit};
use super::toml_file;
use crate::agents::wish::{Placing, Setting, server_key};
use crate::{Error, Result};

/// A key is the names that lead to a setting. An edit returns the new text, with all else spelled as it was.
pub struct Document {
    file: PathBuf,
    text: String,
    values: Value,
    /// None if the file is JSON.
    toml: Option<DocumentMut>,
}

impl Document {
    pub fn parse(file: &Path, text: &str) -> Result<Self> {
        let toml = is_toml(file).then(|| toml_file::parse(file, text)).transpose()?;
        let values = match &toml {
            Some(tree) => toml::from_str(&tree.to_string())
                .map_err(|error| Error::cannot(format!("read {}", file.display()), error))?,
            None => json_file::parse(file, text)?.into(),
        };
        Ok(Self { file: file.to_owned(), text: text.to_owned(), values, toml })
    }

    pub fn says_the_same_as(&self, other: &Self) -> bool {
        self.values == other.values
    }

    pub fn at(&self, key: &[String]) -> Option<&Value> {
        key.iter().try_fold(&self.values, |value, name| value.get(name))
    }

    /// An environment variable that the file sets for its agent.
    pub fn variable(&self, name: &str) -> Option<String> {
        let value = self.values.get("env")?.get(name)?;
        Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    /// The MCP servers that its hooks call.
    pub fn hooked_servers(&self) -> impl Iterator<Item = String> {
        let events = self.values["hooks"].as_object().into_iter().flat_map(|events| events.values());
        let hooks =
            events.filter_map(Value::as_array).flatten().filter_map(|group| group["hooks"].as_array());
        hooks.flatten().filter_map(|hook| Some(hook["server"].as_str()?.to_owned()))
    }

    /// The setting's key as this file spells it; none for a server that the file does not have.
    pub fn key_of(&self, setting: &Setting) -> Option<Vec<String>> {
        let mut key = setting.key.clone();
        if setting.placing == Placing::OfServer {
            let at = key.len().checked_sub(2)?;
            let mut servers = self.at(&key[..at])?.as_object()?.keys();
            key[at] = servers.find(|server| server_key(server) == server_key(&key[at]))?.clone();
        }
        Some(key)
    }

    /// Whether making `setting` would change nothing that it is meant to change.
    pub fn has(&self, setting: &Setting) -> bool {
        let Some(key) = self.key_of(setting) else { return true };
        let Some((own, ours)) = self.at(&key).zip(value_of(setting.file.as_ref(), &setting.value)) else {
            return false;
        };
        match setting.placing {
            Placing::Value | Placing::OfServer => *own == ours,
            Placing::UnlessSet => true,
            Placing::AtMost => own.as_f64().is_some_and(|own| Some(own) <= ours.as_f64()),
            Placing::Item => own.as_array().is_some_and(|items| items.contains(&ours)),
        }
    }

    /// The value at `key` as it is spelled, and how many of the objects around it there are.
    pub fn spelling_at(&self, key: &[String]) -> (Option<String>, usize) {
        let Some(tree) = &self.toml else {
            let present = (0..key.len()).take_while(|&depth| self.at(&key[..depth]).is_some()).count();
            return (self.at(key).map(Value::to_string), present);
        };
        let item = key.iter().try_fold(tree.as_item(), |item, name| item.get(name));
        let value = item.and_then(|item| item.clone().into_value().ok());
        (value.map(|value| value.decorated("", "").to_string()), key.len())
    }

    /// Where the item with this spelling stands last in the list at `key`.
    pub fn place_of(&self, key: &[String], item: &str) -> Option<usize> {
        let wanted = value_of(&self.file, item)?;
        self.at(key)?.as_array()?.iter().rposition(|item| *item == wanted)
    }

    /// Sets `key`. With no spelling it removes the key, and the `made` innermost objects if that empties them.
    pub fn with_value(mut self, key: &[String], spelling: Option<&str>, made: usize) -> Result<String> {
        let Some(mut tree) = self.toml.take() else {
            let value = spelling.map(serde_json::from_str).transpose();
            return self.with_json(key, value.map_err(|error| cannot_edit(&self.file, error))?, made);
        };
        let value = spelling.map(|spelling| self.toml_value(spelling)).transpose()?;
        toml_file::set(tree.as_item_mut(), key, value).ok_or_else(|| self.expected(key, "in a table"))?;
        Ok(toml_file::text_like(&self.text, &tree))
    }

    /// Adds an item to the list at `key`, which is made if there is none.
    pub fn with_item(mut self, key: &[String], item: &str) -> Result<String> {
        let mut list = self.list_at(key)?;
        let Some(mut tree) = self.toml.take() else {
            list.extend(value_of(&self.file, item));
            return self.with_json(key, Some(list.into()), 0);
        };
        toml_file::push(tree.as_item_mut(), key, self.toml_value(item)?)
            .ok_or_else(|| self.expected(key, "a list"))?;
        Ok(toml_file::text_like(&self.text, &tree))
    }

    /// Removes the item at `place`. The list and the objects around it, `made` in all, go if that empties them.
    pub fn without_item(mut self, key: &[String], place: usize, made: usize) -> Result<String> {
        let Some(mut tree) = self.toml.take() else {
            let mut list = self.list_at(key)?;
            list.remove(place);
            return self.with_json(
                key,
                (made == 0 || !list.is_empty()).then(|| list.into()),
                made.saturating_sub(1),
            );
        };
        match key.iter().fold(tree.as_item_mut(), |item, name| &mut item[name]) {
            Item::ArrayOfTables(tables) => drop(tables.remove(place)),
            items => drop(items.as_array_mut().map(|items| items.remove(place))),
        }
        Ok(toml_file::text_like(&self.text, &tree))
    }

    fn with_json(&self, key: &[String], value: Option<Value>, made: usize) -> Result<String> {
        json_file::edit(&self.file, &self.text, |settings| json_file::set(settings, key, value, made))
    }

    fn toml_value(&self, spelling: &str) -> Result<toml_edit::Value> {
        spelling.parse().map_err(|error: toml_edit::TomlError| cannot_edit(&self.file, error))
    }

    fn list_at(&self, key: &[String]) -> Result<Vec<Value>> {
        let Some(list) = self.at(key) else { return Ok(Vec::new()) };
        list.as_array().cloned().ok_or_else(|| self.expected(key, "a list"))
    }

    fn expected(&self, key: &[String], shape: &str) -> Error {
        cannot_edit(&self.file, Error::Refused(format!("expected {} to be {shape}", key.join("."))))
    }
}

fn is_toml(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "toml")
}

/// A value as `file` would spell it.
pub fn value_of(file: &Path, spelling: &str) -> Option<Value> {
    let text = if is_toml(file) { format!("it = {spelling}") } else { format!("{{\"it\":{spelling}}}") };
    Some(Document::parse(file, &text).ok()?.values["it"].take())
}
