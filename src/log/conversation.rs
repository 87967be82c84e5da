//! Gathers what a log needs from a session's events. Its memory is bounded, whatever the transcript holds.

use std::collections::BTreeSet;

use super::abridged;
use super::entry::{Entry, Kind, beginning, one_line};
use super::record::Record;
use crate::agents::{Access, Body, Event, LOG_OPENING, Speech, ToolUse, dialogue};
use crate::base::key::Key;
use crate::base::text::clipped;
use crate::record::ItemKind;

/// More than any log has room for.
const LONGEST_TEXT_BYTES: usize = 64 << 10;
/// Once this much has come, the record is brought down to half of it.
const HELD_BYTES: usize = 1 << 20;
/// What an entry takes beside its text.
const ENTRY_BYTES: usize = 48;
/// Of a tool's line, which is masked before it is cut shorter.
const LINE_BYTES: usize = 450;
const RUNNING_TOOLS: usize = 200;
const RESULTS: usize = 3;
const RESULTS_BYTES: usize = 2_000;
const SKILLS: usize = 5;
const SKILLS_BYTES: usize = 8_000;
const LISTED_SKILLS: usize = 200;
const NAME_CHARACTERS: usize = 100;
const SKILL_LEFT_OUT: &str = "Its text is left out. Load it again before you do more of its work.";
/// A rewind to before this many logs finds the oldest of them in place of what it stood for.
const EARLIER_RECORDS: usize = 4;
const RECENT_REQUESTS: usize = 5;
/// A rewind drops the latest requests, so more are held than are shown.
const HELD_REQUESTS: usize = 40;
const REQUEST_CHARACTERS: usize = 1_200;

#[derive(Default)]
pub(crate) struct Conversation {
    pub(super) record: Record,
    /// The record as it was before each log, with that log's tick.
    earlier: Vec<(u64, Record)>,
    /// What the record has gained since it was last brought down.
    gained_bytes: usize,
    /// How many of the last entries are prompts that have had no call.
    pub(super) waiting: usize,
    /// A slash command without arguments, which counts only if a call follows.
    command: Option<Entry>,
    /// The latest prompts, masked and abridged.
    requests: Vec<Entry>,
    /// The agent has not given its final answer.
    is_at_work: bool,
    running: Vec<RunningTool>,
    /// The latest tools' results. One that is too long is empty.
    pub(super) results: Vec<Entry>,
    /// Each has its name on its first line.
    pub(super) skills: Vec<Entry>,
    pub(super) listed_skills: BTreeSet<String>,
    /// The edited files that the latest log named.
    pub(super) edited_before: Vec<String>,
    /// The tick of the first image of the user's that is still in the context.
    pub(super) image_at: Option<u64>,
    /// The tick of the latest row without a parent.
    root_at: u64,
    /// A summary or a log has taken the place of earlier turns.
    pub has_restarted: bool,
    /// The latest result is that of our tool for loading a handoff.
    is_loading: bool,
}

struct RunningTool {
    id: Key,
    name: String,
    tick: u64,
    skill: Option<String>,
    /// Its result only says that it worked.
    is_change: bool,
}

impl Conversation {
    /// Takes in an event that has just moved the session's tick to `tick`.
    pub fn observe(&mut self, event: &Event, tick: u64, is_replaying: bool) {
        match event {
            Event::Prompt(words) => self.prompt(&words.text(), tick),
            Event::PromptAgain(words) => self.prompt_again(&words.text(), tick),
            Event::Root => self.root_at = tick,
            _ if is_replaying => {}
            Event::Image => self.image_at = self.image_at.or(Some(tick)),
            Event::ToolUse(tool) => self.start(tool, tick),
            Event::ToolResult { id, output, failed } => self.finish(*id, *output, *failed, tick),
            Event::Attached { access: Access::Skill { name }, .. } => self.use_skill(name, "", tick),
            _ => {}
        }
    }

    /// Takes in words that came after the event of `tick`.
    pub fn hear(&mut self, speech: Speech, words: Body, tick: u64) {
        let tick = tick + 1;
        match speech {
            Speech::Answer | Speech::Remark => {
                self.pass_call();
                self.is_at_work = speech == Speech::Remark;
                self.add(Kind::Agent, &words.text(), tick);
            }
            Speech::Interjection => self.add_request(&dialogue::typed(&words.text()), tick),
            Speech::Notice => self.notice(&words.text(), tick),
            Speech::ToolInput => self.describe_tool(words),
            Speech::Skill => {
                if let Some(skill) = self.skills.pop() {
                    self.use_skill(name_of(&skill), &words.text(), skill.tick);
                }
            }
            Speech::Summary => self.summarise(&words.text(), tick),
            Speech::Hook | Speech::Log => {}
        }
    }

