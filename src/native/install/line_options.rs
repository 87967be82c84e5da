//! The options of `carrycost statusline`, which `install` also reads back from a saved command.

use std::path::PathBuf;

use clap::Parser;

use crate::Settings;
use crate::native::process::quoting;
use crate::present::statusline::Look;
use crate::settings::Style;

/// Print the line for the payload that Claude Code sends on standard input
#[derive(Default, Parser)]
#[command(
    name = "carrycost statusline",
    bin_name = "carrycost statusline",
    after_help = "Example:\n  \
    echo '{\"transcript_path\": \"session.jsonl\"}' | carrycost statusline --style plain"
)]
pub struct Arguments {
    #[command(flatten)]
    pub appearance: Appearance,
    /// Read the settings from this file
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Also run this shell command on the payload, and show its output first
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    beside: Option<String>,
    /// The same, percent-encoded, so that it passes through any shell
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true, conflicts_with = "beside")]
    beside_encoded: Option<String>,
}

impl Arguments {
    /// The user's own statusline command.
    pub fn beside(&self) -> Option<String> {
        self.beside.clone().or_else(|| self.beside_encoded.as_deref().map(quoting::decoded))
    }
}

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Appearance {
    /// How much the line says [default: line]
    #[arg(long, value_enum, ignore_case = true)]
    style: Option<Style>,
    /// Draw with ASCII only
    #[arg(long)]
    ascii: bool,
}

impl Appearance {
    pub fn look(self, settings: &Settings, columns: Option<usize>) -> Look {
        Look {
            style: self.style.unwrap_or(settings.statusline.style),
            ascii: self.ascii || settings.statusline.ascii,
            color: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            columns,
        }
    }
}
