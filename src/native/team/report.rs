//! A team's usage, audit and overview, from the same code as one person's.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::Team;
use super::runs::{REPEATED, Run};
use crate::discovery::Scope;
use crate::native::fs::machine::Machine;
use crate::native::now;
use crate::native::project::workspace;
use crate::native::store::UsageQuestion;
use crate::overview::{Overview, OverviewInputs, overview};
use crate::project::{label, path};
use crate::query::audit::{AgentSetup, CompareInputs, audit_compared};
use crate::query::compare::Beginnings;
use crate::query::{Audit, ExportsRead, Key, Missing, Query, Summing, UsageReport, Zone};
use crate::record::Call;
use crate::{Error, Result, Settings};

impl Team {
    /// The question with its project looked up. A project is known by its folder's name.
    pub fn query(&self, question: &UsageQuestion) -> Result<Query> {
        if question.by.contains(&Key::Card) {
            return Err(Error::Refused("exports hold no cards; try --by pr or --by branch".to_owned()));
        }
        let mut query = Query::by(&question.by);
        (query.period, query.agent, query.only) = (question.period, question.agent, question.only.clone());
        query.projects = question.project.as_deref().map(|named| self.projects_named(named)).transpose()?;
        Ok(query)
    }

    fn projects_named(&self, named: &str) -> Result<Vec<String>> {
        let folder = path::canonical(named, &workspace::current_directory()?);
        if named.starts_with('.') || named.contains(['/', '\\']) {
            let checkout = || Scope::around(&folder, Machine::shared()).checkout.project;
            let project = if Path::new(&folder).is_dir() { checkout() } else { folder.clone() };
            return Ok(vec![path::name(&project).to_owned()]);
        }
        let projects = BTreeSet::from_iter(self.runs.iter().filter_map(|run| Some(&**run.project()?)));
        Ok(label::meant_by(named, &Vec::from_iter(projects)).into_iter().map(str::to_owned).collect())
    }

    /// Everyone's label, in order.
    pub fn people(&self) -> Vec<&str> {
        Vec::from_iter(BTreeSet::from_iter(self.runs.iter().filter_map(|run| Some(&**run.person()?))))
    }

    pub fn usage(&self, query: &Query, zone: &dyn Zone, settings: &Settings) -> UsageReport {
        let settings = settings.for_exports();
        let mut summing = Summing::new(query, &settings, zone);
        for run in &self.runs {
            run.each_call(|call| summing.add(call));
        }
        let mut report = summing.report();
        self.add_missing(&mut report.missing);
        if query.by.contains(&Key::Session) {
            let titles = self.titles();
            for row in &mut report.rows {
                row.title = row.value(Key::Session).and_then(|id| Some((*titles.get(id)?).to_owned()));
            }
        }
        report
    }

    pub fn audit(&self, query: &Query, zone: &dyn Zone, settings: &Settings) -> Audit {
        let (titles, settings) = (self.titles(), settings.for_exports());
        let title_of = &|id: &str| Some((*titles.get(id)?).to_owned());
        let inputs = CompareInputs { now: now(), beginnings: &Beginnings::new(), title_of };
        let mut audit = audit_compared(&AgentSetup::UNKNOWN, query, &settings, zone, &inputs, &|visit| {
            self.each_session(visit)
        });
        self.complete(&mut audit);
        audit
    }

    /// Titles are conversation text, so only a page for the user's own eyes `has_titles`.
    pub fn overview(
        &self,
        query: &Query,
        zone: &dyn Zone,
        settings: &Settings,
        has_titles: bool,
    ) -> Overview {
        let titles = if has_titles { self.titles() } else { HashMap::new() };
        let inputs = OverviewInputs {
            settings: &settings.for_exports(),
            setup: &AgentSetup::UNKNOWN,
            zone,
            now: now(),
            title_of: &|id| Some((*titles.get(id)?).to_owned()),
            windows: &[],
            beginnings: &Beginnings::new(),
        };
        let mut overview = overview(query, &inputs, &|visit| self.each_session(visit));
        self.complete(&mut overview.audit);
        for session in &mut overview.sessions {
            (session.saving, session.autopilot_saving) = (None, None);
        }
        overview
    }

    fn each_session(&self, visit: &mut dyn FnMut(&[Call])) {
        let mut calls = Vec::new();
        for session in self.runs.chunk_by(|one, other| one.session_key() == other.session_key()) {
            calls.clear();
            for run in session {
                run.each_call(|call| calls.push(call.clone()));
            }
            visit(&calls);
        }
    }

    fn titles(&self) -> HashMap<&str, &str> {
        // A session's newest run comes first, and is taken last.
        self.runs.iter().rev().filter_map(|run| Some((run.session_key().0, &**run.title()?))).collect()
    }

    fn complete(&self, audit: &mut Audit) {
        audit.is_enough = false;
        self.add_missing(&mut audit.missing);
        if let Some(comparison) = &mut audit.comparison {
            comparison.earlier.is_incomplete = !self.skipped.is_empty();
        }
        audit.reword();
    }

    fn add_missing(&self, missing: &mut Missing) {
        let counts = |run: &&Run| run.is_version_1 && run.outputs.iter().any(|output| *output != REPEATED);
        let version_1_files = BTreeSet::from_iter(self.runs.iter().filter(counts).map(|run| run.file));
        missing.unreadable_files = self.skipped.len() as u64;
        missing.exports = Some(ExportsRead {
            files: self.files,
            repeated_rows: self.repeated_rows,
            version_1_files: version_1_files.len() as u64,
        });
    }
}
