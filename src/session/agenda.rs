//! The last requests and the open to-dos, for a draft. This is conversation text, so only the journal holds it.

use crate::agents::plan::{self, PlanChange, Todo};
use crate::agents::{Event, ToolUse};
use crate::handoff::shortened;
use crate::key::Key;

const REQUESTS: usize = 5;
const REQUEST_CHARACTERS: usize = 1_200;
const TODOS: usize = 200;
const TODO_CHARACTERS: usize = 200;

#[derive(Default)]
pub(super) struct Agenda {
    /// Oldest first, each with the tick that it came at.
    requests: Vec<(u64, String)>,
    todos: Vec<(Option<u32>, String)>,
    /// Changes whose tool has not answered yet.
    unanswered: Vec<(Key, PlanChange)>,
}

impl Agenda {
    pub fn observe(&mut self, event: &mut Event, tick: u64, replaying: bool) {
        match event {
            Event::Prompt(words) => self.request(&words.text(), tick),
            Event::ToolUse(ToolUse { id, plan, .. }) if !replaying && plan.is_some() => {
                self.unanswered.retain(|(known, _)| known != id);
                self.unanswered.truncate(TODOS);
                self.unanswered.splice(..0, plan.take().map(|change| (*id, bounded(change))));
            }
            Event::ToolResult { id, output, failed } => {
                let Some(at) = self.unanswered.iter().position(|(known, _)| known == id) else { return };
                match self.unanswered.remove(at).1 {
                    _ if *failed => {}
                    PlanChange::Replace(todos) => {
                        self.todos = todos.into_iter().filter_map(|todo| Some((None, todo.text?))).collect();
                    }
                    PlanChange::Create(todo) => self.update(Todo { id: plan::created_id(*output), ..todo }),
                    PlanChange::Update(todo) => self.update(todo),
                }
            }
            _ => {}
        }
    }

    /// Forgets the requests that were made after `tick`.
    pub fn rewind(&mut self, tick: u64) {
        self.requests.retain(|(made, _)| *made <= tick);
    }

    pub fn requests(&self) -> Vec<&str> {
        self.requests.iter().map(|(_, text)| text.as_str()).collect()
    }

    pub fn open_todos(&self) -> Vec<&str> {
        self.todos.iter().map(|(_, text)| text.as_str()).collect()
    }

    fn request(&mut self, typed: &str, tick: u64) {
        let Some(text) = as_request(typed.trim()) else { return };
        self.requests.retain(|(_, earlier)| *earlier != text);
        if self.requests.len() == REQUESTS {
            self.requests.remove(0);
        }
        self.requests.push((tick, text));
    }

    fn update(&mut self, todo: Todo) {
        let known = self.todos.iter().position(|(id, _)| id.is_some() && *id == todo.id);
        match (known, todo.is_open, todo.text) {
            (Some(at), Some(false), _) => drop(self.todos.remove(at)),
            (Some(at), _, Some(text)) => self.todos[at].1 = text,
            (None, None | Some(true), Some(text)) if self.todos.len() < TODOS => {
                self.todos.push((todo.id, text))
            }
            _ => {}
        }
    }
}

/// A slash command is a request only if it has arguments, and is not one of the client's or of ours.
fn as_request(typed: &str) -> Option<String> {
    let tagged = |tag: &str| Some(typed.split_once(tag)?.1.split("</command-").next()?.trim());
    if typed.starts_with("<command-") {
        let (name, arguments) = (tagged("<command-name>")?, tagged("<command-args>")?);
        let is_work =
            !arguments.is_empty() && !name.starts_with("/sw-") && !matches!(name, "/model" | "/compact");
        return is_work.then(|| shortened(&format!("{name} {arguments}"), REQUEST_CHARACTERS));
    }
    (!typed.is_empty() && !typed.starts_with("<bash-input>")).then(|| shortened(typed, REQUEST_CHARACTERS))
}

/// Without long texts, and without a whole list's closed items.
fn bounded(change: PlanChange) -> PlanChange {
    let cut =
        |todo: Todo| Todo { text: todo.text.map(|text| shortened(text.trim(), TODO_CHARACTERS)), ..todo };
    match change {
        PlanChange::Replace(todos) => {
            let open = todos.into_iter().filter(|todo| todo.is_open != Some(false));
            PlanChange::Replace(open.take(TODOS).map(cut).collect())
        }
        PlanChange::Create(todo) => PlanChange::Create(cut(todo)),
        PlanChange::Update(todo) => PlanChange::Update(cut(todo)),
    }
}
