//! `carrycost backtest`.

use std::collections::HashMap;
use std::path::Path;

use super::output;
use super::usage::Selection;
use crate::base::text::{count, counted, dollars, tokens};
use crate::native::follow::discover;
use crate::policy::geometry::{AMBER_PREMIUM, RED_PREMIUM};
use crate::present::reading::OVERPAYING;
use crate::pricing::basis_in_words;
use crate::record::short_id;
use crate::replay::{self, Backtest, Options, PROTOCOL_ALLOWANCE, PolicyResult, SessionResult};
use crate::{Error, Result, Settings};

/// The sessions that are listed by name.
const LISTED_SESSIONS: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// How far above the session's first prompt a restart leaves the context, to see how much that matters
    #[arg(long, value_name = "TOKENS", default_value_t = PROTOCOL_ALLOWANCE as u32)]
    allowance: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let (conversations, scope) = arguments.selection.conversations(settings)?;
    let catalogue = discover::catalogue_of(&arguments.selection.paths)?;
    if conversations.is_empty() && catalogue.entries().iter().all(|entry| entry.outline.agent.is_none()) {
        return Err(Error::Refused(format!(
            "found no transcript to replay {scope}. Name a file or a folder, such as one from `carrycost demo --save demo.jsonl`"
        )));
    }
    let options = Options { allowance: arguments.allowance.into(), ..Options::under(settings) };
    let mut backtest = replay::backtest(&conversations, options);
    let entries = catalogue.newest_first().into_iter().rev();
    let files = HashMap::<_, _>::from_iter(
        entries.map(|entry| (entry.id().unwrap_or_default(), entry.source.name())),
    );
    for (result, conversation) in backtest.sessions.iter_mut().zip(&conversations) {
        result.file = files.get(&*conversation.session).cloned();
        result.id = result.file.is_none().then(|| conversation.session.to_string());
    }
    backtest.sessions.sort_by(|one, other| one.file.cmp(&other.file));
    let prices = basis_in_words(!settings.models.is_empty(), settings.usage.price_multiplier());
    output::show(&backtest, arguments.json, |backtest| describe(backtest, &scope, &prices))
}

