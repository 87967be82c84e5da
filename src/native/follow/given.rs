//! What the paths on a command line stand for: transcripts, and saved outputs that lead to theirs.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use super::discover;
use crate::agents::{FileKind, SavedRun, SavedRuns, output, source_at};
use crate::discovery::{self, Catalogue};
use crate::host::{self, Source};
use crate::native::fs::machine::Machine;
use crate::native::fs::{files, log};
use crate::{Error, Result};

/// In a folder, only a file with such an ending is looked at for an output.
const ENDINGS: [&str; 6] = ["json", "jsonl", "ndjson", "log", "out", "txt"];

/// The sessions in some files and folders.
pub struct Given {
    /// The transcripts among them, and those that the outputs lead to.
    pub catalogue: Catalogue,
    /// What the outputs tell, whether or not their transcripts were found.
    pub runs: Vec<SavedRun>,
    /// The outputs that could not be read.
    pub skipped: Vec<Error>,
    /// Holds a transcript that came on standard input.
    _piped: Option<TempDir>,
}

#[derive(Default)]
struct Outputs {
    runs: SavedRuns,
    skipped: Vec<Error>,
}

impl Given {
    /// `paths` is not empty. `-` is standard input.
    pub fn at(paths: &[PathBuf]) -> Result<Self> {
        let (mut outputs, mut others, mut piped) = (Outputs::default(), Vec::new(), None);
        if paths.iter().any(|path| path == Path::new(discover::STANDARD_INPUT)) {
            piped = outputs.read_standard_input()?;
            others.extend(piped.iter().map(|folder| folder.path().to_owned()));
        }
        for path in paths.iter().filter(|path| *path != Path::new(discover::STANDARD_INPUT)) {
            let source = source_at(path, &Machine);
            match FileKind::at(&source, &Machine) {
                FileKind::Output(_) => outputs.read(&source),
                FileKind::Unfinished => outputs.skipped.push(unfinished(&source.name())),
                _ => others.push(path.clone()),
            }
        }
        let mut catalogue =
            if others.is_empty() { Catalogue::default() } else { discover::catalogue_of(&others)? };
        for folder in others.iter().filter(|path| path.is_dir()) {
            outputs.read_folder(folder, &mut catalogue);
        }
        let runs = outputs.runs.finish();
        add_transcripts(&runs, &mut catalogue);
        Ok(Self { catalogue, runs, skipped: outputs.skipped, _piped: piped })
    }
}

impl Outputs {
    fn read(&mut self, source: &Source) {
        match output::opened(source, &Machine).and_then(output::whole) {
            Ok(bytes) => self.add(&bytes, &source.name()),
            Err(cause) => self.skipped.push(files::failed("read", &source.path)(cause)),
        }
    }

    fn add(&mut self, bytes: &[u8], name: &str) {
        if !self.runs.add(bytes) {
            self.skipped.push(unfinished(name));
        }
    }

    /// Returns a folder with a copy of the input, if that is a transcript.
    fn read_standard_input(&mut self) -> Result<Option<TempDir>> {
        const NAME: &str = "standard input";
        if io::stdin().is_terminal() {
            return Err(Error::Refused("`-` reads standard input; pipe a run's output into it".to_owned()));
        }
        let failed = |action| files::failed(action, Path::new(NAME));
        let bytes = output::whole(io::stdin()).map_err(failed("read"))?;
        match FileKind::of(&bytes) {
            FileKind::Output(_) => self.add(&bytes, NAME),
            FileKind::Unfinished => self.skipped.push(unfinished(NAME)),
            FileKind::Other => self.skipped.push(Error::Refused(format!(
                "{NAME} is neither a transcript nor a run's output as JSON. Ask the agent for JSON, \
                 as with `claude -p --output-format json`"
            ))),
            FileKind::Transcript => {
                let folder = TempDir::new().map_err(failed("copy"))?;
                let is_document =
                    bytes.split(|byte| *byte == b'\n').next().map(<[u8]>::trim_ascii) == Some(b"{");
                let name = if is_document { "session-input.json" } else { "input.jsonl" };
                // Only the user can read a file that was made as a temporary one.
                let mut copy = NamedTempFile::new_in(&folder).map_err(failed("copy"))?;
                copy.write_all(&bytes).map_err(failed("copy"))?;
                copy.persist(folder.path().join(name)).map_err(|it| failed("copy")(it.error))?;
                return Ok(Some(folder));
            }
        }
        Ok(None)
    }

    /// Reads the outputs in and below `folder`, and takes them out of the catalogue.
    fn read_folder(&mut self, folder: &Path, catalogue: &mut Catalogue) {
        // A folder that is named after a transcript holds what that session's tools printed.
        let transcripts = catalogue.entries().iter().filter(|entry| entry.outline.agent.is_some());
        let taken = HashSet::<PathBuf>::from_iter(
            transcripts.flat_map(|entry| [entry.source.path.clone(), entry.source.path.with_extension("")]),
        );
        let (mut outputs, mut cut) = (Vec::new(), Vec::new());
        let enters = |name: &Path| !discovery::is_part_of_session(host::file_name(name));
        host::walk(&Machine, folder, discovery::DEPTH, &enters, &mut |path, _| {
            let ending = ending_of(&path);
            if ENDINGS.contains(&&*ending) && !path.ancestors().any(|place| taken.contains(place)) {
                let source = Source::lines(path);
                match FileKind::at(&source, &Machine) {
                    FileKind::Output(_) => outputs.push(source),
                    FileKind::Unfinished if ending.contains("json") => cut.push(source),
                    _ => {}
                }
            }
        });
        outputs.iter().for_each(|source| self.read(source));
        // Among outputs, an empty file is that of a run that was killed. Each artifact may have a folder of its own.
        let places = HashSet::<_>::from_iter(outputs.iter().map(|source| source.path.parent()));
        let names = HashSet::<_>::from_iter(outputs.iter().map(|source| source.path.file_name()));
        cut.retain(|source| {
            places.contains(&source.path.parent()) || names.contains(&source.path.file_name())
        });
        self.skipped.extend(cut.iter().map(|source| unfinished(&source.name())));
        outputs.extend(cut);
        catalogue.leave_out(&outputs);
    }
}

/// Whether a file in a folder would be read as a saved output.
pub fn is_output(path: &Path) -> bool {
    ENDINGS.contains(&&*ending_of(path))
        && matches!(FileKind::at(&Source::lines(path), &Machine), FileKind::Output(_))
}

fn ending_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn unfinished(name: &str) -> Error {
    Error::Refused(format!(
        "{name} is damaged, empty or cut short, as when a run is killed. \
         `carrycost usage` with no path counts the transcripts on this machine"
    ))
}

/// Looks in the agents' own folders for the runs whose transcripts were not given.
fn add_transcripts(runs: &[SavedRun], catalogue: &mut Catalogue) {
    let wanted = Vec::from_iter(runs.iter().filter(|run| discover::transcript_of(run, catalogue).is_none()));
    if wanted.is_empty() {
        return;
    }
    let Ok(own) = discover::catalogue().inspect_err(log::failure) else { return };
    for entry in wanted.into_iter().filter_map(|run| discover::transcript_of(run, &own)) {
        let family = own.family_of(&entry.source, &entry.outline.info.teams);
        for source in family.children.into_iter().chain(family.earlier_files).chain([entry.source.clone()]) {
            catalogue.add(source, &Machine);
        }
    }
}
