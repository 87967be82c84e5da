//! The facts of a billed call.

mod tier;

pub use tier::Tier;
