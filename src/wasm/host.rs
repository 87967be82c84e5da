//! A JavaScript object as the core's [`Host`].

use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use js_sys::Uint8Array;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::steps::string;
use crate::Error;
use crate::base::surrogates;
use crate::host::{Bytes, Client, Host, Kind, PID_NAMESPACE_LINK, Places, ProcessStat, Stamp, text_at};
use crate::project::path;
use crate::settings::FolderSettings;
use crate::state::settings_file::{SettingsHost, is_toml};

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = r#"
/** An environment and its files, which are only ever read. On Windows, a path may come with `/` between its parts. */
export interface Host {
    /** Whether its paths and usual folders are those of Windows. */
    isWindows(): boolean;
    /** An environment variable. */
    variable(name: string): string | null;
    /** The user's home folder. */
    home(): string | null;
    /** The state of what `path` leads to; null if nothing is there. It throws if it cannot tell. */
    stamp(path: string): FileStamp | null;
    /** The names in a folder. It throws if it cannot tell. */
    list(folder: string): string[];
    /** `path` with every link followed. If it throws, nothing is there. */
    realPath(path: string): string | null;
    /** Up to `length` bytes of a regular file from `offset` on, and none at its end. They are copied at once. */
    read(path: string, offset: number, length: number): Uint8Array;
    /** The values in a TOML text. Without it, `agentFolders` is not read, and what carrycost has set in Codex's settings is taken to be still there. */
    parseToml?(text: string): unknown;
    /** The text of a link. Without it, an agent that was killed on Linux counts as running until it is idle. */
    readLink?(path: string): string;
}

/** What tells one state of a file from another without reading it. */
export interface FileStamp {
    /** A special file, such as a pipe, is never read. */
    kind: "file" | "folder" | "special";
    /** In bytes. */
    size: number;
    /** In Unix milliseconds, with any fraction. */
    modifiedMs: number;
    /** When the file was made, if that is known. */
    createdMs?: number;
    /** A number that changes when another file takes this one's place, such as its inode. */
    identity?: number;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Host")]
    pub type JsHost;
    #[wasm_bindgen(method, catch, js_name = isWindows)]
    fn js_is_windows(this: &JsHost) -> Result<bool, JsValue>;
    #[wasm_bindgen(method, catch, js_name = variable)]
    fn js_variable(this: &JsHost, name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = home)]
    fn js_home(this: &JsHost) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = stamp)]
    fn js_stamp(this: &JsHost, path: &str) -> Result<Option<JsStamp>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = list)]
    fn js_list(this: &JsHost, folder: &str) -> Result<Vec<JsValue>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = realPath)]
    fn js_real_path(this: &JsHost, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = read)]
    fn js_read(this: &JsHost, path: &str, offset: f64, length: usize) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = parseToml)]
    fn js_parse_toml(this: &JsHost, text: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readLink)]
    fn js_read_link(this: &JsHost, path: &str) -> Result<JsValue, JsValue>;

    type JsStamp;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &JsStamp) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn size(this: &JsStamp) -> f64;
    #[wasm_bindgen(method, getter, js_name = modifiedMs)]
    fn modified_ms(this: &JsStamp) -> f64;
    #[wasm_bindgen(method, getter, js_name = createdMs)]
    fn created_ms(this: &JsStamp) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn identity(this: &JsStamp) -> Option<f64>;
}

impl JsHost {
    /// Refuses an object that is no host, which would otherwise pass for an empty disk.
    pub fn checked(self) -> Result<Self, JsError> {
        let methods = ["isWindows", "variable", "home", "stamp", "list", "realPath", "read"];
        match methods.into_iter().find(|name| !self.has_method(name)) {
            Some(name) => Err(JsError::new(&format!("host.{name}: expected a function"))),
            None => Ok(self),
        }
    }

    fn has_method(&self, name: &str) -> bool {
        js_sys::Reflect::get(self, &name.into()).is_ok_and(|found| found.is_function())
    }

    /// The path in the argument called `name`.
    pub fn argument(&self, name: &str, value: &JsValue) -> Result<String, JsError> {
        Ok(self.spelt(&string(name, value)?))
    }

    /// In WebAssembly, `Path` parts a path only at `/`. The canonical form also gives a drive's letter one case.
    pub fn spelt(&self, given: &str) -> String {
        match self.is_windows() {
            true if path::is_windows(given) => path::canonical(given, ""),
            true => given.replace('\\', "/"),
            false => given.to_owned(),
        }
    }

    fn path_in(&self, answer: Result<JsValue, JsValue>) -> Option<PathBuf> {
        Some(self.spelt(&answer.ok()?.as_string()?).into())
    }
}

