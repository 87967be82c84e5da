//! What a picker calls a session that has not been read. It is conversation text, so no outline holds it.

use std::cell::Cell;
use std::io::{Read, Seek, SeekFrom};

use super::entry::Entry;
use crate::agents::{Event, Reader, first_line};
use crate::host::{Host, Storage};
use crate::secrets::masked;

/// The first prompt is looked for this far into a transcript.
const FIRST_PROMPT_BYTES: u64 = 2 << 20;
/// A title is looked for this far from either end.
const TITLE_BYTES: u64 = 256 << 10;

impl Entry {
    /// The title in its transcript, or else the first line of its first real prompt. Either is masked.
    pub fn name(&self, host: &dyn Host) -> Option<String> {
        let (mut chosen, mut given, mut line, has_line) = (None, None, None, Cell::new(false));
        let note = &mut |event: Event| match event {
            Event::Title { text, is_chosen } if !text.trim().is_empty() => {
                *(if is_chosen { &mut chosen } else { &mut given }) = Some(masked(text.trim()).to_string());
            }
            Event::Prompt(words) if line.is_none() => {
                line = first_line::of_prompt(&words.text());
                has_line.set(line.is_some());
            }
            _ => {}
        };
        let mut reader = Reader::default();
        reader.read_while(&mut self.source.read(host).ok()?.take(TITLE_BYTES), note, &|| true).ok()?;
        if self.stamp.length > TITLE_BYTES {
            let mut opening = self.source.read(host).ok()?.take(FIRST_PROMPT_BYTES);
            Reader::default().read_while(&mut opening, note, &|| !has_line.get()).ok()?;
            if self.source.storage == Storage::Appended && has_line.get() {
                let mut file = host.open(&self.source.path).ok()?;
                file.seek(SeekFrom::Start(self.stamp.length - TITLE_BYTES)).ok()?;
                reader.jump();
                reader.read_while(&mut file, note, &|| true).ok()?;
            }
        }
        chosen.or(given).or(line)
    }
}
