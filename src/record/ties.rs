//! What ties a session to a pull request, or to another session's work.

use serde::{Deserialize, Serialize};

/// All that ties one session. The history stores it, so this layout is part of the store's version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ties {
    /// The moments at which it opened, pushed to or merged a pull request.
    pub links: Vec<Link>,
    /// The handoffs that it named.
    pub handoffs: Vec<HandoffMention>,
}

/// A moment at which a session worked on a pull request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The pull request, as `owner/name#42`.
    pub pr: String,
    /// The time of the session's latest call, in Unix milliseconds.
    pub at: i64,
    /// The session's project.
    pub project: Option<String>,
    /// The branch that the pull request is from; none if only a default branch is known.
    pub head: Option<String>,
    /// The branch that the session's calls are recorded on.
    pub recorded_branch: Option<String>,
    /// Those calls did the work, though `recorded_branch` is not the head.
    pub claims_session: bool,
    /// The session opened it.
    pub is_opening: bool,
}

/// A handoff that a tool's result or a hook named.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandoffMention {
    /// A digest of its token.
    pub token: u64,
    /// The time of the session's latest call, or 0 before the first.
    pub at: i64,
    /// The session went on from it.
    pub is_loaded: bool,
}

impl Ties {
    /// Takes in what a later reading found, which may repeat these.
    pub fn add(&mut self, later: Self) {
        for link in later.links {
            match self.links.iter_mut().find(|known| (known.at, &known.pr) == (link.at, &link.pr)) {
                Some(known) => *known = link,
                None => self.links.push(link),
            }
        }
        for mention in later.handoffs {
            let is_same =
                |known: &HandoffMention| (known.token, known.is_loaded) == (mention.token, mention.is_loaded);
            if !self.handoffs.iter().any(is_same) {
                self.handoffs.push(mention);
            }
        }
    }
}
