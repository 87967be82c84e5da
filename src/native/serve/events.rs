//! Server-sent events: `scan` when the snapshot changed, and `tick` to show that the server is there.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::response::sse::{Event, Sse};
use futures_util::{Stream, stream};
use serde_json::json;
use tokio::time::{MissedTickBehavior, interval};

use super::session_thread::Link;
use crate::native::now;

const TICK_EVERY: Duration = Duration::from_secs(3);

pub async fn stream(State(link): State<Link>) -> Sse<impl Stream<Item = Result<Event, Infallible>>> {
    let mut snapshots = link.snapshots;
    // A client that comes back may have missed a change, so every stream has a scan at its start.
    snapshots.mark_changed();
    let scans = stream::unfold(snapshots, |mut snapshots| async {
        snapshots.changed().await.ok()?;
        let data = json!({"etag": snapshots.borrow_and_update().etag});
        Some((Ok(Event::default().event("scan").data(data.to_string())), snapshots))
    });
    Sse::new(stream::select(scans, ticks()))
}

pub fn ticks() -> impl Stream<Item = Result<Event, Infallible>> {
    let mut clock = interval(TICK_EVERY);
    clock.set_missed_tick_behavior(MissedTickBehavior::Delay);
    stream::unfold(clock, |mut clock| async {
        clock.tick().await;
        Some((Ok(Event::default().event("tick").data(json!({"now": now()}).to_string())), clock))
    })
}