fn describe(backtest: &Backtest, scope: &str, prices: &str) -> String {
    let left_out = match backtest.unpriced_segments {
        0 => String::new(),
        count => format!("\nLeft out for an unknown price: {}.", counted(count as u64, "segment")),
    };
    let priced = |name| backtest.policy(name).filter(|policy| policy.saving.is_some());
    let (Some(never), Some(autopilot), Some(advice)) =
        (priced("never"), priced("autopilot"), priced("advice"))
    else {
        return format!("There is no priced call to replay.{left_out}");
    };
    let opening = format!(
        "{}\nFollowing the advice by hand would have {}.",
        output::bold(&format!(
            "Of {}, the autopilot would have {}.",
            dollars(never.cost),
            outcome(autopilot)
        )),
        outcome(advice)
    );
    let method = format!(
        "A simulation of {} in {} {scope}, that holds the work constant.\n\
         A restart loses detail, and the quality of the work is not measured. {prices}\n\
         As the sessions really went, a restart was advised {} and withdrawn {}.{left_out}",
        counted(backtest.calls as u64, "call"),
        counted(backtest.segments as u64, "segment"),
        counted(backtest.advised as u64, "time"),
        counted(backtest.withdrawn as u64, "time"),
    );
    let next =
        (autopilot.saved > 0.0).then(|| "`carrycost autopilot on` sets it up, and asks first.".to_owned());
    let sections =
        [Some(opening), sessions(&backtest.sessions), Some(policies(backtest)), Some(method), next];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn percent(fraction: f64) -> String {
    format!("{:.1}%", fraction * 100.0)
}

/// Dollars saved, or lost.
fn gain(saved: f64) -> String {
    if saved < 0.0 { format!("-{}", dollars(-saved)) } else { dollars(saved) }
}

fn outcome(policy: &PolicyResult) -> String {
    let direction = match policy.saved {
        0.0 if policy.restarts == 0 => return "changed nothing".to_owned(),
        ..0.0 => "lost",
        _ => "saved",
    };
    let (amount, share) = (dollars(policy.saved.abs()), percent(policy.saving.unwrap_or_default().abs()));
    let summaries = if policy.summaries == 1 { "summary" } else { "summaries" };
    let means = match policy.logs {
        0 => counted(policy.restarts as u64, "restart"),
        logs => format!("{} and {} {summaries}", counted(logs as u64, "log"), count(policy.summaries as u64)),
    };
    format!("{direction} {amount} ({share}), with {means}")
}

/// Where the autopilot's saving comes from. One session needs no such table.
fn sessions(all: &[SessionResult]) -> Option<String> {
    let mut sessions: Vec<_> = all.iter().filter(|session| session.autopilot.saving.is_some()).collect();
    if sessions.len() < 2 {
        return None;
    }
    let mut savings: Vec<f64> = sessions.iter().filter_map(|session| session.autopilot.saving).collect();
    savings.sort_by(f64::total_cmp);
    let median = (savings[(savings.len() - 1) / 2] + savings[savings.len() / 2]) / 2.0;
    let count = |wanted: fn(f64) -> bool| savings.iter().filter(|saving| wanted(**saving)).count();
    let summary = format!(
        "It saves in {} of {} and loses in {}. The median session saves {}.",
        count(|saving| saving > 0.0),
        counted(savings.len() as u64, "session"),
        count(|saving| saving < 0.0),
        percent(median),
    );
    sessions.retain(|session| session.autopilot.saved > 0.0);
    sessions.sort_by(|one, other| other.autopilot.saved.total_cmp(&one.autopilot.saved));
    let row = |session: &&SessionResult| {
        let file =
            Path::new(session.file.as_deref().or(session.id.as_deref().map(short_id)).unwrap_or_default());
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        [name, dollars(session.cost), gain(session.autopilot.saved), gain(session.advice.saved)]
    };
    let headings = ["Sessions that gain most", ">Cost", ">Autopilot saves", ">Advice saves"];
    let table = output::table(headings, sessions.iter().take(LISTED_SESSIONS).map(row));
    Some(if sessions.is_empty() { summary } else { format!("{summary}\n\n{table}") })
}

fn policies(backtest: &Backtest) -> String {
    let row = |policy: &PolicyResult| {
        let worst = match policy.worst_segment {
            0.0 => "none".to_owned(),
            rise => percent(rise),
        };
        let share = percent(policy.saving.unwrap_or_default());
        [
            when(policy),
            gain(policy.saved),
            share,
            count(policy.restarts as u64),
            count(policy.summaries as u64),
            worst,
        ]
    };
    let by_name =
        |names: &[&str]| names.iter().filter_map(|name| backtest.policy(name)).map(row).collect::<Vec<_>>();
    let table = |chances, names: &[&str]| {
        output::table(
            [chances, ">Saves", ">Of the cost", ">Restarts", ">Summaries", ">Worst loss"],
            by_name(names),
        )
    };
    format!(
        "{}\n\n{}\n\nA restart that is no summary is a log, which takes no wait.\n{OVERPAYING}\nThe worst loss is how much dearer it made one segment: the calls between two real restarts.",
        table("Restarting at any call", &["autopilot", "lossless", "window", "limit"]),
        table("Restarting between turns", &["advice", "100k", "150k", "200k", "amber", "red", "hindsight"]),
    )
}

fn when(policy: &PolicyResult) -> String {
    match (policy.name.as_str(), policy.size) {
        ("autopilot", _) => "The autopilot".to_owned(),
        ("lossless", _) => "The autopilot, lossless".to_owned(),
        ("window", Some(size)) => format!("At the best fixed size, {}", tokens(size as f64)),
        ("window", None) => "At a fixed size (none saves)".to_owned(),
        ("limit" | "hindsight", _) => "The best summaries, in hindsight".to_owned(),
        ("advice", _) => "When advised".to_owned(),
        ("amber", _) => format!("When overpaying by {:.0}%", AMBER_PREMIUM * 100.0),
        ("red", _) => format!("When overpaying by {:.0}%", RED_PREMIUM * 100.0),
        (size, _) => format!("At {size} tokens"),
    }
}
