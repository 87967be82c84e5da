//! Gives each call its repository and its pull request, which only all sessions together can tell.

use std::sync::Arc;

use crate::base::key::{Key, KeyMap, KeySet, combine, key_of};
use crate::base::order::sorted;
use crate::project::{path, worktrees};
use crate::record::{Call, Link};

/// The moments at which pull requests were worked on, the earliest first.
type Timeline = Vec<(i64, Arc<str>)>;

/// What all sessions together tell of each call.
#[derive(Default)]
pub struct Attribution {
    /// The repository of each worktree that was stored as a project of its own.
    repositories: KeyMap<Arc<str>>,
    /// By project and branch.
    of_branches: KeyMap<Timeline>,
    /// By session and recorded branch, for work that its calls' branch does not show.
    of_sessions: KeyMap<Timeline>,
}

impl Attribution {
    /// From every project that has a call, and every link with the id of its session.
    pub fn new(projects: &[&str], links: Vec<(&str, &Link)>) -> Self {
        let mut made = Self { repositories: repositories(projects), ..Self::default() };
        let links = sorted(links, |(_, one), (_, other)| (one.at, &one.pr).cmp(&(other.at, &other.pr)));
        let branch_of =
            |link: &Link| Some(pair(made.repository(link.project.as_deref()?), Some(link.head.as_deref()?)));
        let is_of_project = |link: &Link| {
            let name = link.pr.rsplit(['#', '/']).nth(1).unwrap_or_default();
            link.project.as_ref().is_some_and(|it| path::name(made.repository(it)).eq_ignore_ascii_case(name))
        };
        let pr_of = |link: &Link| key_of(&link.pr.to_ascii_lowercase());
        // A pull request has one head. Its opening tells that best, and otherwise its first link that has any.
        let (mut heads, mut names, mut has_own) = (KeyMap::default(), KeyMap::default(), KeySet::default());
        let mut claiming = KeySet::default();
        for &(session, link) in links.iter().filter(|(_, link)| link.is_opening).chain(&links) {
            names.entry(pr_of(link)).or_insert_with(|| Arc::<str>::from(&*link.pr));
            if link.is_opening || link.head.is_some() {
                heads.entry(pr_of(link)).or_insert(link.head.as_deref());
            }
            has_own.extend(branch_of(link).filter(|_| is_of_project(link)));
            claiming.extend(link.claims_session.then(|| pair(session, link.recorded_branch.as_deref())));
        }
        let (mut of_branches, mut of_sessions) =
            (KeyMap::<Timeline>::default(), KeyMap::<Timeline>::default());
        for (session, link) in links {
            let moment = (link.at, names[&pr_of(link)].clone());
            let is_its_head = heads.get(&pr_of(link)).is_none_or(|head| *head == link.head.as_deref());
            // A session on one branch may open a pull request in another repository, as for a dependency.
            let is_foreign = |branch: &Key| has_own.contains(branch) && !is_of_project(link);
            if let Some(branch) = branch_of(link).filter(|branch| is_its_head && !is_foreign(branch)) {
                of_branches.entry(branch).or_default().push(moment.clone());
            }
            let own = pair(session, link.recorded_branch.as_deref());
            if claiming.contains(&own) && (link.claims_session || link.head == link.recorded_branch) {
                of_sessions.entry(own).or_default().push(moment);
            }
        }
        (made.of_branches, made.of_sessions) = (of_branches, of_sessions);
        made
    }

    /// The repository that `project` was a worktree of, or else itself.
    pub fn repository<'a>(&'a self, project: &'a str) -> &'a str {
        self.repositories.get(&key_of(project)).map_or(project, |repository| repository)
    }

    /// Sets the call's project and pull request. It belongs to the next one that its branch was linked with, and
    /// after the last link to that one.
    pub fn apply(&self, call: &mut Call) {
        if !self.repositories.is_empty()
            && let Some(repository) =
                call.project.as_deref().and_then(|it| self.repositories.get(&key_of(it)))
        {
            call.project = Some(repository.clone());
        }
        if self.of_branches.is_empty() && self.of_sessions.is_empty() {
            return;
        }
        let branch = call.branch.as_deref();
        let of_branch = || self.of_branches.get(&pair(call.project.as_deref()?, branch));
        call.pr = self.of_sessions.get(&pair(&call.session, branch)).or_else(of_branch).map(|timeline| {
            let next = timeline.partition_point(|(at, _)| Some(*at) < call.usage.at);
            timeline[next.min(timeline.len() - 1)].1.clone()
        });
    }
}

fn pair(owner: &str, branch: Option<&str>) -> Key {
    combine(key_of(owner), key_of(branch.unwrap_or_default()))
}

fn repositories(projects: &[&str]) -> KeyMap<Arc<str>> {
    let known = KeySet::from_iter(projects.iter().map(|project| key_of(project)));
    let mut by_name = KeyMap::<Option<&str>>::default();
    for &project in projects.iter().filter(|project| !project.contains("worktrees")) {
        let only = by_name.entry(key_of(path::name(project))).or_insert(Some(project));
        *only = only.filter(|only| *only == project);
    }
    let mut repositories = KeyMap::default();
    for &project in projects {
        let (is_project, named) =
            (|it: &str| known.contains(&key_of(it)), |it: &str| *by_name.get(&key_of(it))?);
        if let Some(repository) = worktrees::repository_of_gone(project, &is_project, &named) {
            repositories.insert(key_of(project), repository.into());
        }
    }
    repositories
}
