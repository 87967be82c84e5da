//! Keys, which need no name beside them: they have a vendor's prefix, or are long and random.

use super::Kind;
use super::words::{Found, has_digit, offset_in};

const PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xapp-",
    "AIza",
    "eyJ",
];
/// Folders start with these too, and go on with a hash or a few words.
const PACKAGE_PREFIXES: &[&str] = &["hf_", "npm_", "pypi-"];
const AMAZON_PREFIXES: &[&str] = &["AKIA", "ASIA"];
const SHORTEST_BODY: usize = 16;
const SHORTEST_PACKAGE_BODY: usize = 30;
const SHORTEST_RANDOM: usize = 32;

/// Whether `text` has an unbroken part as long as a key's.
pub(super) fn has_body(text: &str) -> bool {
    let mut rest = text.as_bytes();
    // Searching each stretch from its end leaves most bytes unread.
    while let Some(stretch) = rest.first_chunk::<SHORTEST_BODY>() {
        let Some(gap) = stretch.iter().rposition(|byte| !byte.is_ascii_alphanumeric()) else { return true };
        rest = &rest[gap + 1..];
    }
    false
}

pub(super) fn find(word: &str, kind: Kind, found: Found) {
    if word.len() < SHORTEST_BODY {
        return;
    }
    // The parts of a signed web token are joined by dots.
    if word.contains("eyJ") {
        for token in runs(word, "_-.").filter_map(key_in).filter(|key| key.starts_with("eyJ")) {
            found(token.trim_end_matches('.'));
        }
    }
    runs(word, "_-").filter(|run| run.len() >= SHORTEST_BODY).filter_map(key_in).for_each(&mut *found);
    match kind {
        Kind::Prose => random_in_prose(word, found),
        Kind::Name => runs(word, "").filter(|run| is_random(run)).for_each(found),
        Kind::Id => {}
    }
}

fn runs<'a>(text: &'a str, joined_by: &'static str) -> impl Iterator<Item = &'a str> {
    text.split(move |c: char| {
        !c.is_ascii_alphanumeric() && !joined_by.bytes().any(|joint| char::from(joint) == c)
    })
}

/// The end of `run` from a prefix on, as in `rotate-ghp_…`. A long unbroken part must follow, which
/// `sk-learn-2-migration` lacks.
fn key_in(run: &str) -> Option<&str> {
    let is_body = |part: &&str| part.len() >= SHORTEST_BODY && (has_digit(part) || has_capital(part));
    let body = run.rsplit(['-', '_']).find(is_body)?;
    let parts = run[..offset_in(run, body) + body.len()].split(['-', '_']);
    parts.map(|part| &run[offset_in(run, part)..]).find(|rest| starts_as_key(rest))
}

fn starts_as_key(text: &str) -> bool {
    let past = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| text.strip_prefix(prefix));
    let is_capitals = |body: &str| !body.bytes().any(|byte| byte.is_ascii_lowercase());
    let body_past = |prefixes| runs(past(prefixes)?, "").next();
    past(PREFIXES).is_some()
        || body_past(PACKAGE_PREFIXES)
            .is_some_and(|body| body.len() >= SHORTEST_PACKAGE_BODY && has_capital(body))
        || body_past(AMAZON_PREFIXES).is_some_and(|body| body.len() >= 12 && is_capitals(body))
}

fn random_in_prose(word: &str, found: Found) {
    // A link's path names a document, however random it looks. A webhook's is its password.
    let site = word.split('/').next().filter(|site| !site.contains(['@', '=']));
    let has_site = word.contains("://") || site.is_some_and(|site| site.ends_with(".com"));
    let is_link = has_site && !word.contains("hook") && !word.contains("/bot");
    let part = if is_link { word.split_once('?').map_or("", |(_, query)| query) } else { word };
    // Google Drive names a document in the query.
    let is_drive = is_link && word.contains(".google.com/") && part.starts_with("id=");
    let part = if is_drive { part.split_once('&').map_or("", |(_, rest)| rest) } else { part };
    let mut random = runs(part, "_-").filter(|run| is_random(run)).peekable();
    // Base64 has slashes, but so has the path before a random name.
    let base64 = random.peek().is_none().then(|| runs(part, "+/").filter(|run| is_random(run)));
    random.chain(base64.into_iter().flatten()).for_each(found);
}

fn has_capital(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Random text switches between capitals, small letters and digits far more often than a name does.
/// A hash has only one case.
fn is_random(run: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    let switches = || run.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    run.len() >= SHORTEST_RANDOM
        && switches() * 2 >= run.len()
        && has_capital(run)
        && run.bytes().any(|byte| byte.is_ascii_lowercase())
        && has_digit(run)
}
