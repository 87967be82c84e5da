//! Text on its way into and out of a table's cell.

/// Past this many, the rest of a line is one cell: a cell takes many times the memory of its pipe.
const MOST_CELLS: usize = 1_000;

/// `text` on one line that Markdown shows as it is: it cannot end a cell, or start a row or a heading.
pub fn escape_cell(text: &str) -> String {
    let can_strike = text.matches('~').nth(1).is_some();
    let mut cell = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | '<' | '&' => true,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '#' | '>' => before.is_empty(),
            '~' => can_strike,
            _ => false,
        };
        let would_be_trimmed = c.is_whitespace() && (before.is_empty() || after.is_empty());
        let steers = c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c == '\n' {
            cell.push_str("<br>");
        } else if c == '|' || steers || would_be_trimmed {
            // Not `\|`: the protocol's own validator splits a row at every pipe.
            cell.push_str(&format!("&#{};", u32::from(c)));
        } else {
            cell.extend(is_markup.then_some('\\'));
            cell.push(c);
        }
    }
    cell
}

/// The text that a cell stands for. Undoes [`escape_cell`], and reads `\|` as a pipe.
pub fn unescape_cell(cell: &str) -> String {
    let mut text = String::with_capacity(cell.len());
    let mut rest = cell;
    while let Some(first) = rest.chars().next() {
        let (c, length) = escape_at(rest).unwrap_or((first, first.len_utf8()));
        text.push(c);
        rest = &rest[length..];
    }
    text
}

/// The character that `text` starts by escaping, and the escape's length.
fn escape_at(text: &str) -> Option<(char, usize)> {
    match text.as_bytes() {
        [b'\\', next, ..] if next.is_ascii_punctuation() => Some((char::from(*next), 2)),
        [b'<', b'b', b'r', b'>', ..] => Some(('\n', 4)),
        [b'&', b'#', rest @ ..] => {
            let digits = rest.iter().take(8).position(|&byte| byte == b';')?;
            Some((char::from_u32(text[2..2 + digits].parse().ok()?)?, digits + 3))
        }
        _ => None,
    }
}

/// The unescaped cells of a table's line, with or without its outer pipes.
pub(super) fn split(line: &str) -> Vec<String> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    let (mut cells, mut start, mut escaped) = (Vec::new(), 0, false);
    for (at, byte) in line.bytes().enumerate() {
        if byte == b'|' && !escaped && cells.len() < MOST_CELLS {
            cells.push(unescape_cell(line[start..at].trim()));
            start = at + 1;
        }
        escaped = byte == b'\\' && !escaped;
    }
    if start < line.len() {
        cells.push(unescape_cell(line[start..].trim()));
    }
    cells
}

/// `text` as it is compared: in lower case, with single spaces, and without emphasis or code marks.
pub(super) fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_whitespace() {
            plain.extend((!plain.is_empty() && !plain.ends_with(' ')).then_some(' '));
        } else if !matches!(c, '*' | '`') {
            plain.push(c.to_ascii_lowercase());
        }
    }
    plain.truncate(plain.trim_end().len());
    plain
}

/// Whether `text` is one of the ways to write that there is nothing.
pub(super) fn is_blank(text: &str) -> bool {
    let word = text.trim_matches(|c| matches!(c, '~' | '`' | '*' | '_' | '(' | ')' | '.' | ' '));
    ["", "—", "–", "-", "--", "?", "n/a", "none", "null"].iter().any(|blank| word.eq_ignore_ascii_case(blank))
}

/// Whether `text` holds any of `phrases`.
pub(super) fn mentions(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}
