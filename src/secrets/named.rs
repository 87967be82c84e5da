//! Values that their name gives away: `password=…`, `api_key: …`, `Bearer …`, or a URL's password.

use super::words::{Found, QUOTES, Word, has_digit, is_among, is_stand_in, offset_in, start_of};
use super::{Kind, cookies};

const PASSWORD_NAMES: &[&str] = &["password", "passwd", "passphrase", "_pass", "_pwd"];
const SECRET_NAMES: &[&str] = &[
    "secret",
    "token",
    "apikey",
    "api_key",
    "api-key",
    "access_key",
    "secret_key",
    "private_key",
    "sessid",
    "jsessionid",
    "connect.sid",
];
const COOKIE_NAMES: &[&str] = &["cookie", "cookies"];
const AROUND_VALUE: [char; 10] = ['"', '\'', '`', ',', '.', ';', '{', '}', '(', ')'];
/// What follows a password's name and a colon in code or in a sentence, and is no value.
const DESCRIPTIONS: &str = "bool boolean buffer bytes char false none null number object option optional secretstr \
    secretstring string symbol text true undefined unknown varchar your this that same from when must should will \
    used uses needed needs required missing empty unset invalid incorrect wrong correct changed hidden masked redacted \
    read write only command variable";
/// A value is judged by this many bytes, so that a long line of minified code is not read again for each sign in it.
const JUDGED_BYTES: usize = 256;

/// The values that follow a `=` or a `:` in `word`. `done` is how far into the text long values have been found.
pub(super) fn after_signs(word: Word, kind: Kind, done: &mut usize, found: Found) {
    for at in memchr::memchr2_iter(b'=', b':', word.text.as_bytes()) {
        let (name, rest) = (&word.text[..at], &word.text[at + 1..]);
        if word.end_of(name) < *done {
            continue;
        }
        if is_named(name, COOKIE_NAMES)
            && let Some(last) = cookies::find(word.onward_from(rest), found)
        {
            *done = word.end_of(last);
            continue;
        }
        let near = start_of(rest, JUDGED_BYTES);
        let given = || near.split(['&', ',']).next().unwrap_or(near);
        let secret = match word.text.as_bytes()[at] {
            b':' if rest.starts_with("//") => password_of_url(name, &near[2..]),
            _ if rest.starts_with(':') || !is_name(name, word) => None,
            b'=' if is_named(name, PASSWORD_NAMES) => value(near),
            b'=' => value(given()),
            _ if !rest.is_empty() => said_value(name, given()),
            _ if kind != Kind::Prose => None,
            _ => said_value(name, word.following(1)).or_else(|| value_of_setting(name, word)),
        };
        let Some(mut secret) = secret else { continue };
        if near.len() < rest.len() && near.trim_end_matches(AROUND_VALUE).ends_with(secret) {
            let tail = &rest[near.len()..];
            let length = near.len() + tail.find(['&', ',', '"', '\'']).unwrap_or(tail.len());
            secret = &rest[offset_in(rest, secret)..length];
            *done = word.end_of(secret);
        }
        found(word.with_quoted_rest(secret));
    }
}

/// The value that `word` announces, as in "the password is …".
pub(super) fn after_name(word: Word, found: Found) {
    let (name, following) = (word.text, |distance| word.following(distance));
    let secret = if name.eq_ignore_ascii_case("bearer") {
        odd_value(following(1))
    } else if name.eq_ignore_ascii_case("basic")
        && is_named(word.previous.trim_end_matches(':'), &["authorization"])
    {
        value(following(1))
    } else if !is_name(name, word) || name.ends_with(['.', ',', ';']) {
        None
    } else {
        let is_password = is_named(name, PASSWORD_NAMES);
        // A key is long, where a word that follows "token" in prose is not.
        let told = |given| said_value(name, given).filter(|value| is_password || value.len() >= 16);
        match following(1) {
            // In code a cookie is given a variable's value far more often than its own.
            "=" if is_named(name, COOKIE_NAMES) => {
                cookies::find(word.onward_from(following(2)), found);
                None
            }
            "=" | ":=" => value(following(2)),
            "is" | "is:" | "was" | "to" | ":" => told(following(2)),
            // The password for the database is …
            "for" | "of" => (3..7).find(|at| following(*at) == "is").and_then(|at| told(following(at + 1))),
            next if next.starts_with('-') => None,
            next => told(next),
        }
    };
    if let Some(secret) = secret {
        found(word.with_quoted_rest(secret));
    }
}

fn is_named(text: &str, names: &[&str]) -> bool {
    ends_in(ending_of(text), names)
}

/// Whether `text` ends in one of `names`, in any letter case.
fn ends_in(text: &str, names: &[&str]) -> bool {
    let text = text.as_bytes();
    names.iter().any(|name| {
        text.len().checked_sub(name.len()).is_some_and(|at| text[at..].eq_ignore_ascii_case(name.as_bytes()))
    })
}

