//! `carrycost sessions`.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::{output, scan, usage};
use crate::agents::Agent;
use crate::base::text::{counted, dollars, duration, fitted, printable, tokens};
use crate::discovery::{self, Catalogue, Entry, Follower};
use crate::native::follow::discover::{self, Titles};
use crate::native::follow::{self, Extent, Shelf};
use crate::native::now;
use crate::native::statusline::live_facts;
use crate::native::store::{HistoryStore, StoredSession, UsageQuestion};
use crate::present::statusline::{signal, words};
use crate::present::{self, cost};
use crate::pricing::short_name;
use crate::query::{Key, Missing, Only, UsageReport, UsageSum};
use crate::record::{ThreadKind, short_id};
use crate::report::{ChildSpend, Status};
use crate::{Result, Settings};

/// More children than this share one row.
const MOST_CHILDREN: usize = 3;
const TITLE_COLUMNS: usize = 36;
const BRANCH_COLUMNS: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  carrycost sessions --sort cost --limit 10\n  \
    carrycost sessions --project . --branch main\n  carrycost sessions --search checkout --days 90")]
pub struct Arguments {
    /// List the sessions that made a call in the last so many days
    #[arg(long, default_value_t = 30)]
    days: u32,
    /// Only this agent's
    #[arg(long, value_parser = usage::agent_named)]
    agent: Option<Agent>,
    /// Only this project's: a folder in it, or a part of its path
    #[arg(long)]
    project: Option<String>,
    /// Only those with calls on this git branch, and the cost of those calls
    #[arg(long)]
    branch: Option<String>,
    /// Likewise for a pull request: 42, owner/name#42 or its address
    #[arg(long)]
    pr: Option<String>,
    /// Likewise for a model: opus, opus-4.5 or a whole id
    #[arg(long)]
    model: Option<String>,
    /// Only those with this text in their title, id, branch or model
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// What comes first: the latest, the dearest, the largest context, or the most calls
    #[arg(long, value_enum, ignore_case = true, default_value = "time")]
    sort: Order,
    /// List no more than this many
    #[arg(long, value_name = "COUNT")]
    limit: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    Time,
    Cost,
    Context,
    Calls,
}

