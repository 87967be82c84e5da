//! The `Usage` class.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use js_sys::{Date, Function, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::catalogue::Catalogue;
use super::convert::{from_js, record_from_js, teller, to_js};
use super::host::JsHost;
use super::quota::QuotaReadings;
use super::session::{in_slices, settings_of};
use super::steps::string;
use crate::agents::{Agent, source_at};
use crate::discovery::{self, Entry, Extent, Follower, Pace, Progress};
use crate::host::Source;
use crate::overview::{self, AutopilotState, BudgetLine, OverviewInputs, OverviewQuery};
use crate::pricing::Prices;
use crate::query::audit::{AgentSetup, Audit, CompareInputs, audit_compared};
use crate::query::compare::Beginnings;
use crate::query::{CallSet, Day, Key, Missing, Only, Period, Query, Summing, TranscriptGaps, Zone, budgets};
use crate::record::{QuotaAccount, Records, ThreadKind};
use crate::state::allowance::{self, Learned};
use crate::state::autopilot::AutopilotRecord;
use crate::state::{applied, health, prices};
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
    /// One whole period in place of `since` and `until`, such as `last week`.
    period: Option<String>,
    agent: Option<Agent>,
    /// Whole paths, as a report by project gives them.
    projects: Option<Vec<String>>,
    /// These three as `carrycost usage` takes them.
    branch: Option<String>,
    pr: Option<String>,
    model: Option<String>,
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
    quota: QuotaReadings,
    /// The transcripts that stand for the sessions, in the order of their ids.
    files: Vec<SessionFile>,
    /// In the order of their keys.
    gaps: Vec<TranscriptGaps>,
    /// The names of the files and folders that could not be read.
    unreadable: Vec<String>,
    /// The host that the sessions were read from; none while all came as bytes.
    host: Option<JsHost>,
}

struct SessionFile {
    id: String,
    path: String,
    title: Option<String>,
    /// Of several files with one id, the greatest by this is the session's own and fullest.
    fullness: (bool, usize),
}

/// What a transcript gave to a `Usage`.
#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct AddedSession {
    /// The id of the session that pays for its calls.
    id: String,
    /// The paths of the children's files that were read with it.
    children: Vec<String>,
    /// Why its cost may be too low, in words that follow its file's name.
    gaps: Vec<String>,
    /// It started subagents whose files were not found.
    #[serde(default)]
    lacks_children: bool,
}

