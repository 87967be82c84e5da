//! Answers a usage question, as a person or a tool puts it, from a store.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use super::HistoryStore;
use crate::agents::Agent;
use crate::ledger::work::{PRIMARY_LANE, TaskId};
use crate::native::work::{self, Home};
use crate::native::{discover, now};
use crate::query::{Day, Key, Period, Query, Summing, UsageReport, Zone};
use crate::text::clipped;
use crate::{Error, Result, Settings};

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
    let fixed = || {
        let upper = name.to_ascii_uppercase();
        let offset = upper.trim_start_matches("UTC").trim_start_matches("GMT");
        if matches!(offset, "" | "Z") && !name.is_empty() {
            return Some(TimeZone::UTC);
        }
        let (sign, digits) = offset.split_at_checked(1)?;
        let sign = [("+", 1), ("-", -1)].into_iter().find(|known| known.0 == sign)?.1;
        let (hours, minutes) = digits
            .split_once(':')
            .or(digits.split_at_checked(2).filter(|_| digits.len() == 4))
            .unwrap_or((digits, "0"));
        let (hours, minutes): (u8, u8) = (hours.parse().ok()?, minutes.parse().ok()?);
        (hours <= 14 && [0, 15, 30, 45].contains(&minutes)).then_some(())?;
        Offset::from_seconds(sign * (i32::from(hours) * 3_600 + i32::from(minutes) * 60))
            .ok()
            .map(TimeZone::fixed)
    };
    fixed().or_else(|| TimeZone::get(name).ok()).ok_or_else(|| {
        Error::Refused(format!(
            "found no time zone \"{}\"; write it like Europe/Berlin, America/New_York, UTC or +05:30",
            clipped(name, 60)
        ))
    })
}

/// A question whose dates and zone have been read, which is done before any transcript is.
pub struct UsageQuestion {
    pub by: Vec<Key>,
    pub period: Period,
    pub zone: TimeZone,
    pub agent: Option<Agent>,
    /// A folder in the project, or a part of its path.
    pub project: Option<String>,
}

impl UsageQuestion {
    /// Every agent's and project's calls between two dates as people type them, by day.
    pub fn between(since: Option<&str>, until: Option<&str>, zone: Option<&str>) -> Result<Self> {
        let zone = zone_named(zone)?;
        let period = Period::typed(since, until, Day::at(now(), &zone))?;
        Ok(Self { by: vec![Key::Day], period, zone, agent: None, project: None })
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
        self.each_call_unordered(span.clone(), |call| summing.add(call))?;
        let mut report = summing.report();
        if query.by.contains(&Key::Session) {
            let titles: HashMap<_, _> =
                self.sessions(span)?.into_iter().map(|session| (session.id, session.title)).collect();
            for row in &mut report.rows {
                row.title = row.value(Key::Session).and_then(|id| titles.get(id)?.clone());
            }
        }
        Ok(report)
    }

    /// The question with its project and the cards looked up.
    pub fn query(&self, question: &UsageQuestion) -> Result<Query> {
        let mut query = Query::by(&question.by);
        (query.period, query.any_agent) = (question.period, question.agent);
        query.projects = question.project.as_deref().map(|named| self.projects_named(named)).transpose()?;
        if query.by.contains(&Key::Card) {
            query.cards = self.cards()?;
        }
        Ok(query)
    }

    /// The stored projects that the user may mean by a folder or by a part of a path.
    pub fn projects_named(&self, named: &str) -> Result<Vec<String>> {
        let (is_meant, mut projects) = (discover::project_filter(named)?, self.projects()?);
        projects.retain(|project| is_meant(Some(project)));
        Ok(projects)
    }

    /// Each session's card. In the work ledger a session is a task, named after its id.
    fn cards(&self) -> Result<BTreeMap<String, String>> {
        let mut by_task = HashMap::new();
        for card in work::board(&Home::of(None)?)?.cards {
            let name = if card.lane == PRIMARY_LANE { card.id } else { format!("{}/{}", card.lane, card.id) };
            by_task.extend(card.tasks.into_iter().map(|task| (task.id, name.clone())));
        }
        let with_card = |id: String| Some((by_task.get(TaskId::like(&id)?.as_str())?.clone(), id));
        let sessions = self.sessions(i64::MIN..i64::MAX)?.into_iter();
        Ok(sessions.filter_map(|session| with_card(session.id)).map(|(card, id)| (id, card)).collect())
    }
}
