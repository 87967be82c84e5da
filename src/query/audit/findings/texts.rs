//! Long texts that every later call pays for: instruction files, what hooks add, and commands' output.

use super::history::{PastSessions, TextGroup};

use super::{Change, Nameless, Proposal, counted, listed, spelled_out};
use crate::Tokens;
use crate::agents::Agent;
use crate::agents::wish::{OUTPUT_LIMIT, Wish};
use crate::base::key::KeySet;
use crate::base::text;
use crate::record::ItemKind;
use crate::replay::{HeldText, PastCall, Scenario};

const LONG_OUTPUT: &str = "long-output";
/// The tokens that the model writes to ask for the rest of an output.
const ASKING_FOR_THE_REST: u64 = 100;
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
        let without = |scenario: &mut Scenario| {
            if scenario.past.agent == Some(agent) {
                scenario.shorten(&|text| if text.key == key { tokens_of(text) } else { 0 });
            }
        };
        (named, history.saving(&[&without]))
    });
    let mut dearest = crate::base::order::sorted(with_cost.collect(), |one, other| other.1.total_cmp(&one.1));
    dearest.truncate(NAMED);
    dearest
}

/// A rework that holds each of `texts` to `size` tokens.
fn held_to(texts: &[(TextGroup, f64)], size: u64) -> impl Fn(&mut Scenario) + use<> {
    let keys = KeySet::from_iter(texts.iter().map(|(named, _)| named.text.key_in(Some(named.agent))));
    move |scenario| {
        let agent = scenario.past.agent;
        scenario.shorten(&|text| {
            if keys.contains(&text.key_in(agent)) { tokens_of(text).saturating_sub(size) } else { 0 }
        });
    }
}

/// What stands for each text that a finding names, where their names must not show.
fn one_and_others(noun: &str) -> [String; NAMED] {
    ["One", "A second", "A third"].map(|which| format!("{which} {noun}"))
}

pub(super) fn instructions<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let files =
        dearest(history, history.named(&|text| text.item.kind == ItemKind::Instructions), SHORT_INSTRUCTIONS);
    let paths = Vec::from_iter(files.iter().map(|(named, _)| text::printable(&named.text.item.name)));
    let evidence = |paths: &[String]| {
        let sentences = files.iter().zip(paths).map(|((named, cost), path)| {
            let (size, sessions) =
                (text::tokens(named.size_now.unwrap_or(0) as f64), counted(named.sessions, "session"));
            format!("{path} has about {size} tokens, which cost {} in {sessions}.", text::dollars(*cost))
        });
        Vec::from_iter(sentences).join(" ")
    };
    let action = |files: &str| {
        format!(
            "Cut {files} to about 150 lines ({} tokens). Move the rest to skills, or to files that it points to.",
            text::tokens(SHORT_INSTRUCTIONS as f64)
        )
    };
    (!files.is_empty()).then(|| Proposal {
        id: "instructions".to_owned(),
        title: format!("Shorten {}", counted(files.len(), "instruction file")),
        evidence: evidence(&paths),
        action: action(&listed(paths.clone(), NAMED)),
        nameless: Nameless {
            evidence: Some(evidence(&one_and_others("file"))),
            action: Some(action("each long instruction file")),
        },
        gives_up: "The model sees what you moved only when it looks for it. The saving counts no such look.",
        changes: Vec::new(),
        needs_autopilot: false,
        rework: Box::new(held_to(&files, SHORT_INSTRUCTIONS)),
    })
}

pub(super) fn hooks<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let hooks = dearest(history, history.named(&|text| text.item.kind == ItemKind::Hook), 0);
    let whose = |named: &TextGroup| match &*named.text.item.name {
        "" => format!("{}'s hooks", named.agent.name()),
        event => format!("{} hooks", text::printable(event)),
    };
    let owners = Vec::from_iter(hooks.iter().map(|(named, _)| whose(named)));
    let evidence = |owners: &[String]| {
        let sentences = hooks.iter().zip(owners).map(|((named, cost), owner)| {
            let (size, times) =
                (text::tokens((named.tokens / named.count as u64) as f64), counted(named.count, "time"));
            format!("{owner} added about {size} tokens {times}, which cost {}.", text::dollars(*cost))
        });
        Vec::from_iter(sentences).join(" ")
    };
    let action = |hooks: &str| {
        format!("Have {hooks} print nothing, or a `systemMessage`, which only you see. /hooks lists them.")
    };
    (!hooks.is_empty()).then(|| Proposal {
        id: "hook-text".to_owned(),
        title: "Keep hooks' text out of the context".to_owned(),
        evidence: evidence(&owners),
        action: action(&listed(owners.clone(), NAMED)),
        // A hook's event may end in the name of an outside tool.
        nameless: Nameless {
            evidence: Some(evidence(&one_and_others("kind of hook"))),
            action: Some(action("these hooks")),
        },
        gives_up: "The model no longer hears what these hooks tell it.",
        changes: Vec::new(),
        needs_autopilot: false,
        rework: Box::new(held_to(&hooks, 0)),
    })
}

