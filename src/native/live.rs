//! Follows one transcript, or a project's newest, for as long as a command runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher};

use super::follow::{Extent, Follower, Pace, Progress};
use super::{discover, workspace};
use crate::pricing::canonical_id;
use crate::settings::ModelPrice;
use crate::{Result, Session, Settings};

/// Covers what no notice reports: a countdown, a changed override, a network drive.
const POLL_EVERY: Duration = Duration::from_secs(1);
const LOOK_FOR_NEWER_EVERY: Duration = Duration::from_secs(3);
/// A reply is written as several rows; this lets them land as one change.
const SETTLE: Duration = Duration::from_millis(40);

pub struct Live {
    settings: Settings,
    /// Prices for this run only, by canonical id.
    prices: BTreeMap<String, ModelPrice>,
    extent: Extent,
    /// Set when no file was named, with the time of the last search.
    project: Option<(String, Option<Instant>)>,
    following: Option<(PathBuf, Follower)>,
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
            following: None,
            failure: None,
            notices,
            waker,
            watcher,
        };
        match file {
            Some(file) if file.metadata().is_ok_and(|file| file.len() == 0) => {
                live.follow(file, Follower::new(file, settings, extent))
            }
            Some(file) => live.follow(file, Follower::read(file, settings, extent, Pace::default())?),
            None => live.project = Some((workspace::project_of(&workspace::current_directory()?), None)),
        }
        Ok(live)
    }

    fn follow(&mut self, file: &Path, follower: Follower) {
        if let Some(watcher) = &mut self.watcher {
            let _ = self.following.as_ref().map(|(previous, _)| watcher.unwatch(previous));
            let _ = watcher.watch(file, RecursiveMode::NonRecursive);
        }
        self.following = Some((file.to_owned(), follower));
    }

    fn follower_of(&self, file: &Path) -> Follower {
        let mut settings = self.settings.clone();
        let stays = |model: &String| !self.prices.contains_key(&canonical_id(model));
        settings.aliases.retain(|model, _| stays(model));
        settings.models.retain(|model, _| stays(model));
        settings.models.extend(self.prices.clone());
        Follower::new(file, &settings, self.extent)
    }

    /// Prices a model from the next refresh on; with none, it gets its usual price back.
    pub fn reprice(&mut self, model: &str, price: Option<ModelPrice>) {
        let id = canonical_id(model);
        match price {
            Some(price) => self.prices.insert(id, price),
            None => self.prices.remove(&id),
        };
        if let Some(file) = self.file().map(Path::to_owned) {
            self.follow(&file, self.follower_of(&file));
        }
    }

    /// Reads what is new, and tells whether anything was.
    pub fn refresh(&mut self) -> bool {
        if let Some(newer) = self.newer_session() {
            self.follow(&newer, self.follower_of(&newer));
        }
        let Some((_, follower)) = &mut self.following else { return false };
        let outcome = follower.refresh(Pace::default());
        let failure = outcome.as_ref().err().map(ToString::to_string);
        std::mem::replace(&mut self.failure, failure) != self.failure
            || outcome.is_ok_and(|progress| progress != Progress::Unchanged)
    }

    fn newer_session(&mut self) -> Option<PathBuf> {
        let (project, searched) = self.project.as_mut()?;
        if searched.is_some_and(|time| time.elapsed() < LOOK_FOR_NEWER_EVERY) {
            return None;
        }
        *searched = Some(Instant::now());
        discover::newest_of(project).ok()?.filter(|newest| self.file() != Some(newest))
    }

    pub fn file(&self) -> Option<&Path> {
        self.following.as_ref().map(|(file, _)| file.as_path())
    }

    /// The session, unless its file cannot be read just now.
    pub fn session(&self) -> Option<&Session> {
        self.following.as_ref().filter(|_| self.failure.is_none()).map(|(_, follower)| &follower.session)
    }

    /// Why there is no reading, or why it may be off.
    pub fn problem(&self) -> Option<String> {
        match (&self.following, &self.project) {
            (Some((_, follower)), _) => self.failure.clone().or_else(|| follower.problem()),
            (None, project) => {
                project.as_ref().map(|(project, _)| format!("Waiting for a session in {project}"))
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
