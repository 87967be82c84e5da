//! What a record must not hold, recognised by its form.

use super::listed;

const MOST_LINES: usize = 8;
const KEY_PREFIXES: &str = "sk- sk_live_ sk_test_ rk_live_ ghp_ gho_ ghs_ ghu_ github_pat_ glpat- xoxb- xoxp- hf_ npm_ AKIA ASIA AIza eyJ";
const SECRET_NAMES: &str =
    "password passwd secret token apikey api_key api-key access_key secret_key private_key";
const TOKEN_KINDS: &str = "input output cache cached prompt completion reasoning thinking total context";

/// Marks in lower case, separated by `|`. One that starts with a line break must start a line.
const MARKS: [(&str, &str); 4] = [
    ("a secret", "private key-----|authorization: basic "),
    (
        "reasoning",
        "<thinking>|<think>|<reasoning>|\nthinking:|\nreasoning:|\nchain of thought:|\nlet me think",
    ),
    (
        "a transcript or prompt",
        "\"role\":|\"type\":\"assistant\"|\"type\":\"user\"|\"tool_use_id\"|im_start|<system-reminder>|\
         \nsystem prompt:|\nassistant:|\nhuman:| assistant: ",
    ),
    (
        "raw output",
        "traceback (most recent call last)|' panicked at |) panicked at |stack backtrace:|\nerror[e|\nnpm err!|\
         \ndiff --git |\n@@ -|\ntest result: |\nexception in thread|\nstdout:|\nstderr:|\n$ ",
    ),
];

/// What `text` holds that it must not. An id may look random without being a secret.
pub(super) fn forbidden(text: &str, is_id: bool) -> Option<&'static str> {
    let lower = text.to_ascii_lowercase();
    let mut lines = String::new();
    for line in lower.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        lines.push('\n');
        lines.push_str(line);
    }
    let words: Vec<&str> = lower.split_whitespace().collect();
    let mut runs = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    if runs.any(|run| is_key(run) || (!is_id && is_random(run))) || names_a_secret(&words) {
        return Some("a secret");
    }
    if let Some((found, _)) =
        MARKS.iter().find(|(_, marks)| marks.split('|').any(|mark| lines.contains(mark)))
    {
        return Some(found);
    }
    if counts_tokens(&lower) {
        return Some("a token count");
    }
    (lines.split('\n').count() > MOST_LINES + 1 || lines.split('\n').any(is_stack_frame))
        .then_some("raw output")
}

fn has_digit(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
}

/// A key has a long unbroken part, which `sk-learn-2-migration` lacks.
fn is_key(run: &str) -> bool {
    let is_body =
        |part: &str| part.len() >= 16 && (has_digit(part) || part.bytes().any(|b| b.is_ascii_uppercase()));
    KEY_PREFIXES.split(' ').any(|prefix| run.starts_with(prefix)) && run.split(['-', '_']).any(is_body)
}

/// Random text switches between capitals, small letters and digits far more often than a name does.
/// A hash has only one case.
fn is_random(run: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    let switches = run.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    let has = |wanted| run.bytes().any(|byte| class(byte) == wanted);
    run.len() >= 32 && switches * 2 >= run.len() && has((true, false)) && has((false, true)) && has_digit(run)
}

/// `password=…`, `api_key: …`, `Bearer …`, or a URL with a password.
fn names_a_secret(words: &[&str]) -> bool {
    fn bare(word: &str) -> &str {
        word.trim_matches(['"', '\'', '`', ',', '.', ';', '{', '}', '(', ')'])
    }
    let is_name = |word: &str| SECRET_NAMES.split(' ').any(|name| bare(word).ends_with(name));
    let is_value = |word: &str| bare(word).len() >= 4 && !bare(word).starts_with(['$', '<', '*', '[']);
    // After a colon or "is" comes prose as often as a value.
    let is_odd_value = |word: &str| {
        is_value(word) && bare(word).len() >= 6 && has_digit(word) && word.contains(char::is_alphabetic)
    };
    words.iter().enumerate().any(|(index, word)| {
        let following = |distance: usize| words.get(index + distance).copied().unwrap_or_default();
        let host = word.split_once("://").and_then(|(_, rest)| rest.split('/').next());
        let login = host.and_then(|host| host.split_once('@')).and_then(|(login, _)| login.split_once(':'));
        login.is_some_and(|(_, password)| is_value(password))
            || (*word == "bearer" && is_odd_value(following(1)))
            || (is_name(word) && following(1) == "=" && is_value(following(2)))
            || (bare(word) == "password" && following(1) == "is" && is_odd_value(following(2)))
            || word.match_indices(['=', ':']).any(|(at, sign)| {
                let value = &word[at + 1..];
                is_name(&word[..at])
                    && match sign {
                        "=" => is_value(value),
                        _ if value.is_empty() => is_odd_value(following(1)),
                        _ => !value.starts_with(':') && is_odd_value(value),
                    }
            })
    })
}

/// `12k tokens`, `1,200 input tokens`, `input_tokens: 950` or `token usage was 48000`.
fn counts_tokens(lower: &str) -> bool {
    let parts = lower.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | ',' | '-'));
    let words: Vec<&str> = parts.filter(|word| !word.is_empty()).collect();
    let is_count = |word: &&str| {
        let digits = word.trim_end_matches(['k', 'm']);
        word.len() > 1
            && has_digit(digits)
            && digits.bytes().all(|b| b.is_ascii_digit() || b == b'.' || b == b',')
    };
    words.iter().enumerate().any(|(index, word)| {
        let mut before = words[..index]
            .iter()
            .rev()
            .filter(|word| !listed(TOKEN_KINDS, word) && !listed("k thousand million", word));
        let after = &words[index + 1..];
        let figure = after.iter().find(|word| !listed("used spent usage count total is was of about", word));
        let is_followed = figure.is_some_and(|word| is_count(&word.trim_end_matches(['.', ','])));
        let is_preceded = before.next().is_some_and(|word| is_count(word) && !word.ends_with(['.', ',']));
        match word.trim_end_matches(['.', ',']) {
            "tokens" if word.len() == 6 && is_followed => true,
            "tokens" | "tok" => is_preceded,
            "token" => is_followed && after.first().is_some_and(|word| listed("usage count total", word)),
            _ => false,
        }
    })
}

/// `at run (app.js:10:5)` or `at app.Main.run(Main.java:10)`.
fn is_stack_frame(line: &str) -> bool {
    let place = line.strip_prefix("at ").and_then(|frame| frame.strip_suffix(')')?.rsplit_once(':'));
    place.is_some_and(|(_, number)| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
        && line.contains('.')
}
