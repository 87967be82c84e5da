//! Processes: those that carrycost starts, and its own when an agent is its host.

pub mod background;
pub mod beside;
pub mod hosted;
pub mod quoting;
pub mod shell;
