//! The binary, run as a user runs it.
#![cfg(all(feature = "native", unix))]

mod basics;
mod sandbox;
#[path = "../support/mod.rs"]
mod support;
