//! The autopilot's health in the project that a command runs in.

use std::path::Path;

use super::record::Record;
use crate::Result;
use crate::agents::Agent;
use crate::agents::control::Control;
use crate::native::fs::machine::Machine;
use crate::native::project::workspace;
use crate::state::health;
pub use crate::state::health::{Health, too_early};
use crate::state::window::WindowSettings;

/// The health for the model that fares worst.
pub fn here(agent: Agent, record: &Record) -> Result<Health> {
    match record.engagement(agent) {
        Some(engagement) if engagement.size.is_some() => {
            health::of_fixed_size(&Machine, &engagement.values())
        }
        Some(engagement) => {
            let project = workspace::project_of(&workspace::current_directory()?);
            let (settings, edits) =
                (WindowSettings::read(&Machine, Some(Path::new(&project)))?, engagement.values());
            let models = [None].into_iter().chain(settings.models().map(Some));
            Ok(models
                .map(|model| health::of_hook(&Machine, &edits, &settings, model))
                .fold(Health::Working, Ord::max))
        }
        None if matches!(agent.profile().control, Some(Control::Plugin(_)))
            && record.low_window_pids.is_empty() =>
        {
            health::without_record(&Machine)
        }
        None => Ok(Health::Off),
    }
}
