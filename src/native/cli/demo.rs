//! `carrycost demo`.

use std::path::PathBuf;

use super::{output, status};
use crate::native::line_options::Appearance;
use crate::native::{files, now};
use crate::statusline::{self, Host, Look, Style};
use crate::{Result, Session, Settings, demo};

#[derive(clap::Args)]
pub struct Arguments {
    /// Also save the transcript, to try the other commands on
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print the status as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, settings: Settings) -> Result<()> {
    let transcript = demo::transcript(now());
    if let Some(file) = &arguments.save {
        let write = std::fs::File::create_new(file)
            .and_then(|mut new| std::io::Write::write_all(&mut new, transcript.as_bytes()));
        write.map_err(files::failed("create", file))?;
    }
    let look = Appearance::default().look(&settings, None);
    let mut session = Session::new(settings);
    session.push(transcript.as_bytes());
    output::show(&session.status(), arguments.json, |status| {
        let host = Host { now: Some(now()), ..Host::default() };
        let line = |style| statusline::render(Some(status), &host, Look { style, ..look });
        let first_line = |style| line(style).lines().next().unwrap_or_default().to_owned();
        format!(
            "A generated session: an agent adds discount codes to a shop.\n\n\
             Its statusline, in the styles plain, line and lamp:\n\n  {}\n  {}\n  {}\n\n\
             Its `carrycost status`:\n\n{}\n\n\
             Next: `carrycost sessions` lists your own; `carrycost demo --save demo.jsonl` keeps this one.",
            first_line(Style::Plain),
            first_line(Style::Line),
            first_line(Style::Lamp),
            status::describe(status, None, &host)
        )
    })
}
