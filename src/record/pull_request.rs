//! A pull request's one name, `owner/name#42`, from the ways that it is written.

use std::fmt;

const MOST_REPOSITORY_BYTES: usize = 200;

/// A pull request, or a merge request.
#[derive(Clone, Debug, PartialEq)]
pub struct PullRequest {
    /// `owner/name`. It is empty, or only the name, where a user typed no more.
    repository: String,
    number: u32,
}

impl PullRequest {
    /// The one at an address such as `https://github.com/owner/name/pull/42/files`.
    pub fn at(address: &str) -> Option<Self> {
        let address = address.split_once("://").map_or(address, |(_, rest)| rest);
        let (_host, path) = address.split_once('/')?;
        let parts = ["/pull/", "/-/merge_requests/", "/pull-requests/", "/pullrequest/", "/pulls/"];
        let (repository, rest) = parts.into_iter().find_map(|part| path.rsplit_once(part))?;
        let number = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        Self::new(repository, number).filter(|_| !repository.is_empty())
    }

    /// What a user means by `42`, `#42`, `name#42`, `owner/name#42` or an address.
    pub fn typed(text: &str) -> Option<Self> {
        let text = text.trim();
        let (repository, number) = text.rsplit_once(['#', '!']).unwrap_or(("", text));
        Self::at(text).or_else(|| Self::new(repository.trim(), number.trim()))
    }

    /// The one with this number in the repository `owner/name`.
    pub fn new(repository: &str, number: &str) -> Option<Self> {
        let is_plain = repository.len() <= MOST_REPOSITORY_BYTES
            && repository.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.%~".contains(&byte));
        is_plain.then_some(Self { repository: repository.to_owned(), number: number.parse().ok()? })
    }

    /// Whether it may be the one with this full name.
    pub fn may_be(&self, name: &str) -> bool {
        let Some((repository, number)) = name.rsplit_once('#') else { return false };
        let tails = repository.match_indices('/').map(|(at, _)| &repository[at + 1..]);
        number.parse() == Ok(self.number)
            && tails.chain([repository, ""]).any(|tail| tail.eq_ignore_ascii_case(&self.repository))
    }
}

impl fmt::Display for PullRequest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}#{}", self.repository, self.number)
    }
}
