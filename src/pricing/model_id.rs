//! One spelling for the many that clouds and relays give a model.

const DOTTED_PREFIXES: [&str; 12] =
    ["global", "us", "us-gov", "eu", "apac", "jp", "au", "ca", "anthropic", "openai", "zai", "moonshotai"];
const CLAUDE_FAMILIES: [&str; 5] = ["opus", "sonnet", "haiku", "fable", "mythos"];

/// The id without region, vendor, date, revision or window size, in lower case and with `-` for `.`.
pub fn canonical_id(model: &str) -> String {
    let lower = crate::text::lowercase(model.trim());
    let mut id = lower.rsplit('/').next().unwrap_or_default();
    id = id.split(['[', '@']).next().unwrap_or_default();
    while let Some((_, rest)) = id.split_once('.').filter(|(prefix, _)| DOTTED_PREFIXES.contains(prefix)) {
        id = rest;
    }
    // Elsewhere a bare `-v3` is part of the name, as in `deepseek-v3`.
    for shape in ["-v0:0", "-00000000", "-0000-00-00", "-latest"] {
        id = without_suffix(id, shape);
    }
    if id.starts_with("claude") {
        id = without_suffix(without_suffix(id, "-v0"), "-00000000");
    }
    id.replace('.', "-")
}

/// Removes an ending of this shape, in which `0` stands for any digit.
fn without_suffix<'a>(id: &'a str, shape: &str) -> &'a str {
    let alike =
        |(byte, wanted): (u8, u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
    match id.len().checked_sub(shape.len()).and_then(|start| id.split_at_checked(start)) {
        Some((stem, ending)) if ending.bytes().zip(shape.bytes()).all(alike) => stem,
        _ => id,
    }
}

/// The tag that the statusline shows: a Claude model's family, or another model's id.
pub fn short_name(model: &str) -> String {
    let lower = crate::text::lowercase(model);
    match CLAUDE_FAMILIES.iter().find(|family| lower.contains(**family)) {
        Some(family) => (*family).to_owned(),
        None => crate::text::clipped(lower.rsplit('/').next().unwrap_or_default(), 20).to_owned(),
    }
}
