//! What `carrycost autopilot on` says before it asks: what each lever would have saved, and what it gives up.

use crate::agents::Agent;
use crate::base::text::{self, counted, dollars, tokens};
use crate::native::autopilot::plan::{Limit, Plan};
use crate::native::cli::output::{self, bold, dim};
use crate::policy::autopilot::{Levers, Pings};
use crate::replay::{Conversation, Forecast, Options, Steering};

/// What the autopilot can do in one agent.
pub struct Offer {
    pub agent: Agent,
    pub limit: Option<Limit>,
    pub plan: Plan,
}

/// One lever on the screen.
struct Row {
    saved: f64,
    does: String,
    gives_up: &'static str,
}

impl Offer {
    pub fn forecast(&self) -> Option<&Forecast> {
        if let Plan::Steer(forecast) = &self.plan { Some(forecast) } else { None }
    }

    /// `size` is the one that the agent will have.
    pub fn describe(&self, history: &[Conversation], options: Options, size: Option<u64>) -> String {
        let kept =
            size.map_or("is left as it is".to_owned(), |size| format!("keeps {}", tokens(size as f64)));
        let outlook = match &self.plan {
            Plan::Steer(forecast) => in_all(forecast),
            Plan::NoSize(0) => format!("there is no session to choose a fixed size from, so it {kept}."),
            Plan::NoSize(sessions) => format!(
                "no fixed size would have saved 1% of what your {} cost, so it {kept}.",
                counted(*sessions as u64, "session")
            ),
            Plan::NoModel => format!(
                "a fixed size is set for one model. You have saved no default, or its limits are unknown, so it {kept}."
            ),
            Plan::NoLever => "all that it could get are restarts, so the autopilot is off there.".to_owned(),
        };
        let mut lines = vec![format!("{}: {outlook}", bold(self.agent.name()))];
        if let Some(limit) = &self.limit {
            let words = match limit {
                Limit::NoPlugin(cause) => format!("It cannot run the autopilot's plugin: {cause}."),
                Limit::NoCompaction(cause) => format!("It gets no restarts: {cause}."),
            };
            lines.push(output::wrapped(&text::printable(&words), 2));
        }
        if let Some(forecast) = self.forecast() {
            lines.extend(table(&rows(forecast, history, options), forecast.cost > 0.0));
        }
        lines.join("\n")
    }
}

fn in_all(&Forecast { sessions, cost, saved, .. }: &Forecast) -> String {
    if cost <= 0.0 {
        return "there is no priced session yet to show what it would have saved you.".to_owned();
    }
    format!(
        "in your {} ({}) it would have {} about {} ({:.0}%).",
        counted(sessions as u64, "session"),
        dollars(cost),
        if saved < 0.0 { "lost" } else { "saved" },
        bold(&dollars(saved.abs())),
        100.0 * saved.abs() / cost
    )
}

/// The sum for all agents, where more than one has a figure.
pub fn total(offers: &[Offer]) -> Option<String> {
    let priced = Vec::from_iter(offers.iter().filter_map(Offer::forecast).filter(|one| one.cost > 0.0));
    let saved: f64 = priced.iter().map(|forecast| forecast.saved).sum();
    let verb = if saved < 0.0 { "lost" } else { "saved" };
    (priced.len() > 1).then(|| format!("In all it would have {verb} about {}.", bold(&dollars(saved.abs()))))
}

fn rows(forecast: &Forecast, history: &[Conversation], options: Options) -> Vec<Row> {
    let saved = forecast.by_lever(history, options);
    let times = |count: u64| match forecast.cost > 0.0 {
        true => format!(" ({})", counted(count, "time")),
        false => String::new(),
    };
    let summaries = times(forecast.summaries as u64);
    let levers = match &forecast.steering {
        Steering::Levers(levers) => levers,
        Steering::Size(size) => {
            let model = forecast.model.as_deref().map(text::printable);
            let scope = model.map_or(String::new(), |model| format!(" for {model}, your default model"));
            let does = format!(
                "Compact at a fixed {} tokens{scope}{summaries}. That size gets most of the saving from few summaries.",
                tokens(*size as f64)
            );
            return vec![Row { saved: saved.summaries, does, gives_up: SUMMARY_GIVES_UP }];
        }
        Steering::Nothing => return Vec::new(),
    };
    let floor = unused(levers).map(|unused| Row {
        saved: saved.floor,
        does: format!("Send less with every call: list by name only the {unused} that you never use."),
        gives_up: "They all still work, but the agent is less likely to think of them.",
    });
    let pings = (levers.pings != Pings::default()).then(|| Row {
        saved: saved.pings,
        does: format!(
            "Keep the cache warm through a pause, with tiny unseen requests{}.",
            times(forecast.pings)
        ),
        gives_up: "They are billed and use your quota, also when you don't come back.",
    });
    let logs = levers.restarts.then(|| Row {
        saved: saved.logs,
        does: format!(
            "At a prompt, replace a long conversation with a log of what was said{}. There is no wait.",
            times(forecast.logs as u64)
        ),
        gives_up: "It loses detail: older tool results and the agent's thinking go. Your own words stay.",
    });
    let summaries = levers.restarts.then(|| Row {
        saved: saved.summaries,
        does: format!(
            "Inside a long turn, have the agent write a summary where that clearly pays{summaries}."
        ),
        gives_up: SUMMARY_GIVES_UP,
    });
    [floor, pings, logs, summaries].into_iter().flatten().collect()
}

const SUMMARY_GIVES_UP: &str = "A summary loses detail, and you wait a minute or more for each.";

/// As in "4 tools and 13 skills".
fn unused(levers: &Levers) -> Option<String> {
    let kinds = [(&levers.deferred_tools, "tool"), (&levers.shortened_skills, "skill")].into_iter();
    let counts =
        kinds.filter(|(names, _)| !names.is_empty()).map(|(names, noun)| counted(names.len() as u64, noun));
    counts.reduce(|tools, skills| format!("{tools} and {skills}"))
}

fn table(rows: &[Row], has_figures: bool) -> Vec<String> {
    let figure = |row: &Row| if has_figures { dollars(row.saved) } else { "-".to_owned() };
    let columns = rows.iter().map(|row| figure(row).len()).max().unwrap_or(0);
    let lines = |row: &Row| {
        let (does, gives_up) =
            (output::wrapped(&row.does, columns + 4), output::wrapped(row.gives_up, columns + 4));
        format!("  {:>columns$}  {}\n{}", figure(row), does.trim_start(), dim(&gives_up))
    };
    rows.iter().map(lines).collect()
}
