//! What was said and the open to-dos, for a log. This is conversation text, so only the journal holds it.

use crate::agents::plan::{self, PlanChange, Todo};
use crate::agents::{Body, Event, Speech, ToolUse};
use crate::base::key::Key;
use crate::log::{Conversation, abridged};

const TODOS: usize = 200;
const TODO_CHARACTERS: usize = 200;

#[derive(Default)]
pub(super) struct Agenda {
    pub conversation: Conversation,
    todos: Vec<(Option<u32>, String)>,
    /// Changes whose tool has not answered yet.
    unanswered: Vec<(Key, PlanChange)>,
}

impl Agenda {
    pub fn observe(&mut self, event: &mut Event, tick: u64, replaying: bool) {
        self.conversation.observe(event, tick, replaying);
        match event {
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

    pub fn hear(&mut self, speech: Speech, words: Body, tick: u64) {
        if speech != Speech::Log {
            return self.conversation.hear(speech, words, tick);
        }
        let logged = self.conversation.restart_from(&words.text(), tick + 1);
        // A fork knows the to-dos only from the log.
        if self.todos.is_empty() {
            let numbered = |todo: &str| {
                let (id, text) = todo.strip_prefix('#')?.split_once(' ')?;
                Some((Some(id.parse().ok()?), text.to_owned()))
            };
            self.todos =
                logged.into_iter().take(TODOS).map(|todo| numbered(&todo).unwrap_or((None, todo))).collect();
        }
    }

    pub fn todos(&self) -> Vec<&str> {
        self.todos.iter().map(|(_, text)| text.as_str()).collect()
    }

    /// The open to-dos, each after the number that its tool knows it by, if it has one.
    pub fn numbered_todos(&self) -> Vec<String> {
        let numbered = |(id, text): &(Option<u32>, String)| {
            id.map_or_else(|| text.clone(), |id| format!("#{id} {text}"))
        };
        self.todos.iter().map(numbered).collect()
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

/// Without long texts, and without a whole list's closed items.
fn bounded(change: PlanChange) -> PlanChange {
    let cut = |todo: Todo| Todo { text: todo.text.map(|text| abridged(&text, TODO_CHARACTERS)), ..todo };
    match change {
        PlanChange::Replace(todos) => {
            let open = todos.into_iter().filter(|todo| todo.is_open != Some(false));
            PlanChange::Replace(open.take(TODOS).map(cut).collect())
        }
        PlanChange::Create(todo) => PlanChange::Create(cut(todo)),
        PlanChange::Update(todo) => PlanChange::Update(cut(todo)),
    }
}
