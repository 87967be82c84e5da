//! `carrycost buckets`.

use super::account::Drawing;
use super::output::{self, table};
use super::scan::Target;
use crate::account::Account;
use crate::base::text::{count, counted, dollars, dollars_or_unknown, tokens};
use crate::native::follow::Extent;
use crate::present::gaps;
use crate::project::Inclusion;
use crate::report::Buckets;
use crate::{Result, Settings};

const FILES_SHOWN: usize = 25;
const ROWS_OF_ACCOUNT: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// List every file, not only the largest
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<()> {
    let target = &arguments.target;
    let session = target.read(settings, if target.json { Extent::READING } else { Extent::EVERYTHING })?;
    let (limit, rows) = if arguments.all { (usize::MAX, usize::MAX) } else { (FILES_SHOWN, ROWS_OF_ACCOUNT) };
    let drawing = Drawing { ascii: settings.statusline.ascii, rows, names_sessions: false };
    output::show(&session.buckets(), target.json, |buckets| {
        let mut sections = whole_session(&session.history().account.unwrap_or_default(), drawing);
        sections.extend(gaps::in_words(session.gaps()));
        sections.push(format!(
            "{}\n{}",
            output::bold("What the context holds now"),
            describe(buckets, limit)
        ));
        sections.join("\n\n")
    })
}

fn whole_session(account: &Account, drawing: Drawing) -> Vec<String> {
    let heading = output::bold(&format!("The whole session: {}", dollars(account.priced_cost)));
    let bars = (account.priced_cost > 0.0).then(|| format!("{heading}\n{}", drawing.bars(account)));
    let opened = drawing.opened(account, |name| matches!(name, "floor" | "carried" | "misses"));
    let lists = [drawing.results(account), drawing.compactions(account)].into_iter().flatten();
    bars.into_iter().chain(account.unpriced.words()).chain(opened).chain(lists).collect()
}

fn describe(buckets: &Buckets, limit: usize) -> String {
    let Some(floor) = buckets.floor else {
        return "There has been no call since the session began or restarted.".to_owned();
    };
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
            count(file.rereads.into()),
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
        let uses = if bucket.uses == 0 { String::new() } else { count(bucket.uses.into()) };
        [size(bucket.tokens), dollars_or_unknown(bucket.rent), uses, bucket.name.clone()]
    });
    let residual = table([">Tokens", ">Rent paid", ">Results", "Shed by a restart"], residual);
    format!(
        "{held}{more}\n\n{residual}\n\nSizes are estimates. Rent is what re-reading has cost.\nThe last two tables cover only the calls since the last restart.\n\
         The baseline is what a fresh session would read again. Change it with `carrycost include PATH` or `exclude PATH`."
    )
}

fn verdict(reason: Inclusion) -> &'static str {
    match reason {
        Inclusion::InProject => "yes",
        Inclusion::OutsideProject => "no: outside",
        Inclusion::Gitignored => "no: gitignored",
        Inclusion::UserIncluded => "yes: by you",
        Inclusion::UserExcluded => "no: by you",
        Inclusion::SiblingsIncluded => "yes: like its folder",
        Inclusion::SiblingsExcluded => "no: like its folder",
    }
}
