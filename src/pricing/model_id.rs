//! One spelling for the many that clouds and relays give a model.

/// The prefixes of Bedrock's inference profiles that keep a call in one part of the world.
const REGIONS: [&str; 7] = ["us", "eu", "apac", "jp", "au", "ca", "in"];
const OTHER_PREFIXES: [&str; 6] = ["global", "us-gov", "anthropic", "openai", "zai", "moonshotai"];
/// What public relays put before a model's name. Any other path may be an account's.
const VENDORS: &str =
    "anthropic deepseek deepseek-ai google minimax mistralai models moonshotai openai x-ai z-ai";
pub(super) const CLAUDE_FAMILIES: [&str; 5] = ["opus", "sonnet", "haiku", "fable", "mythos"];

/// The kind of Bedrock profile that an id names, other than the global one.
pub(super) enum BedrockRegion {
    Commercial,
    Government,
}

impl BedrockRegion {
    pub fn of(model: &str) -> Option<Self> {
        match bare(model).split_once('.')?.0 {
            "us-gov" => Some(Self::Government),
            prefix => REGIONS.contains(&prefix).then_some(Self::Commercial),
        }
    }
}

/// In lower case, without a relay's path in front or a window size or Vertex's version behind.
fn bare(model: &str) -> String {
    let lower = crate::base::text::lowercase(model.trim());
    lower.rsplit('/').next().unwrap_or_default().split(['[', '@']).next().unwrap_or_default().to_owned()
}

/// Whether all that [`canonical_id`] drops from an id is the same for everyone: a vendor, a region, a date or a size.
pub(super) fn has_only_public_parts(model: &str) -> bool {
    let (path, name) = model.rsplit_once('/').unwrap_or(("", model));
    let is_vendor = !model.contains('/') || VENDORS.split(' ').any(|vendor| vendor == path);
    let suffix = &name[name.find(['[', '@']).unwrap_or(name.len())..];
    let suffix = without_suffix(without_suffix(suffix, "[0m]"), "@00000000");
    is_vendor && ["", "@default", "@latest"].contains(&suffix)
}

/// The table's name for an id such as `gemini-pro-latest`. With no version in it, it moves from model
/// to model, and is not the `gemini-pro` of its canonical id.
pub(super) fn moving_name(model: &str) -> Option<String> {
    let id = bare(model).ends_with("-latest").then(|| canonical_id(model))?;
    id.split('-').all(|part| part.parse::<u32>().is_err()).then(|| id + "-latest")
}

/// The id without region, vendor, date, revision or window size, in lower case and with `-` for `.`.
pub fn canonical_id(model: &str) -> String {
    let bare = bare(model);
    let mut id = bare.as_str();
    let is_prefix = |prefix: &str| REGIONS.contains(&prefix) || OTHER_PREFIXES.contains(&prefix);
    while let Some((_, rest)) = id.split_once('.').filter(|(prefix, _)| is_prefix(prefix)) {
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
    let lower = crate::base::text::lowercase(model);
    match CLAUDE_FAMILIES.iter().find(|family| lower.contains(**family)) {
        Some(family) => (*family).to_owned(),
        None => crate::base::text::clipped(lower.rsplit('/').next().unwrap_or_default(), 20).to_owned(),
    }
}
