//! Sorts the line-numbered output of a search by file.

/// Further lines count as the tool's own output, which bounds the memory that one result takes.
const MAX_LINES: usize = 50_000;
const MAX_NAME_BYTES: usize = 400;
/// In the note that every client leaves where it has shortened an output.
const CUT: &str = "truncated";

/// A run of consecutive lines from one file.
pub(crate) struct Hit<'a> {
    /// Empty when the output does not name it.
    pub file: &'a str,
    pub first: u32,
    pub last: u32,
    pub bytes: u64,
}

/// Reads `path:12:text` and `12:text`, and the context lines `path-13-text` and `13-text`. In an output that
/// starts with `Found`, also `L12: text` and `L13- text` below `File: path`.
///
/// A name is taken only where no reading of the line could make it a part of the file's own text.
pub(crate) fn hits(output: &str) -> Vec<Hit<'_>> {
    let (mut hits, mut follows_cut) = (Vec::<Hit>::new(), false);
    let (has_headings, mut heading) = (output.starts_with("Found "), None);
    for line in output.lines().take(MAX_LINES).filter(|line| !line.is_empty()) {
        heading = line
            .strip_prefix("File: ")
            .filter(|name| has_headings && is_name(name))
            .or(heading.filter(|_| line != "---"));
        let place = match heading {
            Some(file) => line.strip_prefix('L').and_then(line_number).map(|number| (file, number)),
            None => locate(line, hits.last().map_or("", |hit| hit.file)),
        };
        // A client that shortens an output may take it up again in the middle of a line.
        let was_cut = std::mem::replace(&mut follows_cut, place.is_none() && line.contains(CUT));
        let Some((file, number)) = place.filter(|_| !was_cut) else { continue };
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
    if let Some(number) = line_number(line) {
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
    Some((Some(&line[..colon]).filter(|name| is_name(name))?, leading_number(&line[colon + 1..], ':')?))
}

fn is_name(start: &str) -> bool {
    let could_be_context =
        start.match_indices('-').any(|(at, _)| leading_number(&start[at + 1..], '-').is_some());
    start.len() < MAX_NAME_BYTES
        && !could_be_context
        && !start.contains(CUT)
        && !start.contains(|c: char| c.is_control() || matches!(c, '"' | '(' | '='))
}

fn line_number(line: &str) -> Option<u32> {
    leading_number(line, ':').or_else(|| leading_number(line, '-'))
}

fn leading_number(text: &str, separator: char) -> Option<u32> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    text[digits..].starts_with(separator).then(|| text[..digits].parse().ok()).flatten()
}
