//! A home folder: files with a form feed between each two, and each one's path on its first line.

use std::sync::Arc;

use carrycost::discovery::{
    Catalogue, Entry, Folders, Follower, Pace, Progress, Scope, parents_first, titles,
};
use carrycost::host::Source;
use carrycost::report::ModelSpend;
use carrycost::{Extent, Settings};
use carrycost_fuzz::disk::Disk;

fn outlines(catalogue: &Catalogue) -> Vec<impl PartialEq + std::fmt::Debug> {
    catalogue.entries().iter().map(|entry| (&entry.source, &entry.outline)).collect()
}

fn assert_is_a_family(catalogue: &Catalogue, own: &Entry) {
    let family = catalogue.family_among_copies(&own.source, &own.outline.info.teams);
    assert!(!family.children.contains(&own.source) && !family.earlier_files.contains(&own.source));
    for (_, elder) in &family.elders {
        let theirs = catalogue.family_among_copies(elder, &[]).elders;
        assert!(theirs.iter().all(|(_, it)| *it != own.source), "each leaves its calls to the other");
    }
    assert_eq!(catalogue.payers_of([own]).len(), 1);
    if let Some(id) = own.id() {
        assert_eq!(catalogue.with_id(id).and_then(Entry::id), Some(id));
        let is_current = |entry: &&Entry| (entry.id(), entry.outline.agent) == (Some(id), own.outline.agent);
        assert!(catalogue.current().iter().any(is_current), "some file stands for {id}");
    }
}

/// A follower that resumes, and one that saw only a part of the file, end where a fresh one does.
fn follow(source: &Source, catalogue: &Catalogue, disk: &Arc<Disk>) -> Vec<String> {
    let relatives = |source: &Source, teams: &[String]| catalogue.family_of(source, teams);
    let refresh = |follower: &mut Follower| follower.refresh(&relatives, Pace::default()).ok();
    let mut whole = Follower::new(source.clone(), &Settings::default(), Extent::TOTALS, disk.clone());
    if refresh(&mut whole).is_none() {
        return Vec::new();
    }
    let status = whole.session.status();
    assert_eq!(refresh(&mut whole), Some(Progress::Unchanged));
    let mut resumed = whole.resumed(whole.bookmarks(), &whole.session.checkpoint()).expect("it resumes");
    refresh(&mut resumed);
    assert_eq!(resumed.session.status().cost, status.cost);

    let (bytes, mut grown) = (disk.bytes(&source.path).unwrap(), whole.afresh());
    disk.write(&source.path, &bytes[..bytes.len() * 3 / 4]);
    refresh(&mut grown);
    disk.write(&source.path, &bytes);
    refresh(&mut grown);
    let later = grown.session.status();
    // A child's copy of a call names the same model. Where it does not, the file that is read first decides.
    let is_contradicted =
        |copy: &ModelSpend| status.subagents.models.iter().all(|own| own.model != copy.model);
    // A client writes a fork's copy at once.
    if relatives(source, &[]).elders.is_empty() && !later.subagents.models.iter().any(is_contradicted) {
        assert_eq!(later.cost, status.cost, "{source:?}");
    }
    whole.children().map(str::to_owned).collect()
}

pub fn run(text: &str) {
    let disk = Disk::with(text.split('\u{c}').filter_map(|file| file.split_once('\n')));
    let folders = Folders::of(&*disk).expect("there is a home");
    let mut catalogue = Catalogue::default();
    catalogue.scan_all(&folders, &*disk);
    let mut remembering = Catalogue::remembering(&catalogue.saved(true).unwrap_or_default());
    remembering.scan_all(&folders, &*disk);
    assert_eq!(outlines(&remembering), outlines(&catalogue));
    titles(&*disk);

    for entry in catalogue.entries() {
        assert_is_a_family(&catalogue, entry);
    }
    let here = Scope::around("/p", disk.clone()).sessions(&catalogue);
    assert!(here.iter().all(|entry| !entry.outline.info.is_child()));

    let mut read = Vec::new();
    parents_first(catalogue.current(), &mut |round| {
        read.extend(round.iter().map(|entry| entry.source.name()));
        let readable = round.iter().filter(|entry| !entry.is_unreadable());
        let children = Vec::from_iter(readable.flat_map(|entry| follow(&entry.source, &catalogue, &disk)));
        read.extend(children.clone());
        children
    });
    assert!(catalogue.current().iter().all(|entry| read.contains(&entry.source.name())), "each is read");
}
