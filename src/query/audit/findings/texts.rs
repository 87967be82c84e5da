//! Long texts that every later call pays for: instruction files, what hooks add, and commands' output.

use super::history::{PastSessions, TextGroup};
use super::past::HeldText;
use super::replay::Replay;
use super::{Proposal, counted, listed, spelled_out};
use crate::agents::Agent;
use crate::agents::wish::{OUTPUT_LIMIT, Wish};
use crate::key::KeySet;
use crate::record::ItemKind;
use crate::text;

pub(super) const LONG_OUTPUT: &str = "long-output";
/// An instruction file is replayed at this size, which is about 150 lines.
const SHORT_INSTRUCTIONS: u64 = 2_000;
/// A finding names this many texts.
const NAMED: usize = 3;

fn tokens_of(text: &HeldText) -> u64 {
    text.item.tokens.into()
}

/// The dearest of `texts` that are still in use, each with all that it has cost.
fn dearest<'a>(
    history: &'a PastSessions,
    texts: Vec<TextGroup<'a>>,
    least_size: u64,
) -> Vec<(TextGroup<'a>, f64)> {
    // Only a replay tells a text's cost, and the dearest are among the largest.
    let largest = texts.into_iter().filter(|named| named.size_now > Some(least_size)).take(2 * NAMED);
    let with_cost = largest.map(|named| {
        let (agent, key) = (named.agent, named.text.key);
        let without = |replay: &mut Replay| {
            if replay.past.agent == agent {
                replay.shorten(&|text| if text.key == key { tokens_of(text) } else { 0 });
            }
        };
        (named, history.saving(&[&without]))
    });
    let mut dearest = crate::order::sorted(with_cost.collect(), |one, other| other.1.total_cmp(&one.1));
    dearest.truncate(NAMED);
    dearest
}

/// A rework that holds each of `texts` to `size` tokens.
fn held_to(texts: &[(TextGroup, f64)], size: u64) -> impl Fn(&mut Replay) + use<> {
    let keys = KeySet::from_iter(texts.iter().map(|(named, _)| named.text.key_in(named.agent)));
    move |replay| {
        let agent = replay.past.agent;
        replay.shorten(&|text| {
            if keys.contains(&text.key_in(agent)) { tokens_of(text).saturating_sub(size) } else { 0 }
        });
    }
}

pub(super) fn instructions<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let files =
        dearest(history, history.named(&|text| text.item.kind == ItemKind::Instructions), SHORT_INSTRUCTIONS);
    let path = |named: &TextGroup| text::printable(&named.text.item.name);
    let sentences = files.iter().map(|(named, cost)| {
        let (size, sessions) =
            (text::tokens(named.size_now.unwrap_or(0) as f64), counted(named.sessions, "session"));
        format!("{} has about {size} tokens, which cost {} in {sessions}.", path(named), text::dollars(*cost))
    });
    (!files.is_empty()).then(|| Proposal {
        id: "instructions",
        title: format!("Shorten {}", counted(files.len(), "instruction file")),
        evidence: Vec::from_iter(sentences).join(" "),
        action: format!(
            "Cut {} to about 150 lines ({} tokens). Move the rest to skills, or to files that it points to.",
            listed(files.iter().map(|(named, _)| path(named)).collect(), NAMED),
            text::tokens(SHORT_INSTRUCTIONS as f64)
        ),
        gives_up: "The model sees what you moved only when it looks for it. The saving counts no such look.",
        changes: Vec::new(),
        rework: Box::new(held_to(&files, SHORT_INSTRUCTIONS)),
    })
}

pub(super) fn hooks<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let hooks = dearest(history, history.named(&|text| text.item.kind == ItemKind::Hook), 0);
    let whose = |named: &TextGroup| match &*named.text.item.name {
        "" => format!("{}'s hooks", named.agent.name()),
        event => format!("{} hooks", text::printable(event)),
    };
    let sentences = hooks.iter().map(|(named, cost)| {
        let (size, times) =
            (text::tokens((named.tokens / named.count as u64) as f64), counted(named.count, "time"));
        format!("{} added about {size} tokens {times}, which cost {}.", whose(named), text::dollars(*cost))
    });
    (!hooks.is_empty()).then(|| Proposal {
        id: "hook-text",
        title: "Keep hooks' text out of the context".to_owned(),
        evidence: Vec::from_iter(sentences).join(" "),
        action: format!(
            "Have {} print nothing, or a `systemMessage`, which only you see. /hooks lists them.",
            listed(hooks.iter().map(|(named, _)| whose(named)).collect(), NAMED)
        ),
        gives_up: "The model no longer hears what these hooks tell it.",
        changes: Vec::new(),
        rework: Box::new(held_to(&hooks, 0)),
    })
}

/// The tokens of a command's output that lie past the limit.
pub(super) fn excess(text: &HeldText) -> u64 {
    if text.item.kind == ItemKind::Command { tokens_of(text).saturating_sub(text.output_limit) } else { 0 }
}

pub(super) fn long_output<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let mut commands = history.named(&|text| excess(text) > 0);
    let talkers = Agent::ALL.iter().filter(|&&agent| commands.iter().any(|named| named.agent == agent));
    let changes = Vec::from_iter(talkers.flat_map(|&agent| history.changes_for(agent, Wish::ShortOutput)));
    let agents = Vec::from_iter(changes.iter().map(|(agent, _)| *agent));
    commands.retain(|named| agents.contains(&named.agent));
    let each = commands.iter().take(NAMED).map(|named| {
        let size = text::tokens((named.tokens / named.count as u64) as f64);
        format!(
            "`{}` ({}, about {size} tokens)",
            text::printable(&named.text.item.name),
            counted(named.count, "time")
        )
    });
    (!commands.is_empty()).then(|| Proposal {
        id: LONG_OUTPUT,
        title: "Limit the output of commands".to_owned(),
        evidence: format!(
            "{} printed over {} characters, which every later call carried. Most came from {}.",
            counted(commands.iter().map(|named| named.count).sum(), "command"),
            text::tokens(OUTPUT_LIMIT as f64),
            listed(each.collect(), NAMED)
        ),
        action: spelled_out(&changes),
        gives_up: "The model sees only part of a long output, also of a file that a command prints, and may need another call for the rest.",
        changes,
        rework: Box::new(move |replay: &mut Replay| {
            if agents.contains(&replay.past.agent) {
                replay.shorten(&excess);
            }
        }),
    })
}
