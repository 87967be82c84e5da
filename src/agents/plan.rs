//! What the agents' to-do tools say.

use super::json::{self, Body, Raw, fields};

/// A change to the agent's to-do list.
pub(crate) enum PlanChange {
    /// The whole list.
    Replace(Vec<Todo>),
    /// A new item, whose id comes with the tool's result.
    Create(Todo),
    Update(Todo),
}

/// One item. What the tool left out is none.
pub(crate) struct Todo {
    pub id: Option<u32>,
    pub text: Option<String>,
    pub is_open: Option<bool>,
}

fields! {
    struct List { items = "todos" | "plan": Vec<Item<'a>> }

    struct Item {
        id = "taskId": Raw<'a>,
        text = "content" | "step" | "subject": Raw<'a>,
        status = "status": Raw<'a>,
    }
}

pub(super) fn change(tool: &str, input: Raw) -> Option<PlanChange> {
    let whole = |list: List| PlanChange::Replace(list.items.iter().map(todo).collect());
    match tool {
        "TodoWrite" | "todowrite" => Some(whole(input.parse())),
        "update_plan" => Some(whole(json::first(&input.text()?)?.0)),
        "TaskCreate" => Some(PlanChange::Create(todo(&input.parse()))),
        "TaskUpdate" => Some(PlanChange::Update(todo(&input.parse()))),
        _ => None,
    }
}

/// The id in a result such as `Task #3 created successfully`.
pub(crate) fn created_id(result: Body) -> Option<u32> {
    result.opening().split_once('#')?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn todo(item: &Item) -> Todo {
    let is_open =
        item.status.is_set().then(|| !matches!(item.status.word(), "completed" | "deleted" | "cancelled"));
    Todo { id: item.id.number(), text: item.text.text().map(String::from), is_open }
}
