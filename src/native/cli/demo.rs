//! `carrycost demo`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::audit;
use super::output::{self, bold};
use crate::demo::{self, Generated};
use crate::native::fs::files;
use crate::native::install::line_options::Appearance;
use crate::native::now;
use crate::native::store::UsageQuestion;
use crate::present::statusline::{self, LiveFacts, Look};
use crate::query::{self, Audit, CallSet, Query};
use crate::settings::Style;
use crate::{Result, Session, Settings};

#[derive(clap::Args)]
pub struct Arguments {
    /// Also save the last session's transcript, to try the other commands on
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Also save the whole month's transcripts, in a new folder
    #[arg(long, value_name = "FOLDER")]
    save_month: Option<PathBuf>,
    /// Print the last session's status as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, settings: Settings) -> Result<()> {
    let end = now();
    let transcript = demo::transcript(end);
    if let Some(file) = &arguments.save {
        create(file, &transcript)?;
    }
    if let Some(folder) = &arguments.save_month {
        std::fs::create_dir(folder).map_err(files::failed("create", folder))?;
        demo::month(end).iter().try_for_each(|session| create(&folder.join(&session.name), &session.text))?;
    }
    let zone = UsageQuestion::between(None, None, None)?.zone;
    let mut session = Session::new(settings.clone());
    session.push(transcript.as_bytes());
    output::show(&session.status(), arguments.json, |status| {
        let audit = audited(&demo::month(end), &settings, &zone);
        let look = Look { style: Style::Plain, ..Appearance::default().look(&settings, None) };
        let line =
            statusline::render(Some(status), &LiveFacts { now: Some(end), ..LiveFacts::default() }, look);
        format!(
            "{}\n\n{}\n  {}\n\n\
             All this is generated. For your own figures, run {}\n\
             To try the other commands on this month: carrycost demo --save-month demo",
            audit::describe(&audit, "of a generated month", false, settings.statusline.ascii),
            bold("The statusline, in the month's last session"),
            line.replace('\n', "\n  "),
            bold("carrycost audit")
        )
    })
}

fn audited(month: &[Generated], settings: &Settings, zone: &dyn query::Zone) -> Audit {
    let mut calls = CallSet::default();
    for generated in month {
        let mut session = Session::new(settings.clone())
            .wanting(crate::Extent { history: false, ..crate::Extent::EVERYTHING });
        session.push(generated.text.as_bytes());
        session.flush();
        calls.add(session.take_records().calls);
    }
    let mut audit = query::audit(&Query::by(&[]), settings, zone, &|visit| calls.each_session(visit));
    audit.reword();
    audit
}

fn create(file: &Path, text: &str) -> Result<()> {
    std::fs::File::create_new(file)
        .and_then(|mut new| new.write_all(text.as_bytes()))
        .map_err(files::failed("create", file))
}
