//! `carrycost buckets`.

use super::output::{self, table};
use super::scan::Target;
use crate::native::follow::Extent;
use crate::project::Inclusion;
use crate::report::Buckets;
use crate::text::{counted, dollars_or_unknown, tokens};
use crate::{Result, Settings};

const FILES_SHOWN: usize = 25;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// List every file, not only the largest
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let buckets = arguments.target.read(settings, Extent::Reading)?.buckets();
    let limit = if arguments.all { usize::MAX } else { FILES_SHOWN };
    output::show(&buckets, arguments.target.json, |buckets| describe(buckets, limit))
}

fn describe(buckets: &Buckets, limit: usize) -> String {
    let Some(floor) = buckets.floor else { return "The present segment has no call yet.".to_owned() };
    let size = |count: u64| tokens(count as f64);
    let floor = [
        size(floor),
        dollars_or_unknown(buckets.floor_rent),
        String::new(),
        "yes".to_owned(),
        "the floor: system prompt, tools and first request".to_owned(),
    ];
    let files = buckets.files.iter().take(limit).map(|file| {
        [
            size(file.tokens),
            dollars_or_unknown(file.rent),
            file.rereads.to_string(),
            verdict(file.reason).to_owned(),
            file.name.clone(),
        ]
    });
    let held = table(
        [">Tokens", ">Rent paid", ">Re-reads", "In baseline", "File or skill"],
        [floor].into_iter().chain(files),
    );
    let more = match buckets.files.len().saturating_sub(limit) {
        0 => String::new(),
        count => format!("\n and {}; --all lists each", counted(count as u64, "smaller file")),
    };
    let residual = buckets.residual.iter().map(|bucket| {
        let uses = if bucket.uses == 0 { String::new() } else { bucket.uses.to_string() };
        [size(bucket.tokens), dollars_or_unknown(bucket.rent), uses, bucket.name.clone()]
    });
    let residual = table([">Tokens", ">Rent paid", ">Results", "Shed by a restart"], residual);
    format!(
        "{held}{more}\n\n{residual}\n\nSizes are estimates. Rent is what re-reading has cost in this segment, at list price.\n\
         Change the baseline with `carrycost include PATH` and `carrycost exclude PATH`."
    )
}

fn verdict(reason: Inclusion) -> &'static str {
    match reason {
        Inclusion::InProject => "yes",
        Inclusion::OutsideProject => "no: outside",
        Inclusion::Gitignored => "no: gitignored",
        Inclusion::UserIncluded => "yes: by you",
        Inclusion::UserExcluded => "no: by you",
        Inclusion::SiblingsIncluded => "yes: as siblings",
        Inclusion::SiblingsExcluded => "no: as siblings",
    }
}
