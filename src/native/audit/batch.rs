//! Plans the changes that apply findings, or take them back.

use std::path::{Path, PathBuf};

use super::record::{Entry, Made, Original, Record};
use crate::Result;
use crate::agents::Agent;
use crate::agents::wish::{Placing, Setting, Wish};
use crate::base::key::key_of;
use crate::native::agent_config::document::Document;
use crate::native::agent_config::edit::Edit;
use crate::native::agent_config::list_item::ListItem;
use crate::native::agent_config::plan::Owner;
use crate::native::autopilot::switch::Switch;
use crate::native::fs::files;
use crate::native::{agent_config, now};
use crate::query::audit::{AUTOPILOT, Applied, Change, Finding};

/// Changes to the agents' files, and the record as it will be after them.
pub struct Batch {
    pub switch: Switch,
    record: Record,
    before: Record,
}

impl Batch {
    fn new() -> Result<Self> {
        let record = Record::load()?;
        Ok(Self { switch: Switch::new()?, before: record.clone(), record })
    }

    pub fn applying(findings: &[&Finding]) -> Result<Self> {
        let mut batch = Self::new()?;
        for finding in findings {
            for &agent in Agent::ALL.iter() {
                let changes = finding.changes.iter().filter(|(owner, _)| *owner == agent);
                let (steering, settings) = changes
                    .map(|(_, change)| change.clone())
                    .partition(|change| matches!(change, Change::Autopilot(_)));
                batch.make(&finding.id, agent, settings)?;
                // A finding may need the autopilot, which is still undone by its own name.
                batch.make(AUTOPILOT, agent, steering)?;
            }
        }
        batch.keep_originals()?;
        Ok(batch)
    }

    /// Takes back the findings with these ids, or with none, all.
    pub fn undoing(ids: &[String]) -> Result<Self> {
        let mut batch = Self::new()?;
        let is_named =
            |entry: &Entry| ids.iter().any(|id| *id == entry.id || id == Applied::group_of(&entry.id));
        let is_chosen = |entry: &mut Entry| entry.is_here() && (ids.is_empty() || is_named(entry));
        for entry in Vec::from_iter(batch.record.applied.extract_if(.., is_chosen)).iter().rev() {
            batch.undo(entry)?;
        }
        batch.undo_short_caches()?;
        batch.keep_originals()?;
        batch.restore_originals()?;
        Ok(batch)
    }

    /// `switch`, with the findings that must go where it turns the autopilot off.
    pub fn around(switch: Switch) -> Result<Self> {
        // A damaged record must not keep the autopilot on. `doctor` names it.
        let record = Record::load().unwrap_or_default();
        let mut batch = Self { switch, before: record.clone(), record };
        batch.undo_short_caches()?;
        if batch.record != batch.before {
            batch.keep_originals()?;
            batch.restore_originals()?;
        }
        Ok(batch)
    }

    /// Without the autopilot's pings and restarts, the five-minute cache can cost more than the user's own setting.
    fn undo_short_caches(&mut self) -> Result<()> {
        let is_stranded = |entry: &mut Entry| {
            let short = (entry.agent.profile().granting)(Wish::FiveMinuteCache);
            let is_short = |made: &Made| matches!(made, Made::Value(edit) if short.iter().any(|it| (&it.key, &it.value) == (&edit.key, &edit.ours)));
            entry.is_here() && self.switch.turns_off(entry.agent) && entry.edits.iter().any(is_short)
        };
        let stranded = Vec::from_iter(self.record.applied.extract_if(.., is_stranded));
        stranded.iter().rev().try_for_each(|entry| self.undo(entry))
    }

    fn undo(&mut self, entry: &Entry) -> Result<()> {
        let owner = Owner::of(entry.agent)?;
        for edit in entry.edits.iter().rev() {
            edit.undo(&mut self.switch.plan, &owner)?;
        }
        if entry.autopilot { self.switch.turn_off(entry.agent) } else { Ok(()) }
    }

