//! The one guard against keys and passwords in text that is stored or announced. It knows them by their form.

use std::borrow::Cow;
use std::ops::Range;

/// Stands where a secret was. No rule takes it for one, so masking twice changes nothing.
pub(crate) const MASK: &str = "[masked]";

const KEY_PREFIXES: &str = "sk- sk_live_ sk_test_ rk_live_ whsec_ ghp_ gho_ ghs_ ghu_ github_pat_ glpat- xoxb- xoxp- \
    xapp- hf_ npm_ pypi- AKIA ASIA AIza eyJ";
const PASSWORD_NAMES: &[&str] = &["password", "passwd", "passphrase", "_pass", "_pwd"];
const SECRET_NAMES: &[&str] =
    &["secret", "token", "apikey", "api_key", "api-key", "access_key", "secret_key", "private_key"];
const AROUND_VALUE: [char; 10] = ['"', '\'', '`', ',', '.', ';', '{', '}', '(', ')'];
const PRIVATE_KEY: &str = "PRIVATE KEY-----";

/// What a text is. An id or a path may look random without being a secret.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Prose,
    Id,
}

/// Prose with [`MASK`] in the place of each secret.
pub(crate) fn masked(text: &str) -> Cow<'_, str> {
    masked_as(text, Kind::Prose)
}

pub(crate) fn masked_as(text: &str, kind: Kind) -> Cow<'_, str> {
    let (mut shown, mut end) = (String::new(), 0);
    for secret in find(text, kind) {
        if secret.start > end || shown.is_empty() {
            shown += &text[end..secret.start];
            shown += MASK;
        }
        end = end.max(secret.end);
    }
    if shown.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(shown + &text[end..]) }
}

/// Where the secrets are, in order of their starts. They may overlap.
pub(crate) fn find(text: &str, kind: Kind) -> Vec<Range<usize>> {
    let place = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut add = |secret: Range<usize>| {
        found.insert(found.partition_point(|known| known.start <= secret.start), secret);
    };
    let words: Vec<&str> = text.split_whitespace().collect();
    for (index, word) in words.iter().enumerate() {
        keys_in(word, kind, &mut |key| add(place(key)));
        named_values(&words, index, &mut |value| add(with_quoted_rest(text, place(value))));
    }
    let mut rest = text;
    while let Some((_, body)) = rest.split_once(PRIVATE_KEY) {
        let (key, after) = body.split_once(PRIVATE_KEY).unwrap_or((body, ""));
        add(place(key.split("-----END").next().unwrap_or(key)));
        rest = after;
    }
    found
}

/// A value in quotes may hold spaces.
fn with_quoted_rest(text: &str, value: Range<usize>) -> Range<usize> {
    let quote = text[..value.start].chars().next_back().filter(|quote| matches!(quote, '"' | '\''));
    let line = crate::text::clipped(&text[value.start..], 200).lines().next().unwrap_or_default();
    value.start..quote.and_then(|quote| line.find(quote)).map_or(value.end, |length| value.start + length)
}

