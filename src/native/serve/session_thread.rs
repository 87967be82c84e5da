//! Owns the live session, so that no request waits for a scan unless it changes something.

use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender, TryRecvError};

use axum::body::Bytes;
use tokio::sync::{oneshot, watch};

use super::page;
use crate::native::follow::live::{Live, Wake};
use crate::native::follow::live_picker::Offered;
use crate::native::fs::machine::Machine;
use crate::native::output::json;
use crate::native::store::keeper::Keeper;
use crate::present::{SessionWords, cost};
use crate::report::Report;
use crate::{Error, Result, Session};

type Work<T> = Box<dyn FnOnce(&mut Live) -> T + Send>;

enum Order {
    /// Leaves the snapshot as it is.
    Question(Work<()>),
    Change(Work<Result<()>>, oneshot::Sender<Result<()>>),
}

/// The session at one moment.
#[derive(serde::Serialize)]
pub struct Reading {
    #[serde(flatten)]
    pub head: Head,
    pub report: Option<Report>,
}

/// The small part of a reading, which can change while the transcript does not.
#[derive(PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Head {
    name: String,
    source: Option<String>,
    pub problem: Option<String>,
    is_gone: bool,
    words: Option<SessionWords>,
    autopilot_fault: Option<String>,
    offered: Vec<Offered>,
    trial: Option<Trial>,
}

/// The prices that are being tried.
#[derive(PartialEq, serde::Serialize)]
struct Trial {
    models: Vec<String>,
    words: String,
}

impl Head {
    fn of(live: &Live) -> Self {
        let words = live.session().map(|session| {
            SessionWords::on(&Machine, &session.status(), live.title().as_deref())
                .while_it_is(live.activity())
        });
        let models = live.tried_models();
        Self {
            name: live.file().map(page::name_of).unwrap_or_default(),
            source: live.source(),
            problem: live.problem(),
            is_gone: live.is_gone(),
            autopilot_fault: words.as_ref().and_then(|words| words.autopilot_fault.clone()),
            words,
            offered: live.offered().to_vec(),
            trial: cost::trial(&models).map(|words| Trial { models, words }),
        }
    }
}

/// A reading, serialised once for all who ask.
pub struct Snapshot {
    pub reading: Reading,
    pub json: Bytes,
    pub etag: String,
}

impl Snapshot {
    fn of(live: &Live, keeper: &mut Keeper) -> Arc<Self> {
        let report_on = |session: &Session| crate::present::session_autopilot::report_on(&Machine, session);
        let reading = Reading { head: Head::of(live), report: live.session().map(report_on) };
        keeper.keep(live.file(), reading.report.as_ref().map(|report| &report.status));
        let json = json::text(&reading).into_bytes();
        let etag = etag_of(&json);
        Arc::new(Self { reading, json: json.into(), etag })
    }
}

pub fn etag_of(json: &[u8]) -> String {
    format!("\"{:016x}\"", xxhash_rust::xxh3::xxh3_64(json))
}

/// The thread that follows the session, and publishes a snapshot after each change.
pub struct SessionThread {
    live: Live,
    keeper: Keeper,
    snapshots: watch::Sender<Arc<Snapshot>>,
    orders: mpsc::Receiver<Order>,
}

/// A route's way to the session.
#[derive(Clone)]
pub struct Link {
    pub snapshots: watch::Receiver<Arc<Snapshot>>,
    orders: mpsc::Sender<Order>,
    waker: SyncSender<Wake>,
}

pub fn start(mut live: Live) -> (SessionThread, Link) {
    let mut keeper = Keeper::start();
    live.refresh();
    let (publisher, snapshots) = watch::channel(Snapshot::of(&live, &mut keeper));
    let (sender, orders) = mpsc::channel();
    let link = Link { snapshots, orders: sender, waker: live.waker() };
    (SessionThread { live, keeper, snapshots: publisher, orders }, link)
}

impl SessionThread {
    /// Follows the session and carries out changes, until no link is left.
    pub fn run(mut self) {
        loop {
            match self.orders.try_recv() {
                Ok(Order::Question(question)) => question(&mut self.live),
                Ok(Order::Change(change, answer)) => {
                    let outcome = change(&mut self.live);
                    self.refresh();
                    let _ = answer.send(outcome);
                }
                Err(TryRecvError::Empty) => {
                    self.refresh();
                    self.live.wait();
                }
                Err(TryRecvError::Disconnected) => return,
            }
        }
    }

    fn refresh(&mut self) {
        if self.live.refresh() || Head::of(&self.live) != self.snapshots.borrow().reading.head {
            let snapshot = Snapshot::of(&self.live, &mut self.keeper);
            if snapshot.etag != self.snapshots.borrow().etag {
                self.snapshots.send_replace(snapshot);
            }
        }
    }
}

impl Link {
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    /// Asks the session as it stands.
    pub async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Live) -> T + Send + 'static,
    ) -> Result<T> {
        self.ask_mutably(|live| question(live)).await
    }

    /// Asks what may take a fresh look to answer, and changes nothing that a snapshot shows.
    pub async fn ask_mutably<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Live) -> T + Send + 'static,
    ) -> Result<T> {
        let (tell, answer) = oneshot::channel();
        self.order(Order::Question(Box::new(move |live| drop(tell.send(question(live))))));
        answer.await.map_err(|_| stopping())
    }

    /// Runs `change` on the session's thread, and returns once the snapshot shows its effect.
    pub async fn change(&self, change: impl FnOnce(&mut Live) -> Result<()> + Send + 'static) -> Result<()> {
        let (answer, outcome) = oneshot::channel();
        self.order(Order::Change(Box::new(change), answer));
        outcome.await.map_err(|_| stopping())?
    }

    fn order(&self, order: Order) {
        let _ = self.orders.send(order);
        let _ = self.waker.try_send(Wake::AtOnce);
    }
}

fn stopping() -> Error {
    Error::Refused("the viewer is stopping".to_owned())
}
