//! Where Pi keeps its sessions.

use std::path::{Path, PathBuf};

use crate::agents::json::{self, Raw, fields};
use crate::host::{self, Places};

fields! {
    struct Settings {
        session_dir = "sessionDir": Raw<'a>,
    }
}

/// Sessions from before a move stay in the usual folder, so that is always among them.
pub(super) fn session_folders(home: &Path, places: Places) -> Vec<PathBuf> {
    let settings = host::text_at(places.0, &home.join("settings.json")).unwrap_or_default();
    let named = json::first::<Settings>(settings.trim_start_matches('\u{feff}'))
        .and_then(|(settings, _)| Some(places.expanded(settings.session_dir.text()?.into_owned().into())));
    let moved = places.named_by("PI_CODING_AGENT_SESSION_DIR").or(named);
    [home.join("sessions")].into_iter().chain(moved).collect()
}

/// The id in the name of a session's file, which is its time, an underscore and the id.
pub(super) fn id_in(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    name.rsplit('_').next().unwrap_or_default().trim_end_matches(".jsonl")
}
