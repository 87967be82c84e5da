//! The one guard against keys and passwords in text that is stored or announced. It knows them by their form.
//!
//! A text is read once, word by word, and no rule looks further than a fixed distance for what it may not find.

mod commands;
mod cookies;
mod keys;
mod named;
mod words;

use std::borrow::Cow;
use std::ops::Range;

use crate::base::order::sorted;
use commands::Command;

/// Stands where a secret was. No rule takes it for one, so masking twice changes nothing.
pub(crate) const MASK: &str = "[masked]";

const PRIVATE_KEY: &str = "PRIVATE KEY-----";

/// What a text is, which decides how much of it may look random without being a secret.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// Sentences, commands and code.
    Prose,
    /// A label such as a branch or a path. Only an unbroken random part counts as a key.
    Name,
    /// What something is found by, which may be random throughout.
    Id,
}

/// Prose with [`MASK`] in the place of each secret.
pub(crate) fn masked(text: &str) -> Cow<'_, str> {
    masked_as(text, Kind::Prose)
}

pub(crate) fn masked_as(text: &str, kind: Kind) -> Cow<'_, str> {
    let secrets = find(text, kind);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut shown, mut end) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        if secret.start > end || shown.is_empty() {
            shown += &text[end..secret.start];
            shown += MASK;
        }
        end = end.max(secret.end);
    }
    Cow::Owned(shown + &text[end..])
}

/// Where the secrets are, in order of their starts. They may overlap.
pub(crate) fn find(text: &str, kind: Kind) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // Nearly every name of a transcript ends here.
    if kind != Kind::Prose && !keys::has_body(text) && memchr::memchr2(b'=', b':', text.as_bytes()).is_none()
    {
        return found;
    }
    let add = &mut |secret: &str| {
        let start = words::offset_in(text, secret);
        found.push(start..start + secret.len());
    };
    let (mut command, mut done) = (Command::default(), 0);
    for word in words::of(text) {
        keys::find(word.text, kind, add);
        named::after_signs(word, kind, &mut done, add);
        if kind == Kind::Prose {
            named::after_name(word, add);
            command.read(word, add);
        }
    }
    let mut rest = text;
    // Nearly every text lacks it, which `contains` finds out far sooner than a split.
    while let Some((_, body)) = rest.contains(PRIVATE_KEY).then(|| rest.split_once(PRIVATE_KEY)).flatten() {
        let (key, after) = body.split_once(PRIVATE_KEY).unwrap_or((body, ""));
        add(key.split("-----END").next().unwrap_or(key));
        rest = after;
    }
    sorted(found, |one, other| one.start.cmp(&other.start))
}