/// The last few bytes of a name, without the quotes and marks that close it.
fn ending_of(name: &str) -> &str {
    let end = &name[name.ceil_char_boundary(name.len().saturating_sub(64))..];
    end.trim_end_matches(AROUND_VALUE).trim_end_matches(['*', '\\'])
}

/// Whether `name`, which is `word` or its start, names a secret.
fn is_name(name: &str, word: Word) -> bool {
    let name = ending_of(name);
    ends_in(name, PASSWORD_NAMES)
        || ends_in(name, SECRET_NAMES)
        || (ends_in(name, &["cookie"]) && word.following(1) != ":")
        || name.ends_with("_KEY")
        || (ends_in(name, &["key"])
            && is_named(word.previous, &["api", "access", "secret", "private", "license"]))
}

fn value(given: &str) -> Option<&str> {
    // The first word in quotes may be short.
    let shortest = if given.starts_with(QUOTES) && !given[1..].contains(QUOTES) { 1 } else { 4 };
    Some(given.trim_matches(AROUND_VALUE)).filter(|value| value.len() >= shortest && !is_stand_in(value))
}

/// After a colon or "is" comes prose as often as a value.
fn odd_value(given: &str) -> Option<&str> {
    value(given).filter(|value| value.len() >= 6 && has_digit(value) && value.contains(char::is_alphabetic))
}

fn said_value<'a>(name: &str, given: &'a str) -> Option<&'a str> {
    if is_named(name, PASSWORD_NAMES) && given.starts_with(QUOTES) { value(given) } else { odd_value(given) }
}

/// The plain word in `DB_PASSWORD: word`. After a name that is not a variable's, it must end its line or sentence.
fn value_of_setting<'a>(name: &str, word: Word<'a>) -> Option<&'a str> {
    let (name, next) = (ending_of(name), word.following(1));
    // Inside JSON a line ends in a backslash and an `n`.
    let given = next.split("\\n").next()?;
    let last_part = name.rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
    let (is_password, is_compound) = (ends_in(name, PASSWORD_NAMES), name.contains(['_', '-']));
    let is_variable = !last_part.contains(char::is_lowercase);
    let is_last = given.len() < next.len() || word.is_line_end(given) || given.ends_with(['.', '`']);
    let is_setting = match is_password {
        true => is_variable || ((is_compound || is_last) && !given.ends_with(',')),
        false => is_variable && is_compound && ends_in(name, SECRET_NAMES),
    };
    // A name that a bracket closes is being talked about.
    let is_given = !word.text.ends_with("):") && !word.is_line_end(word.text);
    let is_code = |value: &str| {
        given.ends_with(';')
            || given.contains(['(', '{', '[', '<', '|'])
            || word.following(2) == "="
            || value.contains(['.', ':'])
            || value.starts_with(['&', '/'])
            || value.starts_with("0x")
    };
    // As in `password: hashedPassword` and `ACCESS_TOKEN: "access_token"`.
    let repeats_name = |value: &str| ends_in(value, &[last_part]) && !(is_variable && value == "password");
    value(given).filter(|value| {
        is_setting
            && is_given
            && value.is_ascii()
            && value.contains(|c: char| c.is_alphabetic() || (is_password && c.is_ascii_digit()))
            && !(is_code(value)
                || repeats_name(value)
                || is_among(DESCRIPTIONS, value.trim_end_matches(['?', '!'])))
    })
}

/// The password in what follows a URL's `//`. It may hold a `/` or an `@` that was not escaped.
fn password_of_url<'a>(scheme: &str, address: &'a str) -> Option<&'a str> {
    let address = address.split(['"', '\'', '`']).next()?.split("\\n").next()?;
    let (user, rest) = address.split_once(':').filter(|(user, _)| !user.contains(['/', '[']))?;
    let is_web = is_named(scheme, &["http", "https", "ws", "wss"]);
    let (head, _) = rest.split_once(['/', '?', '#']).unwrap_or((rest, ""));
    let is_port = head.parse::<u16>().is_ok() || head.eq_ignore_ascii_case("port");
    let before_query = rest.split('?').next()?;
    // A web address has an `@` in its path more often than a number starts its password.
    let (password, host) = match (is_web, is_port) {
        (true, true) => return None,
        (true, false) => head.rsplit_once('@').or_else(|| rest.split_once('@'))?,
        (false, true) => before_query.rsplit_once('@')?,
        (false, false) => before_query.rsplit_once('@').or_else(|| rest.split_once('@'))?,
    };
    let is_other_address = password.contains("://") || host.starts_with("sha256:") || user.contains('?');
    Some(password).filter(|password| {
        !password.is_empty() && !is_other_address && !is_stand_in(password) && !password.starts_with('{')
    })
}
