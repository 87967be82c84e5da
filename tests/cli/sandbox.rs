//! Runs the binary in a temporary home and project, with nothing of the real environment.
#![allow(dead_code)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::Script;

pub struct Sandbox {
    pub home: PathBuf,
    /// A repository, and the working directory of every run.
    pub project: PathBuf,
    _root: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        let root = TempDir::new().unwrap();
        let path = root.path().canonicalize().unwrap();
        let (home, project) = (path.join("home"), path.join("shop"));
        fs::create_dir(&home).unwrap();
        fs::create_dir_all(project.join(".git")).unwrap();
        Self { home, project, _root: root }
    }

    /// An empty transcript of this project.
    pub fn script(&self) -> Script {
        Script::in_folder(self.project.to_str().unwrap())
    }

    /// Writes a file and its folders. A relative path starts in the project.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> String {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }

    pub fn append(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let file = fs::File::options().create(true).append(true).open(self.project.join(path));
        file.unwrap().write_all(content.as_ref()).unwrap();
    }

    pub fn settings(&self, toml: &str) -> String {
        self.write(self.home.join(".config/carrycost/config.toml"), toml)
    }

    pub fn command(&self, args: &[&str]) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_carrycost"));
        command.args(args).current_dir(&self.project).env_clear().envs(crate::support::clock_variables());
        command.env("HOME", &self.home).env("TZ", "UTC").env("NO_COLOR", "1");
        let stand_ins = self.home.join(STAND_INS);
        command.envs(stand_ins.is_dir().then_some(("PATH", stand_ins)));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Run { command, stdin: Vec::new() }
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.command(args).ok()
    }

    /// The output of a command with `--json`, parsed.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.command(&[args, &["--json"]].concat()).json()
    }

    /// The JSON of a command over all time, where a report would cover the last 30 days.
    #[track_caller]
    pub fn ever(&self, args: &[&str]) -> Value {
        self.json(&[args, &["--since", "all"]].concat())
    }
}

/// A command that has not started yet.
pub struct Run {
    pub command: Command,
    stdin: Vec<u8>,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

/// A process that ends with its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Run {
    pub fn env(mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn stdin(self, text: impl ToString) -> Self {
        Self { stdin: text.to_string().into_bytes(), ..self }
    }

    /// Runs it from a shell that first runs `setup`, such as a `ulimit`.
    pub fn under(self, setup: &str) -> Self {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-ec", &format!("{setup}; exec \"$0\" \"$@\"")]).arg(self.command.get_program());
        self.passed_to(shell)
    }

    /// Runs another copy of the program.
    pub fn instead(self, program: &Path) -> Self {
        self.passed_to(Command::new(program))
    }

    fn passed_to(self, mut command: Command) -> Self {
        let own = &self.command;
        command.args(own.get_args()).current_dir(own.get_current_dir().unwrap()).env_clear();
        command.envs(own.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { command, ..self }
    }

    fn start(mut self) -> Child {
        let mut child = self.command.spawn().unwrap();
        // A command may end without reading its input.
        let _ = child.stdin.as_mut().unwrap().write_all(&self.stdin);
        child
    }

    /// Starts the command and leaves its standard input open.
    pub fn spawn(self) -> Running {
        Running(self.start())
    }

    pub fn outcome(self) -> Outcome {
        Outcome::of(self.start())
    }

    pub fn killed_after(self, delay: std::time::Duration) -> Outcome {
        let mut child = self.start();
        std::thread::sleep(delay);
        child.kill().unwrap();
        Outcome::of(child)
    }

    /// Expects exit 0 and no complaint, and returns standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        let outcome = self.outcome();
        assert!(outcome.code == Some(0) && outcome.stderr.is_empty(), "{outcome:?}");
        outcome.stdout
    }

    /// Expects exit 1 and no output, and returns the complaint.
    #[track_caller]
    pub fn refused(self) -> String {
        let outcome = self.outcome();
        assert!(outcome.code == Some(1) && outcome.stdout.is_empty(), "{outcome:?}");
        outcome.stderr
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text:?}");
}

/// The folder in a sandbox's home that is its PATH, if a test has put a program there.
pub const STAND_INS: &str = "stand-ins";
