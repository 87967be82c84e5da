//! `carrycost sessions`.

use std::collections::HashSet;

use serde::Serialize;

use super::{output, scan};
use crate::native::{discover, now};
use crate::pricing::short_name;
use crate::report::Status;
use crate::statusline::words;
use crate::text::{counted, dollars, dollars_or_unknown, duration, printable, tokens};
use crate::{Agent, Result, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    /// How far back to look
    #[arg(long, default_value_t = 30)]
    days: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    sessions: Vec<Listed>,
    /// A call that a fork copied counts once.
    cost: Option<f64>,
    priced_cost: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    path: String,
    modified_at: i64,
    #[serde(flatten)]
    status: Status,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let folders = discover::agent_folders()?;
    let since = now() - i64::from(arguments.days) * 86_400_000;
    let mut files = discover::transcripts_in(&folders);
    files.retain(|found| found.stamp.modified_at() >= since);
    let read = scan::read_each(&files, settings, |found, session| {
        let (path, modified_at) = (found.path.display().to_string(), found.stamp.modified_at());
        (Listed { path, modified_at, status: session.status() }, session.bills().collect::<Vec<_>>())
    });
    let mut billed = HashSet::new();
    let (mut sessions, mut priced_cost) = (Vec::new(), 0.0);
    for (listed, bills) in read {
        let copied: f64 =
            bills.into_iter().filter(|(call, _)| !billed.insert(*call)).map(|(_, cost)| cost).sum();
        priced_cost +=
            (listed.status.main.spend.priced_cost + listed.status.subagents.priced_cost - copied).max(0.0);
        sessions.push(listed);
    }
    let cost = sessions.iter().all(|listed| listed.status.cost.is_some()).then_some(priced_cost);
    output::show(&Listing { sessions, cost, priced_cost }, arguments.json, |listing| {
        if !listing.sessions.is_empty() {
            return describe(listing);
        }
        let looked: String =
            folders.iter().map(|folder| format!("\n  {}", printable(&folder.to_string_lossy()))).collect();
        format!(
            "No session in the last {} in:{looked}\nTry `carrycost demo`.",
            counted(arguments.days.into(), "day")
        )
    })
}

fn describe(listing: &Listing) -> String {
    let rows = listing.sessions.iter().map(|Listed { status, modified_at, path }| {
        let project = status.project.as_deref().and_then(|project| project.rsplit('/').next());
        [
            format!("{} {}", words::emoji(status.lamp), status.lamp.name()),
            format!("{} ago", duration((now() - modified_at).max(0) as u64 / 1_000)),
            status.context.map_or("-".to_owned(), |context| tokens(context as f64)),
            dollars_or_unknown(status.cost),
            status.agent.map_or("", Agent::name).to_owned(),
            status.model.as_deref().map(short_name).unwrap_or_default(),
            project.unwrap_or(path).to_owned(),
        ]
    });
    let table = output::table(["Lamp", ">Active", ">Context", ">Cost", "Agent", "Model", "Project"], rows);
    let total = match listing.cost {
        Some(cost) => format!("{} recorded, at list price", dollars(cost)),
        None => {
            format!("{} recorded at list price, and calls of unknown price", dollars(listing.priced_cost))
        }
    };
    format!(
        "{table}\n\n{}: {total}. --json gives each file's path.",
        counted(listing.sessions.len() as u64, "session")
    )
}
