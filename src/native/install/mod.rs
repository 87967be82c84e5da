//! Puts carrycost into the agents' settings, takes it out, and checks it.

pub mod agents;
pub mod doctor;
pub mod extras;
pub mod hooks;
pub mod json_file;
mod json_layout;
pub mod kept;
pub mod line_options;
mod pi_extension;
pub mod plan;
pub mod plugin;
pub mod probe;
pub mod program;
mod server_entry;
pub mod skill;
mod stand_ins;
mod status_entry;
pub mod toml_file;
mod write;
