//! `carrycost doctor`.

use std::path::Path;
use std::process::ExitCode;

use super::install::Selection;
use super::output;
use crate::Result;
use crate::native::autopilot;
use crate::native::install::doctor;

pub fn run(selection: &Selection, settings_file: Option<&Path>) -> Result<ExitCode> {
    let mut checks = doctor::examine(&selection.agents(), settings_file)?;
    checks.extend(autopilot::doctor::examine(&selection.steerable()));
    let is_healthy = checks.iter().all(|check| check.outcome.is_ok());
    let rows = checks.into_iter().map(|check| match check.outcome {
        Ok(finding) => ["ok".to_owned(), check.part, finding],
        Err(problem) => ["FAIL".to_owned(), check.part, problem.to_string()],
    });
    output::print(&output::table(["", "", ""], rows))?;
    selection.print_reminders()?;
    Ok(if is_healthy { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
