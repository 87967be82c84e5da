//! Plans the changes that turn the autopilot on or off for an agent.

use std::path::Path;

use super::fixed_size::Place;
use super::record::{Engagement, Record};
use crate::Result;
use crate::agents::Agent;
use crate::agents::control::{Control, value_for};
use crate::agents::hooks::{AFTER_TOOLS, PRE_COMPACT};
use crate::native::agent_config::edit::Edit;
use crate::native::agent_config::kept::Upkeep;
use crate::native::agent_config::plan::{Owner, Plan};
use crate::native::agent_config::program::Program;
use crate::native::agent_config::{hooks, json_file};
use crate::native::now;
use crate::policy::autopilot::Levers;
use crate::state::window::{self, KEY, LOWEST, PER_MODEL_KEY};

/// How the autopilot will act on one agent.
#[derive(Clone)]
pub enum Steering {
    Plugin(Levers),
    /// It compacts at the context `size`, where it used to let one grow to `peak`.
    Size {
        place: Place,
        size: u64,
        peak: u64,
    },
}

/// Changes to the agents' files, and the record as it will be after them.
#[derive(Default)]
pub struct Switch {
    pub plan: Plan,
    pub record: Record,
    before: Record,
}

impl Switch {
    pub fn new() -> Result<Self> {
        let record = Record::load()?;
        Ok(Self { plan: Plan::default(), before: record.clone(), record })
    }

    pub fn changes_record(&self) -> bool {
        self.record != self.before
    }

    pub fn turn_on(&mut self, agent: Agent, steering: &Steering) -> Result<()> {
        let owner = Owner::of(agent)?;
        let earlier = self.engagement(agent)?;
        let required = if let Steering::Size { place, .. } = steering { &place.required[..] } else { &[] };
        let (file, keys, ours, (size, peak)) = match steering {
            Steering::Plugin(_) => {
                self.set_hooks(agent, true)?;
                let file = agent.profile().settings_path()?;
                let settings = json_file::read(&file)?;
                let of_models =
                    window::per_model(&settings).map(|(model, _)| vec![PER_MODEL_KEY, model, KEY]);
                let keys = [vec![KEY]].into_iter().chain(of_models);
                (
                    file,
                    keys.map(|key| key.into_iter().map(str::to_owned).collect()).collect(),
                    LOWEST.into(),
                    (None, None),
                )
            }
            Steering::Size { place, size, peak } => {
                let keys = [&place.key].into_iter().chain(required.iter().map(|(key, _)| key));
                (
                    place.file.clone(),
                    keys.cloned().collect::<Vec<_>>(),
                    value_for(size + place.margin, place.share_of),
                    (Some(*size), Some(*peak)),
                )
            }
        };
        let earlier_edits = earlier.as_ref().map_or(&[][..], |earlier| &earlier.edits);
        let (text, mut edits) = (self.plan.text_of(&file)?, Vec::new());
        for key in &keys {
            let ours = required
                .iter()
                .find(|(other, _)| other == key)
                .map_or(ours.clone(), |(_, value)| (*value).into());
            edits.push(match earlier_edits.iter().find(|old| old.file == file && old.key == *key) {
                // What an earlier `on` wrote is not the user's own value.
                Some(old) if old.stands_in(text.as_deref().unwrap_or_default())? => {
                    Edit { ours, ..old.clone() }
                }
                _ => Edit::new(&file, text.as_deref(), key.clone(), ours)?,
            });
        }
        if let Some(own) = edits[0].own_number().filter(|&own| size.is_some() && Some(own) <= ours.as_f64()) {
            let setting = edits[0].name();
            self.plan
                .notes
                .push(format!("Your own {setting} of {own} has {} compact sooner, and stays.", agent.name()));
            return self.turn_off(agent, true);
        }
        for stale in earlier_edits.iter().filter(|edit| edit.file != file || !keys.contains(&edit.key)) {
            stale.undo(&mut self.plan, &owner)?;
        }
        edits.iter().try_for_each(|edit| edit.make(&mut self.plan, &owner))?;
        let ceiling = peak.max(earlier.as_ref().and_then(|earlier| earlier.ceiling));
        let since = earlier.filter(|earlier| earlier.size == size).map_or_else(now, |earlier| earlier.since);
        let levers = if let Steering::Plugin(levers) = steering { Some(levers.clone()) } else { None };
        self.record.set(Engagement { agent, folder: owner.folder, since, size, ceiling, levers, edits });
        Ok(())
    }

