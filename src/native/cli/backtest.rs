//! `carrycost backtest`.

use std::path::PathBuf;

use super::{output, scan};
use crate::backtest::{self, Backtest, Options, PROTOCOL_ALLOWANCE, PolicyResult};
use crate::native::discover;
use crate::native::follow::Extent;
use crate::text::{counted, dollars};
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    /// Transcripts, or folders of them [default: all of your own]
    paths: Vec<PathBuf>,
    /// The tokens that a restart is charged for finding its feet, to see how much that matters
    #[arg(long, value_name = "TOKENS", default_value_t = PROTOCOL_ALLOWANCE as u32)]
    allowance: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let catalogue = discover::catalogue_of(&arguments.paths)?;
    let entries = Vec::from_iter(catalogue.entries());
    let sessions = scan::read_each(&entries, &catalogue, (settings, Extent::Everything), |_, follower| {
        backtest::steps_of(&follower.session.history())
    });
    if sessions.is_empty() {
        let advice = "found no transcript to replay. Name a file or a folder, such as one from `carrycost demo --save demo.jsonl`";
        return Err(Error::Refused(advice.to_owned()));
    }
    let options = Options { tuning: settings.tuning(), allowance: arguments.allowance.into() };
    output::show(&backtest::run(&sessions, options), arguments.json, describe)
}

fn describe(backtest: &Backtest) -> String {
    let left_out = match backtest.unpriced_segments {
        0 => String::new(),
        count => format!("\nLeft out for an unknown price: {}.", counted(count as u64, "segment")),
    };
    let Some(advice) =
        backtest.policies.iter().find(|policy| policy.name == "advice" && policy.saving.is_some())
    else {
        return format!("There is no priced call to replay.{left_out}");
    };
    let percent = |fraction: Option<f64>| {
        fraction.map_or("-".to_owned(), |fraction| format!("{:.1}%", fraction * 100.0))
    };
    let row = |policy: &PolicyResult| {
        let worst = format!("+{}", percent(Some(policy.worst_segment)));
        [
            policy.name.clone(),
            dollars(policy.cost),
            percent(policy.saving),
            percent(policy.share),
            policy.restarts.to_string(),
            worst,
        ]
    };
    let headings = ["Restart policy", ">Cost", ">Saves", ">Of hindsight", ">Restarts", ">Worst segment"];
    let direction = if advice.saving < Some(0.0) { "lost" } else { "saved" };
    let (change, restarts) =
        (percent(advice.saving.map(f64::abs)), counted(advice.restarts as u64, "restart"));
    format!(
        "{}\n\n{}\n\nA policy restarts at that context or lamp, or on the advice. Hindsight is the best schedule there was.\n\
         A simulation of {} in {}, at list price, that holds the work constant.\n\
         As the sessions really went, a handoff was advised {} and withdrawn {}.{left_out}",
        output::bold(&format!("Following the advice would have {direction} {change}, with {restarts}.")),
        output::table(headings, backtest.policies.iter().map(row)),
        counted(backtest.calls as u64, "call"),
        counted(backtest.segments as u64, "segment"),
        counted(backtest.advised as u64, "time"),
        counted(backtest.withdrawn as u64, "time"),
    )
}
