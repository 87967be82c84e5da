//! `carrycost autopilot status`.

use std::path::Path;

use serde::Serialize;

use crate::agents::Agent;
use crate::base::text::{self, counted, dollars_or_unknown, tokens};
use crate::native::autopilot::health;
use crate::native::autopilot::receipts;
use crate::native::autopilot::record::{Engagement, Record};
use crate::native::cli::{output, scan};
use crate::native::now;
use crate::native::store::HistoryStore;
use crate::policy::autopilot::RestartKind;
use crate::present::autopilot::standing;
use crate::present::cost;
use crate::replay::receipts::{
    Conduct, ConductByRestart, Lever, LeverTotal, Receipt, Receipts, ReceiptsTotal,
};
use crate::replay::recovery::RECOVERY_CALLS;
use crate::state::allowance::{Allowance, Learned};
use crate::{Result, Settings};

const WEEK: i64 = 7 * 86_400_000;
const MONTH: i64 = 30 * 86_400_000;
/// The text lists this many restarts, and the JSON all.
const LISTED_RESTARTS: usize = 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    agents: Vec<AgentReport>,
    left_out: Vec<String>,
    /// The last 7 days.
    week: ReceiptsTotal,
    /// The last 30 days.
    month: ReceiptsTotal,
    ever: ReceiptsTotal,
    /// The restarts of the last 30 days, newest first.
    receipts: Vec<RestartReport>,
    after_restarts: ConductByRestart,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AgentReport {
    agent: Agent,
    /// `off`, `on`, `idle` or `broken`.
    state: &'static str,
    #[serde(skip)]
    words: String,
    problem: Option<String>,
    since: Option<i64>,
    size: Option<u64>,
    levers: Vec<Lever>,
    allowance: Allowance,
    log_allowance: Allowance,
}

#[derive(Serialize)]
struct RestartReport {
    #[serde(flatten)]
    receipt: Receipt,
    net: Option<f64>,
}

pub fn run(json: bool, settings: &Settings) -> Result<()> {
    let record = Record::load()?;
    let agents = agent_reports(&record)?;
    let Receipts { each, conduct } = all_receipts(&record, settings)?;
    let now = now();
    let within = |span: i64| each.iter().filter(move |receipt| receipt.at >= Some(now - span));
    let restarts = within(MONTH).filter(|receipt| receipt.lever.restarts());
    let report = Report {
        agents,
        left_out: record.left_out,
        week: ReceiptsTotal::of(within(WEEK)),
        month: ReceiptsTotal::of(within(MONTH)),
        ever: ReceiptsTotal::of(each.iter()),
        receipts: restarts
            .map(|receipt| RestartReport { net: receipt.net(), receipt: receipt.clone() })
            .collect(),
        after_restarts: conduct,
    };
    output::show(&report, json, |report| describe(report, cost::basis_with_multiplier(settings)))
}

/// Where the autopilot has left no trace, no history is made just to say so.
fn all_receipts(record: &Record, settings: &Settings) -> Result<Receipts> {
    let doings = receipts::doings(record)?;
    if record.on.is_empty() && doings.acts.is_empty() && HistoryStore::existing()?.is_none() {
        return Ok(Receipts::default());
    }
    let (store, skipped) = HistoryStore::caught_up(&[])?;
    skipped.iter().for_each(scan::warn_skipped);
    receipts::since(i64::MIN, &doings, &store, settings)
}

fn agent_reports(record: &Record) -> Result<Vec<AgentReport>> {
    let (learned, mut reports) = (Learned::load(), Vec::new());
    for (agent, health) in health::of_agents(record)? {
        let engagement = record.engagement(agent);
        reports.push(AgentReport {
            agent,
            state: health.key(),
            words: standing(&health, engagement, &|at| output::local_time(Some(at))),
            problem: health.fault(),
            since: engagement.map(|it| it.since),
            size: engagement.and_then(|it| it.size),
            levers: engagement.map(Engagement::levers_in_use).unwrap_or_default(),
            allowance: learned.of(agent, RestartKind::Summary),
            log_allowance: learned.of(agent, RestartKind::Log),
        });
    }
    Ok(reports)
}

fn describe(report: &Report, prices: &str) -> String {
    let is_off = report.agents.iter().all(|agent| agent.state == "off");
    if is_off && report.ever.levers.is_empty() {
        return "The autopilot is off. `carrycost autopilot on` shows what it would have saved you, and asks."
            .to_owned();
    }
    let (total, period) = if report.month.levers.is_empty() {
        (&report.ever, "In all")
    } else {
        (&report.month, "Last 30 days")
    };
    let has_acted = !total.levers.is_empty();
    let left_out = || text::printable(&format!("Left out: {}.", report.left_out.join(", ")));
    let levers = || {
        output::table([period, "What it did", ">Cost", ">Saved", ">Net"], total.levers.iter().map(lever_row))
    };
    let method = || {
        let words = format!(
            "These are estimates at {prices}, against the same work without the autopilot. A restart starts as a \
             loss, and earns it back call by call. The detail that it loses has no price here."
        );
        output::wrapped(&words, 0)
    };
    let sections = [
        Some(headline(report)),
        Some(output::table(["Agent", "Autopilot"], report.agents.iter().map(agent_row))),
        (!report.left_out.is_empty()).then(left_out),
        has_acted.then(levers),
        restarts(&report.receipts),
        conduct(&report.after_restarts),
        allowances(&report.agents),
        has_acted.then(method),
        Some(output::wrapped(next_step(total, is_off), 0)),
    ];
    Vec::from_iter(sections.into_iter().flatten()).join("\n\n")
}

