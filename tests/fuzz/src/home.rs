//! Runs the binary's commands within this process, in a temporary home and with no other environment.

use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::{env, fs};

use rustix::stdio::{dup2_stdin, dup2_stdout};
use serde_json::Value;

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap().keep();
    // SAFETY: no command has run yet, so the only other thread is libFuzzer's, which reads no variable.
    unsafe {
        for (name, _) in env::vars_os() {
            env::remove_var(name);
        }
        env::set_var("HOME", &folder);
        env::set_var("TMPDIR", folder.parent().unwrap());
        env::set_var("TZ", "UTC");
    }
    folder
});

/// The home folder, which is also the working directory.
pub struct Home(());

impl Home {
    pub fn emptied() -> Self {
        fs::remove_dir_all(&*FOLDER).unwrap();
        fs::create_dir(&*FOLDER).unwrap();
        env::set_current_dir(&*FOLDER).unwrap();
        Self(())
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = FOLDER.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(FOLDER.join(name)).unwrap()
    }

    /// What the command printed; none if it failed.
    pub fn run(&self, command: &str, input: &[u8]) -> Option<String> {
        let [mut given, mut printed] = [(); 2].map(|()| tempfile::tempfile().unwrap());
        given.write_all(input).and_then(|()| given.rewind()).unwrap();
        let stdout = io::stdout().as_fd().try_clone_to_owned().unwrap();
        dup2_stdin(&given).and_then(|()| dup2_stdout(&printed)).unwrap();
        let code =
            carrycost::native::run(["carrycost"].into_iter().chain(command.split(' ')).map(OsString::from));
        io::stdout().flush().and_then(|()| printed.rewind()).unwrap();
        dup2_stdout(stdout).unwrap();
        (code == ExitCode::SUCCESS).then(|| io::read_to_string(printed).expect("a command prints UTF-8"))
    }

    pub fn json(&self, command: &str) -> Option<Value> {
        let printed = self.run(&format!("{command} --json"), b"")?;
        Some(serde_json::from_str(&printed).expect("--json prints JSON"))
    }
}
