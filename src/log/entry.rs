//! One item of a log, and its spelling. Only the user's words stand bare: every other line starts with a label or a bar.

use crate::base::text::clipped;

const LINE_CHARACTERS: usize = 140;
const USER_OPENING: &str = "<user>";
const USER_CLOSING: &str = "</user>";
const BAR: &str = "|";
/// What a model may take for the end of a line.
const LINE_BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
/// The tags that would end the user's words or the log.
const CLOSING_TAGS: [&str; 2] = ["/user>", "/carrycost-log>"];
/// The tags that would give other text an authority that it does not have.
const GUARDED_TAGS: [&str; 3] = ["user>", "carrycost-log", "system-reminder"];
const CUT: &str = "\n[… carrycost left out the middle of this text …]\n";
/// A cut moves this far to fall between words, since half a key may not be recognised as a secret.
const LONGEST_WORD_BYTES: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    User,
    /// The user's answer as a tool reported it, which may repeat the agent's question.
    Answer,
    Agent,
    Tool,
    FailedTool,
    Notice,
    Summary,
    Handoff,
    Directory,
    Branch,
    Platform,
    ListedSkills,
    LeftOut,
    Todo,
    Edited,
    Read,
    Skill,
    Result,
}

const LABELS: [(Kind, &str); 17] = [
    (Kind::Answer, "user's answer"),
    (Kind::Agent, "agent"),
    (Kind::Tool, "tool"),
    (Kind::FailedTool, "failed tool"),
    (Kind::Notice, "notice"),
    (Kind::Summary, "summary of earlier work"),
    (Kind::Handoff, "loaded handoff"),
    (Kind::Directory, "working directory"),
    (Kind::Branch, "git branch"),
    (Kind::Platform, "platform"),
    (Kind::ListedSkills, "available skills"),
    (Kind::LeftOut, "also left out"),
    (Kind::Todo, "open to-do"),
    (Kind::Edited, "edited file"),
    (Kind::Read, "read file"),
    (Kind::Skill, "skill in use"),
    (Kind::Result, "newest result"),
];

impl Kind {
    pub fn is_users(self) -> bool {
        matches!(self, Self::User | Self::Answer)
    }

    /// Whether it is one line about something that ran.
    pub fn is_activity(self) -> bool {
        matches!(self, Self::Tool | Self::FailedTool | Self::Notice)
    }

    /// Whether it has a place in the conversation's order, and is not a fact about the present.
    pub fn is_of_conversation(self) -> bool {
        self.is_users() || self.is_activity() || matches!(self, Self::Agent | Self::Summary | Self::Handoff)
    }
}

#[derive(Clone)]
pub(super) struct Entry {
    pub kind: Kind,
    pub text: String,
    /// The session's tick when it came. One that no rewind can drop has 0.
    pub tick: u64,
}

impl Entry {
    pub fn new(kind: Kind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), tick: 0 }
    }

    /// Its lines in a log, each with its newline.
    pub fn spelled(&self) -> String {
        let Some((_, label)) = LABELS.iter().find(|(kind, _)| *kind == self.kind) else {
            return format!("{USER_OPENING}\n{}\n{USER_CLOSING}\n", with_escapes(&self.text, true));
        };
        let text = without_tags(&self.text).replace("\r\n", "\n");
        let mut spelled = format!("{label}:");
        for (number, line) in text.split(LINE_BREAKS).enumerate() {
            let (bar, space) = (if number == 0 { "" } else { BAR }, if line.is_empty() { "" } else { " " });
            spelled.extend([bar, space, line, "\n"]);
        }
        spelled
    }

    /// The entries that `log` spells.
    pub fn all_in(log: &str) -> Vec<Self> {
        let (mut entries, mut lines) = (Vec::<Self>::new(), log.split('\n'));
        while let Some(line) = lines.next() {
            let unspaced = |rest: &str| rest.strip_prefix(' ').unwrap_or(rest).to_owned();
            if line == USER_OPENING {
                let words = Vec::from_iter(lines.by_ref().take_while(|line| *line != USER_CLOSING));
                entries.push(Self::new(Kind::User, with_escapes(&words.join("\n"), false)));
            } else if let Some(rest) = line.strip_prefix(BAR) {
                if let Some(last) = entries.last_mut().filter(|last| last.kind != Kind::User) {
                    last.text.extend(["\n", &unspaced(rest)]);
                }
            } else if let Some((label, rest)) = line.split_once(':')
                && let Some((kind, _)) = LABELS.iter().find(|(_, known)| *known == label)
            {
                entries.push(Self::new(*kind, unspaced(rest)));
            }
        }
        entries
    }

    /// Leaves out the middle of a text that is longer than `bytes`.
    pub fn cut_to(&mut self, bytes: usize) {
        let text = &self.text;
        if text.len() > bytes {
            let half = (bytes - CUT.len()) / 2;
            let end = &text[text.ceil_char_boundary(text.len() - half)..];
            let partial_word = end.find([' ', '\n']).filter(|length| *length < LONGEST_WORD_BYTES);
            self.text = [beginning(text, half), CUT, &end[partial_word.map_or(0, |at| at + 1)..]].concat();
        }
    }
}

/// At most `bytes` of `text`, ending between two words.
pub(super) fn beginning(text: &str, bytes: usize) -> &str {
    if text.len() <= bytes {
        return text;
    }
    let start = &text[..text.floor_char_boundary(bytes)];
    start
        .rfind([' ', '\n'])
        .filter(|at| start.len() - at < LONGEST_WORD_BYTES)
        .map_or(start, |at| &start[..at])
}

/// `text` as the one line that a tool call gets.
pub(super) fn one_line(text: &str) -> String {
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    match clipped(&line, LINE_CHARACTERS) {
        whole if whole.len() == line.len() => line,
        _ => format!("{}…", clipped(&line, LINE_CHARACTERS - 1)),
    }
}

/// Adds a backslash to each closing tag in the user's words, or takes one away.
fn with_escapes(words: &str, adds: bool) -> String {
    let mut parts = words.split('<');
    let mut changed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_closing = CLOSING_TAGS.iter().any(|tag| part.trim_start_matches('\\').starts_with(tag));
        changed.extend(match (is_closing, adds) {
            (true, true) => ["<\\", part],
            (true, false) => ["<", part.strip_prefix('\\').unwrap_or(part)],
            (false, _) => ["<", part],
        });
    }
    changed
}

/// `text` with an entity for the bracket of each guarded tag.
pub(super) fn without_tags(text: &str) -> String {
    let mut parts = text.split('<');
    let mut changed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let name = part.trim_start_matches(['/', '\\', ' ']);
        let is_tag = |tag: &&str| name.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
        changed.extend([if GUARDED_TAGS.iter().any(is_tag) { "&lt;" } else { "<" }, part]);
    }
    changed
}
