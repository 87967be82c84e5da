//! Follows one transcript, or a project's session and its successors, for as long as a command runs.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher};

use super::discover;
use super::live_catalogue::LiveCatalogue;
use super::live_picker::{Offered, Picker};
use super::{Extent, Follower, Pace, Progress};
use crate::base::key::combine;
use crate::discovery::{Activity, Scope, Watch};
use crate::host::{Source, Storage};
use crate::native::config::Reloading;
use crate::native::fs::machine::Machine;
use crate::native::{follow, now};
use crate::present::relations;
use crate::pricing::canonical_id;
use crate::settings::ModelPrice;
use crate::{Error, Result, Session, Settings};

/// Covers what no notice reports: a countdown, a changed override, a network drive.
const POLL_EVERY: Duration = Duration::from_secs(1);
/// Another session can end, or go idle, without any write.
const REVIEW_EVERY: Duration = Duration::from_secs(15);
/// For this long after the followed session has ended, each refresh looks for the one to go on to.
const ENDING_MS: i64 = 10_000;
/// A reply is written as several rows; this lets them land as one change.
const SETTLE: Duration = Duration::from_millis(40);

/// Why a [`wait`](Live::wait) ends early.
#[derive(PartialEq)]
pub enum Wake {
    AfterWrite,
    /// Somebody waits for an answer.
    AtOnce,
}

pub struct Live {
    config: Reloading,
    /// Prices for this run only, by canonical id.
    prices: BTreeMap<String, ModelPrice>,
    /// How often the settings or those prices have changed.
    repricings: u64,
    extent: Extent,
    /// Set when no file was named.
    project: Option<(Scope, Watch)>,
    watched: LiveCatalogue,
    /// All of the user's sessions, where `watched` holds only a named one's relatives and somebody has asked.
    everywhere: Option<LiveCatalogue>,
    picker: Picker,
    reviewed: Option<Instant>,
    activity: Option<Activity>,
    following: Option<Follower>,
    failure: Option<String>,
    is_gone: bool,
    notices: Receiver<Wake>,
    waker: SyncSender<Wake>,
    watcher: Option<notify::RecommendedWatcher>,
}

