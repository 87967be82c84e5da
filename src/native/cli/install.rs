//! `carrycost install` and `carrycost uninstall`.

use clap::builder::PossibleValuesParser;

use super::{changes, output};
use crate::Result;
use crate::agents::Agent;
use crate::native::audit::batch::Batch;
use crate::native::autopilot;
use crate::native::autopilot::switch::Switch;
use crate::native::install::agents;
use crate::native::install::extras::With;
use crate::native::install::kit::{self, Kit};
use crate::query::audit::AUTOPILOT;
use crate::settings::Style;

#[derive(clap::Args)]
pub struct Selection {
    /// Only this agent [default: each whose folder exists]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Agent::ALL.iter().map(|agent| agent.key())))]
    agent: Option<String>,
}

impl Selection {
    pub fn agents(&self) -> Vec<Agent> {
        agents::chosen(self.agent.as_deref())
    }

    pub fn print_reminders(&self) -> Result<()> {
        self.agents()
            .iter()
            .filter_map(|agent| agent.profile().installation.reminder)
            .try_for_each(output::print)
    }

    /// The autopilot also reaches agents in which nothing is installed.
    pub fn steerable(&self) -> Vec<Agent> {
        autopilot::agents(self.agent.as_deref())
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

pub fn install(arguments: &Arguments, with: &With, style: Option<Style>) -> Result<()> {
    if !carry_out(arguments, Some(&Kit::new(with, style)))? {
        return output::print("Already installed; nothing to change.");
    }
    output::print("Installed. Restart the agent; `carrycost doctor` checks the setup.")?;
    arguments.selection.print_reminders()?;
    output::print("Next: `carrycost audit` shows where your money has gone so far, and what to change.")
}

pub fn uninstall(arguments: &Arguments) -> Result<()> {
    output::print(if carry_out(arguments, None)? {
        "Uninstalled. Your history, handoffs and carrycost settings are kept."
    } else {
        "Not installed; nothing to change."
    })?;
    if Batch::applied_ids().is_ok_and(|ids| ids.iter().any(|id| id != AUTOPILOT)) {
        output::print("What `audit apply` has set stays. `carrycost audit undo` takes that back.")?;
    }
    Ok(())
}

/// Says whether there was anything to do. Uninstalling also turns the autopilot off.
fn carry_out(arguments: &Arguments, kit: Option<&Kit>) -> Result<bool> {
    let plan = || {
        let mut switch = if kit.is_some() { Switch::default() } else { Switch::new()? };
        for agent in arguments.selection.steerable().into_iter().filter(|_| kit.is_none()) {
            switch.turn_off(agent)?;
        }
        kit::set_up(&mut switch.plan, &arguments.selection.agents(), kit).and_then(|()| Batch::around(switch))
    };
    changes::carry_out(plan, arguments.yes)
}
