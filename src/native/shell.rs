//! Runs a saved shell command as an agent would, but never waits past a deadline.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

const MAX_OUTPUT_BYTES: u64 = 1 << 20;

/// A running command. Dropping it waits for the end, and kills the command at the deadline.
pub struct Job {
    child: Child,
    input: Option<Sender<String>>,
    lines: Receiver<String>,
    deadline: Instant,
}

impl Job {
    pub fn shell(command: &str, limit: Duration) -> io::Result<Self> {
        // A command written for the agent may use bash's syntax.
        Self::start(Command::new("bash").args(["-c", command]), limit)
            .or_else(|_| Self::start(Command::new("sh").args(["-c", command]), limit))
    }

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
