//! Puts carrycost into the agents' settings, takes it out, and checks it.

pub mod agents;
pub mod doctor;
mod hooks;
mod json_file;
pub mod plan;
mod probe;
mod program;
mod server_entry;
mod stand_ins;
mod status_entry;
