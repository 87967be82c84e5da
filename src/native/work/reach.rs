//! Every home that a home collects: its lanes, their lanes, and so on.

use super::Home;
use super::lanes::{self, canonical};
use crate::Error;
use crate::ledger::work::PRIMARY_LANE;

pub struct Reached {
    /// The home's lane in the first home's store.
    pub lane: String,
    pub home: Home,
    /// The place of the home that lists it.
    listed_by: Option<usize>,
}

pub struct Reach {
    /// The first home, then the nearest ones first. Each is here once.
    pub homes: Vec<Reached>,
    /// The lanes whose own list could not be read.
    pub failures: Vec<(String, Error)>,
    /// Names that lead to a home which has another name already.
    aliases: Vec<String>,
}

impl Reach {
    pub fn of(home: &Home) -> Self {
        let home = Home { root: canonical(&home.root) };
        let first = Reached { lane: PRIMARY_LANE.to_owned(), home, listed_by: None };
        let mut reach = Self { homes: vec![first], failures: Vec::new(), aliases: Vec::new() };
        let mut place = 0;
        while let Some(Reached { lane, home, .. }) = reach.homes.get(place) {
            match lanes::all(home) {
                Ok(listed) => listed.into_iter().for_each(|listed| reach.follow(place, listed)),
                Err(error) => reach.failures.push((lane.clone(), error)),
            }
            place += 1;
        }
        reach
    }

    fn follow(&mut self, from: usize, listed: lanes::Lane) {
        let lane = self.homes[from].name_for(&listed.name);
        let is_it = |reached: &Reached| reached.home.root == listed.home;
        let mut way_back =
            std::iter::successors(Some(&self.homes[from]), |at| Some(&self.homes[at.listed_by?]));
        // A retired lane's folder may hold a new home by now, so only a circle makes it an alias.
        let is_alias = if listed.retired { way_back.any(is_it) } else { self.homes.iter().any(is_it) };
        if is_alias {
            self.aliases.push(lane);
        } else if !listed.retired {
            self.homes.push(Reached { lane, home: Home { root: listed.home }, listed_by: Some(from) });
        }
    }

    /// Rows under such a name would count twice, and go round a circle of homes for ever.
    pub fn is_alias(&self, lane: &str) -> bool {
        self.aliases.iter().any(|alias| lanes::is_within(lane, alias))
    }
}

impl Reached {
    pub fn is_first(&self) -> bool {
        self.listed_by.is_none()
    }

    /// What the first home calls the lane that this one calls `name`.
    pub fn name_for(&self, name: &str) -> String {
        match name {
            _ if self.is_first() => name.to_owned(),
            PRIMARY_LANE => self.lane.clone(),
            _ => lanes::nested(&self.lane, name),
        }
    }
}
