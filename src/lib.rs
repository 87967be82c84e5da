//! What a coding agent's context costs to carry, and when a restart is cheaper.
//!
//! The core is pure: it takes the bytes of a coding agent's transcript and returns typed
//! reports. Files, clocks and sockets live in `native`, behind the feature of that name.
//!
//! ```
//! use carrycost::{Session, Settings};
//!
//! let mut session = Session::new(Settings::default());
//! session.push(carrycost::demo::transcript(0).as_bytes());
//! session.flush();
//! assert!(session.status().reliable);
//! ```

pub mod account;
pub mod agents;
pub mod base;
mod context;
pub mod demo;
pub mod discovery;
mod error;
pub mod handoff;
pub mod host;
pub mod ledger;
pub mod log;
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
#[doc(hidden)]
#[allow(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod native;
pub mod overview;
pub mod policy;
pub mod present;
pub mod pricing;
pub mod project;
pub mod query;
pub mod record;
pub mod replay;
pub mod report;
mod secrets;
pub mod session;
pub mod settings;
mod state;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use agents::{Agent, Parsed};
pub use base::tokens::Tokens;
pub use context::extent::{Depth, Extent, Reach};
pub use error::{Error, Result};
pub use session::Session;
pub use settings::Settings;
