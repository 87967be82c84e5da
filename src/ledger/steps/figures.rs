//! Numbers as reports write them. All take text that `plain` has been over.

/// The decimal that `text` starts with, after any `~`, in thousandths; and the text that follows it.
fn decimal(text: &str) -> Option<(u64, &str)> {
    let mut rest = text.trim_start_matches(['~', '≈', ' ']);
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let length = digits(rest);
    let mut value = rest[..length].parse::<u64>().ok()?.checked_mul(1_000)?;
    rest = &rest[length..];
    while let Some(group) = rest.strip_prefix([',', '_', ' ', '\'', '’']).filter(|group| digits(group) == 3)
    {
        value = value.checked_add(group[..3].parse().ok()?)?.checked_mul(1_000)?;
        rest = &group[3..];
    }
    if let Some(fraction) = rest.strip_prefix('.') {
        let length = digits(fraction);
        for (digit, weight) in fraction[..length].bytes().zip([100, 10, 1]) {
            value = value.checked_add(u64::from(digit - b'0') * weight)?;
        }
        rest = &fraction[length..];
    }
    Some((value, rest.trim_start()))
}

/// A whole count such as `2`, `~77,900` or `~1.5k`, perhaps with a remark after it.
pub(super) fn count(text: &str) -> Option<u64> {
    let (thousandths, rest) = decimal(text)?;
    let is_end = |rest: &str| rest.is_empty() || rest.starts_with(['(', '[']) || rest.starts_with("tok");
    match rest.split_at_checked(1) {
        Some(("k", rest)) if is_end(rest.trim_start()) => Some(thousandths),
        Some(("m", rest)) if is_end(rest.trim_start()) => thousandths.checked_mul(1_000),
        // `1.000` may be one or a thousand.
        _ => (is_end(rest) && thousandths % 1_000 == 0 && !text.contains(".000"))
            .then_some(thousandths / 1_000),
    }
}

/// A share such as `~36%`, to the nearest percent.
pub(super) fn percent(text: &str) -> Option<u64> {
    let (thousandths, rest) = decimal(text)?;
    (rest.is_empty() || rest.starts_with('%')).then_some(thousandths.saturating_add(500) / 1_000)
}

/// The first number in `text` that is a percentage below 0 or above 100, without its percent sign.
pub(super) fn impossible_percentage(text: &str) -> Option<&str> {
    let signs = text.match_indices('%').chain(text.match_indices("percent"));
    signs.map(|(at, _)| text[..at].trim_end()).find_map(|head| {
        let digits =
            &head[head.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',').len()..];
        let digits = digits.trim_start_matches(['.', ',']);
        let lead = &head[..head.len() - digits.len()];
        // A hyphen after a word or a figure, as in 30-40%, is no minus.
        let before_minus =
            lead.strip_suffix(['-', '−']).filter(|rest| rest.is_empty() || rest.ends_with([' ', '~', '(']));
        let thousandths = decimal(digits).map_or(u64::MAX, |(value, _)| value);
        let most = if before_minus.is_some() { 0 } else { 100_000 };
        let is_fraction = lead.ends_with('.') && !lead[..lead.len() - 1].ends_with(char::is_alphanumeric);
        (!digits.is_empty() && !is_fraction && thousandths > most)
            .then(|| &head[before_minus.unwrap_or(lead).len()..])
    })
}

/// The milliseconds in a span such as `0.7s`, `~5m`, `2m 10s` or `210257 ms`.
pub(super) fn milliseconds(text: &str) -> Option<u32> {
    let (mut total, mut rest) = (None, text);
    while let Some((thousandths, unit)) = decimal(rest) {
        rest = unit.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let scale = match unit.as_bytes() {
            [b'm', b's', ..] | [b'm', b'i', b'l', ..] => 1,
            [b's', ..] => 1_000,
            [b'm', ..] => 60_000,
            [b'h', ..] => 3_600_000,
            _ => return None,
        };
        total =
            Some(total.unwrap_or(0) + thousandths.checked_mul(scale)? / 1_000).filter(|&sum| sum < 1 << 32);
        total?;
    }
    total.map(|total| total as u32)
}

/// The figure that stands before the first `word`, back to the last `|`, `(`, `:` or `, `.
pub(super) fn before<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let head = text.split_once(word)?.0;
    let head = head.rsplit(['|', '(', ':', ';']).next()?;
    let start = head.as_bytes().windows(2).rposition(|pair| pair == b", ").map_or(0, |at| at + 2);
    Some(head[start..].trim())
}
