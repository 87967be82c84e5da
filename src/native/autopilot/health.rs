//! Whether the autopilot is really at work, for `doctor`, `status` and the statusline.

use std::path::Path;

use super::record::{Engagement, Record};
use super::window::{LOWEST, Layers, MARGIN};
use crate::Result;
use crate::agents::Agent;
use crate::base::text;
use crate::native::agent_config::program::Program;
use crate::native::fs::files;
use crate::native::install;
use crate::native::project::workspace;
use crate::report::Status;

/// In order of how much it should worry the user.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    Off,
    Working,
    /// It is on, but a setting keeps it from acting. The client compacts as it would alone.
    Idle(String),
    /// The window is low and nothing holds compactions back.
    Broken(String),
}

/// The health in the project that the command runs in, for the model that fares worst.
pub fn here(agent: Agent, record: &Record) -> Result<Health> {
    match record.engagement(agent) {
        Some(engagement) if engagement.size.is_some() => of_fixed_size(engagement),
        Some(engagement) => {
            let project = workspace::project_of(&workspace::current_directory()?);
            let layers = Layers::read(Some(Path::new(&project)))?;
            let models = [None].into_iter().chain(layers.models().map(Some));
            let all: Vec<_> =
                models.map(|model| of_hook(engagement, &layers, model)).collect::<Result<_>>()?;
            Ok(all.into_iter().max().unwrap_or(Health::Working))
        }
        None if agent == Agent::Claude && record.low_window_pids.is_empty() => without_record(),
        None => Ok(Health::Off),
    }
}

/// Whether the autopilot looks after this session, so that its user needs no advice.
pub fn is_steering(status: &Status) -> bool {
    of_session(status) == Some(Health::Working)
}

/// Why the autopilot, though it is on, does not look after this session.
pub fn fault_in(status: &Status) -> Option<String> {
    match of_session(status)? {
        Health::Idle(fault) | Health::Broken(fault) => Some(fault),
        Health::Off | Health::Working => None,
    }
}

fn of_session(status: &Status) -> Option<Health> {
    let record = Record::load().ok()?;
    let engagement = record.engagement(status.agent?)?;
    if engagement.size.is_some() {
        return of_fixed_size(engagement).ok();
    }
    (!record.leaves_out(status.session_id.as_deref()?)).then_some(())?;
    let layers = Layers::read(status.project.as_deref().map(Path::new)).ok()?;
    of_hook(engagement, &layers, status.model.as_deref()).ok()
}

pub fn of_hook(engagement: &Engagement, layers: &Layers, model: Option<&str>) -> Result<Health> {
    if let Some(obstacle) = layers.obstacle(&engagement.edits, model) {
        return Ok(Health::Idle(obstacle));
    }
    let program = Program::current()?;
    let binary =
        layers.hook(&program).and_then(|command| program.invocation(command, "hook")).map(|it| it.binary);
    Ok(match (binary, layers.file_where("disableAllHooks", true)) {
        (_, Some(file)) => Health::Broken(format!(
            "{}: disableAllHooks is set in {}; unset it, or run `carrycost autopilot off`",
            too_early(),
            file.display()
        )),
        (None, _) => broken("its hook is missing"),
        (Some(binary), _) if binary.is_absolute() && !binary.exists() => {
            broken("its hook's program has moved")
        }
        _ => Health::Working,
    })
}

/// Our hook and the low window can outlive the record, as when settings are copied to another machine.
fn without_record() -> Result<Health> {
    let settings = files::read_if_present(&install::agents::claude().settings_path()?).unwrap_or_default();
    // The statusline comes here for everyone who has the autopilot off, so it parses nothing if it can.
    if !settings.is_some_and(|text| text.contains(install::agents::PRE_COMPACT.event)) {
        return Ok(Health::Off);
    }
    let Ok(layers) = Layers::read(None) else { return Ok(Health::Off) };
    let is_ours = layers.is_lowest(None) && layers.hook(&Program::current()?).is_some();
    Ok(if is_ours { broken("it has no record on this machine") } else { Health::Off })
}

fn of_fixed_size(engagement: &Engagement) -> Result<Health> {
    for edit in &engagement.edits {
        if !edit.stands_in(&files::read_if_present(&edit.file)?.unwrap_or_default())? {
            let (name, file) = (edit.name(), edit.file.display());
            return Ok(Health::Idle(format!(
                "{name} in {file} has changed; run `carrycost autopilot on` again"
            )));
        }
    }
    Ok(Health::Working)
}

fn broken(cause: &str) -> Health {
    Health::Broken(format!("{}: {cause}; run `carrycost autopilot on` or `off`", too_early()))
}

/// What a low window does with no hook to hold it back.
pub fn too_early() -> String {
    format!(
        "the autopilot is not working, so Claude Code compacts at {}",
        text::tokens((LOWEST - MARGIN) as f64)
    )
}
