//! `carrycost autopilot status`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use crate::agents::Agent;
use crate::discovery::{self, Catalogue};
use crate::host::Source;
use crate::native::allowance::{Allowance, Learned};
use crate::native::autopilot::health::{self, Health};
use crate::native::autopilot::receipts::{self, Entry, Passed};
use crate::native::autopilot::record::Record;
use crate::native::cli::{output, scan};
use crate::native::follow::Extent;
use crate::native::machine::Machine;
use crate::native::{autopilot, discover, now};
use crate::text::{self, counted, dollars, tokens};
use crate::{Result, Settings};

const DAY: i64 = 86_400_000;
/// Claude Code deletes older transcripts, and a receipt is worked out from its transcript.
const MONTH: i64 = 30 * DAY;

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

#[derive(Serialize)]
struct Total {
    compactions: usize,
    /// Those with an unknown price, which `net` leaves out.
    unpriced: usize,
    net: f64,
}

impl Total {
    fn since(start: i64, receipts: &[Entry]) -> Self {
        let recent = || receipts.iter().filter(|entry| entry.receipt.restart.at >= Some(start));
        Self {
            compactions: recent().count(),
            unpriced: recent().filter(|entry| entry.net.is_none()).count(),
            net: recent().filter_map(|entry| entry.net).fold(0.0, |sum, net| sum + net),
        }
    }

    fn in_words(&self, period: &str) -> String {
        let count = format!("{} {period}", counted(self.compactions as u64, "time"));
        let money =
            format!("about {} {}", dollars(self.net.abs()), if self.net < 0.0 { "lost" } else { "saved" });
        match self.unpriced {
            _ if self.compactions == 0 => format!("No compaction {period}."),
            0 => format!("Compacted {count}, {money}."),
            all if all == self.compactions => format!("Compacted {count}, at an unknown price."),
            some => format!("Compacted {count}, {money}, not counting {some} at an unknown price."),
        }
    }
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
    let receipts = receipts_since(now() - MONTH, &record, settings)?;
    let (week, month) = (Total::since(now() - 7 * DAY, &receipts), Total::since(now() - MONTH, &receipts));
    output::show(&Report { agents, left_out: record.left_out, week, month, receipts }, json, describe)
}

fn receipts_since(start: i64, record: &Record, settings: &Settings) -> Result<Vec<Entry>> {
    let passed = Passed::since(start)?;
    let fixed = |entry: &discovery::Entry| {
        let engagement = record.engagement(entry.outline.any_agent?)?;
        (engagement.size.is_some() && entry.active_at() >= start.max(engagement.since)).then_some(engagement)
    };
    let has_fixed = record.on.iter().any(|engagement| engagement.size.is_some());
    let mut catalogue = if has_fixed { discover::catalogue()? } else { Catalogue::default() };
    let logged: BTreeSet<&Path> = passed.iter().map(|passed| &*passed.transcript).collect();
    for source in logged.iter().filter(|file| file.is_file()).map(Source::lines) {
        if catalogue.entry(&source).is_none() {
            catalogue.add(source, &Machine);
        }
    }
    let is_wanted =
        |entry: &&discovery::Entry| logged.contains(&*entry.source.path) || fixed(entry).is_some();
    let wanted: Vec<_> = catalogue.entries().iter().filter(is_wanted).collect();
    let each = scan::read_each(&wanted, &catalogue, (settings, Extent::OwnHistory), |entry, read| {
        receipts::of(&entry.source.path, &read.session, &passed, fixed(entry))
    });
    let mut entries: Vec<Entry> = each.into_iter().flatten().collect();
    entries.retain(|entry| entry.receipt.restart.at >= Some(start));
    entries.sort_by_key(|entry| Reverse((entry.receipt.restart.at, entry.receipt.calls)));
    // A fork repeats the compactions of its parent.
    entries.dedup_by_key(|entry| (entry.receipt.restart.at, entry.receipt.restart.before));
    Ok(entries)
}

fn describe(report: &Report) -> String {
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
            "Estimates at list price, against carrying the context on. A compaction starts as a loss, and earns\n\
             it back call by call. Only cost is measured, not the detail that a summary loses."
                .to_owned(),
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
    let signed = |amount: f64| format!("{}{}", if amount < 0.0 { "-" } else { "" }, dollars(amount.abs()));
    let money = |amount: Option<f64>| amount.map_or_else(|| "unknown".to_owned(), signed);
    [
        output::local_time(restart.at),
        format!("{}{}", project.unwrap_or("unknown"), if entry.is_subagent { " (subagent)" } else { "" }),
        tokens(restart.before as f64),
        tokens(restart.after as f64),
        tokens(restart.reread_tokens as f64),
        receipt.calls.to_string(),
        money(receipt.cost),
        money(receipt.saved),
        money(entry.net),
    ]
}
