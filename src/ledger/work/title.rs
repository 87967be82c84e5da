//! `(rating: 3 by=R blind=yes at=T)` and `(parent: ID)`, anywhere in a text.

use serde::{Deserialize, Serialize};

use super::TaskId;
use super::brackets::{self, Field};

/// What a title says of its card. Nothing else of the title is kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Title {
    /// The difficulty in points, as a decimal number above 0.
    pub rating: Option<String>,
    /// Who rated it.
    pub rater: Option<String>,
    /// Whether they had not seen the work.
    pub blind: Option<String>,
    /// When they rated it.
    pub rated_at: Option<String>,
    /// The card that it is part of.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | null"))]
    pub parent: Option<TaskId>,
    /// The title has a rating field, but no number in it.
    pub is_rating_invalid: bool,
}

impl Title {
    /// The first rating and the first parent in `texts`.
    pub fn read(texts: &[&str]) -> Self {
        let mut title = Self::default();
        for field in &brackets::fields(texts) {
            title.take(field);
        }
        title
    }

    fn take(&mut self, field: &Field) {
        let rating = field.value_of("rating");
        // `(parent: the one above)` is prose.
        if field.starts_with("parent") && field.words.len() != 3 && rating.is_none() && !has_budget(field) {
            return;
        }
        if self.rating.is_none() {
            let unmarked = field.words.get(1).filter(|_| field.starts_with("rating"));
            self.rating = rating.as_ref().or(unmarked).and_then(|word| points(word));
            self.is_rating_invalid = self.rating.is_none() && (self.is_rating_invalid || rating.is_some());
            if self.rating.is_some() {
                [self.rater, self.blind, self.rated_at] =
                    ["by", "blind", "at"].map(|key| field.value_of(key));
            }
        }
        // `draw(parent: node)` is too common in code to be taken for a missing space.
        if self.parent.is_none() && !field.is_attached {
            let name = field.value_of("parent").filter(|name| !name.eq_ignore_ascii_case("none"));
            self.parent = name.and_then(|name| TaskId::like(&name));
        }
    }
}

fn has_budget(field: &Field) -> bool {
    field.values_of("budget").is_some()
}

/// The number in `3`, `2.5`, `3/5` or `3pts`.
fn points(word: &str) -> Option<String> {
    let word = word.trim_start_matches(['~', '≈']);
    let end = word.find(|next: char| !next.is_ascii_digit() && next != '.').unwrap_or(word.len());
    let (number, unit) = (word[..end].trim_end_matches('.'), &word[end..]);
    let is_points = super::row::rating(number).is_some();
    (is_points && (unit.is_empty() || unit.starts_with(['/', 'p', 'P']))).then(|| number.to_owned())
}
