//! The tool that answers what `usage` and `quota` do, in few enough words for a model's context.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, Tool, answer, arguments};
use crate::agents::Agent;
use crate::base::text::clipped;
use crate::native::output::json;
use crate::native::quota::{self, budgets};
use crate::native::store::{HistoryStore, UsageQuestion};
use crate::present::missing;
use crate::query::{Key, Only, UsageReport};
use crate::{Error, Result, Settings};

pub const NAME: &str = "get_usage";
const DEFAULT_SINCE: &str = "30d";
const MOST_ROWS: usize = 40;
const MOST_SESSIONS: usize = 8;
const MOST_NAMES: usize = 5;
const MOST_CHARACTERS: usize = 120;
/// What all rows together may take, since a row by many keys is long.
const MOST_ROW_BYTES: usize = 12_000;

pub fn all() -> Vec<Tool> {
    let text = json!({"type": "string"});
    let keys = Vec::from_iter(Key::ALL.iter().map(|key| key.name()));
    vec![Tool {
        name: NAME,
        description: "What this machine's coding agents cost, in US dollars at list price; with quota, the plan's windows, the sessions that used them, and budgets. Dates: 2026-07-01, 2026-07, last week, 7d, all; default 30d.",
        arguments: json!({
            "by": {"type": "array", "items": {"type": "string", "enum": keys}},
            "since": text, "until": text, "period": text, "tz": text, "project": text, "agent": text,
            "branch": text, "pr": text, "model": text,
            "quota": {"type": "boolean"},
        }),
        required: &[],
        call,
    }]
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    by: Vec<String>,
    since: Option<String>,
    until: Option<String>,
    period: Option<String>,
    tz: Option<String>,
    project: Option<String>,
    agent: Option<String>,
    branch: Option<String>,
    pr: Option<String>,
    model: Option<String>,
    quota: bool,
}

fn call(caller: &Caller, mut given: Value) -> Result<String> {
    // Models fill in what they do not mean to give, and write a list as one string.
    given
        .as_object_mut()
        .into_iter()
        .for_each(|given| given.retain(|_, value| !value.is_null() && *value != ""));
    if let Some(keys) = given["by"].as_str() {
        given["by"] = keys.split(',').collect();
    }
    if let Some(number) = given["pr"].as_u64() {
        given["pr"] = number.to_string().into();
    }
    let (request, settings): (Request, _) = (arguments(given)?, caller.settings()?);
    let question = request.question()?;
    let (store, mut skipped) = HistoryStore::caught_up(&[])?;
    let store = store.without_prompts();
    let mut found = if request.quota {
        of_quota(&store, question.agent, &settings, &mut skipped)?
    } else {
        of_usage(store.usage(&question, &settings)?)
    };
    if !skipped.is_empty() {
        found["unreadableFiles"] = skipped.len().into();
    }
    answer(&shortened(found))
}

impl Request {
    fn question(&self) -> Result<UsageQuestion> {
        let (period, until) = (self.period.as_deref(), self.until.as_deref());
        let since = self.since.as_deref().or(period.or(until).is_none().then_some(DEFAULT_SINCE));
        let mut question = UsageQuestion::asked(period, since, until, self.tz.as_deref())?;
        let unknown = |what: &str, word: &str, known: Vec<&str>| {
            Error::Refused(format!("there is no {what} \"{}\"; use {}", clipped(word, 40), known.join(", ")))
        };
        let mut keys = Vec::new();
        for word in &self.by {
            let key = Key::named(word)
                .ok_or_else(|| unknown("key", word, Key::ALL.iter().map(|key| key.name()).collect()))?;
            keys.extend(Some(key).filter(|key| !keys.contains(key)));
        }
        if !keys.is_empty() {
            question.by = keys;
        }
        let agent = |word: &str| {
            Agent::named(&word.trim().to_ascii_lowercase())
                .ok_or_else(|| unknown("agent", word, Agent::ALL.iter().map(|agent| agent.key()).collect()))
        };
        question.agent = self.agent.as_deref().map(agent).transpose()?;
        question.project.clone_from(&self.project);
        question.only = Only::typed(self.branch.as_deref(), self.pr.as_deref(), self.model.as_deref(), None)?;
        Ok(question)
    }
}

/// The report with as many rows as fit: the latest of a report by time, and otherwise the first, which are the dearest.
fn of_usage(mut report: UsageReport) -> Value {
    let (mut rows, by_time) =
        (std::mem::take(&mut report.rows), report.by.first().is_some_and(|key| key.is_time()));
    if by_time {
        rows.reverse();
    }
    let mut bytes = 0;
    let fits = |row: &Value| {
        bytes += json::text(row).len();
        bytes <= MOST_ROW_BYTES
    };
    let mut kept =
        Vec::from_iter(rows.iter().take(MOST_ROWS).map(|row| shortened(json!(row))).take_while(fits));
    let left_out = &rows[kept.len()..];
    if by_time {
        kept.reverse();
    }
    report.unpriced_models.truncate(MOST_NAMES);
    let mut found = json!(report);
    if let notes @ [_, ..] = &missing::notes(&report.missing)[..] {
        found["notes"] = notes.into();
    }
    found["rows"] = kept.into();
    if !left_out.is_empty() {
        let cost: f64 = left_out.iter().map(|row| row.sum.priced_cost).sum();
        let note = "The total includes them. Ask for fewer days or keys to see them.";
        found["leftOut"] = json!({"rows": left_out.len(), "pricedCost": cost, "note": note});
    }
    found
}

fn of_quota(
    store: &HistoryStore,
    agent: Option<Agent>,
    settings: &Settings,
    skipped: &mut Vec<Error>,
) -> Result<Value> {
    let windows = quota::windows(store, settings, skipped)?.into_iter();
    let windows =
        windows.filter(|window| agent.is_none_or(|agent| agent == window.agent)).map(|mut window| {
            let others = window.sessions.split_off(window.sessions.len().min(MOST_SESSIONS));
            let mut found = json!(window);
            if !others.is_empty() {
                let used: f64 = others.iter().map(|share| share.used_percent).sum();
                found["leftOut"] = json!({"sessions": others.len(), "usedPercent": used});
            }
            found
        });
    Ok(json!({
        "now": crate::native::now(),
        "note": "Times are Unix milliseconds. Each session's part, the pace and percentPerDollar are estimates.",
        "windows": Vec::from_iter(windows),
        "budgets": budgets::summed(store, settings)?,
    }))
}

/// The value with long texts cut, and amounts to four places.
fn shortened(value: Value) -> Value {
    match value {
        Value::String(text) => clipped(&text, MOST_CHARACTERS).into(),
        Value::Number(number) if number.is_f64() => {
            number.as_f64().map(|amount| (amount * 1e4).round() / 1e4).into()
        }
        Value::Array(items) => items.into_iter().map(shortened).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| {
                // These are our own sentences.
                let value = if name == "notes" { value } else { shortened(value) };
                (name, value)
            })
            .collect(),
        other => other,
    }
}
