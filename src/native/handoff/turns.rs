//! The turns of the sessions behind a handoff or a log, read from their transcripts. Nothing of them is stored.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;

use super::package::Writer;
use crate::agents::{Event, Reader, Speech, source_at};
use crate::base::key::key_of;
use crate::native::follow::discover;
use crate::native::fs::files;
use crate::native::fs::machine::Machine;
use crate::{Error, Result};

/// Who speaks in a turn, those first whose words are likelier to be wanted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    User,
    Agent,
    Summary,
    ToolCall,
    ToolResult,
}

/// One message. Its text is not masked yet.
pub struct Turn {
    /// From 1, through all the sessions, oldest first.
    pub number: usize,
    pub speaker: Speaker,
    pub text: String,
}

/// The transcripts that are still there, oldest first.
pub struct Transcripts {
    files: Vec<PathBuf>,
    pub missing: usize,
}

impl Transcripts {
    /// `writers` are newest first. A client may have moved a transcript, so its id is tried too.
    pub fn of(writers: &[Writer]) -> Result<Self> {
        let catalogue = std::cell::LazyCell::new(discover::catalogue);
        let by_id = |id: &str| Some(catalogue.as_ref().ok()?.named(id).ok()??.source.location());
        let find = |writer: &Writer| {
            Some(writer.transcript.clone())
                .filter(|file| source_at(file, &Machine).stamp(&Machine).is_ok())
                .or_else(|| by_id(writer.id.as_ref()?))
        };
        let files: Vec<PathBuf> = writers.iter().rev().filter_map(find).collect();
        match writers.first() {
            None => {
                Err(Error::Refused("this handoff names no session, so there is nothing to search".to_owned()))
            }
            Some(writer) if files.is_empty() => Err(Error::Refused(format!(
                "the transcript behind this handoff is gone: {}",
                writer.transcript.display()
            ))),
            Some(_) => Ok(Self { missing: writers.len() - files.len(), files }),
        }
    }

    /// Visits each turn in order, and returns their number.
    pub fn each_turn(&self, visit: &mut dyn FnMut(Turn)) -> Result<usize> {
        let (mut number, mut tool) = (0, (0, String::new()));
        // A search of a live session would otherwise find its own question, and earlier answers.
        let (mut searches, mut latest_prompt) = (HashSet::new(), 0);
        // Clients write some rows twice, and a fork copies its parent's. A short text may well be said twice.
        let (mut seen, mut latest) = (HashSet::new(), 0);
        let mut take = |event: Event| {
            let (speaker, text) = match event {
                Event::ToolUse(used) => {
                    tool = (used.id, used.name.to_owned());
                    return;
                }
                Event::Prompt(words) => (Speaker::User, words.text().into_owned()),
                // A fork may hold only the copy.
                Event::PromptAgain(words) if latest_prompt != key_of(&words.text()) => {
                    (Speaker::User, words.text().into_owned())
                }
                Event::Said(Speech::Interjection, words) => (Speaker::User, words.text()),
                // Where the turns before a log are at hand, it would only repeat them.
                Event::Said(Speech::Log, words) if number == 0 => (Speaker::Summary, words.text()),
                Event::Said(Speech::Answer | Speech::Remark, words) => (Speaker::Agent, words.text()),
                Event::Said(Speech::Summary, words) => (Speaker::Summary, words.text()),
                Event::Said(Speech::ToolInput, input) => {
                    let (id, name) = &tool;
                    if name.ends_with("search_handoff")
                        || input.spelling().contains(" handoff search --session ")
                    {
                        searches.insert(*id);
                        return;
                    }
                    (Speaker::ToolCall, format!("{name} {}", arguments(input.spelling())))
                }
                // Quoted back, a loaded handoff would be taken for a new load.
                Event::ToolResult { id, output, .. }
                    if !output.opening().contains("load_token") && !searches.contains(&id) =>
                {
                    (Speaker::ToolResult, output.text())
                }
                _ => return,
            };
            let key = key_of(&text);
            if speaker == Speaker::User {
                latest_prompt = key;
            }
            let is_repeat =
                std::mem::replace(&mut latest, key) == key || (text.len() > 200 && !seen.insert(key));
            if !is_repeat && !text.trim().is_empty() {
                number += 1;
                visit(Turn { number, speaker, text });
            }
        };
        for file in &self.files {
            let read = source_at(file, &Machine)
                .read(&Machine)
                .and_then(|mut bytes| Reader::default().read_while(&mut bytes, &mut take, &|| true));
            read.map_err(files::failed("read", file))?;
        }
        Ok(number)
    }
}

/// A tool's arguments without JSON's escapes, which would hide words from a search and secrets from the guard.
fn arguments(spelling: &str) -> String {
    use serde_json::Value;
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match serde_json::from_slice(&crate::base::surrogates::mended(spelling)) {
        Ok(Value::Object(fields)) => fields
            .iter()
            .map(|(name, value)| format!("{name}: {}", plain(value)))
            .collect::<Vec<_>>()
            .join("\n"),
        // Codex puts the JSON in a string.
        Ok(Value::String(inner)) => arguments(&inner),
        _ => spelling.to_owned(),
    }
}
