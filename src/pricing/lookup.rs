//! Which line of the table a model's id means.

use super::model_id::{CLAUDE_FAMILIES, canonical_id, moving_name};
use super::schedule::Listing;
use super::seller::GEMINI_API;
use super::table::{ANY_ENDING, MAKER, NUMBERED_ENDING, Tables};
use crate::record::Tier;

/// OpenRouter's endings that choose a route or a way of thinking, and no other model.
const ROUTES: [&str; 5] = [":beta", ":exacto", ":floor", ":nitro", ":thinking"];
/// A longer name with one of these words is another model, at another price.
const OTHER_MODELS: &str = "audio batch embedding fast flash flex highspeed image lite live max mini nano plus \
    priority pro realtime tts turbo ultra ultrafast ultraspeed";

/// The listing for an id as a transcript writes it, and the tier that the id itself names.
pub(super) fn find(tables: Tables, model: &str, host: Option<&str>) -> Option<(Listing, Tier)> {
    let by_maker = sold_by(tables, model, MAKER);
    if host != Some(GEMINI_API) && by_maker.as_ref().is_some_and(|(listing, _)| listing.is_closed) {
        return by_maker;
    }
    host.and_then(|host| sold_by(tables, model, host)).or(by_maker)
}

fn sold_by(tables: Tables, model: &str, seller: &str) -> Option<(Listing, Tier)> {
    if let Some(name) = moving_name(model) {
        return Some((tables.listing(&name, seller)?, Tier::Standard));
    }
    let id = canonical_id(model);
    if let Some(listing) = tables.listing(&id, seller) {
        return Some((listing, Tier::Standard));
    }
    let id = ROUTES.iter().find_map(|route| id.strip_suffix(route)).unwrap_or(&id);
    let (id, tier) = without_mode(id).unwrap_or((id, Tier::Standard));
    let id = family_first(canonical_id(id));
    Some((tables.listing(&id, seller).or_else(|| by_start(tables, &id, seller))?, tier))
}

/// OpenCode and some relays put a call's tier at the end of the model's id, as in `gpt-5.4-fast`.
fn without_mode(id: &str) -> Option<(&str, Tier)> {
    let (model, mode) = id.rsplit_once(['-', ':'])?;
    Some((model, Tier::named(mode))).filter(|(_, tier)| ![Tier::Standard, Tier::Unknown].contains(tier))
}

/// OpenRouter writes `claude-4-6-sonnet` for `claude-sonnet-4-6`. So did Anthropic, up to version 3.
fn family_first(id: String) -> String {
    let Some(rest) = id.strip_prefix("claude-").filter(|rest| !rest.starts_with('3')) else { return id };
    match rest.rsplit_once('-') {
        Some((version, family)) if CLAUDE_FAMILIES.contains(&family) => format!("claude-{family}-{version}"),
        _ => id,
    }
}

/// The longest start of `id` that the table prices with any ending, unless the ending makes it another model.
fn by_start(tables: Tables, id: &str, seller: &str) -> Option<Listing> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    for (end, _) in id.rmatch_indices('-') {
        let (start, rest) = (&id[..end], &id[end + 1..]);
        let word = rest.split('-').next().unwrap_or_default();
        let is_version = start.ends_with(is_digit) && word.len() <= 2 && word.starts_with(is_digit);
        if is_version || OTHER_MODELS.split(' ').any(|other| other == word) {
            return None;
        }
        let with = |ending: &str| tables.listing(&[start, ending].concat(), seller);
        let found = with(ANY_ENDING).or_else(|| with(NUMBERED_ENDING).filter(|_| word.starts_with(is_digit)));
        if found.is_some() {
            return found;
        }
    }
    None
}
