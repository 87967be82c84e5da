//! Notices the moments between two calls at which a piece of work has just ended.

use serde::{Deserialize, Serialize};

use crate::agents::plan::PlanChange;
use crate::agents::{Event, ToolUse};
use crate::base::key::Key;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Breaks {
    /// A commit was made, or a to-do finished, since the latest call.
    pub milestone: bool,
    /// The tool use that is a milestone if it succeeds.
    awaited: Option<Key>,
    /// How many items of the latest whole to-do list were done.
    done: usize,
}

impl Breaks {
    pub fn observe(&mut self, event: &Event) {
        match event {
            Event::ToolUse(ToolUse { id, plan, commits, .. }) => {
                let finishes = plan.as_ref().is_some_and(|change| self.finishes_a_todo(change));
                self.awaited = (finishes || *commits).then_some(*id).or(self.awaited);
            }
            Event::ToolResult { id, failed, .. } if self.awaited == Some(*id) => {
                (self.awaited, self.milestone) = (None, self.milestone || !failed);
            }
            _ => {}
        }
    }

    /// Takes in a call, and tells whether a milestone came before it.
    pub fn pass_call(&mut self) -> bool {
        std::mem::take(&mut self.milestone)
    }

    fn finishes_a_todo(&mut self, change: &PlanChange) -> bool {
        match change {
            PlanChange::Replace(todos) => {
                let done = todos.iter().filter(|todo| todo.is_open == Some(false)).count();
                done > std::mem::replace(&mut self.done, done)
            }
            PlanChange::Update(todo) => todo.is_open == Some(false),
            PlanChange::Create(_) => false,
        }
    }
}
