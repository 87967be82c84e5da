//! The autopilot on one session's page: whether it is at work, with which levers, and what they came to.

use serde::Serialize;

use crate::base::text::tokens;
use crate::policy::autopilot::Pings;
use crate::record::ThreadKind;
use crate::replay::receipts::{self, Lever, LeverTotal, Receipt, ReceiptsTotal};
use crate::report::{ReceiptLine, Report, SessionReceipts, Status};
use crate::settings::UsageSettings;
use crate::state::acts;
use crate::state::autopilot::{AutopilotRecord, Engagement};
use crate::state::health::Health;
use crate::state::settings_file::SettingsHost;
use crate::{Session, Settings};

/// Whether the autopilot looks after one session.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SessionSteering {
    /// A word or three, such as `At work` or `Off`.
    pub label: &'static str,
    /// What that means, with the next step.
    pub words: String,
    /// The levers that it uses here; none unless it is at work.
    pub levers: Vec<LeverInUse>,
}

/// One of the autopilot's ways to save.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LeverInUse {
    /// Its name, as on its receipts.
    pub name: &'static str,
    /// What it does.
    pub words: String,
}

impl SessionSteering {
    /// None for a child, for an agent that it cannot steer, and where its record cannot be read, which `doctor` tells.
    pub(super) fn of(host: &dyn SettingsHost, status: &Status, health: &Health) -> Option<Self> {
        let agent = status.agent.filter(|agent| agent.profile().control.is_some())?;
        if status.thread != ThreadKind::Main {
            return None;
        }
        let record: AutopilotRecord = AutopilotRecord::read(host).ok()?;
        let is_left_out = status.session_id.as_deref().is_some_and(|id| record.leaves_out(host, id));
        let without_levers = |label, words: &str| Self { label, words: words.to_owned(), levers: Vec::new() };
        Some(match (record.engagement_on(host, agent), health) {
            (None, _) => without_levers(
                "Off",
                "`carrycost autopilot on` shows what it would save, and asks before it changes anything.",
            ),
            (Some(engagement), Health::Working) => Self {
                label: "At work",
                words: "It looks after this session, so there is nothing to do.".to_owned(),
                levers: levers_of(engagement),
            },
            (_, Health::Idle(fault) | Health::Broken(fault)) => {
                without_levers("Not at work", &format!("It is on, but {fault}."))
            }
            _ if is_left_out => without_levers("Left out", "It is on, and you have left this session out."),
            _ => without_levers("On", "It takes this session over when the agent is next started on it."),
        })
    }
}

fn levers_of(engagement: &Engagement) -> Vec<LeverInUse> {
    let levers = engagement.levers.as_ref();
    let doing = |lever| match lever {
        Lever::Floor => levers
            .filter(|levers| !levers.deferred_tools.is_empty() || !levers.shortened_skills.is_empty())
            .map(|_| "leaves unused tools and skills out of each call".to_owned()),
        Lever::Pings => levers
            .filter(|levers| levers.pings != Pings::default())
            .map(|_| "keeps the cache warm through a pause".to_owned()),
        Lever::Logs => levers
            .filter(|levers| levers.restarts)
            .map(|_| "puts a log in place of a long conversation, at a prompt".to_owned()),
        Lever::Summaries => levers
            .filter(|levers| levers.restarts)
            .map(|_| "has a long conversation summarised, inside a turn".to_owned()),
        Lever::Size => engagement.size.map(|size| format!("compacts at {}", tokens(size as f64))),
    };
    let in_use = |lever: Lever| Some(LeverInUse { name: lever.name(), words: doing(lever)? });
    Lever::ALL.into_iter().filter_map(in_use).collect()
}

/// The session's report, with the receipts that `host` has the records for.
pub fn report_on(host: &dyn SettingsHost, session: &Session) -> Report {
    Report { receipts: receipts_on(host, session), ..session.report() }
}

/// None if the autopilot has not acted in the session, or its records cannot be read, which `doctor` tells.
pub fn receipts_on(host: &dyn SettingsHost, session: &Session) -> Option<SessionReceipts> {
    let record: AutopilotRecord = AutopilotRecord::read(host).unwrap_or_default();
    let doings = acts::doings(host, &record).ok()?;
    // No money on a session's page has the multiplier in it.
    let settings = Settings { usage: UsageSettings::default(), ..session.settings().clone() };
    let each = receipts::receipts(&doings, &settings, |visit| visit(session.recorded_calls())).each;
    let total = ReceiptsTotal::of(each.iter());
    (!total.levers.is_empty()).then(|| SessionReceipts {
        summary: total.in_words("in this session"),
        levers: total.levers.iter().map(lever_line).collect(),
        restarts: each.iter().filter(|receipt| receipt.lever.restarts()).map(restart_line).collect(),
    })
}

fn lever_line(total: &LeverTotal) -> ReceiptLine {
    ReceiptLine { name: total.lever.name(), words: total.in_words(), at: None, net: total.net }
}

fn restart_line(receipt: &Receipt) -> ReceiptLine {
    let how = if receipt.lever == Lever::Logs { "a log" } else { "a summary" };
    let whose = if receipt.is_subagent { ", in a subagent" } else { "" };
    let (before, after) = (tokens(receipt.before as f64), tokens(receipt.after as f64));
    ReceiptLine {
        name: receipt.lever.name(),
        words: format!("{how}, {before} to {after}{whose}"),
        at: receipt.at,
        net: receipt.net(),
    }
}
