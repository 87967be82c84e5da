//! What a draft needs of all that was said: the goal, the rules, and where the talk stands.

use super::message_form;
use crate::base::text;
use crate::secrets::masked;

const RECENT_REQUESTS: usize = 5;
const INSTRUCTIONS: usize = 12;
const REQUEST_CHARACTERS: usize = 1_200;
const INSTRUCTION_CHARACTERS: usize = 200;
const SUMMARY_CHARACTERS: usize = 2_400;
const MESSAGE_CHARACTERS: usize = 1_200;
/// A rewind drops the latest requests, so more are held than are shown.
const HELD_REQUESTS: usize = 40;
/// Past this, a prompt is pasted material and not the user's own rules.
const SCANNED_CHARACTERS: usize = 6_000;

/// A text, and the session's tick when it came.
type Dated = (u64, String);

#[derive(Default)]
pub(crate) struct Conversation {
    first: Option<Dated>,
    /// The later requests that can stand alone, oldest first.
    later: Vec<Dated>,
    instructions: Vec<Dated>,
    /// The summary of the latest compaction, or the handoff that the session began with.
    summary: Option<String>,
    /// Whole and not yet masked, since nearly every one is replaced before a draft wants it.
    last_message: Option<Dated>,
    pub(super) turn: Turn,
    /// A slash command without arguments. It is a request only if the model then acts on it.
    command: Option<Dated>,
    /// The turn belongs to one of our skills, so it is no part of the work.
    is_ours: bool,
}

/// The latest turn.
#[derive(Default)]
pub(super) struct Turn {
    /// The user's words if they were a bare reply, and the end of the message that they answer.
    pub reply: Option<(String, String)>,
    /// The agent has not given its final answer.
    pub is_open: bool,
}

impl Conversation {
    pub fn prompt(&mut self, typed: &str, tick: u64) {
        let typed = typed.trim();
        let tagged = |tag: &str| Some(typed.split_once(tag)?.1.split("</command-").next()?.trim());
        let name = tagged("<command-name>").filter(|_| typed.starts_with("<command-"));
        let words = name.unwrap_or_else(|| message_form::without_markup(typed));
        let first_word = words.split_whitespace().next().unwrap_or_default();
        let skill =
            ["/sw-", "/carrycost-", "$carrycost-"].iter().find_map(|ours| first_word.strip_prefix(ours));
        self.is_ours = matches!(skill, Some("handoff" | "explain"));
        self.command = None;
        match (name, tagged("<command-args>").unwrap_or_default()) {
            _ if self.is_ours || skill == Some("load") || words.is_empty() => {}
            (Some("/model" | "/effort" | "/compact" | "/clear" | "/rename"), _) => {}
            (Some(name), "") => self.command = Some((tick, name.to_owned())),
            (Some(name), arguments) => self.request(&format!("{name} {arguments}"), tick),
            (None, _) => self.message_of_user(words, tick),
        }
    }

    fn message_of_user(&mut self, words: &str, tick: u64) {
        let own_words = masked(text::clipped(words, SCANNED_CHARACTERS));
        for sentence in message_form::instructions(&own_words) {
            let sentence = abridged(sentence, INSTRUCTION_CHARACTERS);
            if self.instructions.iter().all(|(_, known)| *known != sentence) {
                // The earliest rules and the latest are the likeliest to hold.
                if self.instructions.len() == INSTRUCTIONS {
                    self.instructions.remove(INSTRUCTIONS / 2);
                }
                self.instructions.push((tick, sentence));
            }
        }
        let has_begun = self.first.is_some() || self.summary.is_some();
        if has_begun && message_form::is_praise(&own_words) {
            self.turn.is_open = false;
        } else if (has_begun && message_form::is_brief(words)) || message_form::is_go_ahead(&own_words) {
            let answered = self.last_message().unwrap_or_default();
            self.turn =
                Turn { reply: Some((abridged(words, INSTRUCTION_CHARACTERS), answered)), is_open: true };
        } else {
            self.request(words, tick);
        }
    }

    fn request(&mut self, words: &str, tick: u64) {
        let request = abridged(words, REQUEST_CHARACTERS);
        self.turn = Turn { reply: None, is_open: true };
        if self.first.as_ref().is_none_or(|(_, first)| self.later.is_empty() && *first == request) {
            self.first.get_or_insert((tick, request));
            return;
        }
        self.later.retain(|(_, earlier)| *earlier != request);
        if self.later.len() == HELD_REQUESTS {
            self.later.remove(0);
        }
        self.later.push((tick, request));
    }

    /// The agent calls a tool, or says something.
    pub fn agent_acts(&mut self, said: Option<Dated>, ends_turn: bool) {
        if self.is_ours {
            return;
        }
        if let Some((tick, command)) = self.command.take() {
            self.request(&command, tick);
        }
        self.turn.is_open = !ends_turn;
        self.last_message =
            said.filter(|(_, message)| !message.trim().is_empty()).or(self.last_message.take());
    }

    pub fn summarised(&mut self, summary: &str) {
        if !summary.trim().is_empty() {
            self.summary = Some(abridged(summary, SUMMARY_CHARACTERS));
        }
    }

    /// Forgets what was said after `tick`.
    pub fn rewind(&mut self, tick: u64) {
        self.later.retain(|(made, _)| *made <= tick);
        self.instructions.retain(|(made, _)| *made <= tick);
        self.first.take_if(|(made, _)| *made > tick);
        self.last_message.take_if(|(made, _)| *made > tick);
        self.turn = Turn::default();
    }

    /// The first request, and the second too where the first is too short to hold the goal.
    pub(super) fn opening(&self) -> Vec<&str> {
        let second =
            self.later.first().filter(|_| self.first.iter().any(|(_, first)| message_form::is_brief(first)));
        self.first.iter().chain(second).map(|(_, request)| request.as_str()).collect()
    }

    /// The latest requests that can stand alone, oldest first.
    pub fn requests(&self) -> Vec<&str> {
        let all: Vec<&str> = self.first.iter().chain(&self.later).map(|(_, text)| text.as_str()).collect();
        all[all.len().saturating_sub(RECENT_REQUESTS)..].to_vec()
    }

    /// How many requests were made after `tick`.
    pub fn requests_since(&self, tick: u64) -> usize {
        self.first.iter().chain(&self.later).filter(|(made, _)| *made > tick).count()
    }

    pub(super) fn instructions(&self) -> Vec<&str> {
        self.instructions.iter().map(|(_, sentence)| sentence.as_str()).collect()
    }

    pub(super) fn summary(&self) -> Option<&str> {
        self.summary.as_deref()
    }

    pub(super) fn last_message(&self) -> Option<String> {
        self.last_message.as_ref().map(|(_, message)| abridged(message, MESSAGE_CHARACTERS))
    }
}

/// `whole` without secrets, and within `limit` characters. The middle goes, since a message ends with its point.
pub(crate) fn abridged(whole: &str, limit: usize) -> String {
    const GAP: &str = " […] ";
    // Masked first, since half a key may not be recognised.
    let whole = masked(whole.trim());
    if text::clipped(&whole, limit).len() == whole.len() {
        return whole.into_owned();
    }
    let half = (limit - GAP.chars().count()) / 2;
    let end = &whole[whole.char_indices().nth_back(half - 1).map_or(0, |(at, _)| at)..];
    format!("{}{GAP}{}", text::clipped(&whole, half).trim_end(), end.trim_start())
}
