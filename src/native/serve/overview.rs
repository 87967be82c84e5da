//! The routes over the history: the overview, and any of its sessions.

use std::path::Path;

use axum::extract::{self, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::json;

use super::page::{self, NamedReport};
use super::routes::{Body, Refusal, json_answer};
use super::session_thread::Link;
use crate::native::audit::overview;
use crate::native::follow::discover::{self, Titles};
use crate::native::follow::live::Live;
use crate::native::follow::{self, Extent, Pace};
use crate::native::fs::log;
use crate::native::fs::machine::Machine;
use crate::native::now;
use crate::native::store::HistoryStore;
use crate::overview::OverviewQuery;
use crate::present::SessionWords;
use crate::query::Day;
use crate::{Error, Result, Settings};

type Answer = std::result::Result<Response, Refusal>;

pub fn router() -> Router<Link> {
    Router::new()
        .route("/api/start", get(start))
        .route("/api/overview", post(whole))
        .route("/api/sessions/{id}", get(session))
}

async fn start(State(link): State<Link>) -> Answer {
    let view = if link.ask(Live::is_among_many).await? { "overview" } else { "live" };
    Ok(json_answer(&json!({"view": view})))
}

async fn whole(State(link): State<Link>, body: Body<OverviewQuery>) -> Answer {
    let (Json(asked), zone) = (body?, TimeZone::system());
    let query = asked.read(Day::at(now(), &zone))?;
    answer(&link, move |settings| {
        let (store, skipped) = HistoryStore::caught_up(&[])?;
        let overview = overview::private(&store, &query, &zone, settings)?;
        skipped.iter().for_each(log::failure);
        Ok(overview)
    })
    .await
}

async fn session(State(link): State<Link>, extract::Path(id): extract::Path<String>) -> Answer {
    answer(&link, move |settings| {
        // Only an id is looked up, so that no request can name a file.
        let catalogue = discover::catalogue()?;
        let entry = catalogue.with_id(&id).ok_or_else(|| {
            Error::Refused("Its transcript is gone. The history keeps only what its calls cost.".to_owned())
        })?;
        let named = read(&entry.source.location(), settings)?;
        let activity = catalogue.activity(entry, &Machine, now());
        Ok(NamedReport { words: named.words.while_it_is(Some(activity)), ..named })
    })
    .await
}

fn read(file: &Path, settings: &Settings) -> Result<NamedReport> {
    let session = follow::read(file, settings, Extent::HISTORY, Pace::default())?.session;
    let report = crate::present::session_autopilot::report_on(&Machine, &session);
    let words = SessionWords::on(&Machine, &report.status, Titles::default().of(&session).as_deref());
    Ok(NamedReport { name: page::name_of(file), words, report })
}

/// What `work` makes with the settings in force. It runs beside the followed session, which it does not hold up.
async fn answer<T: Serialize + Send + 'static>(
    link: &Link,
    work: impl FnOnce(&Settings) -> Result<T> + Send + 'static,
) -> Answer {
    let settings = link.ask(Live::priced_settings).await?;
    let made = tokio::task::spawn_blocking(move || work(&settings)).await;
    Ok(json_answer(&made.map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error))??))
}
