//! The export's schema. A later version may add columns at the end, and changes none.

use std::borrow::Cow;

use crate::base::key::key_of;
use crate::project::path;
use crate::query::Day;
use crate::record::{Call, Note, ThreadKind};

const VERSION: u64 = 2;

/// One call, and all else that its columns are made from.
pub struct Row<'a> {
    pub call: &'a Call,
    /// The call's model, or under redaction what stands for it.
    pub model: &'a str,
    pub day: Option<Day>,
    pub cost: Option<f64>,
    pub list_cost: Option<f64>,
    pub title: Option<&'a str>,
    pub label: Option<&'a str>,
    pub exported_at: i64,
    pub is_redacted: bool,
}

/// A column's type, with the way to its value.
pub enum Column {
    Text(for<'a> fn(&Row<'a>) -> Option<Cow<'a, str>>),
    Count(fn(&Row) -> Option<u64>),
    Dollars(fn(&Row) -> Option<f64>),
    /// In Unix milliseconds.
    Moment(fn(&Row) -> Option<i64>),
    Day(fn(&Row) -> Option<Day>),
}

pub const COLUMNS: &[(&str, Column)] = &[
    ("schema_version", Column::Count(|_| Some(VERSION))),
    // With the agent in front, no engine takes an id such as `12e45` for a number.
    ("id", Column::Text(|row| Some(format!("{}-{}", row.call.agent, row.call.id).into()))),
    ("label", Column::Text(|row| row.label.map(Cow::from))),
    ("exported_at", Column::Moment(|row| Some(row.exported_at))),
    ("called_at", Column::Moment(|row| row.call.usage.at)),
    ("day", Column::Day(|row| row.day)),
    ("agent", Column::Text(|row| Some(row.call.agent.into()))),
    ("session", Column::Text(|row| row.id(&row.call.session))),
    ("thread", Column::Text(|row| row.id(&row.call.thread))),
    ("thread_kind", Column::Text(|row| Some(row.call.kind.key().into()))),
    ("project", Column::Text(|row| row.name(row.call.project.as_deref().map(path::name)))),
    ("project_path", Column::Text(|row| row.name(row.call.project.as_deref()))),
    ("branch", Column::Text(|row| row.name(row.call.branch.as_deref()))),
    ("model", Column::Text(|row| Some(row.model.into()))),
    ("tier", Column::Text(|row| Some(row.call.usage.tier.key().into()))),
    ("region", Column::Text(|row| Some(row.call.usage.region.key().into()))),
    ("input_tokens", Column::Count(|row| Some(row.call.usage.tokens.input))),
    ("cache_read_tokens", Column::Count(|row| Some(row.call.usage.tokens.cache_read))),
    ("cache_write_5m_tokens", Column::Count(|row| Some(row.call.usage.tokens.cache_write_5m))),
    ("cache_write_1h_tokens", Column::Count(|row| Some(row.call.usage.tokens.cache_write_1h))),
    ("output_tokens", Column::Count(|row| Some(row.call.usage.tokens.output))),
    ("context_tokens", Column::Count(|row| Some(row.call.usage.context))),
    ("web_searches", Column::Count(|row| Some(row.call.usage.searches.into()))),
    ("cost_usd", Column::Dollars(|row| row.cost.map(to_billionths))),
    ("list_cost_usd", Column::Dollars(|row| row.list_cost.map(to_billionths))),
    ("client_cost_usd", Column::Dollars(|row| row.call.usage.recorded_cost)),
    ("cache_miss_reason", Column::Text(|row| row.call.miss_reason.as_deref().map(Cow::from))),
    ("title", Column::Text(|row| row.name(row.title))),
    // Users name their own providers, after a company or a gateway.
    ("provider", Column::Text(|row| row.name(row.call.provider.as_deref()))),
    ("pull_request", Column::Text(|row| row.name(row.call.pr.as_deref()))),
    ("call_number", Column::Count(|row| Some(row.note()?.number.into()))),
    ("segment", Column::Count(|row| Some(row.note()?.segment.into()))),
    ("segment_opening", Column::Text(|row| json_name(row.note()?.opening?))),
    ("floor_tokens", Column::Count(|row| Some(row.note()?.floor))),
    ("previous_context_tokens", Column::Count(|row| Some(row.note()?.previous))),
    ("miss_cause", Column::Text(|row| json_name(row.note()?.miss?))),
];

fn to_billionths(dollars: f64) -> f64 {
    (dollars * 1e9).round() / 1e9
}

fn json_name(variant: impl serde::Serialize) -> Option<Cow<'static, str>> {
    Some(serde_json::to_value(variant).ok()?.as_str()?.to_owned().into())
}

impl<'a> Row<'a> {
    /// The call's note, if it is a call of the conversation.
    fn note(&self) -> Option<&'a Note> {
        self.call.note.as_deref().filter(|note| note.number > 0 && self.call.kind == ThreadKind::Main)
    }

    /// A name is left out under redaction, since a hash of it would let a reader test guesses.
    fn name(&self, name: Option<&'a str>) -> Option<Cow<'a, str>> {
        name.filter(|name| !self.is_redacted && !name.is_empty()).map(Cow::from)
    }

    /// An id is random, so its hash tells nothing and still groups the calls.
    fn id(&self, id: &'a str) -> Option<Cow<'a, str>> {
        (!id.is_empty())
            .then(|| if self.is_redacted { format!("id-{:016x}", key_of(id)).into() } else { id.into() })
    }
}
