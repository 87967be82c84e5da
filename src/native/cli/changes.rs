//! Shows the changes to the agents' settings, asks, and makes them.

use super::output;
use crate::native::autopilot::record::Record;
use crate::native::autopilot::switch::Switch;
use crate::{Error, Result, text};

/// The error of a plan that could not be made.
pub fn refusal(error: Error) -> Error {
    Error::Refused(format!("{error}. Nothing was changed."))
}

/// Says whether there was anything to do.
pub fn carry_out(plan: impl Fn() -> Result<Switch>, is_confirmed: bool) -> Result<bool> {
    let shown = plan().map_err(refusal)?;
    if !shown.plan.changes.is_empty() {
        let rows = shown.plan.changes.iter().map(|change| {
            [change.owner.name.to_owned(), change.action.clone(), change.path.display().to_string()]
        });
        output::print(&output::table(["Agent", "Change", "File"], rows))?;
    }
    shown.plan.notes.iter().try_for_each(|note| output::print(&text::printable(note)))?;
    if shown.changes_nothing() {
        return Ok(false);
    }
    if !is_confirmed {
        output::confirm("Make these changes?")?;
    }
    let _lock = shown.changes_record().then(Record::lock).transpose()?;
    // A running agent may have rewritten its files while the question stood.
    if let Some(backup) = plan().map_err(refusal)?.apply()? {
        output::print(&text::printable(&format!("The files as they were are in {}", backup.display())))?;
    }
    Ok(true)
}
