//! The work ledger on disk.

mod home;

pub use home::Home;
