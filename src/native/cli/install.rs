//! `carrycost install` and `carrycost uninstall`.

use clap::builder::PossibleValuesParser;

use super::output;
use crate::native::extras::With;
use crate::native::install::agents::{self, AGENTS, Agent, Kit};
use crate::native::install::plan::Plan;
use crate::{Error, Result, text};

#[derive(clap::Args)]
pub struct Selection {
    /// Only this agent [default: each whose folder exists]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(AGENTS.iter().map(|agent| agent.key)))]
    agent: Option<String>,
}

impl Selection {
    pub fn agents(&self) -> Vec<&'static Agent> {
        agents::chosen(self.agent.as_deref())
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

pub fn install(arguments: &Arguments, with: &With) -> Result<()> {
    if !carry_out(arguments, Some(&Kit::new(with)))? {
        return output::print("Already installed; nothing to change.");
    }
    output::print("Installed. Restart the agent; `carrycost doctor` checks the setup.")?;
    arguments.selection.agents().iter().filter_map(|agent| agent.reminder).try_for_each(output::print)
}

pub fn uninstall(arguments: &Arguments) -> Result<()> {
    output::print(if carry_out(arguments, None)? {
        "Uninstalled. Your history, handoffs and carrycost settings are kept."
    } else {
        "Not installed; nothing to change."
    })
}

/// Shows the plan, asks, and applies it. Says whether there was anything to do.
fn carry_out(arguments: &Arguments, kit: Option<&Kit>) -> Result<bool> {
    let agents = arguments.selection.agents();
    let plan =
        || Plan::new(&agents, kit).map_err(|error| Error::Refused(format!("{error}. Nothing was changed.")));
    let shown = plan()?;
    if !shown.changes.is_empty() {
        output::print(&describe(&shown, kit.is_some()))?;
    }
    shown.notes.iter().try_for_each(|note| output::print(&text::printable(note)))?;
    if shown.changes.is_empty() {
        return Ok(false);
    }
    if !arguments.yes {
        output::confirm("Make these changes?")?;
    }
    // A running agent may have rewritten its files while the question stood.
    if let Some(backup) = plan()?.apply()? {
        output::print(&text::printable(&format!("The files as they were are in {}", backup.display())))?;
    }
    Ok(true)
}

fn describe(plan: &Plan, is_install: bool) -> String {
    let rows = plan.changes.iter().map(|change| {
        let verb = if is_install && change.after.is_some() { "set up" } else { "remove" };
        [
            change.agent.name.to_owned(),
            format!("{verb} {}", change.subject),
            change.path.display().to_string(),
        ]
    });
    output::table(["Agent", "Change", "File"], rows)
}
