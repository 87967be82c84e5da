//! Records that an agent keeps of its own work.

pub mod progress;
pub mod steps;
pub mod work;
