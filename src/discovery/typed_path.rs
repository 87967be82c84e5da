//! A folder's path as a person types it into the settings.

use std::path::PathBuf;

use crate::host::{Host, Places};
use crate::project::path;

/// Where WSL puts the drives of Windows.
const DRIVES: &str = "/mnt/";

/// The folder that `typed` means on this host, or why it means none.
pub(super) fn folder_meant(typed: &str, host: &dyn Host) -> Result<PathBuf, String> {
    // Explorer's "Copy as path" adds the quotes.
    let typed = typed.trim().trim_matches('"');
    if typed.contains(char::is_control) {
        return Err("a backslash in double quotes is an escape; put the path in single quotes".to_owned());
    }
    if typed.contains('*') {
        return Err("patterns are not expanded; list each folder".to_owned());
    }
    let (first, rest) = typed.split_at(typed.find(['/', '\\']).unwrap_or(typed.len()));
    let start = match first.strip_prefix(['$', '%']).map(|name| name.trim_matches(['{', '}', '%'])) {
        Some(name) => Places(host).named_by(name).ok_or_else(|| format!("{name} is not set here"))?,
        None => Places(host).expanded(first.into()),
    };
    let whole = format!("{}{rest}", start.display());
    let on_drive = whole.strip_prefix(DRIVES).map(|rest| rest.split_once('/').unwrap_or((rest, "")));
    if host.is_windows() {
        let spelled = match on_drive.filter(|(drive, _)| drive.len() == 1) {
            Some((drive, rest)) => format!("{drive}:/{rest}"),
            None => whole.replace('/', "\\"),
        };
        return match path::canonical(&spelled, "") {
            own if path::is_windows(&own) => Ok(own.into()),
            _ => Err(r"give the whole path, such as C:\Users\me or \\wsl.localhost\Ubuntu\home\me".into()),
        };
    }
    match path::canonical(&whole, "") {
        share if share.starts_with('\\') => {
            Err("it is a Windows share; give the path that it has here".into())
        }
        drive if path::is_windows(&drive) => {
            Ok(format!("{DRIVES}{}{}", drive[..1].to_ascii_lowercase(), &drive[2..]).into())
        }
        own if own.starts_with('/') => Ok(own.into()),
        _ => Err("give the whole path, starting with / or ~/".to_owned()),
    }
}