fn keys_in<'a>(word: &'a str, kind: Kind, found: &mut dyn FnMut(&'a str)) {
    if word.len() < 16 {
        return;
    }
    let runs = |part: &'a str, joined_by: &'static str| {
        part.split(move |c: char| !c.is_ascii_alphanumeric() && !joined_by.contains(c))
    };
    // The parts of a signed web token are joined by dots.
    for dotted in runs(word, "_-.") {
        if dotted.starts_with("eyJ") && is_key(dotted) {
            found(dotted.trim_end_matches('.'));
        }
    }
    runs(word, "_-").filter(|run| is_key(run)).for_each(&mut *found);
    if kind == Kind::Prose {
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
}

fn has_digit(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
}

/// A key has a long unbroken part, which `sk-learn-2-migration` lacks.
fn is_key(run: &str) -> bool {
    let is_body =
        |part: &str| part.len() >= 16 && (has_digit(part) || part.bytes().any(|b| b.is_ascii_uppercase()));
    run.split(['-', '_']).any(is_body) && KEY_PREFIXES.split(' ').any(|prefix| run.starts_with(prefix))
}

/// Random text switches between capitals, small letters and digits far more often than a name does.
/// A hash has only one case.
fn is_random(run: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    let switches = || run.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    let has = |wanted| run.bytes().any(|byte| class(byte) == wanted);
    run.len() >= 32
        && switches() * 2 >= run.len()
        && has((true, false))
        && has((false, true))
        && has_digit(run)
}

fn bare(word: &str) -> &str {
    word.trim_matches(AROUND_VALUE)
}

/// Whether `word` ends in one of `names`, in any letter case.
fn is_named(word: &str, names: &[&str]) -> bool {
    let word = bare(word).trim_end_matches(['*', '\\']).as_bytes();
    names.iter().any(|name| {
        word.len().checked_sub(name.len()).is_some_and(|at| word[at..].eq_ignore_ascii_case(name.as_bytes()))
    })
}

/// The value that `words[index]` gives or announces: `password=…`, `api_key: …`, `Bearer …`, or a URL's password.
fn named_values<'a>(words: &[&'a str], index: usize, found: &mut dyn FnMut(&'a str)) {
    let word = words[index];
    let following = |distance: usize| words.get(index + distance).copied().unwrap_or_default();
    let previous = index.checked_sub(1).map_or("", |before| words[before]);
    let is_spelled_out = |name: &str| {
        (is_named(name, &["key"]) && is_named(previous, &["api", "access", "secret", "private", "license"]))
            || bare(name).ends_with("_KEY")
    };
    let is_name =
        |name: &str| is_named(name, PASSWORD_NAMES) || is_named(name, SECRET_NAMES) || is_spelled_out(name);
    let value = |given: &'a str| {
        // The first word in quotes may be short.
        let shortest =
            if given.starts_with(['"', '\'']) && !given[1..].contains(['"', '\'']) { 1 } else { 4 };
        Some(bare(given))
            .filter(|value| value.len() >= shortest && !value.starts_with(['$', '<', '*', '[', '=', '>']))
    };
    // After a colon or "is" comes prose as often as a value.
    let odd_value = |given: &'a str| {
        value(given)
            .filter(|value| value.len() >= 6 && has_digit(value) && value.contains(char::is_alphabetic))
    };
    let said_value = |name: &str, given: &'a str| {
        let is_quoted_password = is_named(name, PASSWORD_NAMES) && given.starts_with(['"', '\'']);
        if is_quoted_password { value(given) } else { odd_value(given) }
    };
    for (at, _) in word.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'=' | b':')) {
        let (name, rest) = (&word[..at], &word[at + 1..]);
        // Bounded, so that a long line of minified code is not read again for each sign in it.
        let near = &rest[..rest.floor_char_boundary(4_000)];
        let given = || near.split(['&', ',']).next().unwrap_or(near);
        let secret = match word.as_bytes()[at] {
            b':' if rest.starts_with("//") => {
                let login = near[2..].split('/').next().and_then(|host| host.rsplit_once('@'));
                login.and_then(|(login, _)| value(login.split_once(':')?.1))
            }
            _ if rest.starts_with(':') || !is_name(name) => None,
            b'=' if is_named(name, PASSWORD_NAMES) => value(near),
            b'=' => value(given()),
            _ => said_value(name, if rest.is_empty() { following(1) } else { given() }),
        };
        secret.into_iter().for_each(&mut *found);
    }
    let secret = if word.eq_ignore_ascii_case("bearer") {
        odd_value(following(1))
    } else if word.eq_ignore_ascii_case("basic")
        && is_named(previous.trim_end_matches(':'), &["authorization"])
    {
        value(following(1))
    } else if !is_name(word) || word.ends_with(['.', ',', ';']) {
        None
    } else {
        let is_password = is_named(word, PASSWORD_NAMES);
        // A key is long, where a word that follows "token" in prose is not.
        let told = |given| said_value(word, given).filter(|value| is_password || value.len() >= 16);
        match following(1) {
            "=" | ":=" => value(following(2)),
            "is" | "is:" | "was" | "to" | ":" => told(following(2)),
            // The password for the database is …
            "for" | "of" => (3..7).find(|at| following(*at) == "is").and_then(|at| told(following(at + 1))),
            next => told(next),
        }
    };
    secret.into_iter().for_each(found);
}
