//! Works out every change before any is made, so that one bad file stops them all.

use std::fs;
use std::path::PathBuf;

use super::agents::{Agent, Kit, SKILLS};
use super::program::Program;
use super::server_entry::{self, Launch};
use super::{hooks, json_file, status_entry};
use crate::Result;
use crate::native::extras::EXTRAS;
use crate::native::{files, places};

/// One file's text before and after; none means no file.
pub struct Change {
    pub agent: &'static Agent,
    pub path: PathBuf,
    /// What of ours the file holds, in words.
    pub subject: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Default)]
pub struct Plan {
    pub changes: Vec<Change>,
    /// What of the user's is kept.
    pub notes: Vec<String>,
}

/// A skill of the same name that uses none of our tools is someone else's.
pub fn is_our_skill(text: &str) -> bool {
    text.contains("mcp__carrycost__")
}

impl Plan {
    /// The changes that install `kit`, or with none, that uninstall.
    pub fn new(agents: &[&'static Agent], kit: Option<&Kit>) -> Result<Self> {
        let program = Program::current()?;
        let mut plan = Self::default();
        for agent in agents {
            plan.settings(agent, kit.is_some(), &program)?;
            plan.server(agent, kit, &program)?;
            if agent.has_skills {
                plan.skills(agent, kit)?;
            }
        }
        plan.changes.retain(|change| {
            change.before.as_deref().unwrap_or_default() != change.after.as_deref().unwrap_or_default()
        });
        Ok(plan)
    }

    fn settings(&mut self, agent: &'static Agent, is_wanted: bool, program: &Program) -> Result<()> {
        let path = agent.settings_path()?;
        let before = files::read_if_present(&path)?;
        let after = json_file::edit(&path, before.as_deref().unwrap_or_default(), |settings| {
            if !is_wanted {
                status_entry::remove(settings, program);
                hooks::remove(settings, program);
                return Ok(());
            }
            if agent.has_statusline {
                let theirs = status_entry::command(settings)
                    .filter(|command| status_entry::ours(command, program).is_none());
                self.notes
                    .extend(theirs.map(|command| format!("Your statusline stays, above ours: {command}")));
                status_entry::add(settings, program)?;
            }
            hooks::add(settings, agent, program)
        })?;
        let subject = if agent.has_statusline { "statusline and hooks" } else { "hooks" }.to_owned();
        self.changes.push(Change { agent, path, subject, before, after: Some(after) });
        Ok(())
    }

    fn server(&mut self, agent: &'static Agent, kit: Option<&Kit>, program: &Program) -> Result<()> {
        let path = (agent.servers_file)()?;
        let before = files::read_if_present(&path)?;
        let launch =
            kit.map(|kit| Launch { command: program.path.clone(), args: kit.server_arguments.clone() });
        let text = before.as_deref().unwrap_or_default();
        let after = server_entry::set(agent.server_format, &path, text, launch.as_ref(), program)?;
        self.changes.push(Change {
            agent,
            path,
            subject: "MCP server".to_owned(),
            before,
            after: Some(after),
        });
        Ok(())
    }

    fn skills(&mut self, agent: &'static Agent, kit: Option<&Kit>) -> Result<()> {
        for skill in SKILLS.iter().chain(EXTRAS.iter().map(|extra| &extra.skill)) {
            let path = agent.skill_path(skill)?;
            let before = files::read_if_present(&path)?;
            let is_wanted = kit.is_some_and(|kit| kit.skills.iter().any(|wanted| wanted.name == skill.name));
            if before.as_deref().is_none_or(is_our_skill) {
                let after = is_wanted.then(|| skill.text.to_owned());
                self.changes.push(Change { agent, path, subject: format!("/{}", skill.name), before, after });
            } else if is_wanted {
                self.notes
                    .push(format!("{} is another skill and stays; move it to get ours.", path.display()));
            }
        }
        Ok(())
    }

    /// Makes the changes, and returns the folder that holds the files as they were, if there were any.
    pub fn apply(&self) -> Result<Option<PathBuf>> {
        let backup = self.back_up()?;
        for Change { path, after, .. } in &self.changes {
            if let Some(text) = after {
                files::replace(path, text.as_bytes())?;
            } else {
                fs::remove_file(path).map_err(files::failed("remove", path))?;
                // Fails, as it should, when the user keeps something else in the skill's folder.
                let _ = path.parent().map(fs::remove_dir);
            }
        }
        Ok(backup)
    }

    fn back_up(&self) -> Result<Option<PathBuf>> {
        let moment = jiff::Timestamp::now().to_string().replace(':', "-");
        let folder = places::data()?.join("backups").join(moment);
        for Change { agent, path, before, .. } in &self.changes {
            let Some(text) = before else { continue };
            let name = path.strip_prefix((agent.folder)()?).ok().or(path.file_name().map(AsRef::as_ref));
            files::replace(&folder.join(agent.key).join(name.unwrap_or("file".as_ref())), text.as_bytes())?;
        }
        Ok(folder.is_dir().then_some(folder))
    }
}
