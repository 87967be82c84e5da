//! The library through its public API, one module per topic.
#![allow(clippy::disallowed_methods)]

mod account;
mod advice;
mod answers;
mod autopilot;
mod budgets;
mod cache;
mod calls;
mod compare;
mod copilot;
mod files;
mod fixtures;
mod folders;
mod gaps;
mod handoff;
mod inclusion;
mod log;
mod misreads;
mod model;
mod periods;
mod preview;
mod prices;
mod progress;
mod progress_text;
mod progress_workers;
mod quota;
mod records;
mod restarts;
mod resume;
mod search_text;
mod segments;
mod signal;
mod statusline;
mod step_reading;
mod step_rules;
mod step_writing;
#[path = "../support/mod.rs"]
mod support;
mod uses;
mod work_cards;
mod work_edges;
mod work_order;
mod work_write;
