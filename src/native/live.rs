//! Follows one transcript, or a project's session and its successors, for as long as a command runs.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher};

use super::discover::{self, Titles};
use super::follow::{self, Extent, Follower, Pace, Progress};
use super::machine::Machine;
use super::now;
use crate::discovery::{Catalogue, Scope, Watch};
use crate::host::Source;
use crate::present::relations;
use crate::pricing::canonical_id;
use crate::settings::ModelPrice;
use crate::{Error, Result, Session, Settings};

/// Covers what no notice reports: a countdown, a changed override, a network drive.
const POLL_EVERY: Duration = Duration::from_secs(1);
const SCAN_EVERY: Duration = Duration::from_secs(3);
/// A reply is written as several rows; this lets them land as one change.
const SETTLE: Duration = Duration::from_millis(40);

pub struct Live {
    settings: Settings,
    /// Prices for this run only, by canonical id.
    prices: BTreeMap<String, ModelPrice>,
    extent: Extent,
    /// Set when no file was named.
    project: Option<(Scope, Watch)>,
    catalogue: Catalogue,
    titles: Titles,
    scanned: Option<Instant>,
    following: Option<Follower>,
    failure: Option<String>,
    notices: Receiver<()>,
    waker: SyncSender<()>,
    watcher: Option<notify::RecommendedWatcher>,
}

impl Live {
    /// A named file must be a transcript, or still empty. Without one, the project may have no session yet.
    pub fn new(file: Option<&Path>, settings: &Settings, extent: Extent) -> Result<Self> {
        let (sender, notices) = mpsc::sync_channel(1);
        let waker = sender.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !event.kind.is_access()) {
                let _ = sender.try_send(());
            }
        };
        let watcher = notify::recommended_watcher(on_event).ok();
        let mut live = Self {
            settings: settings.clone(),
            prices: BTreeMap::new(),
            extent,
            project: None,
            catalogue: Catalogue::default(),
            titles: Titles::default(),
            scanned: None,
            following: None,
            failure: None,
            notices,
            waker,
            watcher,
        };
        match file.map(discover::given).transpose()? {
            Some(file) if file.metadata().is_ok_and(|file| file.len() == 0) => {
                live.follow(follow::follower_of(&file, settings, extent))
            }
            Some(file) => live.follow(follow::read(&file, settings, extent, Pace::default())?),
            None => {
                (live.project, live.catalogue) =
                    (Some((discover::here()?, Watch::default())), discover::catalogue()?)
            }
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
        let mut settings = self.settings.clone();
        let stays = |model: &String| !self.prices.contains_key(&canonical_id(model));
        settings.aliases.retain(|model, _| stays(model));
        settings.models.retain(|model, _| stays(model));
        settings.models.extend(self.prices.clone());
        self.follow(Follower::new(source, &settings, self.extent, Machine::shared()));
    }

    /// Prices a model from the next refresh on; with none, it gets its usual price back.
    pub fn reprice(&mut self, model: &str, price: Option<ModelPrice>) {
        let id = canonical_id(model);
        match price {
            Some(price) => self.prices.insert(id, price),
            None => self.prices.remove(&id),
        };
        if let Some(source) = self.following.as_ref().map(|follower| follower.source().clone()) {
            self.follow_afresh(source);
        }
    }

    /// Reads what is new, and tells whether anything was.
    pub fn refresh(&mut self) -> bool {
        if self.scanned.is_none_or(|time| time.elapsed() >= SCAN_EVERY) {
            self.scan();
        }
        let Some(follower) = &mut self.following else { return false };
        // A child that has gone since the scan is no fault of the session's.
        let relatives = |source: &Source, teams: &[String]| {
            let mut family = self.catalogue.family_of(source, teams);
            family.children.retain(|child| child.path.exists());
            family
        };
        let outcome = follow::refresh_among(follower, &relatives, Pace::default());
        let failure = outcome.as_ref().err().map(|error| match error {
            Error::File { name, source, .. } if source.kind() == ErrorKind::NotFound => {
                format!("The transcript is gone: {name}")
            }
            error => error.to_string(),
        });
        std::mem::replace(&mut self.failure, failure) != self.failure
            || outcome.is_ok_and(|progress| progress != Progress::Unchanged)
    }

    fn scan(&mut self) {
        (self.scanned, self.titles) = (Some(Instant::now()), Titles::default());
        let Some((scope, watch)) = &mut self.project else {
            self.following
                .iter()
                .for_each(|follower| self.catalogue.scan_around(&follower.source().path, &Machine));
            return;
        };
        self.catalogue.scan(&discover::agent_folders().unwrap_or_default(), &Machine);
        let has_moved = watch.update(&scope.sessions(&self.catalogue), &self.catalogue, &Machine, now());
        if let Some(source) = watch.followed().filter(|_| has_moved).map(|entry| entry.source.clone()) {
            self.follow_afresh(source);
        }
    }

    pub fn file(&self) -> Option<&Path> {
        self.following.as_ref().map(|follower| follower.source().path.as_path())
    }

    /// The session, unless its file cannot be read just now.
    pub fn session(&self) -> Option<&Session> {
        self.following.as_ref().filter(|_| self.failure.is_none()).map(|follower| &follower.session)
    }

    pub fn title(&self) -> Option<String> {
        self.titles.of(&self.following.as_ref()?.session)
    }

    /// The followed session's short id and title.
    pub fn name(&self) -> Option<String> {
        let id = self.following.as_ref()?.session.id()?;
        Some(relations::name(Some(id), self.title().as_deref()))
    }

    /// The project's other live sessions, and how to follow one of them with `command`.
    pub fn offer(&self, command: &str) -> Option<String> {
        let (scope, watch) = self.project.as_ref()?;
        let others = watch.others(&scope.sessions(&self.catalogue), now());
        relations::offer(&Vec::from_iter(others.iter().filter_map(|entry| entry.id())), command)
    }

    /// Why there is no reading, or why it may be off.
    pub fn problem(&self) -> Option<String> {
        match (&self.following, &self.project) {
            (Some(follower), _) => self.failure.clone().or_else(|| follower.problem()),
            (None, project) => {
                project.as_ref().map(|(scope, _)| format!("Waiting for a session in {}", scope.checkout.root))
            }
        }
    }

    /// Lets another thread end a [`wait`](Self::wait) early.
    pub fn waker(&self) -> SyncSender<()> {
        self.waker.clone()
    }

    /// Sleeps until the transcript changes, or for a second.
    pub fn wait(&self) {
        if self.notices.recv_timeout(POLL_EVERY).is_ok() {
            std::thread::sleep(SETTLE);
        }
    }
}
