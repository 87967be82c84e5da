//! What has become of a change that was applied: the figure that it should move, before and after.

use serde::Serialize;

use super::autopilot::AUTOPILOT;
use super::cache::LIFETIME;
use super::history::PastSessions;

use super::speed::{FAST_MODE, is_fast};
use super::texts::{excess, is_about_output};
use super::unused::{UNUSED, is_listing};
use super::{Applied, TURNED_OFF, counted};
use crate::Tokens;
use crate::agents::Agent;
use crate::agents::wish::Wish;
use crate::base::text;
use crate::replay::{Conversation, HeldText, PastCall};

/// With fewer calls or sessions on either side, a difference says more about the work than about the change.
const LEAST_CALLS: usize = 200;
const LEAST_SESSIONS: usize = 5;

/// A change that `audit apply` made, and how its figure has moved. The work has changed too, so it is no saving.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FollowUp {
    /// The finding's id, or `turned-off` for all that was turned off by name.
    pub id: String,
    /// The agent that was changed.
    pub agent: Agent,
    /// When, in Unix milliseconds.
    pub at: i64,
    /// What the figures are, in words.
    pub measure: String,
    /// Over the calls before it.
    pub before: Figure,
    /// Over the sessions begun since.
    pub after: Figure,
    /// One side has too few calls or sessions to tell anything.
    pub is_too_few: bool,
    /// All of this in a sentence.
    pub summary: String,
    /// Kept out of the summary, which a shared report holds.
    #[serde(skip)]
    pub(crate) turned_off: Vec<String>,
}

/// A mean over calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Figure {
    /// In tokens, in dollars or as a fraction; null with no call.
    pub value: Option<f64>,
    /// The calls behind it.
    pub calls: usize,
    /// Their sessions.
    pub sessions: usize,
}

/// The figure that one kind of change should move.
struct Measure {
    name: &'static str,
    /// Its value for the call at an index.
    value_of: fn(&Conversation, usize) -> f64,
    worded: fn(f64) -> String,
}

fn measure(id: &str) -> Option<Measure> {
    let tokens: fn(f64) -> String = |count| format!("{} tokens", text::tokens(count));
    Some(match id {
        AUTOPILOT => Measure {
            name: "the context of a call",
            value_of: |past, index| past.calls[index].context as f64,
            worded: tokens,
        },
        LIFETIME => Measure {
            name: "the cache writes of a call",
            value_of: |past, index| cost_of_writes(&past.calls[index]),
            worded: text::dollars,
        },
        FAST_MODE => Measure {
            name: "the calls in fast mode",
            value_of: |past, index| f64::from(is_fast(&past.calls[index])),
            worded: |share| format!("{}%", text::percent(share)),
        },
        UNUSED | TURNED_OFF => Measure {
            name: "the listed skills, agents and servers",
            value_of: |past, index| {
                held(past, index, |text| if is_listing(text) { text.item.tokens.into() } else { 0 })
            },
            worded: tokens,
        },
        id if is_about_output(id) => Measure {
            name: "the output past the limit that a call carries",
            value_of: |past, index| held(past, index, excess),
            worded: tokens,
        },
        _ => return None,
    })
}

fn cost_of_writes(call: &PastCall) -> f64 {
    PastCall { tokens: Tokens { input: 0, cache_read: 0, output: 0, ..call.tokens }, ..*call }.cost()
}

/// The tokens that `size` finds in the texts which the call at `index` holds.
fn held(past: &Conversation, index: usize, size: fn(&HeldText) -> u64) -> f64 {
    let start = past.calls[..=index].iter().rposition(|call| call.opens_segment).unwrap_or(0);
    let texts = &past.texts[past.texts.partition_point(|text| text.first_held < start)..];
    texts.iter().take_while(|text| text.first_held <= index).map(size).sum::<u64>() as f64
}

pub(super) fn of(
    Applied { id, agent, at, turned_off }: &Applied,
    history: &PastSessions,
) -> Option<FollowUp> {
    let Measure { name, value_of, worded } = measure(id)?;
    let figure = |includes: &dyn Fn(&Conversation, &PastCall) -> bool| {
        let (mut figure, mut sum) = (Figure::default(), 0.0);
        for past in history.of_agent(*agent) {
            let calls_before = figure.calls;
            for (index, _) in
                past.calls.iter().enumerate().filter(|(_, call)| call.is_counted() && includes(past, call))
            {
                sum += value_of(past, index);
                figure.calls += 1;
            }
            figure.sessions += usize::from(figure.calls > calls_before);
        }
        Figure { value: (figure.calls > 0).then(|| sum / figure.calls as f64), ..figure }
    };
    // A session that was running may or may not have taken the setting up, so its later calls are on neither side.
    let before = figure(&|_, call| call.at.is_some_and(|made| made < *at));
    let after = figure(&|past, _| past.began() >= Some(*at));
    let is_too_few =
        [before, after].iter().any(|side| side.calls < LEAST_CALLS || side.sessions < LEAST_SESSIONS);
    let side = |figure: Figure, when: &str| match figure.value {
        Some(value) => format!("{} {when} ({})", worded(value), counted(figure.calls, "call")),
        None => format!("no call {when}"),
    };
    let mut summary =
        format!("In {}, {name}: {}, {}.", agent.name(), side(before, "before"), side(after, "since"));
    if is_too_few {
        summary += &format!(
            " Too few to tell: that takes {LEAST_CALLS} calls in {LEAST_SESSIONS} sessions on each side."
        );
    }
    if before.calls == 0 {
        summary += " `--since all` looks further back.";
    }
    let undo = format!("`carrycost audit undo {id}`");
    if !turned_off.is_empty() {
        let (count, them) = (turned_off.len(), if turned_off.len() == 1 { "it" } else { "them" });
        summary += &format!(
            " It turned off {}, and transcripts do not show every use. {undo} makes {them} usable again.",
            counted(count, "item")
        );
    } else if is_about_output(id) && agent.can_grant(Wish::DropOutput) {
        summary += &format!(" The middle of a long output is now lost. {undo} lifts the limit.");
    }
    Some(FollowUp {
        id: id.clone(),
        agent: *agent,
        at: *at,
        measure: name.to_owned(),
        before,
        after,
        is_too_few,
        summary,
        turned_off: turned_off.clone(),
    })
}
