//! The filters that a user types for a branch, a pull request, a model and a person.

use super::Key;
use crate::base::text::clipped;
use crate::pricing::canonical_id;
use crate::record::{Call, PullRequest};
use crate::{Error, Result};

/// Which calls to keep. What is left out does not narrow them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Only {
    /// A git branch's whole name.
    pub branch: Option<String>,
    /// A pull request. A bare number means that of every repository.
    pub pr: Option<PullRequest>,
    /// A family such as `opus`, a version such as `opus-4.5`, or a whole id.
    pub model: Option<String>,
    /// A person's name in a team's exports, in any letter case.
    pub person: Option<String>,
}

impl Only {
    /// The filters as people type them.
    pub fn typed(
        branch: Option<&str>,
        pr: Option<&str>,
        model: Option<&str>,
        person: Option<&str>,
    ) -> Result<Self> {
        let pull_request = |text: &str| {
            PullRequest::typed(text).ok_or_else(|| {
                Error::Refused(format!(
                    "\"{}\" names no pull request; write 42, owner/name#42 or its address",
                    clipped(text, 80)
                ))
            })
        };
        Ok(Self {
            branch: branch.map(|name| name.trim().trim_start_matches("refs/heads/").to_owned()),
            pr: pr.map(pull_request).transpose()?,
            model: model.map(|name| name.trim().to_ascii_lowercase().replace(' ', "-")),
            person: person.map(|name| name.trim().to_owned()),
        })
    }

    /// Each filter that is set, as its key and its text.
    pub fn given(&self) -> Vec<(Key, String)> {
        let texts = [
            (Key::Branch, self.branch.clone()),
            (Key::Pr, self.pr.as_ref().map(PullRequest::to_string)),
            (Key::Model, self.model.clone()),
            (Key::Person, self.person.clone()),
        ];
        texts.into_iter().filter_map(|(key, text)| Some((key, text?))).collect()
    }

    /// Whether the call passes every filter.
    pub fn admits(&self, call: &Call) -> bool {
        self.admits_value(Key::Branch, call.branch.as_deref())
            && self.admits_value(Key::Pr, call.pr.as_deref())
            && self.admits_value(Key::Person, call.person.as_deref())
            && self.admits_value(Key::Model, Some(&call.model))
    }

    /// Whether a call with this value for `key` passes that key's filter.
    pub fn admits_value(&self, key: Key, value: Option<&str>) -> bool {
        match (key, self) {
            (Key::Branch, Self { branch: Some(branch), .. }) => value == Some(branch),
            (Key::Pr, Self { pr: Some(pr), .. }) => value.is_some_and(|name| pr.may_be(name)),
            (Key::Model, Self { model: Some(typed), .. }) => value.is_some_and(|id| is_model(id, typed)),
            (Key::Person, Self { person: Some(typed), .. }) => value.is_some_and(|name| {
                name.chars().flat_map(char::to_lowercase).eq(typed.chars().flat_map(char::to_lowercase))
            }),
            _ => true,
        }
    }
}

/// A name with a version must end the id, so that `gpt-5` is neither `gpt-5-mini` nor `gpt-5.2`.
fn is_model(id: &str, typed: &str) -> bool {
    if id.eq_ignore_ascii_case(typed) {
        return true;
    }
    if !typed.contains(|c: char| c.is_ascii_digit()) {
        return !typed.is_empty()
            && id.as_bytes().windows(typed.len()).any(|part| part.eq_ignore_ascii_case(typed.as_bytes()));
    }
    canonical_id(id)
        .strip_suffix(&canonical_id(typed))
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('-'))
}
