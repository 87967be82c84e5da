//! The notes of a block's calls, packed into one object beside it.
//! Each object has its own names, which therefore go with the last call that needs them.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fault::Checked;
use super::objects::{ObjectKind, Sealed};
use crate::record::{Item, ItemKind, MissCause, Note, SegmentCause, ToolTally};

/// Starts each object of notes. Their layout can change without the store's version, and the calls stay readable.
/// Version 2 has the layout of version 1, with one more cause of a segment, one more kind of item, and the tallies.
const VERSION: u8 = 2;

/// A note, with names by their place in the object's list.
#[derive(Serialize, Deserialize)]
struct PackedNote {
    number: u32,
    segment: u32,
    opening: Option<SegmentCause>,
    floor: u64,
    previous: u64,
    miss: Option<MissCause>,
    after_prompt: bool,
    after_milestone: bool,
    after_rewind: bool,
    effort: Option<NameIndex>,
    floor_pieces: Vec<PackedItem>,
    gained: Vec<PackedItem>,
    uses: Vec<PackedItem>,
    inherited: Vec<PackedItem>,
}

#[derive(Serialize, Deserialize)]
struct PackedItem {
    kind: ItemKind,
    name: NameIndex,
    tokens: u32,
}

/// A place in the object's list of names.
type NameIndex = usize;

/// The version, the names, a note or none for each call of the block, and then each call's tally.
pub(super) fn sealed<'a>(notes: impl Iterator<Item = Option<&'a Note>>) -> Sealed {
    let (mut names, mut places) = (Vec::new(), HashMap::<&str, usize, foldhash::fast::FixedState>::default());
    let mut place_of = |name: &'a str| {
        *places.entry(name).or_insert_with(|| {
            names.push(name);
            names.len() - 1
        })
    };
    let mut pack = |note: &'a Note| {
        let effort = note.effort.as_deref().map(&mut place_of);
        let mut items = |items: &'a [Item]| {
            let pack = |item: &'a Item| PackedItem {
                kind: item.kind,
                name: place_of(&item.name),
                tokens: item.tokens,
            };
            Vec::from_iter(items.iter().map(pack))
        };
        PackedNote {
            number: note.number,
            segment: note.segment,
            opening: note.opening,
            floor: note.floor,
            previous: note.previous,
            miss: note.miss,
            after_prompt: note.after_prompt,
            after_milestone: note.after_milestone,
            after_rewind: note.after_rewind,
            effort,
            floor_pieces: items(&note.floor_pieces),
            gained: items(&note.gained),
            uses: items(&note.uses),
            inherited: items(&note.inherited),
        }
    };
    let (notes, tallies): (Vec<_>, Vec<_>) =
        notes.map(|note| (note.map(&mut pack), note.and_then(|note| note.tools))).unzip();
    Sealed::of(ObjectKind::Notes, &(VERSION, names, notes, tallies))
}

/// Notes of a later version count as none, so the audit leaves those calls unsplit.
pub(super) fn unsealed(object: &Sealed) -> Checked<Vec<Option<Arc<Note>>>> {
    match object.content() {
        [1..=VERSION, packed @ ..] => Ok(unpacked(packed)?),
        _ => Ok(Vec::new()),
    }
}

/// Reads the names and notes of version 1 or 2.
pub(super) fn unpacked(bytes: &[u8]) -> postcard::Result<Vec<Option<Arc<Note>>>> {
    let ((names, notes), rest): ((Vec<&str>, Vec<Option<PackedNote>>), _) = postcard::take_from_bytes(bytes)?;
    let tallies: Vec<Option<ToolTally>> =
        if rest.is_empty() { Vec::new() } else { postcard::from_bytes(rest)? };
    let names = Vec::from_iter(names.into_iter().map(Arc::<str>::from));
    let name_at = |place: usize| names.get(place).cloned().ok_or(postcard::Error::DeserializeBadEncoding);
    let items = |items: Vec<PackedItem>| -> postcard::Result<Vec<Item>> {
        items
            .into_iter()
            .map(|PackedItem { kind, name, tokens }| Ok(Item { kind, name: name_at(name)?, tokens }))
            .collect()
    };
    let unpack = |note: PackedNote, tools| {
        let PackedNote { number, segment, opening, floor, previous, miss, .. } = note;
        let PackedNote { after_prompt, after_milestone, after_rewind, .. } = note;
        Ok(Arc::new(Note {
            number,
            segment,
            opening,
            floor,
            previous,
            miss,
            after_prompt,
            after_milestone,
            after_rewind,
            effort: note.effort.map(name_at).transpose()?,
            floor_pieces: items(note.floor_pieces)?,
            gained: items(note.gained)?,
            uses: items(note.uses)?,
            inherited: items(note.inherited)?,
            tools,
        }))
    };
    let mut tallies = tallies.into_iter();
    let with_tally = |note: Option<PackedNote>| {
        let tally = tallies.next().flatten();
        note.map(|note| unpack(note, tally)).transpose()
    };
    notes.into_iter().map(with_tally).collect()
}
