//! Reads step reports, ours or not, and the material of an estimate.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Ledgers;
use crate::ledger::steps::{self, MAX_REPORT_BYTES, Trend};
use crate::native::fs::files;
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

/// The trend of the reports in `folder`. One that cannot be read goes to `left_out`.
pub fn trend_in(folder: &Path, left_out: fn(Error)) -> Result<Trend> {
    let failed = files::failed("list the reports in", folder);
    let mut reports = Vec::new();
    for entry in fs::read_dir(folder).map_err(&failed)? {
        let entry = entry.map_err(&failed)?;
        let path = entry.path();
        if path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
            let name = entry.file_name().to_string_lossy().into_owned();
            match read(&path) {
                Ok(text) if !steps::is_report(&text) => {}
                Ok(text) => reports.extend(steps::inspect_totals(&text).map(|report| (name, report))),
                Err(error) => left_out(error),
            }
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
