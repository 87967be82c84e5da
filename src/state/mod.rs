//! What carrycost has set up and done on a machine, read through its host. Only `native` writes it.
#![cfg_attr(not(all(feature = "native", not(target_arch = "wasm32"))), allow(dead_code))]

pub mod acts;
pub mod agent_settings;
pub mod allowance;
pub mod applied;
pub mod autopilot;
pub mod handoff_stage;
pub mod health;
pub mod plugin_setup;
pub mod prices;
#[cfg(target_arch = "wasm32")]
pub mod programs;
pub mod settings_file;
pub mod steered;
pub mod stored;