    pub fn prompt(&mut self, text: &str, tick: u64) {
        let words = dialogue::typed(text);
        self.command = None;
        if dialogue::is_bare_command(text, &words) {
            self.command = Some(Entry { kind: Kind::User, text: words, tick });
        } else if !words.is_empty() && self.waiting_prompts().last().is_none_or(|last| last.text != words) {
            let waiting = self.waiting;
            self.add_request(&words, tick);
            self.waiting = waiting + 1;
        }
    }

    /// A copy takes the place of its original, so that a rewind to the copy drops both.
    fn prompt_again(&mut self, text: &str, tick: u64) {
        let (words, first_waiting) = (dialogue::typed(text), self.record.entries.len() - self.waiting);
        let is_same = |entry: &Entry| entry.kind == Kind::User && entry.text == words;
        let follows_log = self.has_only_log();
        match self.record.entries.iter().rposition(is_same) {
            Some(at) if at >= first_waiting => {
                self.record.entries[at].tick = tick;
                if let Some(request) = self.requests.last_mut() {
                    request.tick = tick;
                }
            }
            Some(_) if !follows_log => {}
            _ => self.prompt(text, tick),
        }
    }

    /// Whether nothing but waiting prompts has come since a log.
    fn has_only_log(&self) -> bool {
        self.record.entries.iter().rev().nth(self.waiting).is_some_and(|entry| entry.tick == 0)
    }

    fn waiting_prompts(&self) -> &[Entry] {
        &self.record.entries[self.record.entries.len() - self.waiting..]
    }

    fn add_request(&mut self, words: &str, tick: u64) {
        if !words.is_empty() {
            self.add(Kind::User, words, tick);
            self.note_request(words, tick);
        }
    }

    fn note_request(&mut self, words: &str, tick: u64) {
        if self.requests.len() == HELD_REQUESTS {
            self.requests.remove(0);
        }
        let mut request = Entry { kind: Kind::User, text: words.to_owned(), tick };
        request.cut_to(LONGEST_TEXT_BYTES);
        self.requests.push(Entry { text: abridged(&request.text, REQUEST_CHARACTERS), ..request });
    }

    fn add(&mut self, kind: Kind, text: &str, tick: u64) {
        let mut entry = Entry { kind, text: text.trim().to_owned(), tick };
        if entry.text.is_empty() {
            return;
        }
        entry.cut_to(LONGEST_TEXT_BYTES);
        self.gained_bytes += entry.text.len() + ENTRY_BYTES;
        if self.gained_bytes > HELD_BYTES {
            self.record.force_into(HELD_BYTES / 2);
            self.gained_bytes = 0;
        }
        self.record.entries.push(entry);
        self.waiting = 0;
    }

    /// A call has taken up the waiting prompts.
    pub fn pass_call(&mut self) {
        if let Some(command) = self.command.take() {
            self.add_request(&command.text, command.tick);
            self.is_at_work = true;
        }
        self.is_at_work |= std::mem::take(&mut self.waiting) > 0;
    }

    /// A call was written a second time, and so were the prompts before it.
    pub fn pass_repeated_call(&mut self) {
        self.command = None;
        while let [earlier @ .., last] = &self.record.entries[..]
            && self.waiting > 0
            && earlier.iter().any(|entry| entry.kind == Kind::User && entry.text == last.text)
        {
            self.record.entries.pop();
            self.requests.pop();
            self.waiting -= 1;
        }
    }

    /// An empty notice follows a command that the client ran by itself, which asked nothing of the agent.
    fn notice(&mut self, text: &str, tick: u64) {
        let was_waiting = std::mem::take(&mut self.waiting) > 0;
        if self.command.take().is_none() && was_waiting && text.is_empty() {
            self.requests.pop();
        }
        self.is_at_work |= was_waiting && !text.is_empty();
        self.add(Kind::Notice, beginning(dialogue::gist_of_notice(text), LINE_BYTES), tick);
    }

