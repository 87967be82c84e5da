//! One spelling for each file, whichever system wrote the transcript.
//!
//! A canonical path is absolute where the working directory is known, uses `/`, and has no `.` or `..`.

use std::borrow::Cow;

/// Linux opens no longer path, so the rest of one is cut.
const MAX_BYTES: usize = 4_096;

/// Whether `path` starts with a drive letter or names a Windows share.
pub fn is_windows(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
        || path.starts_with("\\\\")
}

pub(crate) fn is_rooted(path: &str) -> bool {
    path.starts_with('/') || path == "~" || path.starts_with("~/") || is_windows(path)
}

/// `path` as seen from `directory`, with nothing else changed.
pub fn joined(directory: &str, path: &str) -> String {
    if directory.is_empty() || is_rooted(path) { path.to_owned() } else { [directory, "/", path].concat() }
}

/// The canonical form of `path`, for an agent working in the canonical `directory`.
pub fn canonical(path: &str, directory: &str) -> String {
    let path = &path[..path.floor_char_boundary(MAX_BYTES)];
    let share = path.strip_prefix(r"\\?\UNC\").map(|share| format!(r"\\{share}"));
    let path = share.as_deref().or(path.strip_prefix(r"\\?\")).unwrap_or(path);
    let on_windows = is_windows(path) || is_windows(directory);
    let path = match path.as_bytes() {
        // Git Bash writes C:\x as /c/x.
        [b'/', drive, b'/', ..] if on_windows && drive.is_ascii_alphabetic() => {
            format!("{}:{}", *drive as char, &path[2..])
        }
        [b'~'] | [b'~', b'/' | b'\\', ..] if let Some(home) = home_of(directory) => {
            format!("{home}{}", &path[1..])
        }
        _ => joined(directory, path),
    };
    if !on_windows && is_plain(path.as_bytes()) {
        return path;
    }
    let (root, rest) = match path.as_bytes() {
        [b'\\', b'\\', ..] => ("\\\\".to_owned(), &path[2..]),
        [drive, b':', ..] if is_windows(&path) => {
            (format!("{}:/", drive.to_ascii_uppercase() as char), &path[2..])
        }
        [b'/', ..] => ("/".to_owned(), &path[1..]),
        _ => (String::new(), path.as_str()),
    };
    let mut parts = Vec::new();
    for part in rest.split(|c| c == '/' || (on_windows && c == '\\')) {
        match part {
            "" | "." => {}
            ".." if !root.is_empty() || parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    root + &parts.join("/")
}

/// Whether `path` starts at `/` and has no part that is empty or starts with a dot, as nearly all do.
fn is_plain(path: &[u8]) -> bool {
    let starts_a_name = |slash: usize| !matches!(path.get(slash + 1), None | Some(b'/' | b'.'));
    path.starts_with(b"/") && memchr::memchr_iter(b'/', path).all(starts_a_name)
}

/// The home folder that a working directory lies in, since a transcript does not state it.
fn home_of(directory: &str) -> Option<&str> {
    let parts: Vec<&str> = directory.splitn(4, '/').collect();
    let depth = match parts[..] {
        [_, "Users" | "home", _, ..] => 3,
        ["", "root", ..] => 2,
        _ => return None,
    };
    Some(&directory[..parts[..depth].iter().map(|part| part.len() + 1).sum::<usize>() - 1])
}

/// The form in which two canonical paths compare equal: Windows ignores letter case.
pub fn comparable(path: &str) -> Cow<'_, str> {
    if is_windows(path) { Cow::Owned(crate::base::text::lowercase(path)) } else { Cow::Borrowed(path) }
}

/// The folder that holds `path`; none for a root or a bare name.
pub fn parent(path: &str) -> Option<&str> {
    let (folder, _) = path.rsplit_once('/').filter(|(_, name)| !name.is_empty())?;
    let is_root = folder.is_empty() || (folder.len() == 2 && is_windows(folder));
    Some(&path[..folder.len() + usize::from(is_root)])
}

/// The last part of `path`, or all of a root.
pub fn name(path: &str) -> &str {
    path.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or(path)
}

/// `path`, then each folder above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| parent(path))
}

/// The part of `path` below `folder`; none when it lies elsewhere.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let wanted = comparable(folder);
    let top = ancestors(path).find(|ancestor| comparable(ancestor) == wanted)?;
    Some(path[top.len()..].trim_start_matches('/'))
}
