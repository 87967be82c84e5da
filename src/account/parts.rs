//! Sums by name, and the parts that are made of them.

use std::sync::Arc;

use super::Part;
use crate::base::key::{KeyMap, combine, key_of};
use crate::base::order::sorted;
use crate::base::text::count;
use crate::project::path;
use crate::record::{Item, ItemKind};

/// A group lists this many names, and sums the others.
const MOST_NAMED: usize = 50;
/// What is left of a sum below this many dollars is rounding.
const DUST: f64 = 1e-11;

/// Dollars, and how many things of what size paid them.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub cost: f64,
    count: u64,
    tokens: u64,
}

impl Sum {
    pub fn of_one(cost: f64, tokens: u64) -> Self {
        Self { cost, count: 1, tokens }
    }

    pub fn add(&mut self, other: Self) {
        self.cost += other.cost;
        self.count += other.count;
        self.tokens = self.tokens.saturating_add(other.tokens);
    }

    pub fn part(self, Heading(name, label, note): Heading) -> Part {
        let (count, tokens) =
            (Some(self.count).filter(|count| *count > 0), self.tokens.checked_div(self.count));
        let (name, label, note) = (name.to_owned(), label.to_owned(), note.to_owned());
        Part { name, label, note, cost: self.cost, count, tokens, ..Part::default() }
    }
}

/// A part's name in JSON, its label, and a note on it.
#[derive(Clone, Copy)]
pub(crate) struct Heading<'a>(pub &'a str, pub &'a str, pub &'a str);

/// A part of `cost` dollars that opens into `parts`, and into `rest` for what they leave.
pub(super) fn opened(heading: Heading, cost: f64, parts: Vec<Part>, rest: Option<Heading>) -> Part {
    let plain = |cost, heading| Sum { cost, ..Sum::default() }.part(heading);
    let mut parts = dearest_first(parts);
    let left = cost - parts.iter().map(|part| part.cost).sum::<f64>();
    parts.extend(rest.filter(|_| left > DUST).map(|rest| plain(left, rest)));
    Part { parts, ..plain(cost, heading) }
}

fn dearest_first(mut parts: Vec<Part>) -> Vec<Part> {
    parts.retain(|part| part.cost > 0.0);
    sorted(parts, |one, other| other.cost.total_cmp(&one.cost))
}

/// A few sums, each under a heading.
#[derive(Default)]
pub(super) struct ByHeading(Vec<(Heading<'static>, Sum)>);

impl ByHeading {
    pub fn add(&mut self, heading: Heading<'static>, sum: Sum) {
        match self.0.iter_mut().find(|(known, _)| known.0 == heading.0) {
            Some((_, known)) => known.add(sum),
            None => self.0.push((heading, sum)),
        }
    }

    /// The part that they make together.
    pub fn part(&self, heading: Heading) -> Part {
        let parts = self.0.iter().map(|(heading, sum)| sum.part(*heading)).collect();
        opened(heading, self.0.iter().fold(0.0, |cost, (_, sum)| cost + sum.cost), parts, None)
    }
}

/// The rent of items, by their kind and name.
#[derive(Default)]
pub(super) struct ByItem {
    entries: Vec<Entry>,
    positions: KeyMap<usize>,
}

struct Entry {
    kind: ItemKind,
    name: Arc<str>,
    /// A file's project, since two projects have files of one name.
    project: Option<Arc<str>>,
    sum: Sum,
}

impl ByItem {
    pub fn add(&mut self, item: &Item, project: Option<&Arc<str>>, rent: f64) {
        let project = project.filter(|_| is_in_project(item));
        let key =
            combine(key_of(&item.name) ^ project.map_or(0, |project| key_of(project)), item.kind as u64);
        let position = *self.positions.entry(key).or_insert(self.entries.len());
        if position == self.entries.len() {
            let (kind, name, project) = (item.kind, item.name.clone(), project.cloned());
            self.entries.push(Entry { kind, name, project, sum: Sum::default() });
        }
        self.entries[position].sum.add(Sum::of_one(rent, item.tokens.into()));
    }

    /// A part for each kind, which opens into the names.
    pub fn groups(&self, names_projects: bool) -> Vec<Part> {
        let entries = sorted(Vec::from_iter(&self.entries), |one, other| {
            let by_cost = || other.sum.cost.total_cmp(&one.sum.cost).then_with(|| one.name.cmp(&other.name));
            one.kind.cmp(&other.kind).then_with(by_cost)
        });
        let group = |entries: &[&Entry]| {
            let heading = Heading::of_group(entries[0].kind);
            if let [only] = entries
                && only.name.is_empty()
            {
                return only.sum.part(heading);
            }
            let (named, others) = entries.split_at(entries.len().min(MOST_NAMED));
            let mut parts = Vec::from_iter(named.iter().map(|entry| entry.part(names_projects)));
            if !others.is_empty() {
                parts.push(total(others).part(Heading(
                    "*",
                    &format!("{} more", count(others.len() as u64)),
                    "",
                )));
            }
            Part { parts, ..opened(heading, total(entries).cost, Vec::new(), None) }
        };
        entries.chunk_by(|one, other| one.kind == other.kind).map(group).collect()
    }
}

impl Entry {
    fn part(&self, names_projects: bool) -> Part {
        let (name, label) = place(&self.name, self.project.as_deref(), names_projects);
        let part =
            self.sum.part(Heading(&name, if label.is_empty() { "The client's own" } else { &label }, ""));
        Part { kind: Some(self.kind).filter(|_| !name.is_empty()), ..part }
    }
}

fn total(entries: &[&Entry]) -> Sum {
    let mut total = Sum::default();
    entries.iter().for_each(|entry| total.add(entry.sum));
    total
}

pub(super) fn is_in_project(item: &Item) -> bool {
    item.kind == ItemKind::File && !path::is_rooted(&item.name)
}

/// An item's whole name and its short one. They differ for a file in a project.
pub(super) fn place(name: &str, project: Option<&str>, names_projects: bool) -> (String, String) {
    let folder = project.filter(|_| names_projects).map_or("", path::name);
    (path::joined(project.unwrap_or_default(), name), path::joined(folder, name))
}
