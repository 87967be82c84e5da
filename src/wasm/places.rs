//! Where carrycost and the agents keep their files on a host.

use std::path::PathBuf;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::convert::to_js;
use super::host::{JsHost, text_of};
use crate::agents::Agent;
use crate::discovery::{CLAIM_LASTS_MS, OVERRIDES_CLAIMS, session_folders};
use crate::host::{self, CacheKind};
use crate::state::{allowance, applied, autopilot, programs};

/// A host's folders and files, whether or not they exist.
#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct Places {
    /// Without those that `databaseNote` names.
    agents: Vec<AgentPlaces>,
    /// The folders of sessions that `agentFolders` adds. Make each `Catalogue` anew when they change.
    listed_folders: Vec<String>,
    /// carrycost's settings.
    settings: String,
    /// carrycost's data folder, which a `StoredFile` is named in.
    data: String,
    /// The files that record the autopilot, the learned allowance, the applied changes and loaded prices.
    /// Make each `Follower` anew when one changes.
    records: Vec<String>,
    /// The files that tell how far handoffs have come, with a `*` in the last part.
    handoff_stages: String,
    /// The files in which the hooks tell whether a session is open, with a `*` in the last part.
    presences: String,
    /// The home of the work ledger.
    work_home: String,
    /// The user's ignore file for all repositories.
    global_gitignore: String,
    /// Before you change overrides, make a file of your own in this folder. If it then holds another, delete yours and
    /// try again later. Delete yours when you have written.
    overrides_claims: String,
    /// A claim that is this much older or newer than your own was left by a writer that died. Delete it.
    claim_lasts_ms: u32,
}

/// Where one agent keeps its sessions.
#[derive(Serialize, tsify::Tsify)]
struct AgentPlaces {
    agent: Agent,
    /// The usual one first.
    folders: Vec<String>,
}

/// Where carrycost and the agents keep their files. Throws if that takes a home folder, and the host has none.
#[wasm_bindgen(unchecked_return_type = "Places")]
pub fn places(host: JsHost) -> Result<JsValue, JsError> {
    let host = host.checked()?;
    let (places, text) = (host::Places(&host), |path: PathBuf| host.spelt(text_of(&path)));
    let (mut agents, mut own) = (Vec::new(), Vec::new());
    for &agent in Agent::ALL {
        let folders = (agent.profile().session_folders)(&agent.profile().folder(places)?, places);
        let folders = Vec::from_iter(folders.into_iter().map(text));
        own.extend(folders.clone());
        if !agent.profile().has_database {
            agents.push(AgentPlaces { agent, folders });
        }
    }
    let mut listed_folders = Vec::from_iter(session_folders(&host)?.into_iter().map(text));
    listed_folders.retain(|folder| !own.contains(folder));
    let mut records = Vec::new();
    for file in [autopilot::FILE, allowance::FILE, applied::FILE] {
        records.push(text(file.path(&host)?));
    }
    records.push(text(crate::state::prices::path(&host)?));
    let cache = places.cache()?;
    let all_of = |kind: CacheKind| text(cache.join(format!("*.{}", kind.name())));
    to_js(&Places {
        records,
        handoff_stages: all_of(CacheKind::Stage),
        presences: all_of(CacheKind::Presence),
        agents,
        listed_folders,
        settings: text(places.settings_file()?),
        data: text(places.data()?),
        work_home: text(places.work_home()?),
        global_gitignore: text(places.global_gitignore()?),
        overrides_claims: text(places.data()?.join(OVERRIDES_CLAIMS)),
        claim_lasts_ms: CLAIM_LASTS_MS,
    })
}

/// The binary that goes with this package.
#[derive(Serialize, tsify::Tsify)]
struct Binary {
    /// The version that it must have.
    version: &'static str,
    /// Where `carrycost install` has told the agents that it is. It may have moved since.
    installed: Vec<String>,
}

/// What the user's own settings tell of the binary. A project's settings are not read.
#[wasm_bindgen(js_name = binaryOn, unchecked_return_type = "Binary")]
pub fn binary_on(host: JsHost) -> Result<JsValue, JsError> {
    let installed = programs::installed(&host.checked()?);
    let installed = installed.iter().map(|path| text_of(path).to_owned()).collect();
    to_js(&Binary { version: env!("CARGO_PKG_VERSION"), installed })
}