/// The totals are the sums of the rows, since a call belongs to one session only.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    sessions: Vec<Listed>,
    cost: Option<f64>,
    priced_cost: f64,
    unpriced_calls: u64,
    /// How many more of these days, of any project, only the history has; none if that cannot be read.
    gone_sessions: Option<u64>,
    missing: Missing,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    path: String,
    short_id: Option<String>,
    title: Option<String>,
    /// When its latest call was made.
    active_at: i64,
    modified_at: i64,
    /// Its calls that pass `--branch`, `--pr` and `--model`, where one of those is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    matching: Option<UsageSum>,
    #[serde(flatten)]
    status: Status,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let since = now() - i64::from(arguments.days) * 86_400_000;
    let Arguments { branch, pr, model, .. } = arguments;
    let only = Only::typed(branch.as_deref(), pr.as_deref(), model.as_deref(), None)?;
    let question = UsageQuestion {
        by: vec![Key::Agent, Key::Session],
        only,
        ..UsageQuestion::between(None, None, None)?
    };
    let catalogue = discover::catalogue()?;
    let mut missing = Missing::default();
    let store = caught_up(&catalogue);
    let stored = store.as_ref().ok().and_then(|store| store.sessions(i64::MIN..i64::MAX).ok());
    let mut sessions = read_since(since, &catalogue, &stored.unwrap_or_default(), settings, &mut missing);
    // A name must mean what it means to `usage`, also where that project has no session in these days.
    let stored_projects = store.as_ref().ok().zip(arguments.project.as_deref());
    let stored_projects = stored_projects.and_then(|(store, typed)| store.projects_named(typed).ok());
    let has_any = !sessions.is_empty();
    let mut unmatched = None;
    let gone_sessions = if question.only == Only::default() {
        let counted = store.and_then(|store| consult(&store, since, &catalogue, &mut sessions));
        counted.inspect_err(|error| output::warn(&error.to_string())).ok()
    } else {
        let store = store?;
        keep_matching(&mut sessions, store.usage(&question, settings)?);
        if sessions.is_empty() {
            unmatched = usage::unmatched_filter(&store, &question)?;
        }
        Some(consult(&store, since, &catalogue, &mut sessions)?)
    };
    if let Some(typed) = &arguments.project {
        let listed = sessions.iter().filter_map(|it| it.status.project.as_deref());
        let meant = discover::projects_meant(
            typed,
            listed.chain(stored_projects.iter().flatten().map(String::as_str)),
        )?;
        sessions
            .retain(|listed| listed.status.project.as_ref().is_some_and(|project| meant.contains(project)));
    }
    sessions.retain(|listed| arguments.admits(listed));
    let weight = |listed @ Listed { status, active_at, matching, .. }: &Listed| match arguments.sort {
        Order::Time => *active_at as f64,
        Order::Cost => listed.counted().0,
        Order::Context => status.context.unwrap_or(0) as f64,
        Order::Calls => {
            matching.map_or(status.main.spend.calls + status.subagents.calls, |sum| sum.calls) as f64
        }
    };
    sessions.sort_by(|one, other| {
        weight(other).total_cmp(&weight(one)).then(other.modified_at.cmp(&one.modified_at))
    });
    sessions.truncate(arguments.limit.unwrap_or(usize::MAX));
    let priced_cost = sessions.iter().fold(0.0, |sum, listed| sum + listed.counted().0);
    let unpriced_calls = sessions.iter().map(|listed| listed.counted().1).sum();
    for Listed { status, .. } in &sessions {
        missing.add_gaps(status.session_id.as_deref().unwrap_or_default(), status.gaps());
    }
    let listing = Listing {
        sessions,
        cost: (unpriced_calls == 0).then_some(priced_cost),
        priced_cost,
        unpriced_calls,
        gone_sessions,
        missing,
    };
    let (folders, period) = (discover::agent_folders()?, counted(arguments.days.into(), "day"));
    output::show(&listing, arguments.json, |listing| {
        let listed = match listing.sessions.len() {
            0 if has_any || unmatched.is_some() => {
                let next = unmatched.as_deref().unwrap_or("Leave out a filter, or raise --days.");
                format!("No session of the last {period} matches. {next}")
            }
            0 => {
                let looked = String::from_iter(
                    folders.iter().map(|folder| format!("\n  {}", printable(&folder.to_string_lossy()))),
                );
                format!("No session in the last {period} in:{looked}\nTry `carrycost demo`.")
            }
            _ => describe(listing),
        };
        let listed =
            present::missing::notes(&listing.missing).iter().fold(listed, |all, note| all + "\n" + note);
        match gone_sessions {
            Some(gone @ 1..) => format!(
                "{listed}\nNot listed: {} with no transcript left. `carrycost usage --by session` still has the cost.",
                counted(gone, "session")
            ),
            _ => listed,
        }
    })
}

/// Catches the history up. The listing names the files that cannot be read.
fn caught_up(catalogue: &Catalogue) -> Result<HistoryStore> {
    let mut store = HistoryStore::own()?;
    store.catch_up(catalogue)?;
    Ok(store)
}

/// Keeps the sessions that have a row in a report by agent and session, each with that row's sum at list price.
fn keep_matching(sessions: &mut Vec<Listed>, report: UsageReport) {
    let sums = report.rows.iter().map(|row| ((row.value(Key::Agent), row.value(Key::Session)), row.sum));
    let mut sums =
        HashMap::<_, _>::from_iter(sums.map(|((agent, id), sum)| ((agent, id.map(str::to_owned)), sum)));
    let listed = |cost: f64| cost / report.price_multiplier;
    sessions.retain_mut(|Listed { status, matching, .. }| {
        let sum = sums.remove(&(status.agent.map(Agent::key), status.session_id.clone()));
        *matching = sum.map(|sum| UsageSum {
            cost: sum.cost.map(listed),
            priced_cost: listed(sum.priced_cost),
            ..sum
        });
        matching.is_some()
    });
}

