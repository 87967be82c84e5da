//! `carrycost handoff`.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::handoff_words::{
    describe_answer, describe_list, describe_loaded, describe_note, describe_prepared,
};
use super::{output, scan};
use crate::base::text;
use crate::handoff::{KeptPath, Request};
use crate::native::follow::{Extent, discover};
use crate::native::fs::files;
use crate::native::handoff;
use crate::native::handoff::{Author, Question};
use crate::native::project::workspace;
use crate::project::path;
use crate::{Error, Result, Session, Settings};

/// More than any request within the limits.
const LONGEST_INPUT: u64 = 4 << 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    carrycost handoff prepare --summary 'Totals work' --next-task 'Add tax' --path src/cart.rs#total\n  \
    carrycost handoff prepare < request.json\n  carrycost handoff draft\n  carrycost handoff load --query tax\n  \
    carrycost handoff search 'rounding error'")]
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
        /// Its load token, from any folder [default: this project's newest handoff]
        token: Option<String>,
        /// Find it by words of its summary, task or paths
        #[arg(long, conflicts_with = "token", allow_hyphen_values = true, value_name = "TEXT")]
        query: Option<String>,
    },
    /// Find or read turns of the sessions behind a handoff, or of one session
    Search {
        #[command(flatten)]
        question: Question,
        /// Search this transcript, or the session with this id, and not a handoff
        #[arg(long, conflicts_with = "load_token", value_name = "FILE")]
        session: Option<PathBuf>,
    },
    /// List the handoffs of this project and its worktrees, newest first
    List {
        /// Those of every project
        #[arg(long)]
        all: bool,
    },
    /// Erase handoffs for good
    Forget {
        /// Their load tokens
        #[arg(required_unless_present = "here")]
        tokens: Vec<String>,
        /// Every handoff of this checkout
        #[arg(long, conflicts_with = "tokens")]
        here: bool,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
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
    let (project, json) = (workspace::project_of(&here), arguments.json);
    match arguments.action {
        Action::Prepare(note) => {
            let read = |file: PathBuf| Ok((scan::read(&file, settings, Extent::EVERYTHING)?, file));
            // A session that the user named must be readable.
            let found: Option<(Session, PathBuf)> = match &note.session {
                Some(named) => Some(discover::given(named).and_then(read)?),
                None => discover::newest_of(&project)?.and_then(|file| read(file).ok()),
            };
            let author = found.as_ref().map(|(session, transcript)| Author { session, transcript });
            let prepared = handoff::prepare(&project, note.into_request(&here)?, author)?;
            output::show(&prepared, json, describe_prepared)
        }
        Action::Draft { file } => {
            let transcript = &discover::given_or_newest(file.as_deref())?;
            let session = &scan::read(transcript, settings, Extent::EVERYTHING)?;
            let prepared = handoff::draft(Author { session, transcript })?;
            let note = describe_note(&handoff::note(&project, &prepared.load_token)?);
            let which = session.id().filter(|_| file.is_none()).map_or(String::new(), |id| {
                format!(
                    "This is a draft of session {}, the project's newest. For another, add its id from `carrycost sessions`.\n",
                    text::printable(crate::record::short_id(id))
                )
            });
            output::show(&prepared, json, |prepared| {
                format!("{note}\n\n{which}{}", describe_prepared(prepared))
            })
        }
        Action::Load { token, query } => {
            let loaded = handoff::open(&project, token.as_deref(), query.as_deref(), settings)?.deliver()?;
            output::show(&loaded, json, describe_loaded)
        }
        Action::Search { question, session } => {
            let answer = match session.as_deref().map(discover::given).transpose()? {
                Some(transcript) => {
                    let session = &scan::read(&transcript, settings, Extent::EVERYTHING)?;
                    handoff::search_session(&project, Author { session, transcript: &transcript }, &question)
                }
                None => handoff::search(&project, &question),
            };
            output::show(&answer?, json, describe_answer)
        }
        Action::List { all } => output::show(&handoff::list(&project, all)?, json, |all| describe_list(all)),
        Action::Forget { tokens, here, yes } => {
            if here && !yes {
                output::confirm(&format!("Erase every handoff of {}?", text::printable(&project)))?;
            }
            let erased =
                if here { handoff::forget_own(&project) } else { handoff::forget(&project, &tokens) }?;
            output::show(&serde_json::json!({"forgotten": erased}), json, |_| match erased.join(", ") {
                tokens if tokens.is_empty() => "This checkout has no handoff.".to_owned(),
                tokens => format!("Erased {}. The transcripts are as they were.", text::printable(&tokens)),
            })
        }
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
    let problem = match serde_json::from_slice(&crate::base::surrogates::mended(json)) {
        _ if json.trim().is_empty() => "give --summary and --next-task, or JSON on standard input".to_owned(),
        _ if json.len() as u64 > LONGEST_INPUT => {
            format!("standard input is past the limit of {} MiB", LONGEST_INPUT >> 20)
        }
        Ok(request) => return Ok(request),
        Err(error) => format!("standard input is no handoff request: {error}"),
    };
    Err(Error::Refused(problem))
}
