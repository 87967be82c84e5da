//! `carrycost autopilot status`.

use std::path::Path;

use serde::Serialize;

use crate::agents::Agent;
use crate::base::text::{self, counted, dollars_or_unknown, tokens};
use crate::native::autopilot::health::{self, Health};
use crate::native::autopilot::receipts::{self, Entry, REACH, Total};
use crate::native::autopilot::record::Record;
use crate::native::cli::{output, scan};
use crate::native::{autopilot, now};
use crate::present::cost;
use crate::state::allowance::{Allowance, Learned};
use crate::{Result, Settings};

const DAY: i64 = 86_400_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    agents: Vec<AgentReport>,
    left_out: Vec<String>,
    /// The last 7 days.
    week: Total,
    /// The last 30 days.
    month: Total,
    /// Newest first.
    receipts: Vec<Entry>,
}

#[derive(Serialize)]
struct AgentReport {
    agent: Agent,
    /// `off`, `on`, `idle` or `broken`.
    state: &'static str,
    problem: Option<String>,
    since: Option<i64>,
    size: Option<u64>,
    allowance: Allowance,
}

pub fn run(json: bool, settings: &Settings) -> Result<()> {
    let (record, learned) = (Record::load()?, Learned::load());
    let mut agents = Vec::new();
    for agent in autopilot::agents(None) {
        let (state, problem) = match health::here(agent, &record)? {
            Health::Off if !autopilot::folder_of(agent)?.is_dir() => continue,
            Health::Off => ("off", None),
            Health::Working => ("on", None),
            Health::Idle(problem) => ("idle", Some(problem)),
            Health::Broken(problem) => ("broken", Some(problem)),
        };
        let engagement = record.engagement(agent);
        let (since, size) = (engagement.map(|it| it.since), engagement.and_then(|it| it.size));
        agents.push(AgentReport { agent, state, problem, since, size, allowance: learned.of(agent) });
    }
    let receipts = receipts::since(now() - REACH, &record, settings, &scan::warn_skipped)?;
    let (week, month) = (Total::since(now() - 7 * DAY, &receipts), Total::since(now() - REACH, &receipts));
    output::show(&Report { agents, left_out: record.left_out, week, month, receipts }, json, |report| {
        describe(report, cost::basis_under(settings))
    })
}

fn describe(report: &Report, prices: &str) -> String {
    let is_off = report.agents.iter().all(|agent| agent.state == "off");
    let invitation =
        "The autopilot is off. `carrycost autopilot on` shows what it would have saved you, and asks.";
    let mut parts = vec![match report.month.compactions {
        0 if is_off => return invitation.to_owned(),
        0 => output::bold("The autopilot has not compacted yet."),
        all if all == report.week.compactions => output::bold(&report.week.in_words("this week")),
        _ => format!(
            "{} {}",
            output::bold(&report.week.in_words("this week")),
            report.month.in_words("in 30 days")
        ),
    }];
    parts.push(output::table(
        ["Agent", "Autopilot", "Context after a restart"],
        report.agents.iter().map(agent_row),
    ));
    if !report.left_out.is_empty() {
        parts.push(text::printable(&format!("Left out: {}.", report.left_out.join(", "))));
    }
    if !report.receipts.is_empty() {
        let headings =
            ["When", "Where", ">Before", ">After", ">Read again", ">Calls since", ">Cost", ">Saved", ">Net"];
        parts.push(output::table(headings, report.receipts.iter().map(receipt_row)));
        parts.push(
            format!("Estimates at {prices}, against carrying the context on. A compaction starts as a loss, and earns\n\
             it back call by call. Only cost is measured, not the detail that a summary loses."),
        );
    }
    parts.join("\n\n")
}

fn agent_row(report: &AgentReport) -> [String; 3] {
    let since = output::local_time(report.since);
    let state = match (&report.problem, report.since, report.size) {
        (Some(problem), ..) if report.state == "idle" => format!("on, but idle: {problem}"),
        (Some(problem), ..) => problem.clone(),
        (None, None, _) => "off".to_owned(),
        (None, _, None) => format!("on since {since}; compacts when it pays"),
        (None, _, Some(size)) => format!("on since {since}; compacts at {}", tokens(size as f64)),
    };
    let basis = match report.allowance.restarts {
        0 => "assumed".to_owned(),
        count => format!("from {}", counted(count as u64, "restart")),
    };
    let allowance = format!("{} over a new session's ({basis})", tokens(report.allowance.tokens as f64));
    [report.agent.name().to_owned(), state, allowance]
}

fn receipt_row(entry: &Entry) -> [String; 9] {
    let (receipt, restart) = (&entry.receipt, &entry.receipt.restart);
    let project = entry.project.as_deref().and_then(|root| Path::new(root).file_name()?.to_str());
    [
        output::local_time(restart.at),
        format!("{}{}", project.unwrap_or("unknown"), if entry.is_subagent { " (subagent)" } else { "" }),
        tokens(restart.before as f64),
        tokens(restart.after as f64),
        tokens(restart.reread_tokens as f64),
        text::count(receipt.calls),
        dollars_or_unknown(receipt.cost),
        dollars_or_unknown(receipt.saved),
        dollars_or_unknown(entry.net),
    ]
}
