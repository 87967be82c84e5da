//! Making a home a lane of another, and ending that.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Home;
use super::firstmate::SECOND_MATE_MARK;
use super::lanes::{self, Lane, canonical};
use super::reach::Reach;
use super::snapshot::Snapshot;
use super::store_lock::StoreLock;
use crate::native::fs::files;
use crate::{Error, Result};

/// Names the home that collects this one.
fn mark(home: &Home) -> PathBuf {
    home.store().join(".lane-of.json")
}

/// What shows that a home is a secondary one, if it is. A mark counts only while the other home agrees.
pub fn sign(home: &Home) -> Option<String> {
    if home.root.join(SECOND_MATE_MARK).exists() {
        return Some(format!("it holds {SECOND_MATE_MARK}"));
    }
    let mark: Value = serde_json::from_slice(&fs::read(mark(home)).ok()?).ok()?;
    let (primary, root) = (Home { root: mark["home"].as_str()?.into() }, canonical(&home.root));
    let lane = lanes::read(&primary).ok()?.into_iter().find(|lane| !lane.retired && lane.home == root)?;
    Some(format!("lane {} of {}", lane.name, primary.root.display()))
}

/// Lists `folder` as a lane, or brings a retired or moved lane back.
pub fn add_lane(home: &Home, name: &str, folder: &Path) -> Result<()> {
    lanes::check_name(name)?;
    fs::read_dir(folder).map_err(files::failed("read", folder))?;
    let (_lock, added) = (StoreLock::wait_for(home)?, Home { root: canonical(folder) });
    let mut listed = lanes::read(home)?;
    // Some file systems would give two such names one folder.
    let is_it = |lane: &Lane| lane.name.eq_ignore_ascii_case(name);
    let second_mate = lanes::second_mates(home, &listed)?.into_iter().find(is_it);
    let known = listed.iter().position(is_it).map(|place| listed.remove(place)).or(second_mate);
    let name = known.as_ref().map_or(name, |lane| &lane.name);
    match &known {
        Some(lane) if !lane.retired && lane.home == added.root => {}
        Some(lane) if !lane.retired && lane.home.exists() => {
            return Err(Error::Refused(format!("lane {name} is {} already", lane.home.display())));
        }
        _ => refuse_overlap(home, &added, &listed)?,
    }
    listed.push(Lane { name: name.to_owned(), home: added.root.clone(), retired: false });
    lanes::write(home, listed)?;
    // A home that cannot be marked cannot be armed either, and can still be read.
    let content = json!({"version": 1, "home": canonical(&home.root).to_string_lossy()});
    let _ = files::replace(&mark(&added), format!("{content}\n").as_bytes());
    Ok(())
}

fn refuse_overlap(home: &Home, added: &Home, others: &[Lane]) -> Result<()> {
    if let Some(Lane { name, .. }) = others.iter().find(|lane| lane.retired && lane.home == added.root) {
        let added = added.root.display();
        return Err(Error::Refused(format!("{added} is stored as lane {name}; add it under that name")));
    }
    let theirs = Reach::of(added).homes;
    let is_theirs = |root: &Path| theirs.iter().any(|reached| reached.home.root == root);
    let Some(both) = Reach::of(home).homes.into_iter().find(|ours| is_theirs(&ours.home.root)) else {
        return Ok(());
    };
    let (added, root, lane) = (added.root.display(), both.home.root.display(), both.lane);
    Err(Error::Refused(format!("cannot add {added}: {root} is lane {lane} already, and would count twice")))
}

/// Copies a lane for the last time. Its home may be deleted once this has succeeded.
pub fn retire_lane(home: &Home, name: &str) -> Result<()> {
    lanes::check_name(name)?;
    let _lock = StoreLock::wait_for(home)?;
    let mut listed = lanes::read(home)?;
    let unlisted = lanes::second_mates(home, &listed)?;
    listed.extend(unlisted.into_iter().filter(|lane| lane.name.eq_ignore_ascii_case(name)));
    let lane = listed.iter_mut().find(|lane| lane.name.eq_ignore_ascii_case(name));
    let lane = lane
        .ok_or_else(|| Error::Refused(format!("there is no lane {name}; see `carrycost work lane list`")))?;
    let mut snapshot = Snapshot::take(home);
    snapshot.land();
    snapshot.secure(&lane.name).map_err(|error| {
        let remedy =
            if lane.home.exists() { "" } else { "; if it is gone for good, put an empty folder there" };
        error.advising(format!("Lane {name} is not retired, because its copy failed{remedy}"))
    })?;
    lane.retired = true;
    lanes::write(home, listed)
}
