//! The values of a cookie header.

use super::words::{Found, is_among, is_stand_in, start_of};

const ATTRIBUTES: &str = "domain expires max-age path priority samesite";
const LONGEST_NAME: usize = 100;

/// Finds the values in the `a=1; b=2` that `text` starts with. Returns the last pair, if there is any.
pub(super) fn find<'a>(text: &'a str, found: Found) -> Option<&'a str> {
    let (mut rest, mut last) = (text.trim_start_matches([' ', '\\', '"', '\'']), None);
    while let Some((name, tail)) = split_name(rest) {
        let ends = |c: char| c.is_whitespace() || matches!(c, ';' | '"' | '\'' | '`' | '\\');
        let tail = tail.strip_prefix('"').unwrap_or(tail);
        let (value, after) = tail.split_at(tail.find(ends).unwrap_or(tail.len()));
        let has_content = value.contains(char::is_alphanumeric) && !value.starts_with(['{', ',', ')']);
        if has_content && !is_stand_in(value) && !is_among(ATTRIBUTES, name) {
            found(value);
        }
        last = Some(&rest[..rest.len() - after.len()]);
        let Some(next) = after.trim_start_matches('"').strip_prefix(';') else { break };
        rest = next.trim_start_matches(' ');
    }
    last
}

/// A cookie's name, and what follows its `=`.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let length =
        start_of(text, LONGEST_NAME).find(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c))?;
    let tail = text[length..].strip_prefix('=')?;
    // Base64 may end in `=`.
    (length > 0 && tail.starts_with(|c: char| c != '=' && !c.is_whitespace()))
        .then_some((&text[..length], tail))
}
