//! The settings that an agent obeys in a project: the user's own, the project's over them, and variables over both.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::agents::Agent;
use crate::agents::wish::{Placing, Setting};
use crate::native::agent_config::document::Document;
use crate::native::agent_config::folder_of;
use crate::native::fs::files;

/// Reads each file once. One that does not parse tells nothing here, and `apply` names it.
#[derive(Default)]
pub struct Layers {
    documents: RefCell<HashMap<PathBuf, Option<Rc<Document>>>>,
}

impl Layers {
    /// Whether making `setting` in the user's own file would change nothing.
    pub fn has(&self, agent: Agent, setting: &Setting) -> bool {
        let document = folder_of(agent).ok().and_then(|folder| self.read(folder.join(setting.file)));
        document.is_some_and(|document| document.has(setting))
    }

    /// Whether a variable or another file decides what `setting` would, in `project`.
    pub fn overrides(&self, agent: Agent, project: Option<&str>, setting: &Setting) -> bool {
        let (all, own) = (self.all(agent, project), folder_of(agent).ok().map(|it| it.join(setting.file)));
        let is_set = |&name: &&str| {
            let saved = all.iter().rev().find_map(|(_, document)| document.variable(name));
            saved
                .or_else(|| std::env::var(name).ok())
                .is_some_and(|value| !["", "0", "false"].contains(&value.trim()))
        };
        let decides = |(file, document): &(PathBuf, Rc<Document>)| {
            Some(file) != own.as_ref()
                && document.key_of(setting).is_some_and(|key| document.at(&key).is_some())
        };
        // Lists are joined across the files.
        setting.beaten_by.iter().any(is_set) || (setting.placing != Placing::Item && all.iter().any(decides))
    }

    pub fn hooked_servers(&self, agent: Agent, project: Option<&str>) -> Vec<String> {
        self.all(agent, project).iter().flat_map(|(_, document)| document.hooked_servers()).collect()
    }

    /// The agent's files of settings, the weakest first.
    fn all(&self, agent: Agent, project: Option<&str>) -> Vec<(PathBuf, Rc<Document>)> {
        let mut paths = Vec::new();
        if let Ok(folder) = folder_of(agent) {
            paths.extend(agent.profile().user_settings.iter().map(|file| folder.join(file)));
        }
        if let Some(root) = project.map(Path::new).filter(|root| root.is_absolute()) {
            paths.extend(agent.profile().project_settings.iter().map(|file| root.join(file)));
        }
        paths.into_iter().filter_map(|file| Some((file.clone(), self.read(file)?))).collect()
    }

    fn read(&self, file: PathBuf) -> Option<Rc<Document>> {
        let parsed = |file: &PathBuf| {
            // A transcript names the project, and a pipe or a device there would never end.
            let text = if file.is_file() { files::read_if_present(file).ok()? } else { None };
            Document::parse(file, &text.unwrap_or_default()).ok().map(Rc::new)
        };
        self.documents.borrow_mut().entry(file).or_insert_with_key(parsed).clone()
    }
}
