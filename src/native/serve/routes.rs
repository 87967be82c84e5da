//! The HTTP API.

use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::session_thread::{Link, etag_of};
use super::{events, page};
use crate::base::key::combine;
use crate::native::follow::live::Live;
use crate::native::output::json;
use crate::native::project::choices;
use crate::native::{quota, work};
use crate::project::Choice;
use crate::report::Report;
use crate::settings::ModelPrice;
use crate::{Error, pricing};

pub fn router(link: Link) -> Router {
    Router::new()
        .route("/", get(page::live()))
        .route("/api/status", part(|report| &report.status))
        .route("/api/history", part(|report| &report.history))
        .route("/api/buckets", part(|report| &report.buckets))
        .route("/api/report", get(whole))
        .route("/api/work", get(work_board))
        .route("/api/revision", get(revision))
        .route("/api/events", get(events::stream))
        .route("/api/overrides", post(choose))
        .route("/api/prices", post(reprice))
        .route("/api/follow", post(follow))
        .route("/api/draft", post(draft))
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "there is no such route"))
        .with_state(link)
}

pub fn json_answer(value: &impl Serialize) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], json::text(value)).into_response()
}

/// An answer of the form `{"error": …}`.
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn new(status: StatusCode, reason: impl ToString) -> Self {
        Self(status, reason.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, json_answer(&json!({"error": self.1}))).into_response()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Self {
        Self::new(StatusCode::BAD_REQUEST, rejection.body_text())
    }
}

/// A request's body, left for the route to refuse in the API's own form.
pub type Body<T> = Result<Json<T>, JsonRejection>;

fn part<T: Serialize + 'static>(pick: fn(&Report) -> &T) -> MethodRouter<Link> {
    get(move |State(link): State<Link>| async move {
        let reading = &link.snapshot().reading;
        let problem = reading.head.problem.as_deref().unwrap_or("there is no session");
        match &reading.report {
            Some(report) => json_answer(pick(report)),
            None => Refusal::new(StatusCode::SERVICE_UNAVAILABLE, problem).into_response(),
        }
    })
}

async fn whole(State(link): State<Link>, headers: HeaderMap) -> Response {
    let snapshot = link.snapshot();
    unless_known(&snapshot.etag, || snapshot.json.clone(), &headers)
}

/// The JSON, or 304 to a client that has it already.
pub fn unless_known(etag: &str, json: impl FnOnce() -> Bytes, asked: &HeaderMap) -> Response {
    if asked.get(header::IF_NONE_MATCH).is_some_and(|known| *known == etag) {
        return (StatusCode::NOT_MODIFIED, [(header::ETAG, etag)]).into_response();
    }
    ([(header::ETAG, etag), (header::CONTENT_TYPE, "application/json")], json()).into_response()
}

/// Tells a page when to ask for the overview again.
async fn revision(State(link): State<Link>) -> Result<Response, Refusal> {
    let readings = quota::inbox_stamp().map_or(0, |stamp| combine(stamp.length, stamp.modified));
    Ok(revision_answer(combine(link.ask_mutably(Live::revision).await??, readings)))
}

pub fn revision_answer(revision: u64) -> Response {
    json_answer(&json!({"revision": format!("{revision:016x}")}))
}

async fn work_board(headers: HeaderMap) -> Result<Response, Refusal> {
    let board = tokio::task::spawn_blocking(|| work::board(&work::Home::of(None)?)).await;
    let board = board.map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error))?;
    let json = json::text(&board?).into_bytes();
    Ok(unless_known(&etag_of(&json), || json.into(), &headers))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Choosing {
    paths: Vec<String>,
    // Required, so that a field left out by mistake does not clear a saved choice.
    #[serde(deserialize_with = "Option::deserialize")]
    choice: Option<Choice>,
}

async fn choose(State(link): State<Link>, body: Body<Choosing>) -> Result<StatusCode, Refusal> {
    let Json(Choosing { paths, choice }) = body?;
    link.change(move |live| {
        let project = live.session().and_then(|session| session.project());
        let project =
            project.ok_or_else(|| Error::Refused("there is no project to save the choice for".to_owned()))?;
        choices::save(project, project, live.session(), &paths, choice).map(drop)
    })
    .await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Repricing {
    model: String,
    #[serde(deserialize_with = "Option::deserialize")]
    price: Option<ModelPrice>,
}

async fn reprice(State(link): State<Link>, body: Body<Repricing>) -> Result<StatusCode, Refusal> {
    let Json(Repricing { model, price }) = body?;
    if pricing::canonical_id(&model).trim().is_empty() {
        return Err(Refusal::new(StatusCode::BAD_REQUEST, "the model's name is empty"));
    }
    link.change(move |live| {
        live.reprice(&model, price);
        Ok(())
    })
    .await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Naming {
    source: String,
}

async fn follow(State(link): State<Link>, body: Body<Naming>) -> Result<StatusCode, Refusal> {
    let Json(Naming { source }) = body?;
    link.change(move |live| live.pick(&source)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The page names the session that it shows, since another tab or a `/clear` may just have moved on from it.
async fn draft(State(link): State<Link>, body: Body<Naming>) -> Result<Response, Refusal> {
    let Json(Naming { source }) = body?;
    let drafted = link.ask(move |live| match live.session().filter(|_| live.source() == Some(source)) {
        Some(session) => session.draft().ok_or("this session has nothing to hand over yet"),
        None => Err("that session is no longer followed"),
    });
    let request = drafted.await?.map_err(|cause| Refusal::new(StatusCode::BAD_REQUEST, cause))?;
    Ok(json_answer(&json!({"markdown": request.markdown()})))
}
