//! Claude Code's quota readings on their way to the history. Only the statusline is told them, and it never
//! opens the store, so it adds each change to a file for the day.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::key::key_of;
use crate::native::fs::{files, places};
use crate::query::quota::Observation;
use crate::query::{Day, Utc};
use crate::record::{QuotaAccount, QuotaReading};
use crate::{Error, Result};

const VERSION: u32 = 1;
const WINDOWS: [(&str, u32); 2] =
    [("five_hour", QuotaReading::FIVE_HOURS), ("seven_day", QuotaReading::WEEK)];
/// How far back a session looks for its own latest line.
const TAIL_BYTES: u64 = 8 << 10;
const DAY: i64 = 86_400_000;

#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    /// A hash of the id of the session that was told, so that it can tell a change from a repeat.
    source: String,
    /// The agent's folder that the session runs from.
    folder: Option<String>,
    readings: Vec<QuotaReading>,
}

/// What one statusline was told at one moment.
pub struct Payload {
    account: QuotaAccount,
    readings: Vec<QuotaReading>,
    lists_plan: bool,
}

impl Payload {
    pub fn observations(&self) -> impl Iterator<Item = Observation<'_>> {
        let Self { account, lists_plan, .. } = self;
        self.readings.iter().map(move |&reading| Observation { reading, account, lists_plan: *lists_plan })
    }
}

/// One day's file.
pub struct DayFile {
    pub path: PathBuf,
    /// No statusline writes to it any more.
    pub is_over: bool,
}

pub fn file_for(moment: i64) -> Result<PathBuf> {
    Ok(places::data()?.join("quota").join(format!("{}.jsonl", Day::at(moment, &Utc))))
}

/// Keeps the readings in a statusline's payload, unless they are those that its session gave last.
pub fn keep(payload: &Value, folder: impl FnOnce() -> Option<String>, now: i64) -> Result<()> {
    let reading = |&(name, minutes): &(&str, u32)| {
        let window = &payload["rate_limits"][name];
        QuotaReading::new(now, minutes, window["used_percentage"].as_f64()?, window["resets_at"].as_f64())
    };
    let readings: Vec<_> = WINDOWS.iter().filter_map(reading).collect();
    if readings.is_empty() {
        return Ok(());
    }
    let session = payload["session_id"].as_str().or(payload["transcript_path"].as_str());
    let source = format!("{:016x}", key_of(session.unwrap_or_default()));
    let path = file_for(now)?;
    let tail = files::read_tail(&path, 0, TAIL_BYTES).unwrap_or_default();
    if latest_of(&source, &tail).is_some_and(|latest| QuotaReading::say_the_same(&latest.readings, &readings))
    {
        return Ok(());
    }
    let line = Line { version: VERSION, source, folder: folder(), readings };
    let append = || {
        // A full disk may have cut the last line short.
        let mut bytes = if tail.last().is_some_and(|&last| last != b'\n') { vec![b'\n'] } else { Vec::new() };
        serde_json::to_writer(&mut bytes, &line)?;
        bytes.push(b'\n');
        files::open_creating(&path, File::options().append(true))?.write_all(&bytes)
    };
    append().map_err(files::failed("write", &path))
}

fn latest_of(source: &str, tail: &[u8]) -> Option<Line> {
    let mut lines = tail.rsplit(|&byte| byte == b'\n');
    serde_json::from_slice(lines.find(|line| memchr::memmem::find(line, source.as_bytes()).is_some())?).ok()
}

pub fn days(now: i64) -> Result<Vec<DayFile>> {
    let yesterdays = file_for(now - DAY)?;
    let listed = fs::read_dir(yesterdays.with_file_name("")).into_iter().flatten().flatten();
    let paths =
        listed.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|end| end == "jsonl"));
    Ok(paths.map(|path| DayFile { is_over: path < yesterdays, path }).collect())
}

/// A day's readings; none if another process has just taken them in.
pub fn read(path: &Path) -> Result<Vec<Payload>> {
    let text = files::read_if_present(path)?.unwrap_or_default();
    let (mut payloads, mut windows_of) = (Vec::new(), HashMap::new());
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        // A line that was cut short holds no reading.
        let Ok(value) = serde_json::from_str::<Value>(line) else {
            continue;
        };
        let refusal = |problem| Error::BadLine { name: path.display().to_string(), line: index + 1, problem };
        if value["version"] != VERSION {
            return Err(refusal(format!(
                "expected version {VERSION}, found {}; update carrycost",
                value["version"]
            )));
        }
        let line = Line::deserialize(value).map_err(|error| refusal(error.to_string()))?;
        // The client may leave a window out of a payload, so one that lacks it does not show that it is gone.
        let windows = Vec::from_iter(line.readings.iter().map(|reading| reading.window_minutes));
        let lists_plan = windows_of.insert(line.source, windows.clone()) == Some(windows);
        let account = QuotaAccount { login: None, folder: line.folder };
        payloads.push(Payload { account, readings: line.readings, lists_plan });
    }
    Ok(payloads)
}