impl Host for JsHost {
    fn variable(&self, name: &str) -> Option<PathBuf> {
        self.path_in(self.js_variable(name))
    }

    fn home(&self) -> Option<PathBuf> {
        self.path_in(self.js_home())
    }

    fn is_windows(&self) -> bool {
        self.js_is_windows().unwrap_or_default()
    }

    fn listed_folders(&self) -> Vec<String> {
        let listed = || {
            let text = text_at(self, &Places(self).settings_file().ok()?).ok()?;
            let values = self.parse_settings(Path::new("config.toml"), &text).ok()??;
            serde_json::from_value::<FolderSettings>(values).ok()
        };
        listed().unwrap_or_default().agent_folders
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "there is no such file");
        let stamp = self.js_stamp(text_of(path)).map_err(failure)?.ok_or_else(missing)?;
        Ok(Stamp {
            kind: match stamp.kind().as_string().as_deref() {
                Some("file") => Kind::File,
                Some("folder") => Kind::Folder,
                _ => Kind::Special,
            },
            length: stamp.size() as u64,
            modified: (stamp.modified_ms() * 1e6) as u64,
            created_at: stamp.created_ms().map(|at| at as i64),
            identity: stamp.identity().unwrap_or_default() as u64,
        })
    }

    fn now(&self) -> i64 {
        js_sys::Date::now() as i64
    }

    fn is_running(&self, client: &Client) -> Option<bool> {
        let namespace = self.js_read_link(PID_NAMESPACE_LINK).ok()?.as_string()?;
        let started = || {
            let mut content = Vec::new();
            self.open(&ProcessStat::file(client.pid)).ok()?.read_to_end(&mut content).ok()?;
            Some(ProcessStat::of(&content)?.started)
        };
        (namespace == text_of(&client.namespace)).then(|| started() == Some(client.started))
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        match self.js_list(text_of(folder)) {
            Ok(names) => Ok(names.iter().filter_map(JsValue::as_string).map(PathBuf::from).collect()),
            // A host may throw for a folder that is not there.
            Err(thrown) if self.stamp(folder)?.kind == Kind::Folder => Err(failure(thrown)),
            Err(_) => Err(io::ErrorKind::NotADirectory.into()),
        }
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.path_in(self.js_real_path(text_of(path)))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Bytes>> {
        Ok(Box::new(OpenFile { host: self.clone(), path: path.to_owned(), offset: 0 }))
    }
}

impl SettingsHost for JsHost {
    fn parse_settings(&self, file: &Path, text: &str) -> crate::Result<Option<Value>> {
        let json = match text.trim_start_matches('\u{feff}') {
            text if text.trim().is_empty() => "{}".to_owned(),
            _ if is_toml(file) && !self.has_method("parseToml") => return Ok(None),
            text if is_toml(file) => {
                let json = self.js_parse_toml(text).and_then(|values| js_sys::JSON::stringify(&values));
                let unreadable = |thrown| Error::File {
                    action: "read",
                    name: text_of(file).to_owned(),
                    source: failure(thrown),
                };
                json.map_err(unreadable)?.as_string().unwrap_or_default()
            }
            text => text.to_owned(),
        };
        // What is no JSON may be JSON with comments, which some agents read.
        Ok(serde_json::from_slice(&surrogates::mended(&json)).ok())
    }

    fn full_path(&self, path: &Path) -> PathBuf {
        self.spelt(text_of(path)).into()
    }
}

/// Every path here began as a JavaScript string.
pub fn text_of(path: &Path) -> &str {
    path.to_str().unwrap_or_default()
}

fn failure(thrown: JsValue) -> io::Error {
    let message = js_sys::Reflect::get(&thrown, &"message".into()).unwrap_or(thrown);
    io::Error::other(message.as_string().unwrap_or_else(|| "the host gave no cause".to_owned()))
}

struct OpenFile {
    host: JsHost,
    path: PathBuf,
    offset: u64,
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes =
            self.host.js_read(text_of(&self.path), self.offset as f64, buffer.len()).map_err(failure)?;
        let fits = |bytes: &Uint8Array| {
            js_sys::ArrayBuffer::is_view(bytes)
                && bytes.byte_length() == bytes.length()
                && bytes.length() as usize <= buffer.len()
        };
        let bytes = Some(bytes.unchecked_into())
            .filter(fits)
            .ok_or_else(|| io::Error::other("host.read: expected a Uint8Array of at most that length"))?;
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        self.offset += length as u64;
        Ok(length)
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.offset = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::Current(step) => self.offset.saturating_add_signed(step),
            SeekFrom::End(step) => self.host.stamp(&self.path)?.length.saturating_add_signed(step),
        };
        Ok(self.offset)
    }
}
