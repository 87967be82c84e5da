//! Figures and foreign text, made fit for a terminal line.

use unicode_width::UnicodeWidthChar;

/// A token count in about three digits: `950`, `1.1k`, `167k`, `1.2M`.
pub fn tokens(count: f64) -> String {
    let tenths = |value: f64| (value * 10.0).round() / 10.0;
    if count < 999.5 {
        format!("{}", count.round())
    } else if count < 9_950.0 {
        format!("{:.1}k", tenths(count / 1e3))
    } else if count < 999_500.0 {
        format!("{}k", (count / 1e3).round())
    } else {
        format!("{:.1}M", tenths(count / 1e6))
    }
}

/// US dollars, with enough digits that a small amount does not read as nothing.
pub fn dollars(amount: f64) -> String {
    let sign = if amount < 0.0 { "-" } else { "" };
    match amount.abs() {
        size if size == 0.0 || size >= 0.1 => format!("{sign}${size:.2}"),
        size if size >= 0.001 => format!("{sign}${size:.3}"),
        _ => "<$0.001".to_owned(),
    }
}

/// Dollars, or the word `unknown`.
pub fn dollars_or_unknown(amount: Option<f64>) -> String {
    amount.map_or_else(|| "unknown".to_owned(), dollars)
}

/// A fraction as a whole percentage, rounded down.
pub fn percent(fraction: f64) -> u64 {
    // The margin keeps a sum such as 0.98999… from losing a point.
    (fraction * 100.0 + 1e-9) as u64
}

/// A share of a whole: `44%` or `<1%`.
pub fn share(fraction: f64) -> String {
    match 100.0 * fraction {
        ..0.5 => "<1%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

/// A span in its two largest units at most: `45s`, `12m`, `3h 5m`, `2d`.
pub fn duration(seconds: u64) -> String {
    match seconds {
        0..60 => format!("{seconds}s"),
        60..3_600 => format!("{}m", seconds / 60),
        3_600..86_400 if seconds % 3_600 < 60 => format!("{}h", seconds / 3_600),
        3_600..86_400 => format!("{}h {}m", seconds / 3_600, seconds % 3_600 / 60),
        _ => format!("{}d", seconds / 86_400),
    }
}

/// A whole count for a person to read, with its thousands set apart: `19,981`.
pub fn count(count: u64) -> String {
    match count {
        0..1_000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1_000), count % 1_000),
    }
}

/// A count with its noun: `1 call`, `2,000 calls`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", self::count(count), if count == 1 { "" } else { "s" })
}

/// `a, b and c`, with `conjunction` before the last.
pub(crate) fn listed(names: &[&str], conjunction: &str) -> String {
    match names {
        [] | [_] => names.concat(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// `text` without anything that a terminal would obey: controls, line breaks and direction marks.
pub fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if steers(c) { '?' } else { c }).collect()
}

/// A [`printable`] text of several lines, which stay lines.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(&line.replace('\t', "    "))).collect::<Vec<_>>().join("\n")
}

/// The columns that `text` takes in a terminal.
pub fn width(text: &str) -> usize {
    text.chars().map(|c| c.width().unwrap_or(0)).sum()
}

/// `text` within `columns`, ending in `mark` (one column wide) if it was cut.
pub fn fitted(text: &str, columns: usize, mark: char) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= columns
    };
    text.chars().take_while(fits).chain([mark]).collect()
}

/// The first `limit` characters of `text`.
pub fn clipped(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}

/// `one == other`, for a hot path where both are often empty. An empty text may lie at no real address, and with AVX-512
/// the C library then takes a hundred times as long to compare it.
pub(crate) fn is_same(one: &str, other: &str) -> bool {
    if one.is_empty() { other.is_empty() } else { one == other }
}

/// `text` in lower case. The wasm borrows its host's Unicode tables, which saves 7 KB compressed.
pub(crate) fn lowercase(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    #[cfg(target_arch = "wasm32")]
    return js_sys::JsString::from(text).to_lower_case().into();
    #[cfg(not(target_arch = "wasm32"))]
    text.to_lowercase()
}
