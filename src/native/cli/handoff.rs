//! `carrycost handoff`.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::{output, scan};
use crate::handoff::{KeptPath, Listed, Loaded, Prepared, Request, Symbol};
use crate::native::follow::Extent;
use crate::native::{discover, files, handoff, workspace};
use crate::project::path;
use crate::{Error, Result, Settings, text};

/// More than any request within the limits.
const LONGEST_INPUT: u64 = 4 << 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    carrycost handoff prepare --summary 'Totals work' --next-task 'Add tax' --path src/cart.rs#total\n  \
    carrycost handoff prepare < request.json\n  carrycost handoff draft\n  carrycost handoff load --query tax")]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// Print JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Store a handoff, from flags or else from JSON on standard input
    Prepare(Note),
    /// Build a handoff from a transcript with no model call, and store it
    Draft {
        /// A transcript, or a session's id [default: this project's newest session]
        file: Option<PathBuf>,
    },
    /// Print a handoff, and mark it delivered
    Load {
        /// Its load token [default: this project's newest handoff]
        token: Option<String>,
        /// Find it by words of its summary, task or paths
        #[arg(long, conflicts_with = "token", allow_hyphen_values = true, value_name = "TEXT")]
        query: Option<String>,
    },
    /// List this project's handoffs, newest first
    List,
}

#[derive(clap::Args)]
struct Note {
    /// What was done and decided
    #[arg(long, allow_hyphen_values = true, value_name = "TEXT")]
    summary: Option<String>,
    /// What the next session should do
    #[arg(long, allow_hyphen_values = true, value_name = "TEXT")]
    next_task: Option<String>,
    /// A file to keep, with any symbols that matter; may be repeated
    #[arg(long = "path", value_name = "PATH[#SYMBOL,...]")]
    paths: Vec<String>,
    /// A skill to keep; may be repeated
    #[arg(long = "skill", value_name = "NAME")]
    skills: Vec<String>,
    /// Revise the handoff that has this token
    #[arg(long, value_name = "TOKEN")]
    load_token: Option<String>,
    /// Weigh the files by this transcript [default: this project's newest session]
    #[arg(long, value_name = "FILE")]
    session: Option<PathBuf>,
}

pub fn run(arguments: Arguments, settings: &Settings) -> Result<()> {
    let here = workspace::current_directory()?;
    let project = workspace::project_of(&here);
    match arguments.action {
        Action::Prepare(note) => {
            let session = scan::read_if_any(note.session.as_deref(), &project, settings)?;
            let prepared = handoff::prepare(&project, note.into_request(&here)?, session.as_ref())?;
            output::show(&prepared, arguments.json, describe_prepared)
        }
        Action::Draft { file } => {
            let session =
                scan::read(&discover::given_or_newest(file.as_deref())?, settings, Extent::Everything)?;
            output::show(&handoff::draft(&project, &session)?, arguments.json, describe_prepared)
        }
        Action::Load { token, query } => {
            let loaded = handoff::load(&project, token.as_deref(), query.as_deref())?;
            output::show(&loaded, arguments.json, describe_loaded)
        }
        Action::List => output::show(&handoff::list(&project)?, arguments.json, |all| describe_list(all)),
    }
}

impl Note {
    fn into_request(self, here: &str) -> Result<Request> {
        let mut request = match (self.summary, self.next_task) {
            (None, None) => request_on_stdin()?,
            (summary, next_task) => Request {
                summary: summary.unwrap_or_default(),
                next_task: next_task.unwrap_or_default(),
                ..Request::default()
            },
        };
        request.paths_to_keep.extend(self.paths.iter().map(|given| kept_path(given, here)));
        request.skills_to_keep.extend(self.skills);
        request.load_token = self.load_token.or(request.load_token);
        Ok(request)
    }
}

/// Symbols follow a `#` in the last part of the path.
fn kept_path(given: &str, here: &str) -> KeptPath {
    let split = given.rsplit_once('#').filter(|(_, symbols)| !symbols.contains(['/', '\\']));
    let (file, symbols) = split.unwrap_or((given, ""));
    let symbols = symbols.split(',').map(str::trim).filter(|symbol| !symbol.is_empty());
    KeptPath { path: path::canonical(file, here), symbols: symbols.map(str::to_owned).collect() }
}