    /// Puts the user's own values back. The hook stays for clients that still have the low window, if `may_linger`.
    pub fn turn_off(&mut self, agent: Agent, may_linger: bool) -> Result<()> {
        let (owner, engagement) = (Owner::of(agent)?, self.engagement(agent)?);
        for edit in engagement.iter().flat_map(|engagement| &engagement.edits) {
            // A size that the user has changed stays, and so does what it requires.
            let is_sized = engagement.as_ref().is_some_and(|engagement| engagement.size.is_some());
            if is_sized && !edit.stands_in(&self.plan.text_of(&edit.file)?.unwrap_or_default())? {
                break;
            }
            edit.undo(&mut self.plan, &owner)?;
        }
        self.record.remove(agent);
        if !matches!(agent.profile().control, Some(Control::Plugin(_))) {
            return Ok(());
        }
        if self.record.on.iter().all(|other| other.agent != agent) {
            self.record.left_out.clear();
        }
        let earlier = std::mem::take(&mut self.record.low_window_pids);
        let is_low = |pid: &u32| (engagement.is_some() || earlier.contains(pid)) && is_running(*pid);
        self.record.low_window_pids = client_pids(&owner.folder).filter(is_low).collect();
        self.record.low_window_pids.sort_unstable();
        let running = self.record.low_window_pids.len();
        if running > 0 {
            let name = agent.name();
            self.plan.notes.push(if may_linger {
                format!(
                    "{name} is running, and keeps the low window until it is restarted. The hook stays, only to hold \
                     those sessions to your own window; `carrycost autopilot off` removes it once they have ended."
                )
            } else {
                format!("Restart {name} now: until then it keeps the low window, and compacts far too early.")
            });
        }
        if may_linger && running > 0 {
            return Ok(());
        }
        self.record.low_window_pids.clear();
        if may_linger { self.set_hooks(agent, false) } else { Ok(()) }
    }

    /// The recorded engagement. Settings that came from another machine have none, but our hook gives them away.
    fn engagement(&self, agent: Agent) -> Result<Option<Engagement>> {
        let recorded = self.record.engagement(agent).cloned();
        let is_hooked = matches!(agent.profile().control, Some(Control::Plugin(_)));
        if recorded.is_some() || !is_hooked || !self.before.low_window_pids.is_empty() {
            return Ok(recorded);
        }
        let file = agent.profile().settings_path()?;
        let has_hook =
            !hooks::saved(&json_file::read(&file)?, PRE_COMPACT.event, &Program::current()?).is_empty();
        let edits = vec![Edit { file, key: vec![KEY.to_owned()], ours: LOWEST.into(), own: None, made: 0 }];
        let folder = super::folder_of(agent)?;
        Ok(has_hook.then(|| Engagement {
            agent,
            folder,
            since: now(),
            size: None,
            ceiling: None,
            levers: None,
            edits,
        }))
    }

    fn set_hooks(&mut self, agent: Agent, is_wanted: bool) -> Result<()> {
        let (path, program) = (agent.profile().settings_path()?, Program::current()?);
        if is_wanted {
            self.plan.upkeep = Upkeep::copy(&program)?;
        }
        for hook in [&PRE_COMPACT, &AFTER_TOOLS] {
            let after = json_file::edit(&path, &self.plan.text_of(&path)?.unwrap_or_default(), |settings| {
                // An entry without the autopilot's flags is the one that `install` made.
                let saved = hooks::saved(settings, hook.event, &program);
                match (saved.iter().all(|command| command.ends_with(hook.flags)), is_wanted) {
                    (true, true) => hooks::add(settings, agent, hook, &program)?,
                    (true, false) => hooks::remove(settings, Some(hook.event), &program),
                    (false, _) => {}
                }
                Ok(())
            })?;
            let action = format!("{} the {} hook", if is_wanted { "add" } else { "remove" }, hook.event);
            self.plan.write(&Owner::of(agent)?, &path, action, Some(after))?;
        }
        Ok(())
    }

    /// Makes the changes, and returns the folder of backups. At no moment is a user's own value in neither place.
    pub fn apply(&self) -> Result<Option<std::path::PathBuf>> {
        if !self.changes_record() {
            return self.plan.apply();
        }
        let mut meanwhile = self.before.clone();
        meanwhile.on.extend(self.record.on.iter().filter(|new| !self.before.on.contains(new)).cloned());
        meanwhile.save()?;
        let backup = self.plan.apply()?;
        self.record.save().map(|()| backup)
    }
}

/// Claude Code names a file after each of its processes.
fn client_pids(folder: &Path) -> impl Iterator<Item = u32> {
    let entries = std::fs::read_dir(folder.join("sessions")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.strip_suffix(".json")?.parse().ok())
}

/// A client that was killed leaves its file behind.
fn is_running(pid: u32) -> bool {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, test_kill_process};
        i32::try_from(pid).ok().and_then(Pid::from_raw).is_some_and(|pid| test_kill_process(pid).is_ok())
    }
    #[cfg(not(unix))]
    (pid > 0)
}