    fn start(&mut self, tool: &ToolUse, tick: u64) {
        self.pass_call();
        self.is_at_work = true;
        let skill = match &tool.accesses[..] {
            [Access::Skill { name }] => Some(name.clone()),
            _ => None,
        };
        let changes = |access: &Access| matches!(access, Access::Edit { .. } | Access::Write { .. });
        let is_change = tool.plan.is_some() || tool.accesses.iter().any(changes);
        if self.running.len() == RUNNING_TOOLS {
            self.running.remove(0);
        }
        let name = clipped(tool.name, NAME_CHARACTERS).to_owned();
        self.add(Kind::Tool, &name, tick);
        self.running.push(RunningTool { id: tool.id, name, tick, skill, is_change });
    }

    fn describe_tool(&mut self, input: Body) {
        let (Some(tool), Some(entry)) = (self.running.last(), self.record.entries.last_mut()) else { return };
        if (entry.kind, entry.tick) != (Kind::Tool, tool.tick) {
            return;
        }
        if let Some(proposal) = dialogue::proposal(&tool.name, input) {
            return self.add(Kind::Agent, &proposal, tool.tick);
        }
        let gist = dialogue::gist_of_input(input);
        let gist = beginning(&gist, LINE_BYTES);
        entry.text.extend([" ", gist]);
        self.gained_bytes += gist.len();
    }

    fn finish(&mut self, id: Key, output: Body, failed: bool, tick: u64) {
        self.is_loading = false;
        let Some(at) = self.running.iter().rposition(|tool| tool.id == id) else { return };
        let tool = self.running.remove(at);
        self.is_loading = tool.name.ends_with("load_handoff");
        let mut since = self.record.entries.iter_mut().rev().take_while(|entry| entry.tick >= tool.tick);
        let line = since.find(|entry| (entry.kind, entry.tick) == (Kind::Tool, tool.tick)).map(|entry| {
            entry.kind = if failed { Kind::FailedTool } else { Kind::Tool };
            entry.text.clone()
        });
        if let Some(answer) = dialogue::answer(&tool.name, output, failed) {
            self.add(Kind::Answer, &answer, tick);
        } else if let Some(skill) = tool.skill.filter(|_| !failed) {
            self.use_skill(&skill, &output.text(), tick);
        } else if let Some(line) = line.filter(|_| (failed || !tool.is_change) && !self.is_loading) {
            self.keep_result(&line, output, tick);
        }
    }

    fn keep_result(&mut self, line: &str, output: Body, tick: u64) {
        let text = output.text_within(RESULTS_BYTES).filter(|text| !text.trim().is_empty());
        let whole = |text: String| format!("{}\n{}", one_line(line), text.trim_end());
        self.results.push(Entry { kind: Kind::Result, text: text.map(whole).unwrap_or_default(), tick });
        let bytes = |results: &[Entry]| results.iter().map(|result| result.text.len()).sum::<usize>();
        while self.results.len() > RESULTS || bytes(&self.results) > RESULTS_BYTES {
            self.results.remove(0);
        }
    }

    /// The newest skills keep their texts, as far as there is room.
    fn use_skill(&mut self, name: &str, text: &str, tick: u64) {
        let name = clipped(name.lines().next().unwrap_or_default(), NAME_CHARACTERS);
        // Our own skills are done within their turn.
        let text = if name.contains("carrycost-") { "" } else { text.trim() };
        self.skills.retain(|skill| name_of(skill) != name);
        self.skills.push(Entry {
            kind: Kind::Skill,
            text: format!("{name}\n{text}").trim().to_owned(),
            tick,
        });
        if self.skills.len() > SKILLS {
            self.skills.remove(0);
        }
        let mut room = SKILLS_BYTES;
        for skill in self.skills.iter_mut().rev().filter(|skill| !skill.text.ends_with(SKILL_LEFT_OUT)) {
            match room.checked_sub(skill.text.len()) {
                Some(left) => room = left,
                None => {
                    // A skill's first line usually says where its file is.
                    let opening = beginning(skill.text.lines().nth(1).unwrap_or_default(), LINE_BYTES);
                    skill.text = format!("{}\n{opening}\n{SKILL_LEFT_OUT}", name_of(skill));
                }
            }
        }
    }

    /// Takes in an entry of one of the client's listings.
    pub fn list(&mut self, kind: ItemKind, name: &str) {
        if kind == ItemKind::Skill && !name.is_empty() && self.listed_skills.len() < LISTED_SKILLS {
            self.listed_skills.insert(clipped(name, NAME_CHARACTERS).to_owned());
        }
    }

