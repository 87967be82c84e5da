//! What a coding agent's context costs to carry, and when a restart is cheaper.
//!
//! The core is pure: it takes the bytes of a Claude Code, Codex or Pi transcript and returns typed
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

pub mod advice;
pub mod backtest;
pub mod demo;
mod error;
pub mod geometry;
pub mod handoff;
mod key;
pub mod ledger;
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
#[doc(hidden)]
#[allow(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod native;
mod order;
pub mod policy;
pub mod pricing;
pub mod project;
pub mod record;
pub mod report;
pub mod restarts;
mod rfc3339;
pub mod session;
pub mod settings;
pub mod statusline;
mod surrogates;
pub mod text;
mod tokens;
mod transcript;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use error::{Error, Result};
pub use session::Session;
pub use settings::Settings;
pub use tokens::Tokens;
pub use transcript::{Agent, Parsed};
