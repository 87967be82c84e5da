//! Answers a usage question, as a person or a tool puts it, from a store.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use super::HistoryStore;
use crate::agents::Agent;
use crate::base::text::clipped;
use crate::native::follow::discover;
use crate::native::now;
use crate::query::{self, Day, Key, Only, Period, Query, Summing, UsageReport, Zone};
use crate::replay::Conversation;
use crate::{Error, Result, Settings};

/// The areas whose zones are named after cities, as `Canada/Pacific` is not.
const AREAS: &str = "Africa America Asia Atlantic Australia Europe Indian Pacific";

impl Zone for TimeZone {
    fn offset_at(&self, at: i64) -> i32 {
        Timestamp::from_millisecond(at).map_or(0, |moment| self.to_offset(moment).seconds())
    }
}

/// The zone with this name or offset, or else the user's own.
pub fn zone_named(name: Option<&str>) -> Result<TimeZone> {
    let Some(name) = name.map(str::trim).filter(|name| !name.eq_ignore_ascii_case("local")) else {
        return Ok(TimeZone::system());
    };
    let named = name.replace(' ', "_");
    fixed_zone(name).or_else(|| TimeZone::get(&named).ok()).or_else(|| zone_of_city(&named)).ok_or_else(
        || {
            let is_abbreviation =
                (2..=4).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_uppercase());
            Error::Refused(format!(
                "found no time zone \"{}\"{}; write it like Europe/Berlin, America/New_York, UTC or +05:30",
                clipped(name, 60),
                if is_abbreviation { ", and an abbreviation can mean several" } else { "" }
            ))
        },
    )
}

/// An offset such as `+05:30`, `-0800`, `UTC +2` or `(GMT−5)`.
fn fixed_zone(name: &str) -> Option<TimeZone> {
    let bare = name.to_ascii_uppercase().replace(|c: char| c.is_whitespace() || "()".contains(c), "");
    if matches!(&*bare, "UTC" | "GMT" | "Z") {
        return Some(TimeZone::UTC);
    }
    let offset = bare.trim_start_matches("UTC").trim_start_matches("GMT");
    let behind = || Some((-1, offset.strip_prefix(['-', '−', '–'])?));
    let (sign, digits) = offset.strip_prefix('+').map(|digits| (1, digits)).or_else(behind)?;
    digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b':').then_some(())?;
    let joined = || (digits.len() > 2).then(|| digits.split_at(digits.len() - 2));
    let (hours, minutes) = digits.split_once(':').or_else(joined).unwrap_or((digits, "0"));
    let (hours, minutes): (i32, i32) = (hours.parse().ok()?, minutes.parse().ok()?);
    (hours <= 14 && [0, 15, 30, 45].contains(&minutes)).then_some(())?;
    Offset::from_seconds(sign * (hours * 3_600 + minutes * 60)).ok().map(TimeZone::fixed)
}

/// The one zone whose name ends in this city's.
fn zone_of_city(city: &str) -> Option<TimeZone> {
    let is_its = |name: &str| {
        name.split_once('/').is_some_and(|(area, place)| {
            AREAS.split(' ').any(|known| known == area) && place.eq_ignore_ascii_case(city)
        })
    };
    let names = Vec::from_iter(jiff::tz::db().available().filter(|name| is_its(name.as_str())));
    if let [name] = &names[..] { TimeZone::get(name.as_str()).ok() } else { None }
}

/// A question whose dates and zone have been read, which is done before any transcript is.
pub struct UsageQuestion {
    pub by: Vec<Key>,
    pub period: Period,
    pub zone: TimeZone,
    pub agent: Option<Agent>,
    /// A folder in the project, or a part of its path.
    pub project: Option<String>,
    pub only: Only,
}

impl UsageQuestion {
    /// Every agent's and project's calls between two dates as people type them, by day.
    pub fn between(since: Option<&str>, until: Option<&str>, zone: Option<&str>) -> Result<Self> {
        let zone = zone_named(zone)?;
        let period = Period::typed(since, until, Day::at(now(), &zone))?;
        Ok(Self { by: vec![Key::Day], period, zone, agent: None, project: None, only: Only::default() })
    }

    /// As [`between`](Self::between), or the calls of one named period.
    pub fn asked(
        period: Option<&str>,
        since: Option<&str>,
        until: Option<&str>,
        zone: Option<&str>,
    ) -> Result<Self> {
        let all = Self::between(None, None, zone)?;
        Ok(Self { period: Period::asked(period, since, until, Day::at(now(), &all.zone))?, ..all })
    }

    /// Narrows it to the last so many days, today included.
    pub fn keep_last(&mut self, days: i64) {
        self.period.since = Some(Day::at(now(), &self.zone).plus(1 - days));
    }
}

impl HistoryStore {
    pub fn usage(&self, question: &UsageQuestion, settings: &Settings) -> Result<UsageReport> {
        let (query, span) = (self.query(question)?, question.period.span(&question.zone));
        let mut summing = Summing::new(&query, settings, &question.zone);
        self.each_call_around(span.clone(), |call| summing.add(call))?;
        let mut report = summing.report();
        self.add_missing(&query, &span, &mut report.missing)?;
        if query.by.contains(&Key::Session) || query.by.contains(&Key::Card) {
            let titles: HashMap<_, _> = self
                .sessions(i64::MIN..i64::MAX)?
                .into_iter()
                .map(|session| (session.id, session.title))
                .collect();
            for row in &mut report.rows {
                // A card with no branch is named after its first session.
                row.title =
                    row.value(Key::Session).or(row.value(Key::Card)).and_then(|id| titles.get(id)?.clone());
            }
        }
        Ok(report)
    }

    /// The conversations that have a call which the question asks for, in the order of their ids.
    pub fn conversations(&self, question: &UsageQuestion, settings: &Settings) -> Result<Vec<Conversation>> {
        let (query, span) = (self.query(question)?, question.period.span(&question.zone));
        self.over_sessions(&span, |sessions| query::conversations(&query, settings, &question.zone, sessions))
    }

    /// The question with its project and the cards looked up.
    pub fn query(&self, question: &UsageQuestion) -> Result<Query> {
        let mut query = Query::by(&question.by);
        (query.period, query.agent) = (question.period, question.agent);
        query.only = question.only.clone();
        query.projects = question.project.as_deref().map(|named| self.folders_named(named)).transpose()?;
        if query.by.contains(&Key::Card) {
            query.cards = self.cards()?;
        }
        Ok(query)
    }

    /// The stored projects that the user may mean by a folder or by a part of a path.
    pub fn projects_named(&self, named: &str) -> Result<Vec<String>> {
        let (folders, attribution) = (self.projects()?, self.attribution()?);
        discover::projects_meant(named, folders.iter().map(|folder| attribution.repository(folder)))
    }

    /// The projects that the user may mean, and their worktrees that are gone, which a transcript's gaps are kept by.
    fn folders_named(&self, named: &str) -> Result<Vec<String>> {
        let (mut folders, attribution) = (self.projects_named(named)?, self.attribution()?);
        let mut worktrees = self.projects()?;
        worktrees.retain(|it| {
            !folders.contains(it) && folders.iter().any(|own| own == attribution.repository(it))
        });
        folders.append(&mut worktrees);
        Ok(folders)
    }
}