/// Gives the sessions of worktrees that are gone their repository, and counts those that only the history has.
fn consult(store: &HistoryStore, since: i64, catalogue: &Catalogue, sessions: &mut [Listed]) -> Result<u64> {
    let attribution = store.attribution()?;
    for project in sessions.iter_mut().filter_map(|listed| listed.status.project.as_mut()) {
        *project = attribution.repository(project).to_owned();
    }
    let present: HashSet<&str> = catalogue.entries().iter().filter_map(Entry::id).chain([""]).collect();
    Ok(store.sessions(since..i64::MAX)?.iter().filter(|session| !present.contains(&*session.id)).count()
        as u64)
}

fn read_since(
    since: i64,
    catalogue: &Catalogue,
    stored: &[StoredSession],
    settings: &Settings,
    missing: &mut Missing,
) -> Vec<Listed> {
    let recent =
        catalogue.current().into_iter().filter(|entry| entry.active_at() >= since || entry.is_unreadable());
    let (titles, mut sessions) = (Titles::default(), Vec::new());
    let stored =
        HashMap::<_, _>::from_iter(stored.iter().map(|it| ((it.agent, &*it.id), it.title.as_deref())));
    let stored_title = |entry: &Entry| *stored.get(&(entry.outline.agent?.key(), entry.id()?))?;
    let has_title = |entry: &Entry| stored_title(entry).is_some();
    let shelf = Shelf::open(catalogue, (settings, Extent::TOTALS), &has_title);
    let digest = |entry: &Entry, follower: &mut Follower| {
        let title = if follower.is_resumed() {
            titles.of_entry(entry).or_else(|| stored_title(entry)).map(str::to_owned)
        } else {
            titles.of(&follower.session)
        };
        (Listed::of(entry, follower, title), Vec::from_iter(follower.children().map(str::to_owned)))
    };
    let unreadable = Cell::new(0);
    let skip = |error: &_| {
        scan::warn_skipped(error);
        unreadable.update(|count| count + 1);
    };
    discovery::parents_first(catalogue.payers_of(recent), &mut |entries| {
        let (listed, children): (Vec<_>, Vec<_>) =
            follow::read_each(entries, catalogue, (settings, Extent::TOTALS), Some(&shelf), &skip, digest)
                .into_iter()
                .unzip();
        sessions.extend(listed.into_iter().filter(|listed| !listed.is_mere_copy()));
        children.concat()
    });
    shelf.save();
    missing.unreadable_files += unreadable.get();
    sessions
}

impl Listed {
    fn of(entry: &Entry, follower: &Follower, title: Option<String>) -> Self {
        Self {
            path: entry.source.name(),
            short_id: follower.session.id().map(|id| short_id(id).to_owned()),
            title,
            active_at: entry.active_at(),
            modified_at: entry.stamp.modified_at(),
            matching: None,
            status: follower.session.status(),
        }
    }

    /// The cost of its priced calls that count, and how many have no price.
    fn counted(&self) -> (f64, u64) {
        let whole = (self.status.priced_cost, self.status.unpriced_calls);
        self.matching.map_or(whole, |sum| (sum.priced_cost, sum.unpriced_calls))
    }

    /// A second file of a session that is listed, such as an archived one, with no call of its own.
    fn is_mere_copy(&self) -> bool {
        let Status { session_id, forked_from, inherited, main, subagents, .. } = &self.status;
        session_id == forked_from
            && inherited
                .as_ref()
                .is_some_and(|inherited| inherited.calls == main.spend.calls + subagents.calls)
    }
}

impl Arguments {
    fn admits(&self, Listed { status, title, .. }: &Listed) -> bool {
        let has = |text: &String| {
            let fields = [title, &status.session_id, &status.branch, &status.model].into_iter().flatten();
            fields.into_iter().any(|field| field.to_lowercase().contains(&text.to_lowercase()))
        };
        self.agent.is_none_or(|agent| status.agent == Some(agent)) && self.search.as_ref().is_none_or(has)
    }
}

