//! This machine's files: where they are, and how they are read, written, locked and cached.

pub mod agent_database;
pub mod cache;
mod client;
pub mod clock;
pub mod cores;
pub mod draft;
pub mod files;
pub mod log;
pub mod machine;
pub mod notice;
pub mod places;
pub mod versioned;
