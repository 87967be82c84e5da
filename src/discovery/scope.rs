//! Which sessions belong to the project that the user is in.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::catalogue::Catalogue;
use super::entry::Entry;
use super::workspace::HostWorkspace;
use crate::host::Host;
use crate::project::{Checkout, Workspace, path};

/// A session that has been silent for this long is not the one that calls a tool.
const AT_WORK_FOR_MS: i64 = 600_000;

/// A checkout, as the place that sessions are looked for from.
pub struct Scope {
    /// The checkout itself.
    pub checkout: Checkout,
    workspace: HostWorkspace,
    /// A folder whose sessions count too, whichever repository below it they are in.
    open_folder: Option<String>,
    /// How near each folder that a session named is; none for one that is not on this machine.
    judged: RefCell<BTreeMap<String, Option<Nearness>>>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Nearness {
    Elsewhere,
    SameProject,
    SameCheckout,
}

impl Scope {
    /// The scope of someone working in the canonical `directory`.
    pub fn around(directory: &str, host: Arc<dyn Host>) -> Self {
        let workspace = HostWorkspace::new(host);
        let checkout = Checkout::at(directory, &workspace);
        Self { checkout, workspace, open_folder: None, judged: RefCell::default() }
    }

    /// The scope of a folder that is open in an editor, which also holds every session below it.
    pub fn of_open_folder(folder: &str, host: Arc<dyn Host>) -> Self {
        let scope = Self::around(folder, host);
        Self { open_folder: scope.workspace.real_path(folder), ..scope }
    }

    /// Whether the session began in this project, or works in it now.
    pub fn holds(&self, entry: &Entry) -> bool {
        self.nearness(entry) > Nearness::Elsewhere
    }

    /// The project's sessions, the latest at work first. In a linked worktree, its own come before the others.
    pub fn sessions<'a>(&self, catalogue: &'a Catalogue) -> Vec<&'a Entry> {
        Self::sessions_of_any(std::slice::from_ref(self), catalogue)
    }

    /// The sessions of several projects together, the latest at work first.
    pub fn sessions_of_any<'a>(scopes: &[Self], catalogue: &'a Catalogue) -> Vec<&'a Entry> {
        let is_held = |entry: &&Entry| scopes.iter().any(|scope| scope.holds(entry));
        let comes_first = |entry: &&Entry| {
            scopes.iter().any(|scope| {
                let is_linked = scope.checkout.real_root != scope.checkout.project;
                scope.nearness(entry)
                    >= if is_linked { Nearness::SameCheckout } else { Nearness::SameProject }
            })
        };
        let (mut first, later): (Vec<_>, Vec<_>) =
            catalogue.newest_first().into_iter().filter(is_held).partition(comes_first);
        first.extend(later);
        first
    }

    /// The latest session of this very checkout.
    pub fn newest_here<'a>(&self, catalogue: &'a Catalogue) -> Option<&'a Entry> {
        catalogue.newest_first().into_iter().find(|entry| self.nearness(entry) == Nearness::SameCheckout)
    }

    /// The latest session of this very checkout, and every other there that is at work beside it.
    /// One that ended before the latest began, as at `/clear`, is not.
    pub fn at_work_here<'a>(&self, catalogue: &'a Catalogue, now: i64) -> Vec<&'a Entry> {
        let Some(newest) = self.newest_here(catalogue) else { return Vec::new() };
        let is_at_work = |entry: &&Entry| {
            entry.source == newest.source
                || (now - entry.active_at() < AT_WORK_FOR_MS
                    && Some(entry.stamp.modified_at()) > newest.stamp.created_at
                    && self.nearness(entry) == Nearness::SameCheckout)
        };
        catalogue.newest_first().into_iter().filter(is_at_work).collect()
    }

    fn nearness(&self, entry: &Entry) -> Nearness {
        let info = &entry.outline.info;
        let named = [&info.first_directory, &info.directory].into_iter().flatten();
        named.filter_map(|directory| self.judge(directory)).max().unwrap_or_else(|| {
            let is_filed_here = |agent: crate::agents::Agent| {
                (agent.profile().is_filed_under)(&entry.source.path, &self.checkout.root)
            };
            if entry.outline.agent.is_some_and(is_filed_here) {
                Nearness::SameCheckout
            } else {
                Nearness::Elsewhere
            }
        })
    }

    fn judge(&self, directory: &str) -> Option<Nearness> {
        *self.judged.borrow_mut().entry(directory.to_owned()).or_insert_with(|| {
            let (ours, theirs) = (&self.checkout, Checkout::at(directory, &self.workspace));
            let is_same = |one: &str, other: &str| path::comparable(one) == path::comparable(other);
            let is_below = |folder: &str| path::below(&theirs.real_root, folder).is_some();
            if is_same(&theirs.real_root, &ours.real_root) {
                Some(Nearness::SameCheckout)
            } else if is_same(&theirs.project, &ours.project)
                || self.open_folder.as_deref().is_some_and(is_below)
            {
                Some(Nearness::SameProject)
            } else {
                self.workspace.real_path(&theirs.root).map(|_| Nearness::Elsewhere)
            }
        })
    }
}
