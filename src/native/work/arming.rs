//! Letting the hooks run the check.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::store_lock::StoreLock;
use super::{Home, check, secondary};
use crate::native::fs::files;
use crate::present::work::notice;
use crate::{Error, Result};

const BETWEEN_SWEEPS: Duration = Duration::from_secs(60);

/// The file that is there while the home is armed. Its time is that of the hooks' latest sweep.
fn mark(home: &Home) -> PathBuf {
    home.store().join(".armed")
}

fn stamp(home: &Home, time: SystemTime) -> Result<()> {
    let mark = mark(home);
    let file = File::options().write(true).open(&mark);
    file.and_then(|file| file.set_modified(time)).map_err(files::failed("write", &mark))
}

pub fn is_armed(home: &Home) -> bool {
    mark(home).exists() && secondary::sign(home).is_none()
}

pub fn arm(home: &Home) -> Result<()> {
    if let Some(sign) = secondary::sign(home) {
        let root = home.root.display();
        return Err(Error::Refused(format!(
            "{root} is a secondary home ({sign}): another ledger collects its work, so arm that one"
        )));
    }
    files::replace(&mark(home), b"work-ledger-armed v1\n")?;
    stamp(home, SystemTime::now() - BETWEEN_SWEEPS)
}

pub fn disarm(home: &Home) -> Result<()> {
    let mark = mark(home);
    match fs::remove_file(&mark) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(files::failed("remove", &mark)(error)),
        _ => Ok(()),
    }
}

fn is_due(home: &Home) -> bool {
    let latest = fs::metadata(mark(home)).and_then(|mark| mark.modified());
    // After the clock has stepped back, waiting for it to catch up could take hours.
    latest.is_ok_and(|latest| latest.elapsed().map_or(true, |since| since >= BETWEEN_SWEEPS))
}

/// The new edges of an armed home, in plain words for the user. It waits for no other check.
pub fn news(home: &Home) -> Option<String> {
    is_due(home).then_some(())?;
    let lock = StoreLock::try_for(home).ok()?;
    // Another hook may have swept between the first look and the lock.
    is_due(home).then_some(())?;
    stamp(home, SystemTime::now()).ok().filter(|()| is_armed(home))?;
    let edges = check::sweep(home, &lock)?;
    super::tidy::in_background_if_due(home);
    let notices = edges.into_iter().map(|edge| format!("carrycost: {}", notice(&edge)));
    notices.reduce(|first, next| format!("{first}\n{next}"))
}
