//! The table's ids for a model of genai-prices, from the rules that match it there.

use serde_json::Value;

use super::json::{entries, list, text};
use crate::pricing::canonical_id;
use crate::pricing::model_id::moving_name;
use crate::pricing::table::{ANY_ENDING, NUMBERED_ENDING};

/// The ids for one whole name. A `-latest` name with no version in it has a line of its own.
pub fn exact(name: &str, supplement: &Value) -> Vec<String> {
    let is_outdated = list(&supplement["outdatedNames"]).any(|outdated| outdated == name);
    moving_name(name).filter(|_| !is_outdated).into_iter().chain([canonical_id(name)]).collect()
}

/// The ids for a rule. An id is looked up without its path, cloud prefix and date, so what the source finds within a
/// name is at its start here, and its patterns for dates are not needed.
pub fn matched_by(rule: &Value, supplement: &Value) -> Vec<String> {
    let mut ids = Vec::new();
    for (kind, value) in entries(rule) {
        let name = text(value);
        match kind.as_str() {
            "or" => ids.extend(list(value).flat_map(|rule| matched_by(rule, supplement))),
            // The source adds a pattern only to keep out speech models, which the lookup does for every start.
            "and" => {
                if let [rule] = Vec::from_iter(list(value).filter(|rule| rule["regex"].is_null()))[..] {
                    ids.extend(matched_by(rule, supplement));
                }
            }
            "equals" | "ends_with" => ids.extend(exact(name, supplement)),
            "starts_with" | "contains" => {
                let start = name.trim_end_matches(['-', '.']);
                if start == name {
                    ids.extend(exact(name, supplement));
                }
                ids.extend(with_ending(start, ANY_ENDING));
            }
            "regex" => {
                let start = name.strip_prefix('^').and_then(|pattern| pattern.strip_suffix(r"-\d"));
                ids.extend(start.and_then(|start| with_ending(&start.replace(r"\.", "."), NUMBERED_ENDING)));
            }
            _ => {}
        }
    }
    ids
}

/// None if the id would lose a part of `start`, as `claude-v2` does, and so match more than the source means.
fn with_ending(start: &str, ending: &str) -> Option<String> {
    let id = canonical_id(start);
    (id.len() == start.len()).then(|| id + ending)
}