#[wasm_bindgen]
impl Usage {
    /// No calls yet. Throws on a bad setting.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "Settings")] settings: Option<JsValue>,
    ) -> Result<Self, JsError> {
        Ok(Self {
            settings: settings_of(settings)?,
            calls: CallSet::default(),
            quota: QuotaReadings::default(),
            files: Vec::new(),
            gaps: Vec::new(),
            unreadable: Vec::new(),
            host: None,
        })
    }

    /// Takes in one whole file, a session's or a subagent's, and tells whether it is a transcript.
    pub fn add(&mut self, bytes: &Uint8Array) -> Result<bool, JsError> {
        let mut session = Session::new(self.settings.clone()).wanting(crate::Extent::ACCOUNT);
        in_slices(bytes, |slice| session.push(slice))?;
        session.flush();
        let records = session.take_records();
        self.keep(&session, QuotaAccount { login: session.info().login, folder: None }, records);
        Ok(session.agent().is_some())
    }

    /// Reads every session of the catalogue, and returns a message for each file that could not be read.
    #[wasm_bindgen(js_name = addAll)]
    pub fn add_all(&mut self, catalogue: &Catalogue) -> Vec<String> {
        let mut skipped = Vec::new();
        let mut read = |entry: &&Entry| {
            let (outcome, follower, _) = self.read(catalogue, entry.source.clone(), Pace::default());
            if outcome.is_ok() && follower.check().is_err() {
                self.unreadable.push(entry.source.name());
            }
            skipped.extend(outcome.and_then(|_| follower.check()).err().map(|error| error.to_string()));
            Vec::from_iter(follower.children().map(str::to_owned))
        };
        discovery::parents_first(catalogue.core.entries().iter().collect(), &mut |entries| {
            entries.iter().flat_map(&mut read).collect()
        });
        skipped
    }

    /// Reads one transcript with its children, or a child with its parent; null if it is none. It may be read again after it has grown.
    /// `onBytes` hears how many more of its bytes were read. Throws if a file cannot be read, or is a run's saved output.
    #[wasm_bindgen(js_name = addSession, unchecked_return_type = "AddedSession | null")]
    pub fn add_session(
        &mut self,
        catalogue: &Catalogue,
        #[wasm_bindgen(unchecked_param_type = "string")] path: &JsValue,
        #[wasm_bindgen(js_name = onBytes, unchecked_optional_param_type = "(count: number) => void")]
        on_bytes: Option<Function>,
    ) -> Result<JsValue, JsError> {
        let source = source_at(catalogue.host.argument("path", path)?, &catalogue.host);
        let payer = catalogue.core.payers_of(catalogue.core.entry(&source)).pop();
        let source = payer.map_or(source, |payer| payer.source.clone());
        let pace = Pace { on_bytes: Some(&teller(on_bytes)), ..Pace::default() };
        let (outcome, follower, added) = self.read(catalogue, source, pace);
        outcome?;
        follower.refuse_output()?;
        to_js(&added)
    }

    /// The path of the transcript of the session with this id, or else that of a child of it.
    #[wasm_bindgen(js_name = pathOf)]
    pub fn path_of(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] id: &JsValue,
    ) -> Result<Option<String>, JsError> {
        Ok(self.place_of(&string("id", id)?).ok().map(|place| self.files[place].path.clone()))
    }

    /// Prices the same calls by other settings from now on. Throws on a bad setting.
    pub fn reprice(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue,
    ) -> Result<(), JsError> {
        self.settings = settings_of(Some(settings))?;
        self.settings.loaded_prices = self.host.as_ref().and_then(|host| prices::in_force(host));
        Ok(())
    }

    /// Takes out the calls of the session with this id.
    pub fn remove(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] id: &JsValue,
    ) -> Result<(), JsError> {
        let id = string("id", id)?;
        self.calls.remove(&id);
        self.files.retain(|file| file.id != id);
        self.gaps.retain(|gaps| gaps.session != id);
        Ok(())
    }

    /// The spend over time, the audit, the quota, the budgets and a row for each session. The zone is as for `report`.
    #[wasm_bindgen(unchecked_return_type = "Overview")]
    pub fn overview(
        &self,
        #[wasm_bindgen(unchecked_param_type = "OverviewQuery")] query: &JsValue,
        #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
        #[wasm_bindgen(js_name = offsetAt, unchecked_optional_param_type = "(atMs: number) => number")]
        offset_at: Option<Function>,
    ) -> Result<JsValue, JsError> {
        let (now, zone) = now_and_zone(now_ms, offset_at)?;
        let query = record_from_js::<OverviewQuery>("query", query)?.read(Day::at(now, &zone))?;
        let mut windows = self.quota.windows(&self.calls, &self.settings, now);
        for share in windows.iter_mut().flat_map(|window| &mut window.sessions) {
            share.title = self.title_of(&share.session_id);
        }
        let mut settings = self.settings.clone();
        if let Some(host) = &self.host {
            settings.allowances = allowance::FILE.read::<Learned>(host).unwrap_or_default().allowances();
        }
        let with = |setup: &AgentSetup| {
            let title_of = &|id: &str| self.title_of(id);
            let inputs = OverviewInputs {
                settings: &settings,
                setup,
                zone: &zone,
                now,
                title_of,
                windows: &windows,
                beginnings: &Beginnings::new(),
            };
            overview::overview(&query, &inputs, &|visit| self.calls.each_session(visit))
        };
        let mut overview = match &self.host {
            Some(host) => applied::with_setup(host, with),
            None => with(&AgentSetup::UNKNOWN),
        };
        self.complete_audit(&query, &zone, &mut overview.audit);
        overview.mark_incomplete_sessions();
        overview.budgets = self.budgets(now, &zone);
        overview.autopilot_states =
            self.host.as_ref().map_or_else(Vec::new, |host| autopilot_states(host, &zone));
        to_js(&overview)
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
        self.calls.each_session(&mut |calls| calls.iter().for_each(|call| summing.add(call)));
        let mut report = summing.report();
        self.add_missing(&query, &query.period.span(&zone), &mut report.missing);
        to_js(&report)
    }

    /// Where the money went, what changed and what to change, as `carrycost audit` tells it. The arguments are those of `report`,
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
        let (now, title_of) = (super::moment("nowMs", now_ms)?, &|id: &str| self.title_of(id));
        let inputs = CompareInputs { now, beginnings: &Beginnings::new(), title_of };
        let mut audit =
            audit_compared(&AgentSetup::UNKNOWN, &query, &self.settings, &zone, &inputs, &|visit| {
                self.calls.each_session(visit);
            });
        self.complete_audit(&query, &zone, &mut audit);
        to_js(&audit)
    }
}

