//! `carrycost autopilot on` and `off`.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use super::offer::{self, Offer};
use crate::agents::Agent;
use crate::base::text;
use crate::native::audit::batch::Batch;
use crate::native::autopilot;
use crate::native::autopilot::plan::{self, Limit, Plan};
use crate::native::autopilot::record::Record;
use crate::native::autopilot::switch::Switch;
use crate::native::cli::usage::Selection;
use crate::native::cli::{changes, output, scan};
use crate::native::follow::{Extent, discover};
use crate::replay::{Means, Options};
use crate::{Error, Result, Settings};

const TURNED_OFF: &str =
    "The autopilot is off. Any setting that it changed is back, from that agent's next start.";

#[derive(clap::Args)]
pub struct Arguments {
    /// Only this agent [default: each whose folder exists]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(autopilot::agents(None).into_iter().map(Agent::key)))]
    agent: Option<String>,
    /// Only one session of Claude Code or Pi, by its id or transcript [default: this project's newest]
    #[arg(long, value_name = "SESSION", conflicts_with = "agent")]
    session: Option<Option<PathBuf>>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

pub fn on(arguments: &Arguments, means: Means, settings: Settings) -> Result<()> {
    if let Some(session) = &arguments.session {
        return set_left_out(session.as_deref(), false);
    }
    let mut agents = autopilot::agents(arguments.agent.as_deref());
    if arguments.agent.is_none() {
        agents.retain(|&agent| autopilot::folder_of(agent).is_ok_and(|folder| folder.is_dir()));
    }
    agents.extend(agents.is_empty().then_some(Agent::DEFAULT));
    let (history, scope) = Selection::default().conversations(&settings)?;
    let mut offers = Vec::new();
    for agent in agents {
        let limit = Limit::of(agent);
        let plan =
            plan::plan(agent, (means, limit.as_ref()), &history, &settings).map_err(changes::refusal)?;
        offers.push(Offer { agent, limit, plan });
    }
    let switch = || {
        let mut switch = Switch::new()?;
        for Offer { agent, plan, .. } in &offers {
            match plan {
                Plan::Steer(forecast) => drop(switch.turn_on(forecast)?),
                Plan::NoLever => switch.turn_off(*agent)?,
                Plan::NoSize(_) | Plan::NoModel => {}
            }
        }
        Ok(switch)
    };
    let shown = switch().map_err(changes::refusal)?;
    let paragraphs = offers.iter().map(|offer| {
        let size = shown.record.engagement(offer.agent).and_then(|engagement| engagement.size);
        offer.describe(&history, Options::under(&settings), size)
    });
    output::print(&Vec::from_iter(paragraphs.chain(offer::total(&offers))).join("\n\n"))?;
    let is_on = |agent: &Agent| shown.record.engagement(*agent).is_some();
    let steered = Vec::from_iter(offers.iter().map(|offer| offer.agent).filter(is_on));
    if offers.iter().filter_map(Offer::forecast).any(|forecast| forecast.cost > 0.0) {
        let caveat = format!(
            "The figures are a simulation that holds the work constant: only cost is measured, not the quality of the work. \
             They are of your calls {scope}."
        );
        output::print(&format!("\n{}", output::wrapped(&caveat, 0)))?;
    }
    output::print("")?;
    let has_changed = changes::carry_out(switch, arguments.yes)?;
    autopilot::learn::allowances(&settings, &scan::warn_skipped)?;
    let names = text::listed(&Vec::from_iter(steered.iter().map(|agent| agent.name())), "and");
    output::print(&match (steered.is_empty(), has_changed) {
        (true, false) => "The autopilot stays off.".to_owned(),
        (true, true) => TURNED_OFF.to_owned(),
        (false, false) => "The autopilot is already on; nothing to change.".to_owned(),
        (false, true) => format!(
            "The autopilot is on in {names}, from the next start.\n\
             `carrycost autopilot status` shows what it has done, and `carrycost autopilot off` undoes this."
        ),
    })?;
    changes::tell_of_idle_autopilot(&shown.record, &steered)
}

pub fn off(arguments: &Arguments) -> Result<()> {
    if let Some(session) = &arguments.session {
        return set_left_out(session.as_deref(), true);
    }
    let switch = || {
        let mut switch = Switch::new()?;
        let agents = autopilot::agents(arguments.agent.as_deref());
        agents.into_iter().try_for_each(|agent| switch.turn_off(agent)).and_then(|()| Batch::around(switch))
    };
    output::print(if changes::carry_out(switch, arguments.yes)? {
        TURNED_OFF
    } else {
        "The autopilot is already off; nothing to change."
    })
}

fn set_left_out(session: Option<&Path>, is_left_out: bool) -> Result<()> {
    let (agent, id) = session_named(session)?;
    let _lock = Record::lock()?;
    let mut record = Record::load()?;
    let refused = |state: &str, advice: &str| {
        Error::Refused(format!("the autopilot {state} in {}{advice}", agent.name()))
    };
    match record.engagement(agent) {
        None => return Err(refused("is off", "; `carrycost autopilot on` turns it on")),
        Some(engagement) if engagement.levers.is_none() => {
            return Err(refused("has one fixed size for all sessions", ", so none can be left out"));
        }
        Some(_) => {}
    }
    record.left_out.retain(|other| *other != id);
    record.left_out.extend(is_left_out.then(|| id.clone()));
    record.save()?;
    let id = text::printable(&id);
    output::print(&match is_left_out {
        true => format!(
            "Session {id} is left out: the autopilot neither restarts it nor keeps it warm.\n\
             `carrycost autopilot on --session {id}` takes it back in."
        ),
        false => format!("The autopilot steers session {id} again."),
    })
}

fn session_named(named: Option<&Path>) -> Result<(Agent, String)> {
    let file = discover::given_or_newest(named)?;
    let session = scan::read(&file, &Settings::default(), Extent::READING)?;
    session.agent().zip(session.id().map(str::to_owned)).ok_or_else(|| {
        Error::Refused(format!("{} names no session. `carrycost sessions` lists the ids", file.display()))
    })
}
