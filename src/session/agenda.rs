//! What was said and the open to-dos, for a draft. This is conversation text, so only the journal holds it.

use crate::agents::plan::{self, PlanChange, Todo};
use crate::agents::{Body, Event, Speech, ToolUse};
use crate::base::key::Key;
use crate::handoff::{Conversation, Todos, abridged};

/// A to-do list that has outlasted this many requests was probably abandoned.
const REQUESTS_TO_STALE: usize = 3;
const TODOS: usize = 200;
const TODO_CHARACTERS: usize = 200;

#[derive(Default)]
pub(super) struct Agenda {
    pub conversation: Conversation,
    todos: Vec<(Option<u32>, String)>,
    /// The tick of their latest change.
    planned_at: u64,
    /// Changes whose tool has not answered yet.
    unanswered: Vec<(Key, PlanChange)>,
}

impl Agenda {
    pub fn observe(&mut self, event: &mut Event, tick: u64, replaying: bool) {
        if matches!(event, Event::ToolUse(_)) && !replaying {
            self.conversation.agent_acts(None, false);
        }
        match event {
            Event::Prompt(words) => self.conversation.prompt(&words.text(), tick),
            Event::ToolUse(ToolUse { id, plan, .. }) if !replaying && plan.is_some() => {
                self.unanswered.retain(|(known, _)| known != id);
                self.unanswered.truncate(TODOS);
                self.unanswered.splice(..0, plan.take().map(|change| (*id, bounded(change))));
            }
            Event::ToolResult { id, output, failed } => {
                let Some(at) = self.unanswered.iter().position(|(known, _)| known == id) else { return };
                self.planned_at = tick;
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
        match speech {
            Speech::Answer | Speech::Remark => {
                self.conversation.agent_acts(Some((tick, words.text())), speech == Speech::Answer)
            }
            Speech::Summary => self.conversation.summarised(&words.text()),
            Speech::Hook | Speech::ToolInput => {}
        }
    }

    pub fn todos(&self) -> Todos<'_> {
        Todos {
            open: self.todos.iter().map(|(_, text)| text.as_str()).collect(),
            are_current: self.conversation.requests_since(self.planned_at) < REQUESTS_TO_STALE,
        }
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
