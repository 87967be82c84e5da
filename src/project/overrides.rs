//! A user's own includes and excludes, kept per project.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::path::{ancestors, below, comparable, parent};
use crate::base::key::key_of;
use crate::{Error, Result};

/// The version of the overrides file.
pub const OVERRIDES_VERSION: u32 = 1;

/// Whether a restart would carry a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    /// Count it in the baseline.
    Include,
    /// Leave it out.
    Exclude,
}

/// One project's choices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overrides {
    /// Choices for single files and skills, by canonical path.
    pub files: BTreeMap<String, Choice>,
    /// Choices that hold for everything below a folder.
    pub folders: BTreeMap<String, Choice>,
    /// Files already in view when a sibling was chosen. They are not new, so they do not follow it.
    pub known: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct Stored<O> {
    version: u32,
    #[serde(default)]
    project: String,
    overrides: O,
}

impl Overrides {
    /// Where a project's overrides lie, below the data directory.
    pub fn file_name(root: &str) -> String {
        format!("overrides/{:016x}.json", key_of(&comparable(root)))
    }

    /// Reads an overrides file called `name`.
    pub fn from_json(text: &str, name: &str) -> Result<Self> {
        let fault = |line, problem| Error::BadLine { name: name.to_owned(), line, problem };
        let stored: Stored<Self> =
            serde_json::from_slice(&crate::base::surrogates::mended(text.trim_start_matches('\u{feff}')))
                .map_err(|error| fault(error.line(), format!("{error}; mend or delete the file")))?;
        match stored.version {
            OVERRIDES_VERSION => Ok(stored.overrides),
            found => Err(fault(
                1,
                format!("expected version {OVERRIDES_VERSION}, found {found}; update carrycost"),
            )),
        }
    }

    /// The text of the overrides file for the project at `root`.
    pub fn to_json(&self, root: &str) -> String {
        let stored = Stored { version: OVERRIDES_VERSION, project: root.to_owned(), overrides: self };
        serde_json::to_string_pretty(&stored).expect("string keys always serialise") + "\n"
    }

    /// Sets or clears a file's choice. `in_view` are the files that the session has seen so far.
    pub fn choose_file<'a>(
        &mut self,
        path: &str,
        choice: Option<Choice>,
        in_view: impl Iterator<Item = &'a str>,
    ) {
        let siblings = in_view.filter(|file| are_siblings(file, path));
        let followed =
            |file: &str| choice.and(self.of_siblings(file)).filter(|_| self.of_path(file).is_none());
        let siblings = Vec::from_iter(siblings.map(|file| (file.to_owned(), followed(file))));
        for (file, followed) in siblings {
            // One that has followed its siblings so far stays as it is, also once they disagree.
            match followed {
                Some(_) if followed == choice => {}
                Some(state) => drop(self.files.insert(file, state)),
                None => drop(self.known.insert(file)),
            }
        }
        self.clear(path);
        self.files.extend(choice.map(|choice| (path.to_owned(), choice)));
        self.known.retain(|file| self.files.keys().any(|chosen| are_siblings(file, chosen)));
    }

    /// Sets or clears a folder's choice, in place of every choice below it.
    pub fn choose_folder(&mut self, path: &str, choice: Option<Choice>) {
        self.clear(path);
        self.folders.extend(choice.map(|choice| (path.to_owned(), choice)));
    }

    fn clear(&mut self, path: &str) {
        self.files.retain(|chosen, _| below(chosen, path).is_none());
        self.folders.retain(|chosen, _| below(chosen, path).is_none());
    }

    /// The user's choice for the file or for its nearest chosen folder.
    pub(crate) fn of_path(&self, path: &str) -> Option<Choice> {
        let among = |choices: &BTreeMap<String, Choice>, place: &str| {
            choices
                .iter()
                .find(|(chosen, _)| comparable(chosen) == comparable(place))
                .map(|(_, choice)| *choice)
        };
        among(&self.files, path).or_else(|| ancestors(path).find_map(|folder| among(&self.folders, folder)))
    }

    /// The choice that all chosen files in a new file's folder agree on.
    pub(crate) fn of_siblings(&self, path: &str) -> Option<Choice> {
        if self.known.iter().any(|known| comparable(known) == comparable(path)) {
            return None;
        }
        let siblings = self.files.iter().filter(|(chosen, _)| are_siblings(chosen, path));
        let mut choices = siblings.map(|(_, choice)| *choice);
        choices.next().filter(|first| choices.all(|choice| choice == *first))
    }
}

fn are_siblings(one: &str, other: &str) -> bool {
    parent(one).is_some() && parent(one).map(comparable) == parent(other).map(comparable)
}
