//! Sorts the line-numbered output of a search by file.

/// Further lines count as the tool's own output, which bounds the memory that one result takes.
const MAX_LINES: usize = 50_000;

/// A run of consecutive lines from one file.
pub(super) struct Hit<'a> {
    /// Empty when the output does not name it.
    pub file: &'a str,
    pub first: u32,
    pub last: u32,
    pub bytes: u64,
}

/// Reads `path:12:text` and `12:text`, and the context lines `path-13-text` and `13-text`.
pub(super) fn hits(output: &str) -> Vec<Hit<'_>> {
    let mut hits: Vec<Hit> = Vec::new();
    for line in output.lines().take(MAX_LINES) {
        let current = hits.last().map_or("", |hit| hit.file);
        let Some((file, number)) = locate(line, current) else { continue };
        let bytes = line.len() as u64 + 1;
        match hits.last_mut() {
            Some(hit) if hit.file == file && hit.last.checked_add(1) == Some(number) => {
                hit.last = number;
                hit.bytes += bytes;
            }
            _ => hits.push(Hit { file, first: number, last: number, bytes }),
        }
    }
    hits
}

fn locate<'a>(line: &'a str, current: &'a str) -> Option<(&'a str, u32)> {
    if let Some(number) =
        leading_number(line, ':').or_else(|| leading_number(line, '-').filter(|_| current.is_empty()))
    {
        return Some(("", number));
    }
    // A dash is common in names, so only the file of the latest hit can own a context line.
    if let Some(number) =
        line.strip_prefix(current).and_then(|rest| leading_number(rest.strip_prefix('-')?, '-'))
    {
        return Some((current, number));
    }
    let name_start = if crate::project::path::is_windows(line) { 2 } else { 0 };
    let colon = name_start + line[name_start..].find(':')?;
    let file =
        Some(&line[..colon]).filter(|file| file.len() < 400 && !file.contains(['\t', '"', '(', '=']))?;
    Some((file, leading_number(&line[colon + 1..], ':')?))
}

fn leading_number(text: &str, separator: char) -> Option<u32> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    text[digits..].starts_with(separator).then(|| text[..digits].parse().ok()).flatten()
}
