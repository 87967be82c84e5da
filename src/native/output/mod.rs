//! The forms in which reports leave carrycost.

pub mod csv;
pub mod json;
pub mod output_file;
