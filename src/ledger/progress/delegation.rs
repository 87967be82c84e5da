//! How delegations start, report and end.

use super::record::ProgressRecord;
use super::work::{PLAN, Stage, Work, needs};
use super::{Entry, refuse};
use crate::Result;

impl ProgressRecord {
    fn position_of(&self, name: &str) -> Option<usize> {
        self.works.iter().position(|work| work.delegation.name == name)
    }

    /// The first thing that `delegation` still waits for. The plan comes last, as it rests on the reports.
    pub(super) fn awaited_by<'a>(&self, delegation: &'a Entry) -> Option<&'a str> {
        let is_done = |name| self.position_of(name).is_some_and(|at| self.works[at].stage == Stage::Done);
        needs(delegation)
            .find(|&name| name != PLAN && !is_done(name))
            .or_else(|| needs(delegation).find(|&name| name == PLAN && self.status_of("plan") != "accepted"))
    }

    fn allow_start(&self, delegation: &Entry) -> Result<()> {
        let awaited = match self.awaited_by(delegation) {
            _ if self.open_question().is_some() => "the user's decision".to_owned(),
            Some(PLAN) => "an accepted plan".to_owned(),
            Some(name) => format!("a done report from {name}"),
            None => return Ok(()),
        };
        refuse(format!(
            "{} cannot start before {awaited}; until then record its delegation with --status planned",
            delegation.name
        ))
    }

    pub(super) fn delegate(&mut self, entry: &Entry) -> Result<()> {
        let (name, known) = (&entry.name, self.position_of(&entry.name));
        if name == PLAN || name.contains(',') {
            return refuse("a delegation's name cannot be `plan` or hold a comma; give another --name");
        }
        // Only earlier ones, so that no two can wait for each other.
        let is_earlier = |need| self.position_of(need).is_some_and(|at| known.is_none_or(|own| at < own));
        if let Some(need) = needs(entry).find(|&need| need != PLAN && !is_earlier(need)) {
            return refuse(format!(
                "after: {need} is not an earlier delegation; record it first, or take it out of --after"
            ));
        }
        let stage = if entry.status == "planned" { Stage::Planned } else { Stage::Running };
        let mut work = Work { delegation: entry.clone(), stage, quiet_intervals: 0 };
        if let Some(old) = known.map(|at| &self.works[at]) {
            if entry.after.is_empty() {
                work.delegation.after.clone_from(&old.delegation.after);
            }
            if old.is_running() {
                if stage == Stage::Planned
                    || !(entry.worker.is_empty() || entry.worker == old.delegation.worker)
                {
                    return still_running(name);
                }
                work.delegation.worker.clone_from(&old.delegation.worker);
                (work.stage, work.quiet_intervals) = (old.stage, old.quiet_intervals);
            }
        }
        if stage == Stage::Running {
            self.allow_start(&work.delegation)?;
        }
        match known {
            Some(at) => self.works[at] = work,
            None => self.works.push(work),
        }
        Ok(())
    }

    /// Takes in a report, or what the host showed of a worker.
    pub(super) fn observe(&mut self, entry: &Entry) -> Result<()> {
        let name = &entry.name;
        let Some(at) = self.position_of(name) else {
            return refuse(format!(
                "there is no delegation called {name}; record the delegation first, and use its --name"
            ));
        };
        let is_cancelled = self.status_of("outcome") == "cancelled";
        let work = &self.works[at];
        if work.is_running() && !entry.worker.is_empty() && entry.worker != work.delegation.worker {
            return still_running(name);
        }
        let stage = match (entry.kind == "report", entry.status.as_str(), work.stage) {
            (false, "running", Stage::Planned) => {
                self.allow_start(&work.delegation).map(|()| Stage::Running)?
            }
            (false, "stopped", _) if work.is_running() && !is_cancelled => return still_running(name),
            (false, "stopped", stage) if stage != Stage::Done => Stage::Stopped,
            (_, _, Stage::Planned) => {
                return refuse(format!(
                    "{name} has not started; first record its worker with --status running"
                ));
            }
            (true, "done", _) => Stage::Done,
            (true, ..) => Stage::Short,
            (_, _, Stage::Done | Stage::Stopped) => {
                return refuse(format!(
                    "{name} has ended; to go on with it, record a new delegation with that name"
                ));
            }
            (_, "running" | "checkpoint", _) => Stage::Running,
            (_, "quiet", _) if work.is_running() => Stage::Quiet,
            (_, "quiet", stage) => stage,
            _ => Stage::Broken,
        };
        let work = &mut self.works[at];
        work.stage = stage;
        match entry.status.as_str() {
            "quiet" => work.quiet_intervals += 1,
            "checkpoint" => work.quiet_intervals = 0,
            _ => {}
        }
        if !entry.worker.is_empty() {
            work.delegation.worker.clone_from(&entry.worker);
        }
        Ok(())
    }
}

fn still_running(name: &str) -> Result<()> {
    refuse(format!(
        "{name} is still running, and time alone does not show that it is stuck. To stop or replace its worker, \
         first record the worker with --status failed, unavailable, idle, no_progress or cancelled"
    ))
}