    /// The ids that can be taken back here.
    pub fn applied_ids() -> Result<Vec<String>> {
        Ok(Record::load()?.applied.into_iter().filter(Entry::is_here).map(|entry| entry.id).collect())
    }

    /// Makes one finding's changes to one agent.
    fn make(&mut self, id: &str, agent: Agent, changes: Vec<Change>) -> Result<()> {
        let (folder, edits) = (agent_config::folder_of(agent)?, Vec::new());
        let mut entry = Entry { id: id.to_owned(), agent, folder, at: now(), autopilot: false, edits };
        for change in changes {
            match change {
                Change::Setting(setting) => entry.edits.extend(self.set(agent, &setting)?),
                Change::Autopilot(forecast) => entry.autopilot = self.switch.turn_on(&forecast)?,
            }
        }
        if entry.autopilot || !entry.edits.is_empty() {
            self.record
                .applied
                .retain(|old| !(entry.autopilot && old.autopilot && old.folder == entry.folder));
            self.record.applied.push(entry);
        }
        Ok(())
    }

    /// None if the file has the setting already.
    fn set(&mut self, agent: Agent, setting: &Setting) -> Result<Option<Made>> {
        let (owner, plan) = (Owner::of(agent)?, &mut self.switch.plan);
        let file = owner.folder.join(setting.file);
        let text = plan.text_of(&file)?;
        let document = Document::parse(&file, text.as_deref().unwrap_or_default())?;
        let Some(key) = document.key_of(setting).filter(|_| !document.has(setting)) else { return Ok(None) };
        let made = match setting.placing {
            Placing::Item => Made::Item(ListItem::new(&file, &document, key, &setting.value)),
            _ => Made::Value(Edit::new(&file, text.as_deref(), key, setting.value.clone())?),
        };
        made.make(plan, &owner)?;
        Ok(Some(made))
    }

    /// Notes, for each file that changes, its text as the user last left it.
    fn keep_originals(&mut self) -> Result<()> {
        for file in self.changed_files() {
            let on_disk = files::read_if_present(&file)?;
            let known = self.record.originals.extract_if(.., |original| original.file == file).next();
            let text =
                known.filter(|known| known.written == hash(&on_disk)).map_or(on_disk, |known| known.text);
            let written = hash(&self.switch.plan.text_of(&file)?);
            self.record.originals.push(Original { file, text, written });
        }
        Ok(())
    }

    /// Where a file would say again what its original said, it gets the original's very bytes.
    fn restore_originals(&mut self) -> Result<()> {
        let changed = self.changed_files();
        for Original { file, text, .. } in
            self.record.originals.iter().filter(|original| changed.contains(&original.file))
        {
            let parsed = |text: &Option<String>| Document::parse(file, text.as_deref().unwrap_or_default());
            if parsed(text)?.says_the_same_as(&parsed(&self.switch.plan.text_of(file)?)?) {
                self.switch.plan.end_with(file, text.clone());
            }
        }
        let is_still_changed =
            |file: &Path| self.record.applied.iter().any(|entry| file.starts_with(&entry.folder));
        self.record.originals.retain(|original| is_still_changed(&original.file));
        Ok(())
    }

    fn changed_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.switch.plan.changes.iter().map(|change| change.path.clone()));
        files.sort();
        files.dedup();
        files
    }

    pub fn changes_record(&self) -> bool {
        self.record != self.before || self.switch.changes_record()
    }

    /// Makes the changes, and returns the folder of backups. At no moment is a user's own value in neither place.
    pub fn apply(&self) -> Result<Option<PathBuf>> {
        if self.record.applied.len() > self.before.applied.len() {
            self.record.save()?;
            return self.switch.apply();
        }
        let backup = self.switch.apply()?;
        if self.record != self.before {
            self.record.save()?;
        }
        Ok(backup)
    }
}

fn hash(text: &Option<String>) -> String {
    format!("{:016x}", key_of(text.as_deref().unwrap_or_default()))
}
