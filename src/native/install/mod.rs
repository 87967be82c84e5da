//! Puts carrycost into the agents' settings, takes it out, and checks it.

pub mod agents;
pub mod autopilot_plugin;
pub mod doctor;
pub mod extras;
pub mod kit;
pub mod line_options;
mod pi_extension;
pub mod plugin;
pub mod price_checks;
mod probe;
mod server_entry;
mod skill;
mod status_entry;
