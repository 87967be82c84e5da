//! Reads step reports, ours or not, and the material of an estimate.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Ledgers;
use crate::host::Host;
use crate::ledger::steps::{self, MAX_REPORT_BYTES, Trend};
use crate::native::fs::files;
use crate::native::fs::machine::Machine;
use crate::{Error, Result};

pub fn read(path: &Path) -> Result<String> {
    if path.is_dir() {
        let folder = path.display();
        return Err(Error::Refused(format!(
            "{folder} is a folder; name a report in it, or give it to ledger trend"
        )));
    }
    let failed = files::failed("read", path);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_REPORT_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(&failed)?;
    if bytes.len() > MAX_REPORT_BYTES {
        return Err(Error::Refused(format!(
            "{} is too large: a report may have 8 MB at most; split the run into several",
            path.display()
        )));
    }
    io::read_to_string(bytes.as_slice()).map_err(failed)
}

/// The characters in these files, or with none, on standard input.
pub fn characters(paths: &[PathBuf]) -> Result<u64> {
    let count = |text: io::Result<String>, path: &Path| {
        Ok(text.map_err(files::failed("read", path))?.chars().count() as u64)
    };
    if paths.is_empty() {
        return count(io::read_to_string(io::stdin()), Path::new("standard input"));
    }
    paths.iter().map(|path| count(fs::read_to_string(path), path)).sum()
}

/// The Markdown files in `folder`, by name.
pub fn candidates_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = Machine.names_in(folder).map_err(files::failed("list the reports in", folder))?;
    let is_markdown = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
    let mut paths = Vec::from_iter(listed.iter().map(|name| folder.join(name)).filter(is_markdown));
    paths.retain(|path| path.is_file());
    paths.sort();
    Ok(paths)
}

/// The name and the text of the file, if it is a step report.
pub fn named_report(path: &Path) -> Result<Option<(String, String)>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Some(read(path)?).filter(|text| steps::is_report(text)).map(|text| (name, text)))
}

/// The trend of the reports in `folder`. One that cannot be read goes to `left_out`.
pub fn trend_in(folder: &Path, left_out: fn(Error)) -> Result<Trend> {
    let mut reports = Vec::new();
    for path in candidates_in(folder)? {
        match named_report(&path) {
            Ok(Some((name, text))) => {
                reports.extend(steps::inspect_totals(&text).map(|report| (name, report)))
            }
            Ok(None) => {}
            Err(error) => left_out(error),
        }
    }
    Ok(steps::trend(&reports))
}

impl Ledgers<'_> {
    /// The trend of the project's own reports, whose folder is made by the first run.
    pub fn trend(&self, left_out: fn(Error)) -> Result<Trend> {
        let folder = self.root().join(&self.settings.ledger.report_dir);
        if folder.exists() { trend_in(&folder, left_out) } else { Ok(steps::trend(&[])) }
    }
}
