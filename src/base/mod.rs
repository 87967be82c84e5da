//! The smallest parts, which all others build on: keys, money, tokens, times and text.

pub(crate) mod key;
pub(crate) mod lifetime;
pub(crate) mod loaded_prices;
pub(crate) mod money;
pub(crate) mod order;
pub(crate) mod rfc3339;
pub(crate) mod surrogates;
pub mod text;
pub(crate) mod tokens;
