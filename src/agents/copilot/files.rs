//! Where Copilot CLI keeps its sessions: `session-state/ID/events.jsonl`, or in the oldest versions `session-state/ID.jsonl`.

use std::path::{Path, PathBuf};

use crate::agents::json::{self, Raw};
use crate::host::{self, Host, Source};

pub(super) const SESSIONS: &str = "session-state";
const EVENTS: &str = "events.jsonl";
/// Lies beside the events, and holds the session's name.
const WORKSPACE: &str = "workspace.yaml";

/// The statusline's payload names a session by its folder.
pub(super) fn named(path: &Path, _: &dyn Host) -> Option<Source> {
    let is_folder = host::file_name(path.parent()?) == SESSIONS && path.extension().is_none();
    is_folder.then(|| Source::lines(path.join(EVENTS)))
}

pub(super) fn titles(home: &Path, host: &dyn Host) -> Vec<(String, String)> {
    let sessions = home.join(SESSIONS);
    let title = |id: &PathBuf| {
        let workspace = host::text_at(host, &sessions.join(id).join(WORKSPACE)).unwrap_or_default();
        let title = value_of("name:", &workspace).or_else(|| value_of("summary:", &workspace))?;
        Some((host::file_name(id).to_owned(), title))
    };
    host.list(&sessions).iter().filter_map(title).collect()
}

/// The first line of a text at the top level of the YAML that the client writes.
fn value_of(key: &str, yaml: &str) -> Option<String> {
    let mut lines = yaml.trim_start_matches('\u{feff}').lines();
    let value = lines.find_map(|line| line.strip_prefix(key))?.trim();
    let text = match value.bytes().next()? {
        b'|' | b'>' => lines.next().filter(|line| line.starts_with(' '))?.to_owned(),
        b'\'' => value[1..].strip_suffix('\'').unwrap_or(&value[1..]).replace("''", "'"),
        b'"' => json::first::<Raw>(value)?.0.text()?.into_owned(),
        _ => value.to_owned(),
    };
    text.lines().map(str::trim).find(|line| !line.is_empty()).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_is_read_in_each_of_its_spellings() {
        for (yaml, name) in [
            ("client_name: cli\r\nname: Fix the cart\r\n", Some("Fix the cart")),
            ("name: 'Cart: it''s slow'", Some("Cart: it's slow")),
            (r#"name: "Say \"hi\"\nand more""#, Some("Say \"hi\"")),
            ("name: |-\n  First line\n  second\nid: 1", Some("First line")),
            ("name:\nid: 1", None),
        ] {
            assert_eq!(super::value_of("name:", yaml).as_deref(), name);
        }
    }
}
