//! Finds and reads turns in bounded, masked excerpts.

use std::cmp::Reverse;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::choose::checked_query;
use super::turns::{Speaker, Transcripts, Turn};
use crate::base::text;
use crate::handoff::content_words;
use crate::secrets::masked;
use crate::{Error, Result};

const MOST_HITS: usize = 8;
const HIT_CHARACTERS: usize = 500;
const CHARACTERS_BEFORE_HIT: usize = 150;
const MOST_TERMS: usize = 12;
const READ_CHARACTERS: usize = 6_000;
const MOST_READ: usize = 20;
/// Of a tool's call or result that follows the turn which was asked for.
const PASSING_CHARACTERS: usize = 300;
const MOST_REQUESTS: usize = 25;
const REQUEST_CHARACTERS: usize = 160;

/// Both a set of flags and a tool's arguments.
#[derive(clap::Args, Deserialize)]
pub struct Question {
    /// Words to look for [default: list the user's latest messages]
    #[arg(conflicts_with = "turn")]
    query: Option<String>,
    /// Read from this turn on
    #[arg(long, value_name = "NUMBER")]
    turn: Option<usize>,
    /// Skip this many characters of that turn
    #[arg(long, requires = "turn", value_name = "CHARACTERS")]
    offset: Option<usize>,
    /// The handoff [default: the one that was loaded last in this project, or else its newest]
    #[arg(long, value_name = "TOKEN")]
    pub load_token: Option<String>,
}

#[derive(Serialize)]
pub struct Answer {
    /// The handoff's token; null for a search of a session.
    pub handoff: Option<String>,
    /// How many turns its sessions have.
    pub turns: usize,
    /// Sessions whose transcripts are gone.
    pub missing_sessions: usize,
    /// The turns that hold a word of the query; null without one.
    pub matches: Option<usize>,
    pub excerpts: Vec<Excerpt>,
}

#[derive(Serialize)]
pub struct Excerpt {
    pub turn: usize,
    pub speaker: Speaker,
    /// The characters of the turn before this excerpt.
    pub offset: usize,
    pub text: String,
    /// Where the turn goes on, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

impl Excerpt {
    /// `shown` is the turn's whole text, masked before it is cut.
    fn of(turn: &Turn, shown: &str, offset: usize, length: usize) -> Self {
        let rest = &shown[text::clipped(shown, offset).len()..];
        let text = text::clipped(rest, length).to_owned();
        let next_offset = (text.len() < rest.len()).then(|| offset + length);
        Self { turn: turn.number, speaker: turn.speaker, offset, text, next_offset }
    }
}

impl Question {
    pub(super) fn answer(&self, handoff: Option<String>, transcripts: &Transcripts) -> Result<Answer> {
        let query = self.query.as_deref().map(str::trim).filter(|query| !query.is_empty());
        let mut matches = None;
        let (turns, excerpts) = match (self.turn, query) {
            (Some(first), _) => read(transcripts, first, self.offset.unwrap_or(0))?,
            (None, Some(query)) => find(transcripts, checked_query(query)?, matches.insert(0))?,
            (None, None) => requests(transcripts)?,
        };
        Ok(Answer { handoff, turns, missing_sessions: transcripts.missing, matches, excerpts })
    }
}

fn read(transcripts: &Transcripts, first: usize, offset: usize) -> Result<(usize, Vec<Excerpt>)> {
    let (mut excerpts, mut room) = (Vec::new(), READ_CHARACTERS);
    let turns = transcripts.each_turn(&mut |turn| {
        if turn.number >= first && room > 0 && excerpts.len() < MOST_READ {
            let (offset, length) = match turn.speaker {
                _ if turn.number == first => (offset, room),
                Speaker::ToolCall | Speaker::ToolResult => (0, room.min(PASSING_CHARACTERS)),
                _ => (0, room),
            };
            let excerpt = Excerpt::of(&turn, &masked(&turn.text), offset, length);
            room -= excerpt.text.chars().count();
            excerpts.push(excerpt);
        }
    })?;
    if !(1..=turns).contains(&first) {
        return Err(Error::Refused(format!("there is no turn {first}; they run from 1 to {turns}")));
    }
    Ok((turns, excerpts))
}

fn requests(transcripts: &Transcripts) -> Result<(usize, Vec<Excerpt>)> {
    let mut latest = VecDeque::new();
    let turns = transcripts.each_turn(&mut |turn| {
        if turn.speaker == Speaker::User {
            latest.push_front(Excerpt::of(&turn, &masked(&turn.text), 0, REQUEST_CHARACTERS));
            latest.truncate(MOST_REQUESTS);
        }
    })?;
    Ok((turns, latest.into_iter().rev().collect()))
}

/// The best are those with most of the words, then with the whole phrase, then by speaker, then the latest.
fn find(transcripts: &Transcripts, query: &str, matches: &mut usize) -> Result<(usize, Vec<Excerpt>)> {
    let phrase = folded(query);
    let mut terms: Vec<String> = content_words(&phrase).take(MOST_TERMS).collect();
    terms.sort_by_key(|term| (Reverse(term.len()), term.clone()));
    terms.dedup();
    if terms.is_empty() {
        terms.push(phrase.clone());
    }
    let mut best = Vec::new();
    let turns = transcripts.each_turn(&mut |turn| {
        let raw = folded(&turn.text);
        if !terms.iter().any(|term| raw.contains(term)) {
            return;
        }
        // Matched again once masked, so that a search cannot confirm a guess at a secret.
        let shown = masked(&turn.text);
        let searched = folded(&shown);
        let places: Vec<usize> = terms.iter().filter_map(|term| searched.find(term)).collect();
        let Some(&of_longest) = places.first() else { return };
        let whole = searched.find(&phrase);
        let rank = (Reverse(places.len()), whole.is_none(), turn.speaker, Reverse(turn.number));
        let before = searched[..whole.unwrap_or(of_longest)].chars().count();
        let excerpt =
            Excerpt::of(&turn, &shown, before.saturating_sub(CHARACTERS_BEFORE_HIT), HIT_CHARACTERS);
        best.insert(best.partition_point(|(better, _)| *better < rank), (rank, excerpt));
        best.truncate(MOST_HITS);
        *matches += 1;
    })?;
    Ok((turns, best.into_iter().map(|(_, excerpt)| excerpt).collect()))
}

/// In lower case, with one character for each of the original's.
fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.chars().map(|c| c.to_lowercase().next().unwrap_or(c)).collect()
}
