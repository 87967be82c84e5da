//! Runs a saved shell command as an agent would, but never waits past a deadline.

use std::ffi::OsString;
use std::fmt;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

const MAX_OUTPUT_BYTES: u64 = 1 << 20;

/// The shell in which an agent runs a saved command.
#[derive(Debug, PartialEq)]
#[allow(clippy::enum_variant_names)]
pub enum Shell {
    Posix,
    GitBash(PathBuf),
    PowerShell(PathBuf),
}

impl Shell {
    /// Only Claude Code takes Git Bash.
    pub fn here(takes_git_bash: bool) -> Self {
        if cfg!(windows) {
            Self::on_windows(takes_git_bash, |name| std::env::var_os(name))
        } else {
            Self::Posix
        }
    }

    /// A `bash` on PATH is passed over, since that is usually WSL's.
    pub fn on_windows(takes_git_bash: bool, variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let folders: Vec<PathBuf> = std::env::split_paths(&variable("PATH").unwrap_or_default()).collect();
        let with =
            |program: &'static str| folders.iter().filter(move |folder| folder.join(program).is_file());
        // git.exe is in Git's cmd, bin or mingw64/bin.
        let gits = with("git.exe").flat_map(|folder| folder.ancestors().skip(1).take(2)).map(PathBuf::from);
        let gits = gits.chain(variable("ProgramFiles").map(|folder| PathBuf::from(folder).join("Git")));
        let named = variable("CLAUDE_CODE_GIT_BASH_PATH").map(PathBuf::from);
        let mut bashes = named.into_iter().chain(gits.map(|git| git.join("bin").join("bash.exe")));
        match bashes.find(|bash| takes_git_bash && bash.is_file()) {
            Some(bash) => Self::GitBash(bash),
            None => Self::PowerShell(
                with("pwsh.exe").next().map_or("powershell.exe".into(), |at| at.join("pwsh.exe")),
            ),
        }
    }

    pub fn start(&self, command: &str, limit: Duration) -> io::Result<Job> {
        match self {
            // A command written for the agent may use bash's syntax.
            Self::Posix => Job::start(Command::new("bash").args(["-c", command]), limit)
                .or_else(|_| Job::start(Command::new("sh").args(["-c", command]), limit)),
            Self::GitBash(bash) => Job::start(Command::new(bash).args(["-c", command]), limit),
            Self::PowerShell(program) => Job::start(
                Command::new(program).args(["-NoProfile", "-NonInteractive", "-Command", command]),
                limit,
            ),
        }
    }
}

impl fmt::Display for Shell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Posix => "the shell",
            Self::GitBash(_) => "Git Bash",
            Self::PowerShell(_) => "PowerShell",
        })
    }
}

/// A running command. Dropping it waits for the end, and kills the command at the deadline.
pub struct Job {
    child: Child,
    input: Option<Sender<String>>,
    lines: Receiver<String>,
    deadline: Instant,
}

impl Job {
    pub fn start(command: &mut Command, limit: Duration) -> io::Result<Self> {
        // In a group of its own, so that what it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut stdin, stdout) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (input, texts) = mpsc::channel::<String>();
        thread::spawn(move || texts.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines =
                BufReader::new(io::Read::take(stdout, MAX_OUTPUT_BYTES)).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Ok(Self { child, input: Some(input), lines, deadline: Instant::now() + limit })
    }

    pub fn send_line(&self, line: impl ToString) {
        let _ = self.input.as_ref().map(|input| input.send(line.to_string() + "\n"));
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// The lines that come before the output ends or time runs out.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        std::iter::from_fn(|| {
            self.lines.recv_timeout(self.deadline.saturating_duration_since(Instant::now())).ok()
        })
    }

    /// Closes the input and waits for the end; none if the deadline comes first.
    pub fn finish(&mut self) -> Option<ExitStatus> {
        self.close_input();
        loop {
            match self.child.try_wait().ok()? {
                None if Instant::now() < self.deadline => thread::sleep(Duration::from_millis(1)),
                status => return status,
            }
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if self.finish().is_none() {
            #[cfg(unix)]
            {
                use rustix::process::{Pid, Signal, kill_process_group};
                let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            }
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}
