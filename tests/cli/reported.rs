//! The cases in `tests/reported`: small inputs, most of them after a public bug report, with the right answers.
//!
//! A case is a folder of files and a `case.json`. It runs in a temporary copy, whose `home` is the user's.
//! `dot-git` in a file's name stands for `.git`, which Git does not store. [`Placeholders`] lists the rest.
//! A file `NAME.db.sql` becomes the SQLite database `NAME.db`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use walkdir::WalkDir;

use crate::sandbox::{Outcome, Sandbox};

/// A `case.json`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    what: String,
    /// The report that the case follows.
    source: Option<String>,
    /// Why the answer is the right one.
    why: Option<String>,
    /// The page that says how the provider bills it.
    rule: Option<String>,
    command: Vec<String>,
    #[serde(default)]
    cwd: PathBuf,
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// Kept as written, since it may hold JSON that only JavaScript reads.
    stdin: Option<Box<RawValue>>,
    /// Files from older to newer. Those not named are older still.
    #[serde(default)]
    newest: Vec<String>,
    /// A key is `stdout.contains`, `stdout.lacks`, or a dotted path into the JSON output.
    expect: BTreeMap<String, Value>,
}

/// Fills in what differs between runs, in names and in text.
struct Placeholders<'a> {
    root: &'a str,
    now: SystemTime,
}

impl Placeholders<'_> {
    fn ago(&self, seconds: u64) -> SystemTime {
        self.now - Duration::from_secs(seconds)
    }

    fn value(&self, name: &str) -> Option<String> {
        Some(match name.split_once(':') {
            // The temporary copy, and that folder as Claude Code spells it in a name.
            None if name == "case" => self.root.to_owned(),
            None if name == "slug" => self.root.replace(|c: char| !c.is_ascii_alphanumeric(), "-"),
            Some(("ago", seconds)) => {
                format!(
                    "{:.3}",
                    Timestamp::try_from(self.ago(seconds.parse().ok()?)).ok()?
                        + jiff::SignedDuration::from_millis(*crate::support::CLOCK_OFFSET)
                )
            }
            Some(("pad", bytes)) => "A".repeat(bytes.parse().ok()?),
            _ => return None,
        })
    }

    fn fill(&self, text: &str) -> String {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').and_then(|(name, rest)| Some((self.value(name)?, rest))) {
                Some((value, rest)) => filled.extend([&value, rest]),
                None => filled.extend(["{", piece]),
            }
        }
        filled
    }
}

fn set_modified(path: impl AsRef<Path>, time: SystemTime) {
    fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

fn run(folder: &Path, case: &Case, history: Option<&[u8]>) -> Outcome {
    let sandbox = Sandbox::new();
    if let Some(history) = history {
        sandbox.write(crate::store::database(&sandbox), history);
    }
    let root = sandbox.home.parent().unwrap();
    let placeholders = Placeholders { root: root.to_str().unwrap(), now: SystemTime::now() };
    let copy_of = |name: &str| root.join(placeholders.fill(&name.replace("dot-git", ".git")));

    for file in WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|file| file.file_type().is_file())
    {
        let content = match String::from_utf8(fs::read(file.path()).unwrap()) {
            Ok(text) => placeholders.fill(&text).into_bytes(),
            Err(compressed) => compressed.into_bytes(),
        };
        let name = file.path().strip_prefix(folder).unwrap().to_str().unwrap();
        if let Some(database) = name.strip_suffix(".sql") {
            let connection = rusqlite::Connection::open(sandbox.write(copy_of(database), "")).unwrap();
            connection.execute_batch(&String::from_utf8(content).unwrap()).unwrap();
        } else {
            set_modified(sandbox.write(copy_of(name), content), placeholders.ago(600));
        }
    }
    for (name, seconds) in case.newest.iter().rev().zip(60..) {
        set_modified(copy_of(name), placeholders.ago(seconds));
    }

    let cwd = root.join(&case.cwd);
    fs::create_dir_all(&cwd).unwrap();
    let mut run = sandbox.command(&[]);
    run.command.current_dir(cwd).args(&case.command).envs(&case.env);
    run.stdin(placeholders.fill(case.stdin.as_deref().map_or("", RawValue::get))).outcome()
}

/// The value at a path such as `sessions.0.cost`. An array also has a `length`.
fn field(json: &Value, path: &str) -> Option<Value> {
    let at = |path: &str| json.pointer(&format!("/{}", path.replace('.', "/")));
    match path.strip_suffix(".length") {
        Some(array) => Some(at(array)?.as_array()?.len().into()),
        None => at(path).cloned(),
    }
}

fn holds(key: &str, expected: &Value, stdout: &str) -> bool {
    let is_printed = || stdout.to_lowercase().contains(&expected.as_str().unwrap().to_lowercase());
    match key {
        "stdout.contains" => is_printed(),
        "stdout.lacks" => !is_printed(),
        path => {
            serde_json::from_str(stdout).ok().and_then(|json| field(&json, path)).is_some_and(|found| match (
                found.as_f64(),
                expected.as_f64(),
            ) {
                (Some(found), Some(expected)) => (found - expected).abs() < 1e-9,
                _ => found == *expected,
            })
        }
    }
}

/// What is wrong with the answer to the case in `folder`, if anything is.
fn fault(folder: &Path, history: Option<&[u8]>) -> Option<String> {
    let name = folder.file_name().unwrap().display();
    let case: Case = serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap())
        .unwrap_or_else(|error| panic!("{name}: {error}"));
    assert!(!case.expect.is_empty(), "{name} expects nothing");
    let Outcome { code, stdout, stderr } = run(folder, &case, history);
    let mut unmet: Vec<_> = (case.expect.iter())
        .filter(|(key, expected)| !holds(key, expected, &stdout))
        .map(|(key, expected)| format!("{key} {expected}"))
        .collect();
    if code != Some(0) {
        unmet.push(format!("exit 0, not {code:?}"));
    }
    let links = [case.why, case.source, case.rule].into_iter().flatten().collect::<Vec<_>>().join(" ");
    (!unmet.is_empty()).then(|| {
        format!("{name}: {} {links}\nExpected {}. Got:\n{stdout}{stderr}", case.what, unmet.join(", "))
    })
}

fn folders() -> Vec<PathBuf> {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reported");
    let folders = WalkDir::new(cases).min_depth(1).max_depth(1).sort_by_file_name().into_iter();
    folders.map(|folder| folder.unwrap().into_path()).collect()
}

#[track_caller]
fn assert_no_fault(outcomes: Vec<Option<String>>) {
    assert!(!outcomes.is_empty());
    let faults = Vec::from_iter(outcomes.iter().flatten().cloned());
    assert!(faults.is_empty(), "{} of {} cases fail.\n\n{}", faults.len(), outcomes.len(), faults.join("\n"));
}

#[test]
fn every_reported_case_gets_the_right_answer() {
    assert_no_fault(folders().iter().map(|folder| fault(folder, None)).collect());
}

#[test]
fn a_history_that_the_release_stored_from_a_misread_case_comes_right() {
    let after_upgrade = |folder: &PathBuf| {
        let stored = fs::File::open(folder.join("released-history.db.zst")).ok()?;
        Some(fault(folder, Some(&zstd::decode_all(stored).unwrap())))
    };
    assert_no_fault(folders().iter().filter_map(after_upgrade).collect());
}