impl Usage {
    /// What could be read is kept, whatever the outcome.
    fn read(
        &mut self,
        catalogue: &Catalogue,
        source: Source,
        pace: Pace,
    ) -> (crate::Result<Progress>, Follower, Option<AddedSession>) {
        if self.host.replace(catalogue.host.clone()).is_none() {
            self.settings.loaded_prices = prices::in_force(&catalogue.host);
        }
        let (path, entry) = (source.name(), catalogue.core.entry(&source));
        let file = source.path.clone();
        let mut follower =
            Follower::new(source, &self.settings, Extent::ACCOUNT, Arc::new(catalogue.host.clone()));
        let outcome =
            follower.refresh(&|source, teams| catalogue.core.family_among_copies(source, teams), pace);
        self.unreadable.retain(|name| *name != path);
        self.unreadable.extend(outcome.is_err().then(|| path.clone()));
        if let Some(entry) = entry.filter(|entry| !catalogue.core.is_lesser_copy(entry))
            && follower.session.agent().is_some()
        {
            self.note_gaps(TranscriptGaps::of(&follower.session, entry));
        }
        let records = follower.session.take_records();
        let (session, info) = (&follower.session, follower.session.info());
        let added = session.agent().map(|_| {
            let id = info.id.clone().unwrap_or_default();
            let is_own = records.calls.iter().any(|call| call.kind == ThreadKind::Main);
            let title = catalogue.title_of(session).filter(|_| is_own).map(str::to_owned);
            let file = SessionFile { id: id.clone(), path, title, fullness: (is_own, records.calls.len()) };
            match self.place_of(&id) {
                Ok(place) if self.files[place].fullness > file.fullness => {}
                // An older copy of the file may not have the title yet.
                Ok(place) => {
                    let is_titled = file.title.as_deref().is_some_and(|it| Some(it) != session.first_line());
                    let title = self.files[place].title.take().filter(|_| !is_titled).or(file.title);
                    self.files[place] = SessionFile { title, ..file };
                }
                Err(place) => self.files.insert(place, file),
            }
            let children = follower.children().map(str::to_owned).collect();
            let lacks_children = session.gaps().unknown_children > 0;
            AddedSession { id, children, gaps: overview::gaps(session, &records.calls), lacks_children }
        });
        self.keep(session, discovery::quota_account(session, &file, &catalogue.host), records);
        (outcome, follower, added)
    }

    fn note_gaps(&mut self, gaps: TranscriptGaps) {
        match self.gaps.binary_search_by_key(&gaps.key(), TranscriptGaps::key) {
            Ok(place) => self.gaps[place] = gaps,
            Err(place) if !gaps.counts().is_empty() => self.gaps.insert(place, gaps),
            Err(_) => {}
        }
    }

