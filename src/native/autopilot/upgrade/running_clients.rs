//! Gives the new window to the clients that are running, which would keep the low one until they end.
//!
//! A running client does not read its window again, but it does take a variable from its settings, and keeps that when
//! it is removed. The variable would beat every window of the user's, so it stays only for a few seconds.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::low_window::{KEY, LOWEST};
use crate::Result;
use crate::agents::Agent;
use crate::native::agent_config::edit::Edit;
use crate::native::agent_config::plan::{Owner, Plan};
use crate::native::autopilot::record::{Engagement, Record};
use crate::native::fs::{files, log, versioned};
use crate::native::process::background;

/// The hidden command that removes the variable when its time is over.
pub const SUBCOMMAND: &str = "finish-upgrade";
/// A client was seen to take the variable within six seconds.
const STAY: Duration = Duration::from_secs(15);
/// A client that was still starting watches its settings by this time.
const STARTING: Duration = Duration::from_secs(5);
/// The client's window where the user has set none.
const AUTOMATIC: u64 = 400_000;
const VERSION: u32 = 1;

/// The variables that have yet to be removed.
#[derive(Default, Serialize, Deserialize)]
struct Passing {
    edits: Vec<Edit<String>>,
}

fn passing_path() -> Result<PathBuf> {
    super::beside_record("passing.json")
}

/// Claude Code names a file after each of its processes.
pub(super) fn any_in(folder: &Path) -> bool {
    let entries = std::fs::read_dir(folder.join("sessions")).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.strip_suffix(".json")?.parse().ok())
        .any(is_running)
}

/// A client that was killed leaves its file behind.
fn is_running(pid: u32) -> bool {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, test_kill_process};
        i32::try_from(pid).ok().and_then(Pid::from_raw).is_some_and(|pid| test_kill_process(pid).is_ok())
    }
    #[cfg(not(unix))]
    (pid > 0)
}

/// Adds the variable, with the window that `plan` leaves, unless the user has set it.
pub(super) fn reach(old: &Engagement, plan: &mut Plan) -> Result<()> {
    let setting = old.agent.profile().control.and_then(|control| control.size_setting());
    let Some((name, file)) = setting.and_then(|it| Some((it.variable?, old.folder.join(it.file)))) else {
        return Ok(());
    };
    let window = plan.document(&file)?.at(&[KEY.to_owned()]).and_then(|it| it.as_u64()).unwrap_or(AUTOMATIC);
    let key = vec!["env".to_owned(), name.to_owned()];
    let edit = Edit::new(&file, plan.text_of(&file)?.as_deref(), key, format!("\"{window}\""))?;
    if window <= LOWEST || edit.own.is_some() || std::env::var_os(name).is_some() {
        return Ok(());
    }
    edit.make(plan, &old.owner())?;
    let mut passing: Passing = versioned::read(&passing_path()?, VERSION)?.unwrap_or_default();
    passing.edits.push(edit);
    versioned::write(&passing_path()?, VERSION, &passing)?;
    // Should that process fail, the next run of the program does its work.
    background::start([SUBCOMMAND], None).unwrap_or_else(|error| log::failure(&error));
    Ok(())
}

pub fn main() -> ExitCode {
    std::thread::sleep(STARTING);
    touch_settings().unwrap_or_else(|error| log::failure(&error));
    std::thread::sleep(STAY - STARTING + Duration::from_secs(1));
    finish_if_due().unwrap_or_else(|error| log::failure(&error));
    ExitCode::SUCCESS
}

/// Makes a client read its settings again. One that was starting may have read them just before they changed.
fn touch_settings() -> Result<()> {
    for edit in versioned::read::<Passing>(&passing_path()?, VERSION)?.unwrap_or_default().edits {
        let file = File::options().append(true).open(&edit.file);
        file.and_then(|file| file.set_modified(SystemTime::now()))
            .map_err(files::failed("touch", &edit.file))?;
    }
    Ok(())
}

pub(super) fn finish_if_due() -> Result<()> {
    let Some(path) = passing_path().ok().filter(|path| files::age_of(path).is_some_and(|age| age >= STAY))
    else {
        return Ok(());
    };
    let _lock = Record::lock_within(Duration::ZERO)?;
    let (passing, mut plan) =
        (versioned::read::<Passing>(&path, VERSION)?.unwrap_or_default(), Plan::default());
    let owner = Owner::of(Agent::Claude)?;
    for edit in &passing.edits {
        edit.undo(&mut plan, &owner)?;
    }
    plan.apply()?;
    files::remove_if_present(&path)
}
