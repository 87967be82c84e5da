//! Carries lone surrogates through an edit, since a Rust string cannot hold one.
//!
//! Claude Code writes them into `.claude.json` when it cuts a text, and jsonc-parser (0.34) refuses such a file,
//! with `cst` as well.

use std::collections::{HashMap, HashSet};

use crate::base::surrogates;

/// Unicode's two planes for private use.
const PRIVATE_USE: std::ops::RangeInclusive<char> = '\u{f0000}'..='\u{10ffff}';

/// The escape that each private character stands in for.
pub struct StandIns<'a>(HashMap<char, &'a str>);

impl<'a> StandIns<'a> {
    /// `json` with a character of its own for each lone surrogate. `decoded` is the same JSON with its
    /// escapes resolved. None if it leaves too few characters unused.
    pub fn put_into(json: &'a str, decoded: &str) -> Option<(String, Self)> {
        let used: HashSet<char> =
            json.chars().chain(decoded.chars()).filter(|character| PRIVATE_USE.contains(character)).collect();
        let mut unused = PRIVATE_USE.filter(|character| !used.contains(character));
        let (mut text, mut copied, mut chosen) = (String::new(), 0, HashMap::new());
        for place in surrogates::lone(json.as_bytes()) {
            let escape = &json[place.clone()];
            let stand_in = chosen.get(escape).copied().or_else(|| unused.next())?;
            chosen.insert(escape, stand_in);
            text.push_str(&json[copied..place.start]);
            text.push(stand_in);
            copied = place.end;
        }
        text.push_str(&json[copied..]);
        Some((text, Self(chosen.into_iter().map(|(escape, stand_in)| (stand_in, escape)).collect())))
    }

    /// `json` with the escapes back, wherever the edit has left or moved their stand-ins.
    pub fn taken_out_of(&self, json: &str) -> String {
        let mut text = String::with_capacity(json.len());
        for character in json.chars() {
            match self.0.get(&character) {
                Some(escape) => text.push_str(escape),
                None => text.push(character),
            }
        }
        text
    }
}
