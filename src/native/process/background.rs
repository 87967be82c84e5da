//! Runs one of our own commands in a process that the client does not wait for.
//! Each job has one such process at most, and that has a deadline.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::Result;
use crate::base::key::key_of;
use crate::host::CacheKind;
use crate::native::fs::{cache, files, log};

/// Work is committed as it goes, so the next process carries on from here.
const DEADLINE: Duration = Duration::from_secs(120);

/// It shares neither pipe nor process group with the hook: the client waits on the one and kills the other.
pub fn start<'a>(subcommand: impl IntoIterator<Item = &'a str>, file: Option<&Path>) -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(subcommand).args(file);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // DETACHED_PROCESS and CREATE_NEW_PROCESS_GROUP.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x208);
    command.spawn().map(drop)
}

/// Work that is asked for often, and done by one process.
#[derive(Clone, Copy)]
pub enum Job {
    /// Stores what is new in the transcripts. A request names one that may lie outside the agents' folders.
    CatchUp,
    /// Measures the user's restarts.
    Learn,
}

impl Job {
    fn subcommand(self) -> [&'static str; 2] {
        match self {
            Self::CatchUp => ["usage", "catch-up"],
            Self::Learn => ["autopilot", "learn"],
        }
    }

    /// Holds a file for each request that waits.
    fn folder(self) -> Result<PathBuf> {
        cache::path(CacheKind::Requests, key_of(self.subcommand()[1]))
    }

    /// None while another process is at the job.
    fn claim(self) -> Result<Option<File>> {
        let path = self.folder()?.with_extension(CacheKind::Running.name());
        let file = files::open_creating(&path, File::options().append(true));
        let file = file.map_err(files::failed("open", &path))?;
        Ok(file.try_lock().is_ok().then_some(file))
    }

    /// Leaves a request, and starts a process with these further arguments unless one is at work, which will see it.
    pub fn ask(self, request: &str, options: Option<&str>) -> Result<()> {
        let path = self.folder()?.join(format!("{:016x}", key_of(request)));
        let file = files::open_creating(&path, File::options().write(true));
        let written = file.and_then(|mut file| io::Write::write_all(&mut file, request.as_bytes()));
        written.map_err(files::failed("write", &path))?;
        if self.claim()?.is_none() {
            return Ok(());
        }
        start(self.subcommand().into_iter().chain(options), None)
            .map_err(|error| crate::Error::cannot("start the work in the background", error))
    }

    /// Does the job for the requests that wait, until none does. It returns at once if another process is at it.
    pub fn work(self, mut work: impl FnMut(Vec<String>) -> Result<()>) -> Result<()> {
        end_at_deadline();
        loop {
            let Some(claim) = self.claim()? else { return Ok(()) };
            let taken = self.take_requests()?;
            let requests = taken.iter().filter_map(|file| fs::read_to_string(file).ok());
            work(requests.filter(|request| !request.is_empty()).collect())?;
            for file in taken {
                // Forgetting may have removed it meanwhile.
                files::remove_if_present(&file)?;
            }
            // A request that came while the claim was held started no process.
            drop(claim);
            if self.requests()?.is_empty() {
                return Ok(());
            }
        }
    }

    fn requests(self) -> Result<Vec<PathBuf>> {
        Ok(fs::read_dir(self.folder()?).into_iter().flatten().flatten().map(|entry| entry.path()).collect())
    }

    /// Renames them, so that the same request can be left anew. One that a killed process had taken is taken again.
    fn take_requests(self) -> Result<Vec<PathBuf>> {
        let mut taken = Vec::new();
        for file in self.requests()? {
            let renamed = file.with_extension("taken");
            fs::rename(&file, &renamed).map_err(files::failed("rename", &file))?;
            taken.push(renamed);
        }
        taken.sort();
        taken.dedup();
        Ok(taken)
    }
}

fn end_at_deadline() {
    let watch = || {
        std::thread::sleep(DEADLINE);
        log::failure(&"the work in the background was not done in time, and is left for the next run");
        std::process::exit(1);
    };
    if let Err(error) = std::thread::Builder::new().stack_size(64 << 10).spawn(watch) {
        log::failure(&error);
    }
}
