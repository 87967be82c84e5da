//! What a model's family and generation tell, whether or not it has a price.

use super::model_id::{CLAUDE_FAMILIES, canonical_id};

/// The bytes of source text in one token: medians measured on large reads.
pub fn bytes_per_token(model: &str) -> f64 {
    let id = canonical_id(model);
    // Claude's tokenizer got denser with Opus 4.7.
    let is_dense = match CLAUDE_FAMILIES.iter().find(|family| id.contains(**family)) {
        Some(&("fable" | "mythos")) => true,
        Some(_) => generation(&id) >= Some((4, 7)),
        None => false,
    };
    if is_dense { 2.25 } else { 2.9 }
}

/// The seconds that the provider promises to keep a cache; none where the writes tell, or it is not known.
pub fn provider_cache_seconds(model: &str) -> Option<u64> {
    let id = canonical_id(model);
    (id.starts_with("gpt-") && generation(&id) >= Some((5, 6))).then_some(1_800)
}

/// The version in a canonical id: (4, 7) for `claude-opus-4-7` and for `claude-4-7-opus`.
fn generation(id: &str) -> Option<(u8, u8)> {
    let number = |part: &str, digits| part.parse().ok().filter(|_| part.len() <= digits);
    let mut parts = id.split('-');
    // Longer numbers are dates, or Azure's spelling of 3.5.
    let major = parts.find_map(|part| number(part, 1))?;
    Some((major, parts.next().and_then(|part| number(part, 2)).unwrap_or(0)))
}