fn describe(listing: &Listing) -> String {
    let is_narrowed = listing.sessions.iter().any(|listed| listed.matching.is_some());
    let rows = listing.sessions.iter().flat_map(|listed| {
        [row(listed)].into_iter().chain(child_rows(if is_narrowed { &[] } else { &listed.status.children }))
    });
    let extent = if is_narrowed {
        "that of the session's matching calls, its children's included"
    } else {
        "the whole session's, with the children under it"
    };
    let table =
        output::table(["Id", ">Active", ">Context", ">Cost", "Agent", "Project", "Branch", "Title"], rows);
    let prices =
        cost::named_basis(listing.sessions.iter().any(|listed| cost::has_own_prices(&listed.status)));
    let unpriced = match listing.unpriced_calls {
        0 => String::new(),
        calls => format!(", and {} of unknown price", counted(calls, "call")),
    };
    format!(
        "{table}\n\n{}: {} recorded, at {prices}{unpriced}. A cost is {extent}.\n\
         `carrycost status ID` explains one, and `carrycost usage --by session` gives what a period cost.",
        counted(listing.sessions.len() as u64, "session"),
        dollars(listing.priced_cost),
    )
}

fn row(listed @ Listed { status, active_at, path, short_id: id, title, .. }: &Listed) -> [String; 8] {
    let project = status.project.as_deref().map(crate::project::path::name);
    let of = |relative: &Option<String>| {
        relative.as_deref().map_or(String::new(), |id| format!(" of {}", short_id(id)))
    };
    let relation = match (status.thread, &status.inherited) {
        (ThreadKind::Main, None) => None,
        (ThreadKind::Main, Some(_)) => Some(format!("(fork{})", of(&status.forked_from))),
        (kind, _) => Some(format!("({}{})", kind.name(), of(&status.parent))),
    };
    let title = title.as_deref().map(|title| fitted(title, TITLE_COLUMNS, '…'));
    let agent = [status.agent.map(|agent| agent.key().to_owned()), status.model.as_deref().map(short_name)];
    [
        format!(
            "{} {}",
            words::emoji(signal::now(Some(status), &live_facts::of(status)).lamp),
            id.as_deref().unwrap_or("-")
        ),
        format!("{} ago", duration((now() - active_at).max(0) as u64 / 1_000)),
        status.context.map_or("-".to_owned(), |context| tokens(context as f64)),
        cost::in_cell(listed.counted().0, listed.counted().1 > 0 || !status.gaps().is_empty()),
        Vec::from_iter(agent.into_iter().flatten()).join(" "),
        project.unwrap_or(path).to_owned(),
        fitted(status.branch.as_deref().unwrap_or_default(), BRANCH_COLUMNS, '…'),
        Vec::from_iter(title.into_iter().chain(relation)).join(" "),
    ]
}

/// The dearest children, and the rest in one row.
fn child_rows(children: &[ChildSpend]) -> Vec<[String; 8]> {
    let mut children = Vec::from_iter(children);
    children.sort_by(|one, other| other.priced_cost.total_cmp(&one.priced_cost));
    let (shown, rest) =
        children.split_at(if children.len() > MOST_CHILDREN { MOST_CHILDREN - 1 } else { children.len() });
    let row = |group: &[&ChildSpend]| {
        let (id, what) = match group {
            // A log of side calls is no session, and has no id worth showing.
            [child] if child.kind.is_side_call() => ("", "compactions and other side calls".to_owned()),
            [child] => (short_id(child.id.trim_start_matches("agent-")), child.kind.name().to_owned()),
            _ => ("", format!("{} more", group.len())),
        };
        let calls = counted(group.iter().map(|child| child.calls).sum(), "call");
        let cost = cost::in_cell(
            group.iter().map(|child| child.priced_cost).sum(),
            group.iter().any(|child| child.cost.is_none()),
        );
        let blank = String::new;
        [format!(" └ {id}"), blank(), blank(), cost, blank(), blank(), blank(), format!("{what}, {calls}")]
    };
    shown.chunks(1).chain(Some(rest).filter(|rest| !rest.is_empty())).map(row).collect()
}
