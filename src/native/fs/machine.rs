//! This machine, as the core asks it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{agent_database, clock, cores, files};
use crate::host::{self, Bytes, Client, Host, Places, Stamp};
use crate::settings::FolderSettings;

static NAMED_SETTINGS: OnceLock<PathBuf> = OnceLock::new();

/// The process's environment and the real disk.
pub struct Machine;

impl Machine {
    /// The machine, for what keeps hold of its host.
    pub fn shared() -> Arc<dyn Host> {
        Arc::new(Self)
    }

    /// Takes the listed folders from the settings that the command line names, for the rest of the process.
    pub fn use_settings(file: &Path) {
        NAMED_SETTINGS.get_or_init(|| file.to_owned());
    }
}

impl Host for Machine {
    fn variable(&self, name: &str) -> Option<PathBuf> {
        std::env::var_os(name).map(PathBuf::from)
    }

    fn home(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    fn is_windows(&self) -> bool {
        cfg!(windows)
    }

    fn listed_folders(&self) -> Vec<String> {
        let file = NAMED_SETTINGS.get().cloned().or_else(|| Places(self).settings_file().ok());
        let text = file.and_then(|file| host::text_at(self, &file).ok()).unwrap_or_default();
        toml::from_str::<FolderSettings>(&text).unwrap_or_default().agent_folders
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        fs::metadata(path).map(|metadata| files::stamp_of(&metadata))
    }

    fn now(&self) -> i64 {
        clock::now()
    }

    fn build(&self) -> u64 {
        let program = std::env::current_exe().ok().and_then(|program| files::stamp_at(&program));
        let build = postcard::to_stdvec(&(env!("CARGO_PKG_VERSION"), program));
        xxhash_rust::xxh3::xxh3_64(&build.unwrap_or_default())
    }

    fn is_running(&self, client: &Client) -> Option<bool> {
        client.is_running()
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().into())).collect()
    }

    fn on_threads(&self, most: usize, work: &(dyn Fn() + Sync)) {
        cores::on_threads(most, work);
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        fs::canonicalize(path).ok()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Bytes>> {
        Ok(Box::new(File::open(path)?))
    }

    fn select(&self, database: &Path, query: &str, parameters: &[&str]) -> io::Result<Vec<String>> {
        agent_database::select(database, query, parameters)
    }
}