/// The tokens of a command's output that lie past the limit.
pub(super) fn excess(text: &HeldText) -> u64 {
    if text.item.kind == ItemKind::Command { text.excess() } else { 0 }
}

/// Whether the finding with this id limits commands' output, in any agent or in one.
pub(super) fn is_about_output(id: &str) -> bool {
    id == LONG_OUTPUT || id.split_once(':').is_some_and(|(_, rest)| rest == LONG_OUTPUT)
}

/// The limit in the agents that keep the whole output in a file.
pub(super) fn long_output<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let mut changes = Vec::new();
    for &agent in Agent::ALL {
        let limits =
            [Wish::ShortOutput, Wish::PreviewOutput].map(|wish| history.changes_for(agent, wish)).concat();
        if !limits.is_empty() && history.saving(&[&output_held_in(vec![agent])]) > 0.0 {
            changes.extend(limits);
        }
    }
    limited_output(history, changes)
}

/// The limit in each agent that keeps no copy of what it cuts.
pub(super) fn dropped_output<'a>(history: &'a PastSessions) -> impl Iterator<Item = Proposal<'a>> {
    Agent::ALL.iter().filter_map(|&agent| {
        Some(Proposal {
            id: format!("{}:{LONG_OUTPUT}", agent.key()),
            title: format!("Cut long output in {}", agent.name()),
            gives_up: "The middle of a long output is lost, also of a file that the model reads. It has to run another command for it, and the saving counts no such call.",
            ..limited_output(history, history.changes_for(agent, Wish::DropOutput))?
        })
    })
}

fn limited_output<'a>(history: &'a PastSessions, changes: Vec<(Agent, Change)>) -> Option<Proposal<'a>> {
    if changes.is_empty() {
        return None;
    }
    let agents = Vec::from_iter(changes.iter().map(|(agent, _)| *agent));
    let mut commands = history.named(&|text| excess(text) > 0);
    commands.retain(|named| agents.contains(&named.agent));
    let each = commands.iter().take(NAMED).map(|named| {
        let size = text::tokens((named.tokens / named.count as u64) as f64);
        format!(
            "`{}` ({}, about {size} tokens)",
            text::printable(&named.text.item.name),
            counted(named.count, "time")
        )
    });
    let evidence = format!(
        "{} printed over {} characters, which every later call carried.",
        counted(commands.iter().map(|named| named.count).sum(), "command"),
        text::tokens(OUTPUT_LIMIT as f64)
    );
    (!commands.is_empty()).then(|| Proposal {
        id: LONG_OUTPUT.to_owned(),
        title: "Limit the output of commands".to_owned(),
        evidence: format!("{evidence} Most came from {}.", listed(each.collect(), NAMED)),
        action: spelled_out(&changes),
        nameless: Nameless { evidence: Some(evidence), action: None },
        gives_up: "The model sees only part of a long output. The whole is kept in a file, which takes it another call to read.",
        changes,
        needs_autopilot: false,
        rework: Box::new(output_held_in(agents)),
    })
}

/// A rework that holds commands' output to the limit in `agents`.
fn output_held_in(agents: Vec<Agent>) -> impl Fn(&mut Scenario) {
    move |scenario| {
        let past = scenario.past;
        let Some(agent) = past.agent.filter(|agent| agents.contains(agent)) else { return };
        scenario.shorten(&excess);
        if !agent.can_grant(Wish::PreviewOutput) {
            return;
        }
        // A preview is too short to work from, so the model makes one more call, and reads up to the limit.
        for text in past.texts.iter().filter(|text| excess(text) > 0) {
            let call = scenario.calls[text.first_held];
            let tokens =
                Tokens { cache_read: call.context, output: ASKING_FOR_THE_REST, ..Tokens::default() };
            scenario.extra_cost += PastCall { tokens, ..call }.cost();
        }
    }
}
