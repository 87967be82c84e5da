//! `carrycost autopilot on` and `off`.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use crate::agents::Agent;
use crate::base::text::{self, counted, dollars, tokens};
use crate::native::autopilot;
use crate::native::autopilot::forecast::{self, Plan};
use crate::native::autopilot::health::{self, Health};
use crate::native::autopilot::record::Record;
use crate::native::autopilot::switch::{Steering, Switch};
use crate::native::cli::usage::Selection;
use crate::native::cli::{changes, output, scan};
use crate::native::follow::{Extent, discover};
use crate::replay::Forecast;
use crate::{Error, Result, Settings};

const WARNING: &str = "\
A compaction replaces the conversation with a summary, and loses detail. Only cost is measured,
not the quality of the work. The figures are a simulation that holds the work constant.";

#[derive(clap::Args)]
pub struct Arguments {
    /// Only this agent [default: each whose folder exists]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(autopilot::agents(None).into_iter().map(Agent::key)))]
    agent: Option<String>,
    /// Only one session of Claude Code, by its id or transcript [default: this project's newest]
    #[arg(long, value_name = "SESSION", conflicts_with = "agent")]
    session: Option<Option<PathBuf>>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

pub fn on(arguments: &Arguments, settings: Settings) -> Result<()> {
    if let Some(session) = &arguments.session {
        return set_left_out(session.as_deref(), false);
    }
    let mut agents = autopilot::agents(arguments.agent.as_deref());
    if arguments.agent.is_none() {
        agents.retain(|&agent| autopilot::folder_of(agent).is_ok_and(|folder| folder.is_dir()));
    }
    agents.extend(agents.is_empty().then_some(Agent::Claude));
    let (history, scope) = Selection::default().conversations(&settings)?;
    let mut forecasts = Vec::new();
    for agent in agents {
        forecasts.extend(
            forecast::plan(agent, &history, &settings).map_err(changes::refusal)?.map(|one| (agent, one)),
        );
    }
    let switch = || {
        let mut switch = Switch::new()?;
        for (agent, forecast) in &forecasts {
            if let Plan::Steer(steering, _) = forecast {
                switch.turn_on(*agent, steering)?;
            }
        }
        Ok(switch)
    };
    let shown = switch().map_err(changes::refusal)?;
    let paragraphs = forecasts.iter().map(|(agent, forecast)| {
        describe(*agent, forecast, shown.record.engagement(*agent).and_then(|earlier| earlier.size))
    });
    output::print(&paragraphs.collect::<Vec<_>>().join("\n\n"))?;
    let is_on = |agent: &Agent| shown.record.engagement(*agent).is_some();
    let steered: Vec<Agent> = forecasts.iter().map(|(agent, _)| *agent).filter(is_on).collect();
    if !steered.is_empty() {
        output::print(&format!("\n{WARNING}\nThey are of your calls {scope}."))?;
    }
    output::print("")?;
    let has_changed = changes::carry_out(switch, arguments.yes)?;
    super::learn(&settings)?.save()?;
    let names = steered.iter().map(|agent| agent.name()).collect::<Vec<_>>().join(", ");
    output::print(&match (steered.is_empty(), has_changed) {
        (true, _) => "The autopilot stays off.".to_owned(),
        (false, false) => "The autopilot is already on; nothing to change.".to_owned(),
        (false, true) => format!(
            "The autopilot is on in {names}, from the next start.\n\
             `carrycost autopilot status` shows what it has done, and `carrycost autopilot off` undoes this."
        ),
    })?;
    for agent in steered {
        if let Health::Idle(problem) | Health::Broken(problem) = health::here(agent, &shown.record)? {
            output::print(&text::printable(&format!(
                "But it cannot act in {} yet: {problem}.",
                agent.name()
            )))?;
        }
    }
    Ok(())
}

pub fn off(arguments: &Arguments) -> Result<()> {
    if let Some(session) = &arguments.session {
        return set_left_out(session.as_deref(), true);
    }
    let switch = || {
        let mut switch = Switch::new()?;
        let agents = autopilot::agents(arguments.agent.as_deref());
        agents.into_iter().try_for_each(|agent| switch.turn_off(agent, true)).map(|()| switch)
    };
    output::print(if changes::carry_out(switch, arguments.yes)? {
        "The autopilot is off, and your own settings are back. They apply from each agent's next start."
    } else {
        "The autopilot is already off; nothing to change."
    })
}

/// `size` is the one that the agent will have.
fn describe(agent: Agent, forecast: &Plan, size: Option<u64>) -> String {
    let name = output::bold(agent.name());
    let fixed = format!(
        "{name} has no hook that can hold a compaction back, so it can only get a fixed compaction size."
    );
    match forecast {
        Plan::Steer(Steering::Plugin(_), outcome) => format!(
            "{name} will compact at the call where that pays. It gets its lowest window, and a hook that\n\
             holds each compaction back until then. Its footer (\"auto-compact next\") and /context go by that\n\
             window, so ignore them: the statusline from `carrycost install` says where it will compact.\n{}",
            simulation(outcome)
        ),
        Plan::Steer(Steering::Size { place, size, .. }, outcome) => {
            let model = place.model.as_deref().map(text::printable);
            let scope = model.map_or(String::new(), |model| format!(" for {model}, your default model"));
            format!(
                "{fixed}\nThe cheapest on your history is {} tokens{scope}.\n{}",
                tokens(*size as f64),
                simulation(outcome)
            )
        }
        Plan::NoSize(sessions) => {
            let reason = match sessions {
                0 => "There is no session to choose one from".to_owned(),
                _ => format!(
                    "None would have saved 1% of what your {} cost",
                    counted(*sessions as u64, "session")
                ),
            };
            let kept =
                size.map_or("is left as it is".to_owned(), |size| format!("keeps {}", tokens(size as f64)));
            format!("{fixed}\n{reason}, so it {kept}.")
        }
        Plan::NoModel => {
            format!(
                "{fixed}\nThat is set for one model, and you have saved no default, or its limits are unknown, so it is left as it is."
            )
        }
    }
}

fn simulation(forecast: &Forecast) -> String {
    let Forecast { sessions, cost, saved, summaries: compactions, .. } = *forecast;
    let sessions = counted(sessions as u64, "session");
    if cost <= 0.0 {
        return "There is no priced session yet to show what it would have saved you.".to_owned();
    }
    if compactions == 0 {
        return format!(
            "In your {sessions} ({}) no compaction would have paid, so it would have made none.",
            dollars(cost)
        );
    }
    format!(
        "In your {sessions} ({}) it would have compacted {}, and {} about {} ({:.0}%).",
        dollars(cost),
        counted(compactions as u64, "time"),
        if saved < 0.0 { "lost" } else { "saved" },
        output::bold(&dollars(saved.abs())),
        100.0 * saved.abs() / cost
    )
}

fn set_left_out(session: Option<&Path>, is_left_out: bool) -> Result<()> {
    let id = session_id(session)?;
    let _lock = Record::lock()?;
    let mut record = Record::load()?;
    if record.engagement(Agent::Claude).is_none() {
        return Err(Error::Refused(
            "the autopilot is off in Claude Code; `carrycost autopilot on` turns it on".to_owned(),
        ));
    }
    record.left_out.retain(|other| *other != id);
    record.left_out.extend(is_left_out.then(|| id.clone()));
    record.save()?;
    let id = text::printable(&id);
    output::print(&match is_left_out {
        true => format!(
            "Session {id} is left out: it compacts only where it would without the autopilot.\n\
             `carrycost autopilot on --session {id}` takes it back in."
        ),
        false => format!("The autopilot steers session {id} again."),
    })
}

fn session_id(named: Option<&Path>) -> Result<String> {
    let file = discover::given_or_newest(named)?;
    let session = scan::read(&file, &Settings::default(), Extent::READING)?;
    session.id().filter(|_| session.agent() == Some(Agent::Claude)).map(str::to_owned).ok_or_else(|| {
        Error::Refused(format!(
            "{} is no session of Claude Code, and only those can be left out. `carrycost sessions` lists the ids",
            file.display()
        ))
    })
}
