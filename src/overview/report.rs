//! What an overview answers. Money is in US dollars, and times are Unix milliseconds.

use serde::Serialize;

use super::{AutopilotState, BudgetLine, QuotaLine};
use crate::agents::Agent;
use crate::query::{Audit, Day, Key};
use crate::replay::receipts::Lever;

/// Many sessions on one page.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// When it was made.
    pub made_at: i64,
    /// The totals, where the money went, and what to change.
    pub audit: Audit,
    /// What one bar spans: a day, a week or a month.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "UsageKey"))]
    pub step: Key,
    /// The spend over time, the earliest first. A call with no time is in no bar.
    pub bars: Vec<OverviewBar>,
    /// The same spend by calendar month, the earliest first. A month with no call is left out.
    pub months: Vec<OverviewMonth>,
    /// The same spend split by project, model, agent, branch and pull request, and by person where calls name one.
    pub stacks: Vec<SpendStack>,
    /// The cost of each of the comparison's causes in whole cents, so that they add up to the change as it is shown.
    pub rounded_causes: Vec<f64>,
    /// The dearest first.
    pub sessions: Vec<OverviewSession>,
    /// The subscription's windows as they stand now, whatever the period.
    pub quota: Vec<QuotaLine>,
    /// What the autopilot did in the period; null if it did nothing, or the host cannot know.
    pub autopilot: Option<AutopilotAccount>,
    /// The autopilot in each agent now. It is empty where the host cannot know, and in a shared report.
    pub autopilot_states: Vec<AutopilotState>,
    /// The settings' budgets as they stand now, whatever the period.
    pub budgets: Vec<BudgetLine>,
    /// Which prices are in force, and of what date; null for a team's exports, which bring their own costs.
    pub price_origin: Option<String>,
    /// Those of the audit's notes that say why the prices may be wrong.
    pub price_doubts: Vec<String>,
}

/// The spend of some days in a row.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct OverviewBar {
    /// The first day.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub since: Day,
    /// The last day.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub until: Day,
    /// The cost of the calls that have a price.
    pub priced_cost: f64,
    /// How many have none.
    pub unpriced_calls: u64,
}

/// The spend of a calendar month, as far as it lies in the period.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct OverviewMonth {
    /// Its first day in the period.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub since: Day,
    /// Its last day in the period, which may be still to come.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub until: Day,
    /// The period leaves out none of its days.
    pub is_whole: bool,
    /// Its calls.
    pub calls: u64,
    /// The cost of those that have a price.
    pub priced_cost: f64,
    /// How many have none.
    pub unpriced_calls: u64,
}

/// The spend, split one way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SpendStack {
    /// What it is split by.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "UsageKey"))]
    pub by: Key,
    /// The dearest first.
    pub shares: Vec<SpendShare>,
    /// How many of them have a layer of their own. Any others make one more together.
    pub named: usize,
    /// For each bar, the cost of each layer.
    pub layers: Vec<Vec<f64>>,
}

/// What one project, model, agent, branch, pull request or person cost.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SpendShare {
    /// What narrows a query to it; empty where the calls do not tell.
    pub key: String,
    /// The same for people.
    pub label: String,
    /// Whether a query can be narrowed to it.
    pub can_narrow: bool,
    /// The whole path of a branch's project, to which a query for the branch is narrowed too.
    pub project: Option<String>,
    /// That project's name for people.
    pub project_label: Option<String>,
    /// Its calls.
    pub calls: u64,
    /// The cost of those that have a price.
    pub priced_cost: f64,
    /// How many have none.
    pub unpriced_calls: u64,
}

/// One session, as far as the query asks for its calls.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct OverviewSession {
    /// The agent's id for it.
    pub id: String,
    /// Its title, or else its short id.
    pub name: String,
    /// The name of its project's folder.
    pub project: Option<String>,
    /// The git branch of its latest call.
    pub branch: Option<String>,
    /// Who wrote it.
    pub agent: Option<Agent>,
    /// Its latest call.
    pub last_at: Option<i64>,
    /// Its calls, with its children's.
    pub calls: u64,
    /// The cost of those that have a price.
    pub priced_cost: f64,
    /// How many have none.
    pub unpriced_calls: u64,
    /// Whether its files lack some of its calls, so that its cost is a lower bound.
    pub is_incomplete: bool,
    /// Its part of the audit's simulated saving, which may be a loss; null where nothing could be simulated.
    pub saving: Option<f64>,
    /// What the autopilot alone would have saved in it, as in the backtest; null likewise.
    pub autopilot_saving: Option<f64>,
    /// Its calls by where they were made, the latest first. They add up to its own figures.
    pub parts: Vec<SessionPart>,
}

/// A session's calls that agree in their project, branch, pull request and person.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SessionPart {
    /// The name of their project's folder.
    pub project: Option<String>,
    /// Their git branch.
    pub branch: Option<String>,
    /// Their pull request, as `owner/name#42`.
    pub pr: Option<String>,
    /// Whose they are, in a team's exports.
    pub person: Option<String>,
    /// The latest of them.
    pub last_at: Option<i64>,
    /// How many they are.
    pub calls: u64,
    /// The cost of those that have a price.
    pub priced_cost: f64,
    /// How many have none.
    pub unpriced_calls: u64,
    #[serde(skip)]
    pub(super) project_path: Option<String>,
}

/// What the autopilot's levers have come to, by estimate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AutopilotAccount {
    /// All of them in a sentence.
    pub summary: String,
    /// One for each lever that has acted.
    pub levers: Vec<AutopilotLever>,
    /// Its restarts, the newest first.
    pub receipts: Vec<AutopilotReceipt>,
}

/// What one of the autopilot's levers has come to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AutopilotLever {
    /// Which one it is.
    pub lever: Lever,
    /// Its name.
    pub name: String,
    /// What it did, and how often.
    pub words: String,
    /// What it has saved over what it cost; null with an unknown price.
    pub net: Option<f64>,
}

/// One of the autopilot's restarts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AutopilotReceipt {
    /// The lever that made it.
    pub lever: Lever,
    /// When it was made.
    pub at: Option<i64>,
    /// Its session's id.
    pub session: String,
    /// The context before it.
    pub before: u64,
    /// The context after it.
    pub after: u64,
    /// What it has saved over what it cost; null with an unknown price.
    pub net: Option<f64>,
}
