//! The arguments that say which calls a command is about.

use std::path::PathBuf;

use super::USUAL_DAYS;
use crate::agents::Agent;
use crate::base::text::printable;
use crate::native::cli::scan;
use crate::native::fs::files;
use crate::native::store::{HistoryStore, UsageQuestion};
use crate::query::{Key, Only, Period};
use crate::replay::Conversation;
use crate::{Result, Settings};

#[derive(Default, clap::Args)]
pub struct Selection {
    /// Transcripts, saved outputs of runs, a team's exports, folders of them or - for standard input, to report on their own without storing them [default: the history]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Default, clap::Args)]
pub struct Filter {
    /// The first day: 2026-07-01, 2026-07, today, monday, "last month", 7d or all
    #[arg(long, value_name = "DATE", allow_hyphen_values = true)]
    since: Option<String>,
    /// The last day, which is included
    #[arg(long, value_name = "DATE", allow_hyphen_values = true)]
    until: Option<String>,
    /// One whole period: yesterday, "last week", "this month", december, 2026-12, 2026-W52, a date or 7d
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["since", "until"])]
    period: Option<String>,
    /// The time zone that days are counted in: Europe/Berlin, UTC or +05:30 [default: yours]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    tz: Option<String>,
    /// Only this project's calls: a folder in it, or a part of its path
    #[arg(long)]
    project: Option<String>,
    /// Only this agent's calls
    #[arg(long, value_parser = agent_named)]
    agent: Option<Agent>,
    /// Only the calls on this git branch
    #[arg(long)]
    branch: Option<String>,
    /// Only this pull request's calls: 42, owner/name#42 or its address
    #[arg(long)]
    pr: Option<String>,
    /// Only the calls to this model: opus, opus-4.5 or a whole id
    #[arg(long)]
    model: Option<String>,
    /// Only this person's calls, in a team's exports
    #[arg(long, value_name = "NAME")]
    person: Option<String>,
}

impl Filter {
    pub fn has_dates(&self) -> bool {
        self.since.is_some() || self.until.is_some() || self.period.is_some()
    }

    pub fn has_zone(&self) -> bool {
        self.tz.is_some()
    }

    pub fn question(&self) -> Result<UsageQuestion> {
        let question = UsageQuestion::asked(
            self.period.as_deref(),
            self.since.as_deref(),
            self.until.as_deref(),
            self.tz.as_deref(),
        )?;
        let Self { branch, pr, model, person, .. } = self;
        let only = Only::typed(branch.as_deref(), pr.as_deref(), model.as_deref(), person.as_deref())?;
        Ok(UsageQuestion { agent: self.agent, project: self.project.clone(), only, ..question })
    }
}

impl Selection {
    /// Whether it asks for no dates and no paths, and so for the last 30 days.
    pub fn is_usual(&self) -> bool {
        !self.filter.has_dates() && self.paths.is_empty()
    }

    pub fn has_zone(&self) -> bool {
        self.filter.has_zone()
    }

    /// The question of a report, which is the same whatever its format.
    pub fn report_question(&self) -> Result<UsageQuestion> {
        let mut question = self.question()?;
        if self.is_usual() {
            question.keep_last(USUAL_DAYS);
        }
        Ok(question)
    }

    /// The conversations to replay: those of a report, or all if the last 30 days have none. Also says which, in words.
    pub fn conversations(&self, settings: &Settings) -> Result<(Vec<Conversation>, String)> {
        let (store, usual) = (caught_up(&self.paths)?, self.report_question()?);
        let conversations = store.conversations(&usual, settings)?;
        if !conversations.is_empty() || !self.is_usual() {
            return Ok((conversations, scope(&usual, self.is_usual())));
        }
        let all = self.question()?;
        Ok((store.conversations(&all, settings)?, scope(&all, false)))
    }

    /// With no dates, it asks for all.
    pub fn question(&self) -> Result<UsageQuestion> {
        self.filter.question()
    }

    /// The history, caught up, or else the calls of the paths. A file that cannot be read is named.
    pub fn store(&self) -> Result<HistoryStore> {
        self.check_paths()?;
        caught_up(&self.paths)
    }

    /// The same for a report of sums, in which a saved output counts even without its transcript.
    pub fn store_with_outputs(&self, settings: &Settings) -> Result<HistoryStore> {
        if self.paths.is_empty() {
            return self.store();
        }
        self.check_paths()?;
        let (store, skipped) = HistoryStore::of_paths(&self.paths, Some(settings))?;
        skipped.iter().for_each(scan::warn_skipped);
        Ok(store)
    }

    fn check_paths(&self) -> Result<()> {
        // A mistyped path must not read as one with no calls. A bare word may be a session's id.
        for path in
            self.paths.iter().filter(|path| path.components().count() > 1 || path.extension().is_some())
        {
            path.metadata().map_err(files::failed("read", path))?;
        }
        Ok(())
    }
}

pub fn caught_up(paths: &[PathBuf]) -> Result<HistoryStore> {
    let (store, skipped) = HistoryStore::caught_up(paths)?;
    skipped.iter().for_each(scan::warn_skipped);
    Ok(store)
}

/// Which calls a question is about, in words.
pub fn scope(question: &UsageQuestion, is_usual: bool) -> String {
    let days = match question.period {
        Period { since: Some(since), .. } if is_usual => {
            format!("in the last {USUAL_DAYS} days, since {since}")
        }
        Period { since: Some(since), until: Some(until), .. } if since == until => format!("on {since}"),
        Period { since: Some(since), until: Some(until), .. } => format!("from {since} to {until}"),
        Period { since: Some(since), .. } => format!("since {since}"),
        Period { until: Some(until), .. } => format!("up to {until}"),
        _ => "over all time".to_owned(),
    };
    let agent = question.agent.map(|agent| format!("of {} ", agent.name())).unwrap_or_default();
    let project = question.project.as_deref().map(|project| match project {
        "." => "in this project ".to_owned(),
        _ => format!("in \"{}\" ", printable(project)),
    });
    let offset = || {
        crate::native::fs::clock::timestamp()
            .to_zoned_datetime(question.zone.clone())
            .strftime("UTC%:z")
            .to_string()
    };
    let zone = question.zone.iana_name().map_or_else(offset, str::to_owned);
    let only = String::from_iter(question.only.given().iter().map(|(key, text)| match key {
        Key::Branch => format!("on branch {} ", printable(text)),
        Key::Pr => format!("for pull request {text} "),
        Key::Model => format!("with {} ", printable(text)),
        _ => format!("by {} ", printable(text)),
    }));
    format!("{agent}{}{only}{days} ({zone})", project.unwrap_or_default())
}

pub fn agent_named(name: &str) -> std::result::Result<Agent, String> {
    let keys = || Vec::from_iter(Agent::ALL.iter().map(|agent| agent.key())).join(", ");
    Agent::named(name.trim()).ok_or_else(|| format!("expected one of {}", keys()))
}
