//! One line of an event file or a live record, read in place.

/// The fields that measuring needs. A field that is absent is empty.
#[derive(Default)]
pub struct Row<'a> {
    ts: &'a str,
    seq: &'a str,
    rating: &'a str,
    rating_read: &'a str,
    budget_minutes: &'a str,
    parent: &'a str,
    project: &'a str,
    pub id: &'a str,
    pub kind: &'a str,
    pub generation: &'a str,
    pub state: &'a str,
    pub event: &'a str,
    pub capture: &'a str,
}

impl<'a> Row<'a> {
    /// None unless the line is of this version. Unknown fields are passed over.
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut words = line.split_ascii_whitespace();
        (words.next()? == "v1").then_some(())?;
        let mut row = Self::default();
        for word in words {
            let Some(equals) = word.bytes().position(|byte| byte == b'=') else { continue };
            let field = match &word.as_bytes()[..equals] {
                // A second time means that a torn row has run into the next one.
                b"ts" if !row.ts.is_empty() => return None,
                b"ts" => &mut row.ts,
                b"id" => &mut row.id,
                b"row" => &mut row.kind,
                b"gen" => &mut row.generation,
                b"seq" => &mut row.seq,
                b"state" => &mut row.state,
                b"event" => &mut row.event,
                b"parent" => &mut row.parent,
                b"project" => &mut row.project,
                b"capture" => &mut row.capture,
                b"rating" => &mut row.rating,
                b"rating_read" => &mut row.rating_read,
                b"budget_min" => &mut row.budget_minutes,
                _ => continue,
            };
            *field = &word[equals + 1..];
        }
        Some(row)
    }

    /// In Unix milliseconds.
    pub fn at(&self) -> Option<i64> {
        number(self.ts).map(|seconds| seconds as i64 * 1_000)
    }

    pub fn seq(&self) -> Option<u64> {
        number(self.seq)
    }

    pub fn rating(&self) -> Option<f64> {
        rating(self.rating)
    }

    pub fn budget_minutes(&self) -> Option<f64> {
        rating(self.budget_minutes)
    }

    /// Whether the row's title had a rating or a budget that could not be read.
    pub fn is_misread(&self) -> bool {
        self.rating_read == "invalid" || self.budget_minutes == "invalid"
    }

    pub fn parent(&self) -> Option<&'a str> {
        Some(self.parent).filter(|parent| is_value(parent))
    }

    pub fn project(&self) -> Option<&'a str> {
        Some(self.project).filter(|project| is_value(project))
    }
}

/// A rating within range, also one spelled `+3`, `03`, `3.` or `.5`. It is read as JSON, since the standard
/// library's parser would add 12 KB to the compressed wasm.
pub fn rating(text: &str) -> Option<f64> {
    let digits = text.strip_prefix('+').unwrap_or(text).trim_start_matches('0');
    let digits = digits.strip_suffix('.').filter(|whole| !whole.contains('.')).unwrap_or(digits);
    let zero = if digits.starts_with('.') { "0" } else { "" };
    serde_json::from_slice([zero, digits].concat().as_bytes())
        .ok()
        .filter(|rating| (1e-6..=1e9).contains(rating))
}

/// Eleven digits keep every sum of times exact.
fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| text.len() <= 11)
}

/// Whether `text` is a value that a row may hold, and not the mark for an empty one.
pub fn is_value(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._:+@/-".contains(&byte);
    (1..=200).contains(&text.len()) && text != "-" && text.bytes().all(is_allowed)
}

/// `line` without a byte order mark or the space around it.
pub fn bare(line: &str) -> &str {
    line.strip_prefix('\u{feff}').unwrap_or(line).trim_ascii()
}

/// The first line of `text` that holds anything.
pub fn first_line(text: &str) -> Option<&str> {
    text.lines().map(bare).find(|line| !line.is_empty())
}
