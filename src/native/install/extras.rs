//! Tools that are installed only on request, so that nobody pays context for what they do not use.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::skill::{Skill, skill};
use crate::native::mcp::{self, Tool};

pub struct Extra {
    /// The value of `--with`.
    pub name: &'static str,
    pub skill: Option<Skill>,
    pub tools: fn() -> Vec<Tool>,
}

pub static EXTRAS: &[Extra] = &[
    Extra { name: "ledger", skill: Some(skill!("sw-ledger")), tools: mcp::ledger_tools::all },
    Extra { name: "progress", skill: Some(skill!("sw-progress")), tools: mcp::progress_tools::all },
    Extra { name: "usage", skill: None, tools: mcp::usage_tool::all },
];

#[derive(clap::Args)]
pub struct With {
    /// Add these optional tools, separated by commas
    #[arg(long = "with", value_name = "EXTRAS", value_delimiter = ',', ignore_case = true,
        value_parser = PossibleValuesParser::new(EXTRAS.iter().map(|extra| extra.name)).map(|name| name.to_lowercase()))]
    names: Vec<String>,
}

impl With {
    pub fn chosen(&self) -> impl Iterator<Item = &'static Extra> {
        EXTRAS.iter().filter(|extra| self.names.iter().any(|name| name == extra.name))
    }

    pub fn tools(&self) -> Vec<Tool> {
        self.chosen().flat_map(|extra| (extra.tools)()).collect()
    }
}