    fn title_of(&self, id: &str) -> Option<String> {
        self.files[self.place_of(id).ok()?].title.clone()
    }

    /// Adds what may be missing in the audit's period and in the one before, and words it.
    fn complete_audit(&self, query: &Query, zone: &JsZone, audit: &mut Audit) {
        self.add_missing(query, &query.period.span(zone), &mut audit.missing);
        if let Some(comparison) = &mut audit.comparison {
            let mut missing = Missing::default();
            self.add_missing(query, &comparison.earlier.span, &mut missing);
            comparison.earlier.is_incomplete = missing.lowers_the_total();
        }
        audit.reword();
    }

    fn add_missing(&self, query: &Query, span: &Range<i64>, missing: &mut Missing) {
        missing.unreadable_files += self.unreadable.len() as u64;
        for gaps in &self.gaps {
            missing.add_transcript(gaps, query, span);
        }
    }

    fn keep(&mut self, session: &Session, account: QuotaAccount, records: Records) {
        let agent = session.agent();
        self.calls.tie(session.id().unwrap_or_default(), records.ties);
        self.calls.add(records.calls);
        if let Some(agent) = agent {
            self.quota.add(agent, session.id().unwrap_or_default(), account, records.quota);
        }
    }

    fn budgets(&self, now: i64, zone: &JsZone) -> Vec<BudgetLine> {
        let (mut sums, mut prices) =
            (budgets::unspent(&self.settings, now, zone), Prices::new(&self.settings));
        for call in self.calls.calls() {
            budgets::spend(&mut sums, call, &mut prices, now);
        }
        BudgetLine::all(&sums, &self.settings)
    }

    fn place_of(&self, id: &str) -> Result<usize, usize> {
        self.files.binary_search_by(|file| file.id.as_str().cmp(id))
    }
}

/// Only the agents in which it is on, since a host that has no record may just not see one.
fn autopilot_states(host: &JsHost, zone: &JsZone) -> Vec<AutopilotState> {
    let record: AutopilotRecord = AutopilotRecord::read(host).unwrap_or_default();
    let state = |&agent: &Agent| {
        let engagement = record.engagement_on(host, agent)?;
        let health = health::in_project(host, engagement, None, None).ok()?;
        Some(AutopilotState::of(agent, &health, Some(engagement), zone))
    };
    Agent::ALL.iter().filter_map(state).collect()
}

fn now_and_zone(now_ms: f64, offset_at: Option<Function>) -> Result<(i64, JsZone), JsError> {
    let now = super::moment("nowMs", now_ms)?;
    let answers = |offset: &Function| {
        let minutes = offset.call1(&JsValue::NULL, &now_ms.into()).ok().and_then(|minutes| minutes.as_f64());
        minutes.is_some_and(|minutes| minutes.abs() <= 15.0 * 60.0)
    };
    if !offset_at.as_ref().is_none_or(answers) {
        return Err(JsError::new("offsetAt: expected a function that returns minutes ahead of UTC"));
    }
    Ok((now, JsZone(offset_at)))
}

fn question(query: &JsValue, now_ms: f64, offset_at: Option<Function>) -> Result<(Query, JsZone), JsError> {
    let (asked, (now, zone)): (UsageQuery, _) = (from_js("query", query)?, now_and_zone(now_ms, offset_at)?);
    let mut query = Query::by(asked.by.as_deref().unwrap_or(&[Key::Day]));
    query.period = Period::asked(
        asked.period.as_deref(),
        asked.since.as_deref(),
        asked.until.as_deref(),
        Day::at(now, &zone),
    )?;
    query.only = Only::typed(asked.branch.as_deref(), asked.pr.as_deref(), asked.model.as_deref(), None)?;
    (query.agent, query.projects, query.cards) = (asked.agent, asked.projects, asked.cards);
    Ok((query, zone))
}
