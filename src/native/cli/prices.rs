//! `carrycost prices`.

use std::path::PathBuf;

use serde::Serialize;

use super::output;
use crate::native::config::prices;
use crate::native::fs::files;
use crate::native::now;
use crate::pricing::PriceCheck;
use crate::{Result, Settings, present};

const NEWER: &str = "\
carrycost downloads nothing. For newer prices, fetch the file of Pydantic's genai-prices and load it:
  curl -fLO https://raw.githubusercontent.com/pydantic/genai-prices/refs/heads/main/prices/new_data/v3/data.json
  carrycost prices load data.json";

#[derive(clap::Args)]
#[command(after_help = NEWER, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    change: Option<Change>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Use the prices in a data.json that you have downloaded from genai-prices
    #[command(after_help = NEWER)]
    Load {
        /// The file, which you may delete afterwards
        file: PathBuf,
        /// Load it even if it is older than the prices in force, or names no date
        #[arg(long)]
        force: bool,
    },
    /// Go back to the built-in prices
    Reset,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Standing {
    date: String,
    is_loaded: bool,
    is_old: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    match &arguments.change {
        Some(Change::Load { file, force }) => prices::load(file, *force)?,
        Some(Change::Reset) => files::remove_if_present(&prices::path()?)?,
        None => {}
    }
    let settings = Settings { loaded_prices: prices::stored()?, ..Settings::default() };
    let check = PriceCheck::as_of(Some(now()), &settings);
    let standing = Standing { date: check.date.clone(), is_loaded: check.is_loaded, is_old: check.is_old };
    output::show(&standing, arguments.json, |_| {
        let origin = present::prices::origin(&check);
        match arguments.change {
            Some(_) => format!("Prices are now {origin}. They apply to past calls too."),
            None if settings.loaded_prices.is_some() && !check.is_loaded => {
                format!("Prices are {origin}, which is newer than the file that you loaded.\n\n{NEWER}")
            }
            None => format!("Prices are {origin}.\n\n{NEWER}"),
        }
    })
}
