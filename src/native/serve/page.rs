//! The viewer's page, with the data that tells it what to show.

use std::path::Path;
use std::sync::LazyLock;

use axum::body::Bytes;
use axum::response::Html;
use serde::Serialize;

use crate::present::SessionWords;
use crate::report::Report;

const TEMPLATE: &str = include_str!("../../../pkg/viewer.html");
const SLOT_START: &str = r#"<script type="application/json" id="carrycost-data">"#;
/// The version of the data in a saved report.
const REPORT_VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "mode", rename_all = "lowercase")]
enum Data<'a> {
    Live,
    Report { version: u32, sessions: &'a [NamedReport] },
}

/// One session of a saved report.
#[derive(Serialize)]
pub struct NamedReport {
    name: String,
    words: SessionWords,
    report: Report,
}

impl NamedReport {
    /// The session's title is left out, since it may quote a prompt.
    pub fn new(name: String, report: Report) -> Self {
        Self { name, words: SessionWords::of(&report.status, None), report }
    }
}

/// What the page calls a transcript.
pub fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The page that asks its server for the session.
pub fn live() -> Html<Bytes> {
    static PAGE: LazyLock<Bytes> = LazyLock::new(|| filled(&Data::Live).into());
    Html(PAGE.clone())
}

/// The page that holds its sessions and needs nothing else.
pub fn report(sessions: &[NamedReport]) -> String {
    filled(&Data::Report { version: REPORT_VERSION, sessions })
}

fn filled(data: &Data) -> String {
    // With no `<`, no path or model name can end the script element.
    let json = serde_json::to_string(data).expect("reports always serialise").replace('<', "\\u003c");
    let (before, after) = TEMPLATE.split_once(&format!("{SLOT_START}null")).expect("the page has its slot");
    [before, SLOT_START, &json, after].concat()
}
