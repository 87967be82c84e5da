//! Carries what a person wrote in the mirror over to the live text, before the mirror is written again.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::ledger::steps::{lines_of, write};

/// Lines that the mirror gained, and how many lines of its base come before them.
struct Addition<'a> {
    after: usize,
    lines: &'a [&'a str],
}

fn additions<'a>(base: &[&'a str], mirror: &'a [&'a str]) -> Vec<Addition<'a>> {
    let changes = capture_diff_slices(Algorithm::Myers, base, mirror);
    let gains = changes.iter().filter(|change| matches!(change.tag(), DiffTag::Insert | DiffTag::Replace));
    gains.map(|gain| Addition { after: gain.old_range().end, lines: &mirror[gain.new_range()] }).collect()
}

/// `bases` are the texts that the mirror may have started from: a kill can leave either of the last two.
/// What the mirror lost is ignored, as the live file is the record.
pub fn absorb(live: String, mirror: &str, bases: &[String]) -> String {
    let mirror = lines_of(mirror.trim_start_matches('\u{feff}'));
    let compared = bases.iter().map(|base| {
        let base = lines_of(base.trim_start_matches('\u{feff}'));
        (additions(&base, &mirror), base)
    });
    let closest =
        compared.min_by_key(|(added, _)| added.iter().map(|added| added.lines.len()).sum::<usize>());
    let Some((added, base)) = closest.filter(|(added, _)| !added.is_empty()) else { return live };

    let lines = lines_of(&live);
    let changes = capture_diff_slices(Algorithm::Myers, &base, &lines);
    let place = |after: usize| {
        let before = after.checked_sub(1)?;
        let change = changes.iter().find(|change| change.old_range().contains(&before))?;
        Some((change.new_range().start + after - change.old_range().start).min(change.new_range().end))
    };
    let count = |text: &[&str], block: &[&str]| text.windows(block.len()).filter(|at| *at == block).count();
    // After a kill between the two writes, the live file has the addition already.
    let is_new = |added: &&Addition| count(&lines, added.lines) < count(&mirror, added.lines);
    let placed: Vec<_> =
        added.iter().filter(is_new).map(|added| (place(added.after).unwrap_or(0), added.lines)).collect();
    write::add_remarks(&live, &placed)
}
