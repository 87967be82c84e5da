//! The viewer's page, with the data that tells it what to show.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::LazyLock;

use axum::body::Bytes;
use axum::response::Html;
use serde::Serialize;

use crate::native::output::json::Escaping;
use crate::overview::Overview;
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
    Overview { version: u32, overview: &'a Overview },
}

/// One session in full.
#[derive(Serialize)]
pub struct NamedReport {
    pub name: String,
    pub words: SessionWords,
    pub report: Report,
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

/// Writes the page that holds its sessions and needs nothing else.
pub fn report(sessions: &[NamedReport], out: &mut dyn Write) -> io::Result<()> {
    write(&Data::Report { version: REPORT_VERSION, sessions }, out)
}

/// Writes the viewer with an overview inside it.
pub fn overview(overview: &Overview, out: &mut dyn Write) -> io::Result<()> {
    write(&Data::Overview { version: REPORT_VERSION, overview }, out)
}

fn filled(data: &Data) -> Vec<u8> {
    let mut page = Vec::new();
    write(data, &mut page).expect("reports always serialise");
    page
}

/// A long session's JSON is larger than the session, so it is never held whole.
fn write(data: &Data, out: &mut dyn Write) -> io::Result<()> {
    let (before, after) = TEMPLATE.split_once(&format!("{SLOT_START}null")).expect("the page has its slot");
    let mut out = BufWriter::new(out);
    write!(out, "{before}{SLOT_START}")?;
    data.serialize(&mut serde_json::Serializer::with_formatter(Escaping(&mut out), WithoutTags))?;
    out.write_all(after.as_bytes())?;
    out.flush()
}

/// With no `<`, no path or model name can end the script element.
struct WithoutTags;

impl serde_json::ser::Formatter for WithoutTags {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        for (place, piece) in text.split('<').enumerate() {
            if place > 0 {
                out.write_all(b"\\u003c")?;
            }
            out.write_all(piece.as_bytes())?;
        }
        Ok(())
    }
}
