//! Which card a branch belongs to, and whether it has been merged.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::git::{Move, Repository};
use super::note;
use crate::Result;
use crate::base::key::key_of;
use crate::ledger::work::{Line, TaskId};
use crate::native::fs::files;
use crate::native::now;
use crate::native::work::Home;
use crate::native::work::record::{self, PATIENCE, Recorder};

/// A branch whose card is not merged yet.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub repository: Repository,
    pub name: String,
    pub card: TaskId,
    /// When the branch's card began, in Unix seconds.
    pub since: i64,
    /// Where the branch and the default branches stood then. A reflog's whole seconds alone would be too coarse.
    starts: BTreeMap<String, String>,
    /// The branch's latest commit once it has one of its own, kept since it may be deleted after the merge.
    tip: Option<String>,
    /// The commits that git last compared.
    compared: String,
}

/// What one look at a branch shows.
#[derive(Clone, Copy)]
enum Finding {
    /// In Unix milliseconds.
    MergedAt(i64),
    Unmerged,
    /// Only git can tell, and there is no time to run it.
    NeedsGit,
}

fn folder(home: &Home) -> PathBuf {
    home.state().join("work-branches")
}

fn file(home: &Home, repository: &Repository, name: &str) -> PathBuf {
    folder(home).join(format!("{:016x}.json", key_of(&format!("{}\n{name}", repository.0.display()))))
}

fn lock(home: &Home) -> Result<fs::File> {
    files::lock_within(&folder(home).join(".lock"), PATIENCE)
}

fn is_merged(home: &Home, card: &TaskId) -> bool {
    record::first_row(home, card, "merged").is_some()
}

impl Branch {
    pub fn all(home: &Home) -> impl Iterator<Item = Self> {
        let entries = fs::read_dir(folder(home)).into_iter().flatten().flatten();
        entries.filter_map(|entry| note::read(&entry.path()).ok()?)
    }

    pub fn find(home: &Home, repository: &Repository, name: &str) -> Result<Option<Self>> {
        note::read(&file(home, repository, name))
    }

    /// The card of a branch. One that has none yet goes to `card`, or else to a new card of its own name.
    pub fn claim(home: &Home, repository: &Repository, name: &str, card: Option<&TaskId>) -> Result<TaskId> {
        if let Some(known) = Self::find(home, repository, name)? {
            known.look(home)?;
        }
        let _lock = lock(home)?;
        if let Some(known) = Self::find(home, repository, name)?.filter(|known| !is_merged(home, &known.card))
        {
            return Ok(known.card);
        }
        let card = card.cloned().map_or_else(|| new_card(home, name), Ok)?;
        let names = repository.defaults().into_iter().chain([name.to_owned()]);
        let start = |name: String| repository.moves(&name).into_iter().next().map(|latest| (name, latest.to));
        let starts = names.filter_map(start).collect();
        Self { starts, ..Self::new(repository, name, &card, now()) }.save(home)?;
        Ok(card)
    }

    /// Gives `card` a branch that was made since `since`, in Unix milliseconds, if it has no card.
    pub fn adopt(home: &Home, repository: &Repository, name: &str, card: &TaskId, since: i64) -> Result<()> {
        let Some(first) = repository.moves(name).pop().filter(|first| first.at >= since / 1_000) else {
            return Ok(());
        };
        let _lock = lock(home)?;
        if is_merged(home, card) || Self::find(home, repository, name)?.is_some() {
            return Ok(());
        }
        Self { starts: [(name.to_owned(), first.to)].into(), ..Self::new(repository, name, card, since) }
            .save(home)
    }

    fn new(repository: &Repository, name: &str, card: &TaskId, since: i64) -> Self {
        let (repository, name, card) = (repository.clone(), name.to_owned(), card.clone());
        Self {
            repository,
            name,
            card,
            since: since / 1_000,
            starts: BTreeMap::new(),
            tip: None,
            compared: String::new(),
        }
    }

    fn save(&self, home: &Home) -> Result<()> {
        note::write(&file(home, &self.repository, &self.name), self)
    }

