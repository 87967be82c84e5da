//! What a check needs to know of finished work without reading its rows.
//!
//! The rows of finished tasks lie together in large files, called bundles. The index says where each card's rows
//! are, and what the card adds to the median. It is made from the bundles alone, so it can always be made again.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::cursor::{Cursor, digested_mark};
use super::{EventFile, Store, board, field};

const HEADER: &str = "work-ledger-index v1\n";
const END: &str = "end\n";

/// Tells one bundle from any other. A bundle never changes once it is written.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct BundleName {
    pub lane: String,
    pub file: String,
    pub length: u64,
}

/// A run of one task's rows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    /// The place of its bundle in [`Index::bundles`].
    pub bundle: usize,
    pub offset: u64,
    pub length: u64,
}

/// The text of an index: a line for each bundle, and then one for each card.
pub struct Index<'a> {
    pub bundles: Vec<BundleName>,
    cards: &'a str,
}

/// What a check must read of the bundles, and what stands in for the rest.
#[derive(Default)]
pub struct Selection {
    /// In the order of the bundles.
    pub pieces: Vec<Piece>,
    /// The minutes per point of the cards that are left unread.
    pub other_rates: Vec<f64>,
}

/// A card's line.
struct CardLine<'a> {
    lane: &'a str,
    card: &'a str,
    rate: &'a str,
    is_rated_merge: bool,
    /// `task=bundle,offset,length` for each piece, with a space before each.
    pieces: &'a str,
}

impl<'a> CardLine<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut parts = line.split('\t');
        let [lane, card, rate, kind, pieces] = [(); 5].map(|()| parts.next());
        Some(Self {
            lane: lane?,
            card: card?,
            rate: rate?,
            is_rated_merge: kind? == "rated-merge",
            pieces: pieces?,
        })
    }

    fn pieces(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.pieces.split(' ').filter_map(|piece| piece.split_once('='))
    }
}

fn piece_at(place: &str) -> Option<Piece> {
    let mut numbers = place.split(',').map(|number| number.parse::<u64>().ok());
    Some(Piece { bundle: numbers.next()?? as usize, offset: numbers.next()??, length: numbers.next()?? })
}

impl<'a> Index<'a> {
    /// None for an index that is damaged, or of another version.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (mut rest, mut bundles) = (text.strip_prefix(HEADER)?.strip_suffix(END)?, Vec::new());
        loop {
            let (line, after) = rest.split_once('\n')?;
            if line.is_empty() {
                return Some(Self { bundles, cards: after });
            }
            let mut parts = line.split('\t');
            let (lane, file) = (parts.next()?.to_owned(), parts.next()?.to_owned());
            bundles.push(BundleName { lane, file, length: parts.next()?.parse().ok()? });
            rest = after;
        }
    }

    /// The text of the index of `bundles`, each with its content.
    pub fn text_for(bundles: &[(BundleName, Vec<u8>)]) -> String {
        let texts: Vec<_> = bundles.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect();
        let files = bundles.iter().zip(&texts).map(|((name, _), text)| EventFile { lane: &name.lane, text });
        let store = Store { files: files.collect(), live: Some(Vec::new()), failures: Vec::new() };
        let (mut index, mut pieces) = (HEADER.to_owned(), pieces_by_task(bundles));
        for (BundleName { lane, file, length }, _) in bundles {
            index += &format!("{lane}\t{file}\t{length}\n");
        }
        index.push('\n');
        for card in board(&store, 0).cards {
            let rate = card.minutes_per_point().map_or("-".to_owned(), |rate| rate.to_string());
            let kind = if card.rating.and(card.merged_at).is_some() { "rated-merge" } else { "-" };
            index += &format!("{}\t{}\t{rate}\t{kind}\t", card.lane, card.id);
            for task in card.tasks.iter().map(|task| &task.id).chain([&card.id]) {
                let own = pieces.remove(&(card.lane.clone(), task.clone())).unwrap_or_default();
                for Piece { bundle, offset, length } in own {
                    index += &format!(" {task}={bundle},{offset},{length}");
                }
            }
            index.push('\n');
        }
        index + END
    }

    /// Where one task's rows are.
    pub fn pieces_of(&self, lane: &str, task: &str) -> Vec<Piece> {
        let (key, cards) = (format!(" {task}="), self.cards);
        let line_start = |at: usize| cards[..at].rfind('\n').map_or(0, |end| end + 1);
        let found = memchr::memmem::find_iter(cards.as_bytes(), &key);
        let in_lane = found.filter(|&at| cards[line_start(at)..].split('\t').next() == Some(lane));
        in_lane.filter_map(|at| piece_at(cards[at + key.len()..].split([' ', '\n']).next()?)).collect()
    }

    /// The cards that the rows and live records of `unfinished` speak of, and those that await their digest.
    pub fn select(&self, unfinished: &Store, cursor: &str) -> Selection {
        let (named, cursor) = (names_in(unfinished), Cursor::parse(Some(cursor)).ok());
        let mut selection = Selection::default();
        for entry in self.cards.lines().filter_map(CardLine::parse) {
            let is_named = |name| named.contains(&(entry.lane, name));
            let is_digested = |cursor: &Cursor| cursor.has(&digested_mark(entry.lane, entry.card));
            let is_due = entry.is_rated_merge && !cursor.as_ref().is_some_and(is_digested);
            if is_due || is_named(entry.card) || entry.pieces().any(|(task, _)| is_named(task)) {
                selection.pieces.extend(entry.pieces().filter_map(|(_, place)| piece_at(place)));
            } else {
                selection.other_rates.extend(entry.rate.parse::<f64>());
            }
        }
        selection.pieces.sort_unstable();
        selection
    }
}

/// Every task and parent that a store mentions, with its lane.
fn names_in<'a>(store: &Store<'a>) -> HashSet<(&'a str, &'a str)> {
    let mut names: HashSet<_> = store.live.iter().flatten().map(|record| (record.lane, record.id)).collect();
    for file in &store.files {
        for line in file.text.lines() {
            let parent = line.contains("parent=").then(|| field(line, "parent")).flatten();
            names.extend([field(line, "id"), parent].into_iter().flatten().map(|name| (file.lane, name)));
        }
    }
    names
}

/// By lane and task.
fn pieces_by_task(bundles: &[(BundleName, Vec<u8>)]) -> BTreeMap<(String, String), Vec<Piece>> {
    let mut all: BTreeMap<_, Vec<Piece>> = BTreeMap::new();
    for (bundle, (name, bytes)) in bundles.iter().enumerate() {
        let (mut offset, mut own) = (0, HashMap::<&str, Vec<Piece>>::default());
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let length = line.len() as u64;
            let text = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            if let Some(pieces) = field(text, "id").map(|task| own.entry(task).or_default()) {
                match pieces.last_mut() {
                    Some(last) if last.offset + last.length == offset => last.length += length,
                    _ => pieces.push(Piece { bundle, offset, length }),
                }
            }
            offset += length;
        }
        for (task, pieces) in own {
            all.entry((name.lane.clone(), task.to_owned())).or_default().extend(pieces);
        }
    }
    all
}
