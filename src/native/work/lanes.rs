//! The list of other homes whose rows a home collects.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Home, firstmate};
use crate::native::fs::versioned;
use crate::{Error, Result};

const VERSION: u32 = 1;

/// Joins a lane's name to that of its own lane. No name holds it, so two lanes never share a folder.
const NESTING: char = '+';

#[derive(Clone, Serialize, Deserialize)]
pub struct Lane {
    pub name: String,
    pub home: PathBuf,
    #[serde(default)]
    pub retired: bool,
}

#[derive(Serialize, Deserialize)]
struct List {
    lanes: Vec<Lane>,
}

/// A name is a folder's name, so it can hold nothing that leads elsewhere.
pub fn check_name(name: &str) -> Result<()> {
    let fits = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    if name.len() <= 64 && name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(fits) {
        return Ok(());
    }
    let rule = "up to 64 letters, digits, `.`, `_` or `-`, starting with a letter or digit";
    Err(Error::Refused(format!("a lane's name is {rule}, not {:?}", crate::base::text::clipped(name, 80))))
}

pub fn nested(outer: &str, inner: &str) -> String {
    format!("{outer}{NESTING}{inner}")
}

/// Whether `lane` is `outer`, or one of the lanes that it collects.
pub fn is_within(lane: &str, outer: &str) -> bool {
    lane.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(NESTING))
}

/// One spelling for a folder, however it was reached.
pub fn canonical(folder: &Path) -> PathBuf {
    folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
}

fn file(home: &Home) -> PathBuf {
    home.store().join(".lanes.json")
}

pub fn read(home: &Home) -> Result<Vec<Lane>> {
    let file = file(home);
    let mut lanes = versioned::read(&file, VERSION)?.map_or_else(Vec::new, |List { lanes }| lanes);
    for lane in &mut lanes {
        check_name(&lane.name).map_err(|error| Error::cannot(format!("use {}", file.display()), error))?;
        lane.home = canonical(&home.root.join(&lane.home));
    }
    Ok(lanes)
}

/// The second mates that firstmate has registered in `home`, unless one of `listed` has their name.
pub fn second_mates(home: &Home, listed: &[Lane]) -> Result<Vec<Lane>> {
    let mut lanes: Vec<Lane> = Vec::new();
    for (name, folder) in firstmate::second_mates(home)? {
        let is_taken = listed.iter().chain(&lanes).any(|lane| lane.name.eq_ignore_ascii_case(&name));
        if !is_taken && check_name(&name).is_ok() {
            lanes.push(Lane { name, home: canonical(&home.root.join(folder)), retired: false });
        }
    }
    Ok(lanes)
}

/// The lanes that were added, and then the second mates.
pub fn all(home: &Home) -> Result<Vec<Lane>> {
    let mut lanes = read(home)?;
    lanes.extend(second_mates(home, &lanes)?);
    Ok(lanes)
}

pub fn write(home: &Home, lanes: Vec<Lane>) -> Result<()> {
    versioned::write(&file(home), VERSION, &List { lanes })
}
