//! The route to the project's step reports.

use std::path::{Path, PathBuf};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::routing::get;
use serde_json::json;

use super::routes::{Refusal, unless_known};
use super::session_thread::{Link, etag_of};
use crate::Result;
use crate::native::fs::files;
use crate::native::output::json;
use crate::native::project::workspace;
use crate::native::steps::reports;

pub fn router() -> Router<Link> {
    Router::new().route("/api/steps", get(all))
}

async fn all(State(link): State<Link>, asked: HeaderMap) -> std::result::Result<Response, Refusal> {
    let report_dir = link.ask(|live| live.settings().ledger.report_dir.clone()).await?;
    let made = tokio::task::spawn_blocking(move || answer(&report_dir, &asked)).await;
    Ok(made.map_err(|error| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error))??)
}

/// The tag goes by the files' stamps, so that an idle page has none of them read.
fn answer(report_dir: &str, asked: &HeaderMap) -> Result<Response> {
    let folder = Path::new(&workspace::project_of(&workspace::current_directory()?)).join(report_dir);
    let paths = if folder.exists() { reports::candidates_in(&folder)? } else { Vec::new() };
    let stamps = Vec::from_iter(paths.iter().map(|path| (path.to_string_lossy(), files::stamp_at(path))));
    Ok(unless_known(&etag_of(json::text(&stamps).as_bytes()), || texts_of(&paths), asked))
}

fn texts_of(paths: &[PathBuf]) -> Bytes {
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for path in paths {
        match reports::named_report(path) {
            Ok(report) => files.extend(report.map(|(name, text)| json!({"name": name, "text": text}))),
            Err(error) => problems.push(error.to_string()),
        }
    }
    json::text(&json!({"files": files, "problems": problems})).into()
}
