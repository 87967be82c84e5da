//! Regenerates `src/pricing/table.txt` from the sources that `fetch.py` pins, and lists where the two disagree.
//!
//! `cargo run --example prices` writes both files; with `-- --check` it only fails if one is stale.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};

use carrycost::pricing::convert::Converted;
use serde_json::Value;

const DISAGREEMENTS_HEADING: &str =
    "# Generated. Where Pi's catalogue differs from genai-prices, whose price the table has.
# The model, its seller (- for its maker), then input, cache read and output in genai-prices and in Pi.";

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let fetched =
        Command::new("python3").arg(root.join("scripts/prices/fetch.py")).stderr(Stdio::inherit()).output();
    let fetched = fetched.ok().filter(|fetched| fetched.status.success());
    let fetched =
        fetched.ok_or("cannot fetch the sources; that needs npm, and Python 3.9 or later with pip")?;
    let sources: Value = serde_json::from_slice(&fetched.stdout)?;
    let mut prices = Converted::of(&sources["first"])?;
    let disagreements = prices.fill_from(&sources["second"])?;
    let date = prices.date.as_deref().ok_or("genai-prices names no date")?;
    for (file, text) in [
        ("src/pricing/table.txt", prices.table(date, sources["credit"].as_str().unwrap_or_default())),
        (
            "scripts/prices/disagreements.txt",
            format!("{DISAGREEMENTS_HEADING}\n{}\n", disagreements.join("\n")),
        ),
    ] {
        if !std::env::args().any(|argument| argument == "--check") {
            std::fs::write(root.join(file), text)?;
        } else if std::fs::read_to_string(root.join(file))? != text {
            return Err(format!("{file} is stale: run `cargo run --example prices`").into());
        }
    }
    Ok(())
}
