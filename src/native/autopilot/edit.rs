//! One value set in an agent's JSON or TOML settings, with all that it takes to put the user's own back.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::native::install::agents::Owner;
use crate::native::install::json_file::{self, Object};
use crate::native::install::plan::Plan;
use crate::native::install::toml_file;
use crate::{Error, Result};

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
            Some(text) => find(file, text, &key)?,
            None => (None, 0),
        };
        Ok(Self { file: file.to_owned(), made: key.len() - present, key, ours, own })
    }

    pub fn name(&self) -> String {
        self.key.join(".")
    }

    /// The user's own value, if it is a number.
    pub fn own_number(&self) -> Option<f64> {
        number(self.own.as_deref()?)
    }

    /// Whether `text` still has our value. Any other is the user's later choice.
    pub fn stands_in(&self, text: &str) -> Result<bool> {
        let ours = self.ours.to_string();
        let is_ours =
            |value: String| value == ours || number(&value).is_some_and(|value| Some(value) == number(&ours));
        Ok(find(&self.file, text, &self.key)?.0.is_some_and(is_ours))
    }

    /// The same for the file as it is on disk.
    pub fn stands(&self) -> bool {
        std::fs::read_to_string(&self.file).is_ok_and(|text| self.stands_in(&text).unwrap_or(false))
    }

    pub fn make(&self, plan: &mut Plan, owner: &Owner) -> Result<()> {
        let text = plan.text_of(&self.file)?.unwrap_or_default();
        let after = self.with_value(&text, Some(&self.ours.to_string()))?;
        let from = self.own.as_ref().map_or(String::new(), |own| format!(" from {own}"));
        plan.write(owner, &self.file, format!("set {}{from} to {}", self.name(), self.ours), Some(after))
    }

    pub fn undo(&self, plan: &mut Plan, owner: &Owner) -> Result<()> {
        let text = plan.text_of(&self.file)?.unwrap_or_default();
        if !self.stands_in(&text)? {
            return Ok(());
        }
        let after = self.with_value(&text, self.own.as_deref())?;
        let is_empty = after.chars().all(|c| c.is_whitespace() || "{}".contains(c));
        let action = match &self.own {
            Some(own) => format!("set {} back to {own}", self.name()),
            None => format!("remove {}", self.name()),
        };
        let was_made = is_empty && self.made == self.key.len();
        plan.write(owner, &self.file, action, Some(after).filter(|_| !was_made))
    }

    fn with_value(&self, text: &str, spelling: Option<&str>) -> Result<String> {
        let unreadable = |error: &dyn Display| {
            Error::Refused(format!("cannot put back your own {}: {error}", self.name()))
        };
        if !is_toml(&self.file) {
            let value = spelling.map(serde_json::from_str).transpose().map_err(|error| unreadable(&error))?;
            return json_file::edit(&self.file, text, |settings| set(settings, &self.key, value, self.made));
        }
        let mut document = toml_file::parse(&self.file, text)?;
        let table_and_name = self.key.split_last().and_then(|(name, around)| {
            let table = around.iter().try_fold(document.as_item_mut(), |item, name| item.get_mut(name))?;
            Some((table.as_table_like_mut()?, name))
        });
        let (table, name) = table_and_name.ok_or_else(|| unreadable(&"its table is gone"))?;
        match spelling.map(str::parse::<toml_edit::Value>).transpose().map_err(|error| unreadable(&error))? {
            Some(mut value) => {
                // A comment behind the value stays there.
                if let Some(present) = table.get(name).and_then(toml_edit::Item::as_value) {
                    *value.decor_mut() = present.decor().clone();
                }
                *table.entry(name).or_insert(toml_edit::Item::None) = value.into();
            }
            None => toml_file::remove(table, name),
        }
        Ok(toml_file::text_like(text, &document))
    }
}

pub fn is_toml(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "toml")
}

fn number(spelling: &str) -> Option<f64> {
    spelling.replace('_', "").parse().ok()
}

/// The value as it is spelled, and how many of the objects around it there are.
fn find(file: &Path, text: &str, key: &[String]) -> Result<(Option<String>, usize)> {
    if is_toml(file) {
        let document = toml_file::parse(file, text)?;
        let item = key.iter().try_fold(document.as_item(), |item, name| item.get(name));
        let value = item.and_then(|item| item.clone().into_value().ok());
        return Ok((value.map(|value| value.decorated("", "").to_string()), key.len()));
    }
    let root = Value::Object(json_file::parse(file, text)?);
    let mut names = key.iter();
    let path: Vec<&Value> = std::iter::successors(Some(&root), |value| value.get(names.next()?)).collect();
    Ok((path.get(key.len()).map(ToString::to_string), path.len().min(key.len())))
}

/// With no value it removes the key, and the `made` innermost objects if that empties them.
pub fn set(object: &mut Object, key: &[String], value: Option<Value>, made: usize) -> Result<()> {
    match (key, value) {
        ([], _) => {}
        ([name], Some(value)) => drop(object.insert(name.clone(), value)),
        ([name], None) => drop(object.remove(name)),
        ([name, rest @ ..], value) => {
            let inner = json_file::object_at(object, name)?;
            set(inner, rest, value, made)?;
            if inner.is_empty() && rest.len() <= made {
                object.remove(name);
            }
        }
    }
    Ok(())
}
