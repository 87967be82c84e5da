//! Finds the JSON objects in a saved output: on lines, indented, in a list, or among lines of a log.

use std::borrow::Cow;

use crate::agents::json::Scanner;

/// Windows PowerShell's `>` writes UTF-16, with a byte order mark.
pub(super) fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        _ => return crate::agents::json::text_of(bytes),
    };
    let units = Vec::from_iter(rest.as_chunks().0.iter().copied().map(unit));
    Cow::Owned(String::from_utf16_lossy(&units))
}

/// Each outermost object in turn, and none in place of one that is cut or damaged.
pub(super) fn objects(text: &str) -> impl Iterator<Item = Option<&str>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let start = &rest[rest.find('{')?..];
            let opening = start[1..].trim_start();
            if !opening.is_empty() && !opening.starts_with('"') {
                rest = &start[1..];
                continue;
            }
            let mut scanner = Scanner::new(start);
            let object = scanner.value();
            rest = &start[object.map_or_else(|| after_damage(start, scanner.position()), str::len)..];
            return Some(object);
        }
    })
}

/// Where to look on after an object that broke at `broken`. A row that begins on that line may be what broke it.
fn after_damage(text: &str, broken: usize) -> usize {
    let (read, unread) = text.as_bytes().split_at(broken.min(text.len()));
    match memchr::memrchr(b'\n', read) {
        Some(newline) => newline + 1,
        None => memchr::memchr(b'\n', unread).map_or(text.len(), |newline| read.len() + newline + 1),
    }
}
