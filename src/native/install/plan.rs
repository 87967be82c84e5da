//! Works out every change before any is made, so that one bad file stops them all.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::agents::{self, Agent, Kit, Owner, PRE_COMPACT, SKILLS, ServerFormat};
use super::extras::EXTRAS;
use super::kept::Upkeep;
use super::program::Program;
use super::server_entry::{self, Launch};
use super::{hooks, json_file, pi_extension, status_entry, write};
use crate::Result;
use crate::native::fs::{files, places};

/// One file's text before and after; none means no file.
pub struct Change {
    pub owner: Owner,
    pub path: PathBuf,
    /// What is done, in words.
    pub action: String,
    before: Option<String>,
    after: Option<String>,
}

#[derive(Default)]
pub struct Plan {
    /// A later change to a file builds on the earlier ones.
    pub changes: Vec<Change>,
    /// What of the user's is kept.
    pub notes: Vec<String>,
    /// What happens to the agents' copy of this program.
    pub upkeep: Option<Upkeep>,
}

/// A skill of the same name that uses none of our tools is someone else's.
pub fn is_our_skill(text: &str) -> bool {
    text.contains("mcp__carrycost__")
}

impl Plan {
    /// Adds the changes that install `kit`, or with none, that uninstall.
    pub fn set_up(&mut self, agents: &[&Agent], kit: Option<&Kit>) -> Result<()> {
        let program = Program::current()?;
        let is_among = |other: &&Agent| agents.iter().any(|agent| agent.key == other.key);
        self.upkeep = match kit {
            Some(_) => Upkeep::copy(&program)?,
            None if agents::chosen(None).iter().all(is_among) => Upkeep::removal()?,
            None => None,
        };
        for agent in agents {
            if !agent.hooks.is_empty() {
                self.settings(agent, kit, &program)?;
            }
            self.server(agent, kit, &program)?;
            self.skills(agent, kit)?;
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.upkeep.is_none()
    }

    /// A file's text after the changes so far.
    pub fn text_of(&self, path: &Path) -> Result<Option<String>> {
        let latest = self.changes.iter().rfind(|change| change.path == path);
        latest.map_or_else(|| files::read_if_present(path), |change| Ok(change.after.clone()))
    }

    /// Adds a change that gives a file the text `after`, unless it has that already.
    pub fn write(&mut self, owner: &Owner, path: &Path, action: String, after: Option<String>) -> Result<()> {
        let before = self.text_of(path)?;
        if before.as_deref().unwrap_or_default() != after.as_deref().unwrap_or_default() {
            self.changes.push(Change { owner: owner.clone(), path: path.to_owned(), action, before, after });
        }
        Ok(())
    }

    /// Lets the last change to a file, if there is one, leave it with the text `after`.
    pub fn end_with(&mut self, path: &Path, after: Option<String>) {
        if let Some(last) = self.changes.iter_mut().rfind(|change| change.path == path) {
            last.after = after;
        }
    }

    fn settings(&mut self, agent: &Agent, kit: Option<&Kit>, program: &Program) -> Result<()> {
        let (path, is_wanted) = (agent.settings_path()?, kit.is_some());
        let after = json_file::edit(&path, &self.text_of(&path)?.unwrap_or_default(), |settings| {
            if !is_wanted {
                status_entry::remove(settings, program);
                hooks::remove(settings, None, program);
                return Ok(());
            }
            if agent.has_statusline {
                let theirs = status_entry::command(settings)
                    .filter(|command| status_entry::ours(command, program).is_none());
                self.notes
                    .extend(theirs.map(|command| format!("Your statusline stays, above ours: {command}")));
                status_entry::add(settings, kit.and_then(|kit| kit.style), program)?;
            }
            // The autopilot's hook follows a binary that has moved, but only the autopilot adds it.
            let has_autopilot = !hooks::saved(settings, PRE_COMPACT.event, program).is_empty();
            let mut wanted = agent.hooks.iter().chain(has_autopilot.then_some(&PRE_COMPACT));
            wanted.try_for_each(|hook| hooks::add(settings, agent, hook, program))
        })?;
        let subject = if agent.has_statusline { "statusline and hooks" } else { "hooks" };
        self.write(&agent.owner()?, &path, action(is_wanted, subject), Some(after))
    }

    fn server(&mut self, agent: &Agent, kit: Option<&Kit>, program: &Program) -> Result<()> {
        let path = (agent.servers_file)()?;
        let launch =
            kit.map(|kit| Launch { command: program.lasting_path(), args: kit.server_arguments.clone() });
        let text = self.text_of(&path)?;
        let after = match agent.server_format {
            ServerFormat::PiExtension => pi_extension::set(
                &path,
                text,
                launch.map(|it| (it.command, it.args)),
                kit.and_then(|kit| kit.style),
            )?,
            format => {
                Some(server_entry::set(format, &path, &text.unwrap_or_default(), launch.as_ref(), program)?)
            }
        };
        self.write(&agent.owner()?, &path, action(kit.is_some(), agent.server_name()), after)
    }

    fn skills(&mut self, agent: &Agent, kit: Option<&Kit>) -> Result<()> {
        let all = SKILLS.iter().chain(EXTRAS.iter().filter_map(|extra| extra.skill.as_ref()));
        for skill in all.filter(|skill| agent.takes(skill)) {
            let path = agent.skill_path(skill)?;
            let is_wanted = kit.is_some_and(|kit| kit.skills.iter().any(|wanted| wanted.name == skill.name));
            if self.text_of(&path)?.as_deref().is_none_or(is_our_skill) {
                let after = is_wanted.then(|| skill.text());
                self.write(&agent.owner()?, &path, action(is_wanted, &agent.invocation(skill)), after)?;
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
        self.upkeep.iter().try_for_each(Upkeep::apply)?;
        for Change { path, .. } in self.first_changes() {
            if let Some(text) = self.text_of(path)? {
                write::in_place_of(path, &text)?;
            } else {
                fs::remove_file(path).map_err(files::failed("remove", path))?;
                // Fails, as it should, when the user keeps something else in the skill's folder.
                let _ = path.parent().filter(|_| path.ends_with("SKILL.md")).map(fs::remove_dir);
            }
        }
        Ok(backup)
    }

    /// The first change to each file, which holds its text as it is on disk.
    fn first_changes(&self) -> impl Iterator<Item = &Change> {
        let mut seen = HashSet::new();
        self.changes.iter().filter(move |change| seen.insert(&change.path))
    }

    fn back_up(&self) -> Result<Option<PathBuf>> {
        let moment = jiff::Timestamp::now().to_string().replace(':', "-");
        let folder = places::data()?.join("backups").join(moment);
        for Change { owner, path, before, .. } in self.first_changes() {
            let Some(text) = before else { continue };
            let name = path.strip_prefix(&owner.folder).ok().or(path.file_name().map(AsRef::as_ref));
            write::in_place_of(&folder.join(owner.key).join(name.unwrap_or("file".as_ref())), text)?;
        }
        Ok(folder.is_dir().then_some(folder))
    }
}

fn action(is_wanted: bool, subject: &str) -> String {
    format!("{} {subject}", if is_wanted { "set up" } else { "remove" })
}
