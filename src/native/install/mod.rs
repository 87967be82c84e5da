//! Puts carrycost into the agents' settings, takes it out, and checks it.

pub mod agents;
mod hooks;
mod json_file;
pub mod plan;
mod program;
mod server_entry;
mod status_entry;