    /// An empty summary is one that the client has encrypted, so the record must go on standing for it.
    fn summarise(&mut self, summary: &str, tick: u64) {
        (self.image_at, self.has_restarted) = (None, true);
        self.results.clear();
        if !summary.trim().is_empty() {
            self.record.make_way_for_summary();
            self.add(Kind::Summary, summary, tick);
        }
    }

    /// Goes on from what `log` holds, and returns its open to-dos.
    pub fn restart_from(&mut self, log: &str, tick: u64) -> Vec<String> {
        let entries = Entry::all_in(log);
        let texts =
            |kind| entries.iter().filter(move |entry| entry.kind == kind).map(|entry| entry.text.clone());
        let mut record = Record::among(&entries);
        if self.requests.is_empty() {
            for words in texts(Kind::User) {
                self.note_request(&words, 0);
            }
        }
        let unanswered = record.entries.iter().rev().take_while(|entry| entry.kind == Kind::User);
        let is_in_log = |prompt: &&Entry| unanswered.clone().any(|logged| logged.text == prompt.text);
        let waiting = Vec::from_iter(self.waiting_prompts().iter().filter(|it| !is_in_log(it)).cloned());
        self.waiting = waiting.len();
        record.entries.extend(waiting);
        if self.earlier.len() == EARLIER_RECORDS {
            self.earlier.remove(0);
        }
        self.earlier.push((tick, std::mem::replace(&mut self.record, record)));
        if self.skills.is_empty() {
            for skill in texts(Kind::Skill) {
                let (name, text) = skill.split_once('\n').unwrap_or((&skill, ""));
                self.use_skill(name, text, 0);
            }
        }
        for listing in texts(Kind::ListedSkills) {
            for name in listing.split(", ") {
                self.list(ItemKind::Skill, name);
            }
        }
        self.results.clear();
        (self.edited_before, self.has_restarted) = (texts(Kind::Edited).collect(), true);
        texts(Kind::Todo).collect()
    }

    /// Takes in a loaded handoff. A draft's log is carried on, unless it came by a tool that could have made it up.
    pub fn load(&mut self, summary: &str, next_task: &str, is_from_hook: bool, tick: u64) {
        let (tick, waiting) = (tick + 1, self.waiting_prompts().to_vec());
        self.record.entries.truncate(self.record.entries.len() - waiting.len());
        self.waiting = 0;
        if summary.starts_with(LOG_OPENING) && (is_from_hook || self.is_loading) {
            for entry in Entry::all_in(summary).iter().filter(|entry| entry.kind.is_of_conversation()) {
                self.add(entry.kind, &entry.text, tick);
            }
            self.add(
                Kind::Handoff,
                &format!("The record above was loaded. The next task was: {next_task}"),
                tick,
            );
        } else {
            self.add(Kind::Handoff, &format!("{summary}\nThe next task was: {next_task}"), tick);
        }
        self.waiting = waiting.len();
        self.record.entries.extend(waiting);
    }

    /// Forgets what came after `tick`.
    pub fn rewind(&mut self, tick: u64) {
        while let Some((_, before)) = self.earlier.pop_if(|(logged_at, _)| *logged_at > tick) {
            self.record = before;
        }
        self.keep(&|made| made <= tick);
        (self.waiting, self.command, self.is_at_work) = (0, None, false);
    }

    /// Forgets what came before the latest row without a parent.
    pub fn begin_again(&mut self) {
        let root_at = self.root_at;
        self.record = Record::among(&self.record.entries);
        self.keep(&|made| made > root_at);
        self.edited_before.clear();
        self.waiting = self.waiting.min(self.record.entries.len());
    }

    fn keep(&mut self, stays: &dyn Fn(u64) -> bool) {
        for entries in [&mut self.record.entries, &mut self.requests, &mut self.results, &mut self.skills] {
            entries.retain(|entry| stays(entry.tick));
        }
        self.image_at.take_if(|tick| !stays(*tick));
    }

    /// The latest prompts, masked and abridged, oldest first.
    pub fn requests(&self) -> Vec<&str> {
        let first = self.requests.len().saturating_sub(RECENT_REQUESTS);
        self.requests[first..].iter().map(|request| request.text.as_str()).collect()
    }

    /// Whether the agent still owes its answer to the latest prompt.
    pub fn is_open(&self) -> bool {
        self.waiting > 0 || self.is_at_work
    }
}

fn name_of(skill: &Entry) -> &str {
    skill.text.lines().next().unwrap_or_default()
}