fn request_on_stdin() -> Result<Request> {
    let (stdin, mut json) = (std::io::stdin(), String::new());
    if !stdin.is_terminal() {
        let read = stdin.take(LONGEST_INPUT + 1).read_to_string(&mut json);
        read.map_err(files::failed("read", Path::new("standard input")))?;
    }
    let json = json.trim_start_matches('\u{feff}');
    let problem = match serde_json::from_slice(&crate::surrogates::mended(json)) {
        _ if json.trim().is_empty() => "give --summary and --next-task, or JSON on standard input".to_owned(),
        _ if json.len() as u64 > LONGEST_INPUT => {
            format!("standard input is past the limit of {} MiB", LONGEST_INPUT >> 20)
        }
        Ok(request) => return Ok(request),
        Err(error) => format!("standard input is no handoff request: {error}"),
    };
    Err(Error::Refused(problem))
}

fn describe_prepared(prepared: &Prepared) -> String {
    let token = &prepared.load_token;
    let mut parts = vec![format!("Stored {}", output::bold(token))];
    if !prepared.paths.is_empty() {
        let rows = prepared.paths.iter().map(|kept| {
            let note = match (kept.missing, kept.missing_symbols.join(", ")) {
                (Some(false), symbols) if !symbols.is_empty() => format!("does not define {symbols}"),
                (missing, _) => state(missing, None).to_owned(),
            };
            let tokens =
                kept.tokens.map_or_else(|| "unknown".to_owned(), |tokens| text::tokens(tokens as f64));
            [kept.path.clone(), tokens, note]
        });
        parts.push(output::table(["Path", ">Tokens", ""], rows));
    }
    let baseline =
        |tokens| format!("The next session will start with about {} tokens.", text::tokens(tokens as f64));
    parts.extend(prepared.baseline.map(baseline));
    parts.push(format!("Load it with /sw-load {token}, or with: carrycost handoff load {token}"));
    parts.join("\n\n")
}

fn describe_loaded(loaded: &Loaded) -> String {
    let rows = loaded.paths.iter().map(|kept| {
        let symbols: Vec<String> = kept.symbols.iter().map(describe_symbol).collect();
        [kept.path.clone(), state(kept.missing, kept.stale).to_owned(), symbols.join(", ")]
    });
    let sections = [
        ("Next task", loaded.next_task.clone()),
        ("Summary", loaded.summary.clone()),
        ("Paths", output::table(["", "", ""], rows)),
        ("Skills", loaded.skills.join(", ")),
    ];
    let mut described = output::bold(&text::printable(&loaded.load_token));
    for (heading, body) in sections.iter().filter(|(_, body)| !body.trim().is_empty()) {
        let lines: Vec<String> =
            body.lines().map(|line| text::printable(&line.replace('\t', "    "))).collect();
        described += &format!("\n\n{}\n{}", output::bold(heading), lines.join("\n"));
    }
    described
}

fn state(missing: Option<bool>, stale: Option<bool>) -> &'static str {
    match (missing, stale) {
        (None, _) => "not opened",
        (Some(true), _) => "missing",
        (_, Some(true)) => "stale",
        _ => "",
    }
}

fn describe_symbol(symbol: &Symbol) -> String {
    match (symbol.line.zip(symbol.end_line), symbol.missing) {
        (Some((first, last)), _) if first == last => format!("{} (line {first})", symbol.name),
        (Some((first, last)), _) => format!("{} (lines {first}-{last})", symbol.name),
        (None, Some(true)) => format!("{} (gone)", symbol.name),
        (None, _) => symbol.name.clone(),
    }
}

fn describe_list(all: &[Listed]) -> String {
    if all.is_empty() {
        return "This project has no handoff. Make one with /sw-handoff, or with: carrycost handoff draft"
            .to_owned();
    }
    let rows = all.iter().map(|listed| {
        let loaded =
            listed.delivered_at.map_or_else(|| "not yet".to_owned(), |at| output::local_time(Some(at)));
        let task = text::fitted(listed.next_task.trim().lines().next().unwrap_or_default(), 60, '…');
        [listed.load_token.clone(), output::local_time(Some(listed.created_at)), loaded, task]
    });
    output::table(["Token", "Prepared", "Loaded", "Next task"], rows)
}
