//! Whether the autopilot is really at work.

use std::path::Path;

use super::autopilot::AutopilotRecord;
use super::settings_file::{SetValue, SettingsHost};
use super::stored::text_if_present;
use super::window::{self, HOOK_EVENT, LOWEST, MARGIN, WindowSettings};
use crate::Result;
use crate::base::text;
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

impl Health {
    /// Why the autopilot does not act, though it is on.
    pub fn fault(self) -> Option<String> {
        match self {
            Self::Idle(fault) | Self::Broken(fault) => Some(fault),
            Self::Off | Self::Working => None,
        }
    }
}

/// The health for one session. It counts as off where it cannot be told; `doctor` then gives the cause.
pub fn of_session(host: &dyn SettingsHost, status: &Status) -> Health {
    let told = || {
        let record: AutopilotRecord = AutopilotRecord::read(host).ok()?;
        let engagement = record.engagement_on(host, status.agent?)?;
        if engagement.size.is_some() {
            return of_fixed_size(host, &engagement.edits).ok();
        }
        if record.leaves_out(host, status.session_id.as_deref()?) {
            return None;
        }
        if engagement.levers.is_some() {
            return Some(Health::Working);
        }
        let settings = WindowSettings::read(host, status.project.as_deref().map(Path::new)).ok()?;
        Some(of_hook(host, &engagement.edits, &settings, status.model.as_deref()))
    };
    told().unwrap_or(Health::Off)
}

/// The health where the hook chooses the moment, for one model.
pub fn of_hook(
    host: &dyn SettingsHost,
    edits: &[SetValue],
    settings: &WindowSettings,
    model: Option<&str>,
) -> Health {
    if let Some(obstacle) = settings.obstacle(edits, model) {
        return Health::Idle(obstacle);
    }
    match (settings.hook(), settings.file_where("disableAllHooks", true)) {
        (_, Some(file)) => Health::Broken(format!(
            "{}: disableAllHooks is set in {}; unset it, or run `carrycost autopilot off`",
            too_early(),
            file.display()
        )),
        (None, _) => broken("its hook is missing"),
        (Some((_, program)), _) if is_gone(host, &program) => broken("its hook's program has moved"),
        _ => Health::Working,
    }
}

/// A bare name is looked for on the client's own PATH, so it never counts as gone.
fn is_gone(host: &dyn SettingsHost, program: &Path) -> bool {
    let is_absolute = crate::project::path::is_windows(&program.to_string_lossy()) || program.has_root();
    is_absolute && host.stamp(program).is_err()
}

/// Our hook and the low window can outlive the record, as when settings are copied to another machine.
pub fn without_record(host: &dyn SettingsHost) -> Result<Health> {
    let text = text_if_present(host, &window::user_file(host)?).unwrap_or_default();
    // The statusline comes here for everyone who has the autopilot off, so it parses nothing if it can.
    let is_ours = text.is_some_and(|text| text.contains(HOOK_EVENT))
        && WindowSettings::read(host, None).is_ok_and(|own| own.is_lowest(None) && own.hook().is_some());
    Ok(if is_ours { broken("it has no record on this machine") } else { Health::Off })
}

/// The health where the agent was given a size to compact at.
pub fn of_fixed_size(host: &dyn SettingsHost, edits: &[SetValue]) -> Result<Health> {
    for edit in edits {
        if !edit.stands(host)? {
            let (name, file) = (edit.key.join("."), edit.file.display());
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
