//! Makes the audit's findings in the agents' settings, and takes them back.
//!
//! [`setup`] tells the audit what is in force. A [`batch`] plans the changes, and [`record`] remembers them.

pub mod batch;
mod layers;
pub mod overview;
mod record;
pub mod setup;
