//! `carrycost quota`.

use serde::Serialize;

use super::output::{self, bold, table};
use super::scan;
use crate::base::text::{count, counted};
use crate::native::now;
use crate::native::quota::{self, budgets};
use crate::native::store::HistoryStore;
use crate::policy::budget::PeriodBudget;
use crate::present::quota::{METHOD, headline, outlook, points, unaccounted, worth};
use crate::present::{self, budget, cost, relations};
use crate::query::quota::{QuotaWindow, REACH, SessionShare};
use crate::query::{Missing, Query};
use crate::{Result, Settings, project};

const MOST_SESSIONS: usize = 10;
const NO_READINGS: &str = "No quota reading in the last 14 days. Only a subscription has a quota.
Codex writes its readings into its transcripts. Claude Code gives them to the
statusline alone, which `carrycost install` sets up.
`carrycost usage` shows the list cost either way.";

#[derive(clap::Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    windows: Vec<QuotaWindow>,
    budgets: Vec<PeriodBudget>,
    missing: Missing,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let (store, mut skipped) = HistoryStore::caught_up(&[])?;
    let windows = quota::windows(&store, settings, &mut skipped)?;
    skipped.iter().for_each(scan::warn_skipped);
    let (budgets, mut missing) = (budgets::summed(&store, settings)?, Missing::default());
    // Only a budget's sum and a window's split rest on the calls.
    let starts =
        budgets.iter().map(|budget| budget.since).chain((!windows.is_empty()).then(|| now() - REACH));
    if let Some(since) = starts.min() {
        store.add_missing(&Query::default(), &(since..i64::MAX), &mut missing)?;
    }
    let report = Report { windows, budgets, missing };
    output::show(&report, arguments.json, |report| describe(report, settings))
}

fn describe(Report { windows, budgets, missing }: &Report, settings: &Settings) -> String {
    let is_split = windows.iter().any(|window| !window.has_reset && !window.sessions.is_empty());
    let note = windows.is_empty().then_some(NO_READINGS).or(is_split.then_some(METHOD));
    let standings = budgets.iter().map(|period| budget::of_period(period, budgets::has_own_prices(settings)));
    let standings = standings.fold(bold("Budgets"), |all, next| all + "\n" + &next);
    let parts = windows
        .iter()
        .map(|window| of_window(window, cost::basis_under(settings)))
        .chain(note.map(str::to_owned));
    let parts = parts.chain((!budgets.is_empty()).then_some(standings));
    Vec::from_iter(parts.chain(present::missing::notes(missing))).join("\n\n")
}

fn of_window(window: &QuotaWindow, prices: &str) -> String {
    let outlook = outlook(window, now(), &|at| output::local_time(Some(at)));
    let rate = worth(window, prices).map(|worth| format!("\n{worth}"));
    let opening = format!("{}\n{outlook}{}", bold(&headline(window)), rate.unwrap_or_default());
    if window.has_reset || window.used_percent == 0.0 {
        return opening;
    }
    let (shown, others) = window.sessions.split_at(window.sessions.len().min(MOST_SESSIONS));
    let more = (counted(others.len() as u64, "more session"), others.iter().map(|it| it.used_percent).sum());
    let rest = Some(more).filter(|(_, used)| *used > 0.0).into_iter();
    let rest = rest.chain(unaccounted(window).map(|(name, used)| (name.to_owned(), used)));
    let rest = rest.map(|(name, used)| [name, String::new(), points(used), String::new(), String::new()]);
    let headings = ["Session", "Project", ">Used", ">Calls", ">List cost"];
    format!("{opening}\n\n{}", table(headings, shown.iter().map(row).chain(rest)))
}

fn row(share: &SessionShare) -> [String; 5] {
    [
        relations::name(Some(&share.session_id), share.title.as_deref()),
        share.project.as_deref().map(project::path::name).unwrap_or_default().to_owned(),
        points(share.used_percent),
        count(share.calls),
        cost::in_cell(share.priced_cost, share.unpriced_calls > 0),
    ]
}
