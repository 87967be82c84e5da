//! Why the store could not do something: damage, which it mends, or a failure, which it reports.

use std::path::Path;

use rusqlite::ErrorCode;
use rusqlite::ffi::{SQLITE_IOERR_CORRUPTFS, SQLITE_IOERR_READ, SQLITE_READONLY};

use crate::Error;

pub(super) type Checked<T> = Result<T, Fault>;

pub(super) enum Fault {
    /// The file does not hold what was written to it. The text says how that showed.
    Damaged(String),
    Failed(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<postcard::Error> for Fault {
    fn from(_: postcard::Error) -> Self {
        Self::damaged("a part of it cannot be decoded")
    }
}

impl Fault {
    pub fn damaged(cause: impl Into<String>) -> Self {
        Self::Damaged(cause.into())
    }

    /// Damage shows as nearly any error of SQLite's, so only those of the machine are failures.
    pub fn of_sqlite(path: &Path, error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        let is_bad_sector = |code| matches!(code, SQLITE_IOERR_READ | SQLITE_IOERR_CORRUPTFS);
        let is_writable = || std::fs::File::options().append(true).open(path).is_ok();
        let remedy = match error.sqlite_error().map(|error| (error.code, error.extended_code.get())) {
            Some((DiskFull | SystemIoFailure, code)) if !is_bad_sector(code) => {
                "; see that the disk has room, and try again"
            }
            Some((CannotOpen, _)) if path.exists() => "",
            Some((ReadOnly, code)) if code != SQLITE_READONLY || !is_writable() => "",
            Some((PermissionDenied | DatabaseBusy | DatabaseLocked | OutOfMemory, _)) => "",
            Some((FileLockingProtocolFailed, _)) => "",
            _ => return Self::Damaged(error.to_string()),
        };
        let failure = Error::cannot(format!("use {}", path.display()), error);
        Self::Failed(failure.advising(format!("Nothing stored is lost{remedy}")))
    }

    /// The error for a user, once mending has been tried.
    pub fn into_error(self, path: &Path) -> Error {
        match self {
            Self::Failed(error) => error,
            Self::Damaged(cause) => Error::Refused(format!(
                "{} is damaged ({cause}), and did not stay mended. Check the disk, and try again",
                path.display()
            )),
        }
    }
}

/// None for damage; a failure stays one.
pub(super) fn unless_damaged<T>(outcome: Checked<T>) -> Checked<Option<T>> {
    match outcome {
        Err(Fault::Damaged(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}