impl Live {
    /// A named file must be a transcript, or still empty. Without one, the project may have no session yet.
    pub fn new(file: Option<&Path>, config: Option<&Path>, extent: Extent) -> Result<Self> {
        let (config, file) = (Reloading::new(config)?, file.map(discover::given).transpose()?);
        let settings = &config.settings.clone();
        let (sender, notices) = mpsc::sync_channel(1);
        let waker = sender.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access()) {
                let _ = sender.try_send(Wake::AfterWrite);
            }
        };
        let watcher = notify::recommended_watcher(on_event).ok();
        let mut live = Self {
            config,
            prices: BTreeMap::new(),
            repricings: 0,
            extent,
            project: None,
            watched: file
                .as_deref()
                .map_or_else(LiveCatalogue::everywhere, |file| Ok(LiveCatalogue::around(file)))?,
            everywhere: None,
            picker: Picker::default(),
            reviewed: None,
            activity: None,
            is_gone: false,
            following: None,
            failure: None,
            notices,
            waker,
            watcher,
        };
        match file {
            Some(file) if file.metadata().is_ok_and(|file| file.len() == 0) => {
                live.follow(follow::follower_of(&file, settings, extent))
            }
            Some(file) => live.follow(follow::read(&file, settings, extent, Pace::default())?),
            None => live.project = Some((discover::here()?, Watch::default())),
        }
        Ok(live)
    }

    fn follow(&mut self, follower: Follower) {
        if let Some(watcher) = &mut self.watcher {
            let _ = self.following.as_ref().map(|previous| watcher.unwatch(&previous.source().path));
            let _ = watcher.watch(&follower.source().path, RecursiveMode::NonRecursive);
        }
        self.following = Some(follower);
    }

    fn follow_afresh(&mut self, source: Source) {
        self.follow(Follower::new(source, &self.priced_settings(), self.extent, Machine::shared()));
    }

    /// The settings, with the prices for this run.
    pub fn priced_settings(&self) -> Settings {
        let mut settings = self.config.settings.clone();
        let stays = |model: &String| !self.prices.contains_key(&canonical_id(model));
        settings.aliases.retain(|model, _| stays(model));
        settings.models.retain(|model, _| stays(model));
        settings.models.extend(self.prices.clone());
        Settings { is_trial: !self.prices.is_empty(), ..settings }
    }

    /// The models whose prices are being tried.
    pub fn tried_models(&self) -> Vec<String> {
        self.prices.keys().cloned().collect()
    }

    /// Differs after any of the user's transcripts, or the prices that they are shown at, have changed.
    pub fn revision(&mut self) -> Result<u64> {
        let transcripts = match (&self.project, &mut self.everywhere) {
            (Some(_), _) => self.watched.revision(),
            (None, everywhere) => {
                let everywhere = match everywhere {
                    Some(everywhere) => everywhere,
                    None => everywhere.insert(LiveCatalogue::everywhere()?),
                };
                everywhere.refresh();
                everywhere.revision()
            }
        };
        Ok(combine(transcripts, self.repricings))
    }

    /// Prices a model from the next refresh on; with none, it gets its usual price back.
    pub fn reprice(&mut self, model: &str, price: Option<ModelPrice>) {
        let id = canonical_id(model);
        match price {
            Some(price) => self.prices.insert(id, price),
            None => self.prices.remove(&id),
        };
        self.start_over();
    }

    fn start_over(&mut self) {
        self.repricings += 1;
        if let Some(source) = self.following.as_ref().map(|follower| follower.source().clone()) {
            self.follow_afresh(source);
        }
    }

    /// Follows the project's session that is [offered](Self::offered) under this source, and then its successors.
    pub fn pick(&mut self, source: &str) -> Result<()> {
        let unknown = || Error::Refused("that session is no longer among this project's".to_owned());
        let ((scope, watch), catalogue) =
            (self.project.as_mut().ok_or_else(unknown)?, &self.watched.catalogue);
        let entry = scope.sessions(catalogue).into_iter().find(|entry| entry.source.name() == source);
        let entry = entry.ok_or_else(unknown)?;
        watch.follow(entry, catalogue);
        self.follow_afresh(entry.source.clone());
        self.reviewed = None;
        Ok(())
    }

    /// Reads what is new, and tells whether anything was.
    pub fn refresh(&mut self) -> bool {
        if self.config.refresh() {
            self.start_over();
        }
        let has_news = self.watched.refresh() | self.judge_activity();
        let is_ending =
            matches!(self.activity, Some(Activity::Ended { at, .. }) if (now() - at).abs() < ENDING_MS);
        if has_news || is_ending || self.reviewed.is_none_or(|time| time.elapsed() >= REVIEW_EVERY) {
            self.review();
        }
        let Some(follower) = &mut self.following else { return false };
        // A child that has gone since the scan is no fault of the session's.
        let relatives = |source: &Source, teams: &[String]| {
            let mut family = self.watched.catalogue.family_of(source, teams);
            family.children.retain(|child| child.path.exists());
            family
        };
        let outcome = follow::refresh_among(follower, &relatives, Pace::default());
        self.is_gone = outcome.is_err() && !follower.source().path.exists();
        let failure = outcome.as_ref().err().map(|error| match self.is_gone {
            true => format!("The transcript is gone: {}", follower.source().path.display()),
            false => error.to_string(),
        });
        std::mem::replace(&mut self.failure, failure) != self.failure
            || outcome.is_ok_and(|progress| progress != Progress::Unchanged)
    }

    /// Looks at how the followed session stands, and tells whether that has changed.
    fn judge_activity(&mut self) -> bool {
        let Some(source) = self.following.as_ref().map(Follower::source) else { return false };
        // A database is looked at by the clock.
        if self.project.is_none() && !matches!(source.storage, Storage::Rows { .. }) {
            self.watched.look_at(source);
        }
        let catalogue = &self.watched.catalogue;
        let activity = catalogue.entry(source).map(|entry| catalogue.activity(entry, &Machine, now()));
        std::mem::replace(&mut self.activity, activity) != activity
    }

    /// Moves on where the watch does, and lists the sessions to offer.
    fn review(&mut self) {
        if self.reviewed.is_none_or(|time| time.elapsed() >= REVIEW_EVERY) {
            self.reviewed = Some(Instant::now());
            self.picker.renew_names();
        }
        let Some((scope, watch)) = &mut self.project else { return };
        let catalogue = &self.watched.catalogue;
        let (sessions, mut has_moved) = (scope.sessions(catalogue), false);
        while watch.update(&sessions, catalogue, &Machine, now()) {
            has_moved = true;
        }
        self.picker.list(&sessions, &watch.others(&sessions, catalogue, &Machine, now()), catalogue);
        if let Some(source) = watch.followed().filter(|_| has_moved).map(|entry| entry.source.clone()) {
            self.follow_afresh(source);
            self.judge_activity();
        }
    }

    /// Whether no transcript was named, and the agents have more than one session.
    pub fn is_among_many(&self) -> bool {
        self.project.is_some() && self.watched.catalogue.newest_first().len() > 1
    }

    pub fn settings(&self) -> &Settings {
        &self.config.settings
    }

    /// The project's live and latest sessions, the last to begin first. None if a transcript was named.
    pub fn offered(&self) -> &[Offered] {
        &self.picker.offered
    }

    /// What [`pick`](Self::pick) calls the followed session.
    pub fn source(&self) -> Option<String> {
        self.following.as_ref().map(|follower| follower.source().name())
    }

    /// Whether the followed session is running, idle or over.
    pub fn activity(&self) -> Option<Activity> {
        self.activity
    }

    /// Whether the followed transcript has been deleted.
    pub fn is_gone(&self) -> bool {
        self.is_gone
    }

    pub fn file(&self) -> Option<&Path> {
        self.following.as_ref().map(|follower| follower.source().path.as_path())
    }

    /// The session, unless its file cannot be read just now.
    pub fn session(&self) -> Option<&Session> {
        self.following.as_ref().filter(|_| self.failure.is_none()).map(|follower| &follower.session)
    }

    pub fn title(&self) -> Option<String> {
        self.picker.titles.of(&self.following.as_ref()?.session)
    }

    /// The followed session's short id and title.
    pub fn name(&self) -> Option<String> {
        let id = self.following.as_ref()?.session.id()?;
        Some(relations::name(Some(id), self.title().as_deref()))
    }

    /// The project's other live sessions, and how to follow one of them with `command`.
    pub fn offer(&self, command: &str) -> Option<String> {
        let others = self.offered().iter().filter(|offered| offered.is_other_live);
        relations::offer(&Vec::from_iter(others.filter_map(|offered| offered.id.as_deref())), command)
    }

    /// Why there is no reading, or why it may be off.
    pub fn problem(&self) -> Option<String> {
        match (&self.following, &self.project) {
            (Some(follower), _) => {
                self.failure.clone().or_else(|| follower.problem()).or_else(|| self.config.problem.clone())
            }
            (None, project) => {
                project.as_ref().map(|(scope, _)| format!("Waiting for a session in {}", scope.checkout.root))
            }
        }
    }

    /// Lets another thread end a [`wait`](Self::wait) early.
    pub fn waker(&self) -> SyncSender<Wake> {
        self.waker.clone()
    }

    /// Sleeps until the transcript changes, or for a second.
    pub fn wait(&self) {
        if self.notices.recv_timeout(POLL_EVERY) == Ok(Wake::AfterWrite) {
            std::thread::sleep(SETTLE);
        }
    }
}
