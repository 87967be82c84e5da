//! Reports in words and money, the same on every surface.

pub mod cost;
pub mod relations;
pub mod statusline;
mod words;

pub use words::SessionWords;
