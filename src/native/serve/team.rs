//! The routes over a team's exports: the overview, and no session.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use axum::response::sse::{Event, Sse};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use jiff::tz::TimeZone;
use serde_json::json;

use super::routes::{Body, Refusal, json_answer, revision_answer};
use super::{events, page};
use crate::native::now;
use crate::native::team::{Detail, Listing, Reading, Team};
use crate::overview::{Overview, OverviewQuery};
use crate::query::Day;
use crate::{Result, Settings};

const NO_SESSION: &str =
    "A team's exports hold what each call cost, and no transcript. The overview shows them.";

/// A team's exports, which are read again when a file has changed.
pub struct ServedTeam {
    pub paths: Vec<PathBuf>,
    pub person: Option<String>,
    pub settings: Settings,
    /// Is told of each reading, to name the files that do not count.
    pub on_read: fn(&Team),
    pub latest: Option<(Listing, Team)>,
}

impl ServedTeam {
    pub fn refresh(&mut self) -> Result<&Team> {
        let listing = Listing::of(&self.paths);
        let team = match self.latest.take().filter(|(known, _)| *known == listing) {
            Some((_, team)) => team,
            None => {
                let reading = Reading { detail: Detail::Parts, keeps_days_in: Some(TimeZone::system()) };
                Team::read(&listing, &reading).inspect(self.on_read)?
            }
        };
        Ok(&self.latest.insert((listing, team)).1)
    }

    fn overview(&mut self, asked: OverviewQuery) -> Result<Overview> {
        let (zone, settings) = (TimeZone::system(), self.settings.clone());
        let mut query = asked.read(Day::at(now(), &zone))?;
        query.only.person = self.person.clone().or(query.only.person);
        Ok(self.refresh()?.overview(&query, &zone, &settings, true))
    }
}

pub fn router(team: ServedTeam) -> Router {
    let paths = team.paths.clone();
    let reading =
        || json!({"name": "Team", "problem": NO_SESSION, "isGone": false, "offered": [], "report": null});
    let events = async || {
        let scan = Event::default().event("scan").data(json!({"etag": "team"}).to_string());
        Sse::new(stream::iter([Ok::<_, Infallible>(scan)]).chain(events::ticks()))
    };
    Router::new()
        .route("/", get(page::live()))
        .route("/api/start", get(async || json_answer(&json!({"view": "overview"}))))
        .route("/api/overview", post(overview))
        .route("/api/report", get(move || async move { json_answer(&reading()) }))
        .route("/api/events", get(events))
        .route("/api/steps", get(async || json_answer(&json!({"files": [], "problems": []}))))
        .route("/api/revision", get(move || revision(paths.clone())))
        .route("/api/work", get(async || json_answer(&json!(null))))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, NO_SESSION))
        .with_state(Arc::new(Mutex::new(team)))
}

async fn revision(paths: Vec<PathBuf>) -> std::result::Result<Response, Refusal> {
    let listed = tokio::task::spawn_blocking(move || Listing::of(&paths).revision()).await;
    listed.map(revision_answer).map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error))
}

async fn overview(
    State(team): State<Arc<Mutex<ServedTeam>>>,
    body: Body<OverviewQuery>,
) -> std::result::Result<Response, Refusal> {
    let Json(asked) = body?;
    let work = move || team.lock().unwrap_or_else(PoisonError::into_inner).overview(asked);
    let made = tokio::task::spawn_blocking(work).await;
    Ok(json_answer(&made.map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error))??))
}
