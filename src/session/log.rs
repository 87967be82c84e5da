//! What is made of a session's conversation. All of it is empty if the session keeps no history.

use super::Session;
use super::agenda::Agenda;
use crate::base::order::sorted;
use crate::handoff::{self, MAX_NAME, Request};
use crate::log::{Log, Surroundings, Work};
use crate::pricing;
use crate::report::Buckets;

impl Session {
    /// The conversation as a record of itself, without a last prompt that has had no call. None if there is nothing
    /// to record, if the context holds an image of the user's, or if the user's own words do not fit.
    pub fn log(&self, surroundings: &Surroundings) -> Option<Log> {
        let model = self.state.intake.context.latest.as_ref().map_or("", |latest| &latest.model);
        let (agenda, buckets) = (self.kept_agenda()?, self.buckets());
        agenda.conversation.log(&self.work(agenda, &buckets), surroundings, pricing::bytes_per_token(model))
    }

    /// A handoff whose summary is the log, with secrets masked. None if there is nothing to hand over.
    pub fn draft(&self) -> Option<Request> {
        let (agenda, buckets) = (self.kept_agenda()?, self.buckets());
        handoff::draft(&agenda.conversation, &self.work(agenda, &buckets))
    }

    /// Counts a prompt that never reached the transcript as the latest request of the draft.
    #[cfg(all(feature = "native", not(target_arch = "wasm32")))]
    pub(crate) fn note_unsent(&mut self, prompt: &str) {
        if let Some(journal) = &mut self.transient.journal {
            journal.agenda.conversation.prompt(prompt, self.state.intake.context.tick);
        }
    }

    /// The token of the latest handoff that the session loaded.
    pub fn loaded_handoff(&self) -> Option<&str> {
        self.transient.journal.as_ref()?.loaded.as_deref()
    }

    /// Whether a log or a summary has taken the place of earlier turns.
    pub fn has_restarted(&self) -> bool {
        self.kept_agenda().is_some_and(|agenda| agenda.conversation.has_restarted)
    }

    /// The user's latest prompts, oldest first, and the open to-dos. Both are masked and abridged.
    pub fn agenda(&self) -> (Vec<&str>, Vec<&str>) {
        self.kept_agenda().map(|agenda| (agenda.conversation.requests(), agenda.todos())).unwrap_or_default()
    }

    fn kept_agenda(&self) -> Option<&Agenda> {
        self.transient.journal.as_ref().map(|journal| &journal.agenda)
    }

    fn work<'a>(&'a self, agenda: &Agenda, buckets: &'a Buckets) -> Work<'a> {
        let files = buckets.files.iter().filter(|file| {
            file.included && (1..=MAX_NAME).contains(&file.name.len()) && !file.name.starts_with(".git/")
        });
        Work {
            directory: self.info().directory.as_deref().unwrap_or_default(),
            branch: self.info().branch.as_deref().unwrap_or_default(),
            todos: agenda.numbered_todos(),
            files: sorted(files.collect(), |one, other| other.last_use.cmp(&one.last_use)),
        }
    }
}
