//! Plans the changes that turn the autopilot on or off for an agent.

use std::path::PathBuf;

use super::fixed_size::Place;
use super::plan::Limit;
use super::record::{Engagement, Record};
use crate::Result;
use crate::agents::Agent;
use crate::native::agent_config::edit::Edit;
use crate::native::agent_config::kept::Upkeep;
use crate::native::agent_config::plan::{Owner, Plan};
use crate::native::agent_config::program::Program;
use crate::native::install::autopilot_plugin::AutopilotPlugin;
use crate::native::now;
use crate::policy::autopilot::Levers;
use crate::replay::{Forecast, Steering};

/// Changes to the agents' files, and the record as it will be after them.
#[derive(Default)]
pub struct Switch {
    pub plan: Plan,
    pub record: Record,
    before: Record,
}

impl From<Record> for Switch {
    fn from(record: Record) -> Self {
        Self { plan: Plan::default(), before: record.clone(), record }
    }
}

impl Switch {
    pub fn new() -> Result<Self> {
        Record::load().map(Self::from)
    }

    pub fn changes_record(&self) -> bool {
        self.record != self.before
    }

    pub fn turns_off(&self, agent: Agent) -> bool {
        self.before.engagement(agent).is_some() && self.record.engagement(agent).is_none()
    }

    /// Has the agent do what `forecast` simulated, and says whether it will. If it cannot, a note says why.
    pub fn turn_on(&mut self, forecast: &Forecast) -> Result<bool> {
        let agent = forecast.agent;
        let obstacle = match &forecast.steering {
            Steering::Levers(levers) => match Limit::of(agent) {
                Some(Limit::NoPlugin(cause)) => cause,
                _ => return self.give_plugin(agent, levers).map(|()| true),
            },
            Steering::Size(size) => match Place::of(agent)?.filter(|place| place.suits(forecast)) {
                Some(place) => return self.give_size(agent, &place, *size, forecast.peak),
                None => "this size is not for its default model".to_owned(),
            },
            Steering::Nothing => return Ok(false),
        };
        let name = agent.name();
        let advice = "`carrycost autopilot on` shows what it can have";
        self.plan.notes.push(format!("{name} is left as it is: {obstacle}. {advice}."));
        Ok(false)
    }

    fn give_plugin(&mut self, agent: Agent, levers: &Levers) -> Result<()> {
        let (owner, program) = (Owner::of(agent)?, Program::current()?);
        let earlier = self.record.engagement(agent).cloned();
        let since = earlier.as_ref().filter(|earlier| earlier.levers.is_some()).map(|earlier| earlier.since);
        if let Some(earlier) = &earlier {
            undo_edits(earlier, &mut self.plan)?;
        }
        if let Some(plugin) = AutopilotPlugin::of(agent)? {
            if since.is_none() {
                plugin.check_room()?;
            }
            plugin.install(&mut self.plan, &program);
        }
        self.plan.upkeep = Upkeep::copy(&program)?;
        self.record.set(Engagement {
            agent,
            folder: owner.folder,
            since: since.unwrap_or_else(now),
            size: None,
            ceiling: None,
            levers: Some(levers.clone()),
            edits: Vec::new(),
        });
        Ok(())
    }

    /// Has the agent compact at the context `size`, where it used to let one grow to `peak`.
    fn give_size(&mut self, agent: Agent, place: &Place, size: u64, peak: u64) -> Result<bool> {
        let (owner, earlier) = (Owner::of(agent)?, self.record.engagement(agent).cloned());
        let earlier_edits = earlier.as_ref().map_or(&[][..], |earlier| &earlier.edits);
        let edits = place.edits(size, earlier_edits, &self.plan)?;
        if let Some(own) = edits[0].own_if_no_larger() {
            let (setting, name) = (edits[0].name(), agent.name());
            self.plan
                .notes
                .push(format!("Your own {setting} of {own} has {name} compact sooner, and stays."));
            return self.turn_off(agent).map(|()| false);
        }
        self.remove_plugin(agent)?;
        let is_stale = |old: &&Edit| !edits.iter().any(|new| new.file == old.file && new.key == old.key);
        for stale in earlier_edits.iter().filter(is_stale) {
            stale.undo(&mut self.plan, &owner)?;
        }
        for edit in &edits {
            edit.make(&mut self.plan, &owner)?;
        }
        let ceiling = Some(peak).max(earlier.as_ref().and_then(|earlier| earlier.ceiling));
        let size = Some(size);
        let since = earlier.filter(|earlier| earlier.size == size).map_or_else(now, |earlier| earlier.since);
        self.record.set(Engagement {
            agent,
            folder: owner.folder,
            since,
            size,
            ceiling,
            levers: None,
            edits,
        });
        Ok(true)
    }

    /// Removes the plugin, and puts the user's own values back.
    pub fn turn_off(&mut self, agent: Agent) -> Result<()> {
        if let Some(engagement) = self.record.engagement(agent) {
            undo_edits(engagement, &mut self.plan)?;
        }
        self.remove_plugin(agent)?;
        self.record.remove(agent);
        if self.record.on.is_empty() {
            self.record.left_out.clear();
        }
        Ok(())
    }

    /// A plugin can outlive the record, as when an agent's folder is copied to another machine.
    fn remove_plugin(&mut self, agent: Agent) -> Result<()> {
        let is_recorded = self.record.engagement(agent).is_some_and(|engagement| engagement.levers.is_some());
        if let Some(plugin) = AutopilotPlugin::of(agent)?
            && (is_recorded || plugin.command()?.is_some())
        {
            plugin.remove(&mut self.plan);
        }
        Ok(())
    }

    /// Makes the changes, and returns the folder of backups. At no moment is a user's own value in neither place.
    pub fn apply(&self) -> Result<Option<PathBuf>> {
        self.apply_telling(|| ())
    }

    /// Runs `tell` once the files have changed and before the record says so, so that a run which is killed in between
    /// is made again.
    pub fn apply_telling(&self, tell: impl FnOnce()) -> Result<Option<PathBuf>> {
        if !self.changes_record() {
            return self.plan.apply().inspect(|_| tell());
        }
        let mut meanwhile = self.before.clone();
        meanwhile.on.extend(self.record.on.iter().filter(|new| !self.before.on.contains(new)).cloned());
        meanwhile.save()?;
        let backup = self.plan.apply()?;
        tell();
        self.record.save().map(|()| backup)
    }
}

pub(super) fn undo_edits(engagement: &Engagement, plan: &mut Plan) -> Result<()> {
    for edit in &engagement.edits {
        // A size that the user has changed stays, and so does what it requires.
        if engagement.size.is_some() && !edit.stands_in(&plan.text_of(&edit.file)?.unwrap_or_default())? {
            break;
        }
        edit.undo(plan, &engagement.owner())?;
    }
    Ok(())
}
