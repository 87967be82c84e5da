//! The user's project on this machine: its folder, its moves, and the choices saved for it.

pub mod choices;
pub mod moves;
pub mod workspace;
