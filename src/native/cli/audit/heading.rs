//! The two lines that an audit and a comparison both open with.

use crate::native::cli::output::{bold, dim};
use crate::query::Audit;

pub(super) fn heading(audit: &Audit, scope: &str) -> String {
    format!("{}\n{}", bold(&audit.words.headline), dim(&format!("Audit {scope}")))
}
