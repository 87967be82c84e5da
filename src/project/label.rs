//! What a project is called among others.

use super::path;
use crate::base::key::{KeyMap, KeySet, key_of};

/// The names of some projects.
pub(crate) struct Labels {
    /// How many of the projects' paths end in each run of folders, by its key.
    endings: KeyMap<u32>,
}

impl Labels {
    pub fn among<'a>(projects: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut endings, mut seen) = (KeyMap::default(), KeySet::default());
        for ending in projects.into_iter().filter(|project| seen.insert(key_of(project))).flat_map(endings_of)
        {
            *endings.entry(key_of(ending)).or_default() += 1;
        }
        Self { endings }
    }

    /// The folder's name. Beside a namesake, the nearest folder above it that tells them apart comes too.
    pub fn of(&self, project: &str) -> String {
        let name = path::name(project);
        let own = endings_of(project).find(|ending| self.endings.get(&key_of(ending)) <= Some(&1));
        match own.map(|ending| ending.split_once('/')) {
            Some(None) if !name.is_empty() => name.to_owned(),
            Some(Some((above, _))) => format!("{name} ({above})"),
            _ => project.to_owned(),
        }
    }
}

/// The shortest first.
fn endings_of(project: &str) -> impl Iterator<Item = &str> {
    project.rmatch_indices('/').map(|(slash, _)| &project[slash + 1..])
}

/// The projects that `typed` means, in any letter case: those that it names, by their label or the last folders of
/// their path, or else those whose path holds it.
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) fn meant_by<'a>(typed: &str, all: &[&'a str]) -> Vec<&'a str> {
    let typed = typed.trim().trim_end_matches('/').to_lowercase();
    let labels = Labels::among(all.iter().copied());
    let is_named = |project: &&str| {
        format!("/{project}").to_lowercase().ends_with(&format!("/{typed}"))
            || (typed.ends_with(')') && labels.of(project).to_lowercase() == typed)
    };
    let named = Vec::from_iter(all.iter().copied().filter(is_named));
    let holds_it = |project: &&str| project.to_lowercase().contains(&typed);
    if named.is_empty() { all.iter().copied().filter(holds_it).collect() } else { named }
}