fn headline(Report { week, month, ever, .. }: &Report) -> String {
    if ever.levers.is_empty() {
        return output::bold("The autopilot has not acted yet.");
    }
    let mut lines = vec![output::bold(&week.in_words("this week"))];
    for (total, shorter, period) in [(month, week, "in 30 days"), (ever, month, "in all")] {
        if let Some(money) = total.money().filter(|_| total != shorter) {
            lines.push(format!("It has {money} {period}."));
        }
    }
    lines.join("\n")
}

fn agent_row(report: &AgentReport) -> [String; 2] {
    [report.agent.name().to_owned(), report.words.clone()]
}

fn lever_row(total: &LeverTotal) -> [String; 5] {
    let [cost, saved, net] = [total.cost, total.saved, total.net].map(dollars_or_unknown);
    [total.lever.name().to_owned(), total.in_words(), cost, saved, net]
}

fn restarts(all: &[RestartReport]) -> Option<String> {
    let row = |RestartReport { receipt, net }: &RestartReport| {
        let project = receipt.project.as_deref().and_then(|root| Path::new(root).file_name()?.to_str());
        [
            output::local_time(receipt.at),
            format!(
                "{}{}",
                project.unwrap_or("unknown"),
                if receipt.is_subagent { " (subagent)" } else { "" }
            ),
            if receipt.lever == Lever::Logs { "log" } else { "summary" }.to_owned(),
            format!("{} to {}", tokens(receipt.before as f64), tokens(receipt.after as f64)),
            tokens(receipt.reread_tokens as f64),
            text::count(receipt.calls),
            dollars_or_unknown(*net),
        ]
    };
    let first = if all.len() > LISTED_RESTARTS { "Newest restarts" } else { "Restart" };
    let headings = [first, "Where", "Kind", ">Context", ">Read again", ">Calls", ">Net"];
    (!all.is_empty()).then(|| output::table(headings, all.iter().take(LISTED_RESTARTS).map(row)))
}

fn conduct(ConductByRestart { usual, logs, summaries }: &ConductByRestart) -> Option<String> {
    if logs.calls + summaries.calls == 0 {
        return None;
    }
    if !usual.is_telling() || !(logs.is_telling() || summaries.is_telling()) {
        let words = "There are too few calls yet to say whether tool errors, interruptions or repeated reads \
                     are more frequent after a restart.";
        return Some(output::wrapped(words, 0));
    }
    let row = |(name, conduct): (String, &Conduct)| {
        let [calls, errors, interruptions, reads] = conduct.in_cells();
        [name, calls, errors, interruptions, reads]
    };
    let after = |restart| format!("The {RECOVERY_CALLS} calls after a {restart}");
    let rows = [("Your usual work".to_owned(), usual), (after("log"), logs), (after("summary"), summaries)];
    let headings = ["In each 100 calls", ">Calls seen", ">Tool errors", ">Interruptions", ">Repeated reads"];
    Some(output::table(headings, rows.into_iter().filter(|(_, conduct)| conduct.calls > 0).map(row)))
}

/// What has been learned from the user's own restarts.
fn allowances(agents: &[AgentReport]) -> Option<String> {
    let mut lines = Vec::new();
    for report in agents {
        for (allowance, kind, besides) in
            [(report.allowance, "summary", ""), (report.log_allowance, "log", ", besides the log")]
        {
            if allowance.restarts > 0 {
                let (size, basis) =
                    (tokens(allowance.tokens as f64), counted(allowance.restarts as u64, "restart"));
                let agent = report.agent.name();
                let line = format!(
                    "After a {kind}, {agent} settles {size} tokens over a new session{besides} (from {basis})."
                );
                lines.push(output::wrapped(&line, 0));
            }
        }
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn next_step(total: &ReceiptsTotal, is_off: bool) -> &'static str {
    let net_of = |restarts: bool| -> f64 {
        total.levers.iter().filter(|it| it.lever.restarts() == restarts).filter_map(|it| it.net).sum()
    };
    if is_off {
        "It is off now. `carrycost autopilot on` shows what it would save you, and asks."
    } else if total.levers.is_empty() {
        "It acts in the sessions that you start from now on, and its receipts will show here."
    } else if net_of(true) < 0.0 {
        "Its restarts have not paid so far. If that lasts, raise `reluctance` in the settings, or run \
         `carrycost autopilot off`."
    } else if net_of(false) < 0.0 {
        "Its pings have not paid so far. `carrycost autopilot on` fits them to your pauses again."
    } else {
        "There is nothing to do. `carrycost autopilot off` puts your own settings back."
    }
}