    /// Stamps the card if the reflogs show that the branch has been merged. It never starts git.
    pub fn look(&self, home: &Home) -> Result<()> {
        self.look_closely(home, &self.repository.default_moves(), None, false)
    }

    /// Looks for the branch's merge, given the moves of the default branches, and with git until `deadline`.
    /// `is_last_look` ends the watch on the branch, unless git could not be asked in time.
    pub fn look_closely(
        &self,
        home: &Home,
        defaults: &[(String, Vec<Move>)],
        deadline: Option<Instant>,
        is_last_look: bool,
    ) -> Result<()> {
        let mut seen = self.clone();
        let finding = seen.finding(defaults, deadline);
        if let Finding::MergedAt(at) = finding {
            record::stamp(home, &self.card, "merged", None, at);
        }
        let is_over = match finding {
            Finding::MergedAt(_) => is_merged(home, &self.card),
            Finding::Unmerged if is_last_look => true,
            _ => record::recent_row(home, &self.card, "merged").is_some(),
        };
        if !is_over && seen == *self {
            return Ok(());
        }
        let _lock = lock(home)?;
        let path = file(home, &self.repository, &self.name);
        match note::read::<Self>(&path)? {
            Some(stored) if stored != *self => Ok(()),
            Some(_) if is_over => fs::remove_file(&path).map_err(files::failed("remove", &path)),
            Some(_) => seen.save(home),
            None => Ok(()),
        }
    }

    /// The moves of branch `name` that came after the card began.
    fn new_moves<'a>(&self, name: &str, moves: &'a [Move]) -> &'a [Move] {
        let is_new = |step: &&Move| step.at >= self.since && self.starts.get(name) != Some(&step.to);
        &moves[..moves.iter().take_while(is_new).count()]
    }

    fn finding(&mut self, defaults: &[(String, Vec<Move>)], deadline: Option<Instant>) -> Finding {
        let own = self.repository.moves(&self.name);
        let own = self.new_moves(&self.name, &own);
        // A branch with no commit of its own is inside the default branch without having been merged.
        let is_commit = |step: &Move| {
            ["commit", "cherry-pick", "revert", "am"].iter().any(|verb| step.message.starts_with(verb))
        };
        if let Some(latest) = own.first() {
            let mut since_reset = own.iter().take_while(|step| !step.message.starts_with("reset"));
            self.tip = since_reset.any(is_commit).then(|| latest.to.clone());
        }
        let defaults: Vec<_> = defaults.iter().map(|(name, moves)| self.new_moves(name, moves)).collect();
        let merges =
            [format!("merge {}:", self.name), format!("commit (merge): Merge branch '{}'", self.name)];
        let is_merge = |step: &&Move| merges.iter().any(|merge| step.message.starts_with(merge));
        if let Some(merge) = defaults.iter().copied().flatten().find(is_merge) {
            return Finding::MergedAt(merge.at.saturating_mul(1_000));
        }
        let base = defaults.iter().filter_map(|moves| moves.first()).max_by_key(|latest| latest.at);
        let Some((tip, base)) = self.tip.as_ref().zip(base) else { return Finding::Unmerged };
        let pair = format!("{}..{tip}", base.to);
        if pair == self.compared {
            return Finding::Unmerged;
        }
        if deadline.is_none_or(|deadline| Instant::now() >= deadline) {
            return Finding::NeedsGit;
        }
        self.compared = pair;
        if self.repository.has_landed(tip, &base.to) {
            Finding::MergedAt(base.at.saturating_mul(1_000))
        } else {
            Finding::Unmerged
        }
    }
}

/// The branch's name, with a number after it if another repository or an earlier merge has used that name.
fn new_card(home: &Home, branch: &str) -> Result<TaskId> {
    let name = TaskId::like(crate::base::text::clipped(branch, 190));
    let name = name.as_ref().map_or("branch", TaskId::as_str);
    let (mut card, mut number) = (TaskId::new(name)?, 1);
    while record::first_row(home, &card, "branch").is_some() || is_merged(home, &card) {
        number += 1;
        card = TaskId::new(&format!("{name}.{number}"))?;
    }
    Recorder::lock(home, &card)?.append(Line::row(now(), &card, "branch").with("name", branch));
    Ok(card)
}
