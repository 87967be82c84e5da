//! The names that skills are listed under, where those are not the names of their folders.

use serde::{Deserialize, Serialize};

use crate::base::key::{Key, key_of};
use crate::base::text::clipped;

const MAX_SKILLS: usize = 2_000;
const MAX_NAME_CHARACTERS: usize = 300;

/// Each name with the key of its folder's.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct SkillNames(Vec<(Key, String)>);

impl SkillNames {
    pub fn add(&mut self, folder: &str, name: &str) {
        let skill = (key_of(folder), clipped(name, MAX_NAME_CHARACTERS).to_owned());
        if self.0.len() < MAX_SKILLS && !self.0.contains(&skill) {
            self.0.push(skill);
        }
    }

    /// Those of the skills that lie in a folder of this name. Several plugins may each have one.
    pub fn in_folder(&self, folder: &str) -> impl Iterator<Item = &str> {
        let key = key_of(folder);
        self.0.iter().filter(move |(folder, _)| *folder == key).map(|(_, name)| name.as_str())
    }
}
