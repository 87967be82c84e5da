//! The `Usage` class.

use std::collections::BTreeMap;
use std::sync::Arc;

use js_sys::{Date, Function, Uint8Array};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::catalogue::Catalogue;
use super::convert::{from_js, to_js};
use super::session::{in_slices, settings_of};
use crate::agents::Agent;
use crate::discovery::{self, Entry, Extent, Follower, Pace};
use crate::query::{self, CallSet, Day, Key, Period, Query, Summing, Zone};
use crate::{Session, Settings};

/// Which calls to sum, and by what.
#[derive(Default, Deserialize, tsify::Tsify)]
#[serde(default, deny_unknown_fields)]
struct UsageQuery {
    /// By day when left out.
    #[tsify(type = "UsageKey[] | null")]
    by: Option<Vec<Key>>,
    /// A date as `carrycost usage` takes it, such as `2026-07` or `7d`.
    since: Option<String>,
    until: Option<String>,
    agent: Option<Agent>,
    /// Whole paths, as a report by project gives them.
    projects: Option<Vec<String>>,
    /// Each session's card, by the session's id.
    #[tsify(type = "Record<string, string>")]
    cards: BTreeMap<String, String>,
}

/// The caller's offsets, or else those of JavaScript's own zone.
struct JsZone(Option<Function>);

impl Zone for JsZone {
    fn offset_at(&self, at: i64) -> i32 {
        let at = JsValue::from(at as f64);
        let minutes = match &self.0 {
            Some(offset) => offset.call1(&JsValue::NULL, &at).ok().and_then(|minutes| minutes.as_f64()),
            None => Some(-Date::new(&at).get_timezone_offset()),
        };
        (minutes.unwrap_or_default() * 60.0) as i32
    }
}

/// The calls of many sessions, each counted once, to sum as `carrycost usage` does, or to audit.
#[wasm_bindgen]
pub struct Usage {
    settings: Settings,
    calls: CallSet,
}

#[wasm_bindgen]
impl Usage {
    /// No calls yet. Throws on a bad setting.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "Settings")] settings: Option<JsValue>,
    ) -> Result<Self, JsError> {
        Ok(Self { settings: settings_of(settings)?, calls: CallSet::default() })
    }

    /// Takes in one whole file, a session's or a subagent's, and tells whether it is a transcript.
    pub fn add(&mut self, bytes: &Uint8Array) -> Result<bool, JsError> {
        let mut session = Session::new(self.settings.clone()).with_account_alone();
        in_slices(bytes, |slice| session.push(slice))?;
        session.flush();
        self.calls.add(session.take_records().calls);
        Ok(session.any_agent().is_some())
    }

    /// Reads every session of the catalogue, and returns a message for each file that could not be read.
    #[wasm_bindgen(js_name = addAll)]
    pub fn add_all(&mut self, catalogue: &Catalogue) -> Vec<String> {
        let (host, catalogue, mut skipped) = (Arc::new(catalogue.host.clone()), &catalogue.core, Vec::new());
        let mut read = |entry: &&Entry| {
            let mut follower =
                Follower::new(entry.source.clone(), &self.settings, Extent::Account, host.clone());
            let outcome = follower
                .refresh(&|source, teams| catalogue.family_among_copies(source, teams), Pace::default());
            skipped.extend(outcome.and_then(|_| follower.check()).err().map(|error| error.to_string()));
            self.calls.add(follower.session.take_records().calls);
            Vec::from_iter(follower.children().map(str::to_owned))
        };
        discovery::parents_first(catalogue.entries().iter().collect(), &mut |entries| {
            entries.iter().flat_map(&mut read).collect()
        });
        skipped
    }

    /// The sums. Days are local, unless `offsetAt` tells how many minutes a zone is ahead of UTC at a moment.
    /// Throws on a date that is unknown or could be read two ways.
    #[wasm_bindgen(unchecked_return_type = "UsageReport")]
    pub fn report(
        &self,
        #[wasm_bindgen(unchecked_param_type = "UsageQuery")] query: &JsValue,
        #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
        #[wasm_bindgen(js_name = offsetAt, unchecked_optional_param_type = "(atMs: number) => number")]
        offset_at: Option<Function>,
    ) -> Result<JsValue, JsError> {
        let (query, zone) = question(query, now_ms, offset_at)?;
        let mut summing = Summing::new(&query, &self.settings, &zone);
        self.calls.calls().iter().for_each(|call| summing.add(call));
        to_js(&summing.report())
    }

    /// Where the money went and what to change, as `carrycost audit` tells it. The arguments are those of `report`,
    /// whose `by` and `cards` do not matter here.
    #[wasm_bindgen(unchecked_return_type = "Audit")]
    pub fn audit(
        &self,
        #[wasm_bindgen(unchecked_param_type = "UsageQuery")] query: &JsValue,
        #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
        #[wasm_bindgen(js_name = offsetAt, unchecked_optional_param_type = "(atMs: number) => number")]
        offset_at: Option<Function>,
    ) -> Result<JsValue, JsError> {
        let (query, zone) = question(query, now_ms, offset_at)?;
        to_js(&query::audit(&query, &self.settings, &zone, &|visit| self.calls.each_session(visit)))
    }
}

fn question(query: &JsValue, now_ms: f64, offset_at: Option<Function>) -> Result<(Query, JsZone), JsError> {
    let (asked, now): (UsageQuery, _) = (from_js("query", query)?, super::moment("nowMs", now_ms)?);
    let answers = |offset: &Function| {
        let minutes = offset.call1(&JsValue::NULL, &now_ms.into()).ok().and_then(|minutes| minutes.as_f64());
        minutes.is_some_and(|minutes| minutes.abs() <= 15.0 * 60.0)
    };
    if !offset_at.as_ref().is_none_or(answers) {
        return Err(JsError::new("offsetAt: expected a function that returns minutes ahead of UTC"));
    }
    let (zone, mut query) = (JsZone(offset_at), Query::by(asked.by.as_deref().unwrap_or(&[Key::Day])));
    query.period = Period::typed(asked.since.as_deref(), asked.until.as_deref(), Day::at(now, &zone))?;
    (query.any_agent, query.projects, query.cards) = (asked.agent, asked.projects, asked.cards);
    Ok((query, zone))
}
