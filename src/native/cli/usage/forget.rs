//! `carrycost usage forget`.

use super::selection::caught_up;
use crate::base::text::{count, counted, printable};
use crate::native::autopilot::acts;
use crate::native::cli::output;
use crate::native::now;
use crate::native::store::{HistoryStore, Unwanted, UsageQuestion};
use crate::present::cost;
use crate::query::{Key, Query, Summing, UsageReport};
use crate::record::sessions_named;
use crate::{Error, Result, Settings};

const MOST_NAMED: usize = 10;

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("what").required(true).multiple(true),
    after_help = "Examples:\n  carrycost usage forget --project ~/clients/acme\n  \
        carrycost usage forget --session 37eb1c02\n  carrycost usage forget --before 2026-01-01"
)]
pub struct Arguments {
    /// This project's calls: a folder in it, or a part of its path
    #[arg(long, group = "what")]
    project: Option<String>,
    /// This session's calls
    #[arg(long, group = "what", value_name = "ID")]
    session: Option<String>,
    /// The calls before this day, which itself is kept
    #[arg(long, group = "what", value_name = "DATE")]
    before: Option<String>,
    /// The time zone that the day is counted in [default: yours]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    tz: Option<String>,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let question = UsageQuestion::between(arguments.before.as_deref(), None, arguments.tz.as_deref())?;
    if arguments.before.is_some() && question.period.since.is_none() {
        return Err(Error::Refused("--before needs a date, such as 2026-01-01 or 90d".to_owned()));
    }
    // What has not been read yet would otherwise turn up afterwards.
    let store = caught_up(&[])?;
    let unwanted = Unwanted {
        project: arguments.project.as_deref().map(|named| project(&store, named)).transpose()?,
        session: arguments.session.as_deref().map(|named| session(&store, named)).transpose()?,
        // Calls that have not been made yet are not forgotten.
        before: question.period.since.map(|day| day.start(&question.zone).min(now())),
    };
    let queries = [Key::Project, Key::Session, Key::Day].map(|key| Query::by(&[key]));
    let mut sums = queries.each_ref().map(|query| Summing::new(query, settings, &question.zone));
    store.each_call_around(i64::MIN..i64::MAX, |call| {
        sums.iter_mut().filter(|_| unwanted.holds(call)).for_each(|sum| sum.add(call));
    })?;
    let [projects, sessions, days] = sums.map(Summing::report);
    if days.rows.is_empty() {
        return output::print("The history has no such calls; nothing to forget.");
    }
    output::print(&describe(&projects, sessions.rows.len(), &days))?;
    for file in store.damaged_files() {
        output::print(&format!("It also deletes the damaged file {}.", printable(&file.to_string_lossy())))?;
    }
    if !arguments.yes {
        output::confirm("Forget them? This cannot be undone.")?;
    }
    let ids = sessions.rows.iter().filter_map(|row| row.value(Key::Session)).map(str::to_owned);
    acts::forget(&unwanted, &ids.collect())?;
    store.forget(&unwanted)?;
    crate::native::fs::cache::forget_names()?;
    output::print(
        "Forgotten. The agents' own transcripts are untouched, and will not bring these calls back.",
    )
}

fn describe(projects: &UsageReport, sessions: usize, days: &UsageReport) -> String {
    let dates = || days.rows.iter().filter_map(|row| row.value(Key::Day));
    let when = match dates().next().zip(dates().next_back()) {
        Some((first, last)) if first == last => format!(", on {first}"),
        Some((first, last)) => format!(", from {first} to {last}"),
        None => String::new(),
    };
    let rows = projects.rows.iter().map(|row| {
        let cost = cost::in_cell(row.sum.priced_cost, row.sum.cost.is_none());
        [row.value(Key::Project).unwrap_or("(no project)").to_owned(), count(row.sum.calls), cost]
    });
    format!(
        "This removes {} of {} from the history{when}:\n\n{}",
        counted(days.total.calls, "call"),
        counted(sessions as u64, "session"),
        output::table(["Project", ">Calls", ">Cost"], rows)
    )
}

fn project(store: &HistoryStore, named: &str) -> Result<String> {
    let mut found = if named.trim().is_empty() { Vec::new() } else { store.projects_named(named)? };
    let whole = named.trim_end_matches('/');
    let is_whole = |project: &String| project == whole || project.ends_with(&format!("/{whole}"));
    if found.iter().any(is_whole) {
        found.retain(is_whole);
    }
    the_one(found, Key::Project, named)
}

fn session(store: &HistoryStore, named: &str) -> Result<String> {
    let stored = store.sessions(i64::MIN..i64::MAX)?;
    let found = sessions_named(named.trim(), &stored, |session| Some(&session.id));
    let mut ids = Vec::from_iter(found.into_iter().map(|session| session.id.clone()));
    ids.sort();
    ids.dedup();
    the_one(ids, Key::Session, named)
}

fn the_one(mut found: Vec<String>, key: Key, named: &str) -> Result<String> {
    let (kind, named) = (key.name(), printable(named));
    match found.len() {
        1 => Ok(found.remove(0)),
        0 => Err(Error::Refused(format!(
            "the history has no {kind} \"{named}\"; `carrycost usage --by {kind} --since all` lists them"
        ))),
        count => Err(Error::Refused(format!(
            "\"{named}\" fits {count} {kind}s, such as {}; name one in full",
            found[..count.min(MOST_NAMED)].join(", ")
        ))),
    }
}
