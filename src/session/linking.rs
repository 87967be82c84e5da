//! Finds the pull requests that a session worked on, and the handoffs that it named.

use serde::{Deserialize, Serialize};

use super::payback;
use crate::agents::publishing::{self, Act, Publishing, ToolKind};
use crate::agents::{Body, Event, Speech, dialogue};
use crate::base::key::{Key, key_of};
use crate::base::text::clipped;
use crate::record::{Fact, HandoffMention, Link, PullRequest, Ties};
use crate::secrets::{Kind, masked_as};

/// Much unrelated work is done on these, so no pull request gets all their calls. `HEAD` is a detached checkout.
const SHARED_BRANCHES: [&str; 7] = ["main", "master", "trunk", "develop", "development", "dev", "HEAD"];
const MOST_PULL_REQUESTS: usize = 1_000;
const MOST_AWAITED: usize = 8;
const MAX_NAME_CHARACTERS: usize = 200;

/// Where the session is, by its own record.
#[derive(Clone, Copy)]
pub(super) struct Whereabouts<'a> {
    pub project: Option<&'a str>,
    pub branch: Option<&'a str>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Linking {
    latest_call_at: i64,
    /// The branch that a command checked out since the transcript last recorded one. Codex records only the first.
    switched_to: Option<String>,
    /// The latest tool use.
    tool: (Key, ToolKind),
    /// What the latest tool use does, and the branch that it names.
    latest: (Act, Option<String>),
    /// The tool uses that open a pull request, each with the branch that it names.
    awaited: Vec<(Key, Option<String>)>,
    /// Each pull request that was met, with its link unless it was only viewed.
    known: Vec<(String, Option<Link>)>,
}

impl Linking {
    pub fn observe(&mut self, event: &Event, place: Whereabouts, ties: &mut Ties) {
        match *event {
            Event::Call(ref call) => self.latest_call_at = call.usage.at.unwrap_or(self.latest_call_at),
            Event::Fact(Fact::Branch(_)) => self.switched_to = None,
            Event::Prompt(_) => self.latest = Default::default(),
            Event::ToolUse(ref tool) => self.tool = (tool.id, ToolKind::of(tool)),
            Event::Said(Speech::ToolInput, input) => self.use_tool(input, place, ties),
            Event::ToolResult { id, output, failed } => {
                self.mention(output, ties);
                let Some(at) = self.awaited.iter().position(|(tool, _)| *tool == id) else { return };
                let (_, head) = self.awaited.remove(at);
                // A refusal names the pull request that the branch has already.
                let act = if failed { Act::Push } else { Act::Open };
                if let Some(pr) = publishing::opened_in(output) {
                    self.link(&pr, act, head, place, ties);
                }
            }
            Event::CommandEnded { command, output } => {
                if let Publishing { act: Act::Open, head, .. } = Publishing::of_command(command)
                    && let Some(pr) = publishing::opened_in(output)
                {
                    let awaited = self.awaited.first().and_then(|(_, head)| head.clone());
                    self.link(&pr, Act::Open, head.as_deref().map(stored).or(awaited), place, ties);
                }
            }
            Event::Said(Speech::Hook, text) => self.mention(text, ties),
            Event::Said(Speech::Answer, answer) => {
                for (pr, head) in publishing::directives_in(answer) {
                    self.link(&pr, Act::Open, head.as_deref().map(stored), place, ties);
                }
            }
            Event::PullRequest(ref pr) => self.link(pr, self.latest.0, self.latest.1.clone(), place, ties),
            _ => {}
        }
    }

    fn use_tool(&mut self, input: Body, place: Whereabouts, ties: &mut Ties) {
        let (id, kind) = self.tool;
        let Publishing { act, head, switches_to, merges } = Publishing::of_input(kind, input);
        // A merge ends a pull request's time on its branch.
        if let Some(target) = merges {
            let (named, branch) = (PullRequest::typed(&target), self.switched_to.as_deref().or(place.branch));
            let is_meant = |link: &&Link| match &named {
                Some(named) => named.may_be(&link.pr),
                None => target.is_empty() && link.head.as_deref() == branch,
            };
            let merged = self.known.iter().filter_map(|(_, link)| link.as_ref()).rfind(is_meant);
            ties.links.extend(merged.map(|link| Link { at: self.latest_call_at, ..link.clone() }));
        }
        let switches_to = switches_to.as_deref().map(stored);
        // A command may open a pull request and then go back to the default branch.
        let present = self.switched_to.as_deref().or(place.branch);
        let left = present.filter(|_| switches_to.as_deref().is_some_and(is_shared)).map(str::to_owned);
        let head = head.as_deref().map(stored).or(left).or(switches_to.clone());
        self.switched_to = switches_to.or(self.switched_to.take());
        if act == Act::Open {
            self.awaited.truncate(MOST_AWAITED);
            self.awaited.insert(0, (id, head.clone()));
        }
        self.latest = (act, head);
    }

    fn link(
        &mut self,
        pr: &PullRequest,
        act: Act,
        head: Option<String>,
        place: Whereabouts,
        ties: &mut Ties,
    ) {
        let pr = stored(&pr.to_string());
        let known = self.known.iter().position(|(known, _)| *known == pr);
        // Claude Code writes its row again and again, on whichever branch it is by then.
        let is_news = known.is_none_or(|at| self.known[at].1.is_none() && act >= Act::Push);
        if !is_news || self.known.len() >= MOST_PULL_REQUESTS {
            return;
        }
        let recorded_branch = place.branch.map(str::to_owned);
        let head =
            head.or(self.switched_to.clone()).or(recorded_branch.clone()).filter(|head| !is_shared(head));
        let is_elsewhere = head.is_none() || head != recorded_branch;
        let claims_session = is_elsewhere && (place.branch.is_none_or(is_shared) || self.switched_to == head);
        // A push to the default branch makes the client link any pull request that is from a branch of that name.
        let is_work = act != Act::View && (act != Act::Push || head.is_some() || place.branch.is_none());
        let link = is_work.then(|| Link {
            pr: pr.clone(),
            at: self.latest_call_at,
            project: place.project.map(|project| masked_as(project, Kind::Name).into_owned()),
            head,
            recorded_branch,
            claims_session,
            is_opening: act == Act::Open,
        });
        ties.links.extend(link.clone());
        match known {
            Some(at) => self.known[at].1 = link,
            None => self.known.push((pr, link)),
        }
    }

    fn mention(&self, text: Body, ties: &mut Ties) {
        if let Some(token) = dialogue::handoff_named_by(text) {
            let is_loaded = payback::package_of(text).is_some();
            ties.handoffs.push(HandoffMention { token: key_of(token), at: self.latest_call_at, is_loaded });
        }
    }
}

fn is_shared(branch: &str) -> bool {
    SHARED_BRANCHES.contains(&branch)
}

fn stored(name: &str) -> String {
    clipped(&masked_as(clipped(name, 2 * MAX_NAME_CHARACTERS), Kind::Name), MAX_NAME_CHARACTERS).to_owned()
}
