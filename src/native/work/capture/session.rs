//! An agent's session, as a task.

use std::path::PathBuf;

use super::branch::Branch;
use super::git::Checkout;
use super::memory::{Memory, Place, Turn};
use super::{Report, note, settle, variable};
use crate::Result;
use crate::agents::Agent;
use crate::host::Client;
use crate::ledger::work::{CONTINUED, Spawn, TaskId, TimeBudget, Title};
use crate::native::fs::files;
use crate::native::now;
use crate::native::work::Home;
use crate::native::work::record::{self, Cause, Live, Recorder};
use crate::secrets::{Kind, masked_as};

pub struct Session<'a> {
    pub home: &'a Home,
    pub id: &'a TaskId,
    pub report: &'a Report<'a>,
}

impl Session<'_> {
    /// A start or a resume. Whatever is still live belongs to an earlier process.
    pub fn launch(&self) -> Result<()> {
        let (task, memory) = self.open()?;
        if let Some(live) = task.live() {
            settle::lose(&task, live, &memory, "superseded")?;
        }
        self.save(&Memory { model: self.report.model.to_owned(), place: memory.place, ..Memory::default() })
    }

    pub fn prompt(&self, prompt: &str) -> Result<()> {
        let (task, mut memory) = self.open_placed(prompt)?;
        let client = Client::of_this_hook(self.report.agent);
        let mut live = task.live();
        if let Some(worker) = &mut live
            && (is_another(&memory, &client) || !settle::close_turn(&task, worker, &memory, true)?)
        {
            live.take().map(|worker| settle::lose(&task, worker, &memory, "superseded")).transpose()?;
            memory.is_spawned = false;
        }
        let at = now();
        let transcript = self.report.transcript.map(PathBuf::from);
        let offset = self.report.transcript.and_then(files::stamp_at).map_or(0, |stamp| stamp.length);
        (memory.client, memory.turn) = (client, Some(Turn { at, transcript, offset }));
        self.advance(&task, live, &mut memory, true, "user-prompt-submit")
    }

    pub fn stop(&self, event: &str, is_continued: bool) -> Result<()> {
        let (task, mut memory) = self.open_placed("")?;
        if self.is_superseded(&memory) {
            return Ok(());
        }
        let mut live = task.live();
        // The work went on after a stop that was refused, or after a silence, with no prompt to say so.
        let went_on = |live: &&mut Live| (is_continued && live.event == "stop") || settle::may_go_on(live);
        if let Some(live) = live.as_mut().filter(went_on) {
            let cause = Cause { source: &self.source(), event: CONTINUED, at: live.at.unwrap_or_else(now) };
            task.turn(live, true, cause)?;
        }
        self.advance(&task, live, &mut memory, false, event)
    }

    pub fn exit(&self) -> Result<()> {
        let Some(known) = Memory::of(self.home, self.id)? else { return Ok(()) };
        let (task, memory) = self.open()?;
        match task.live() {
            Some(_) if self.is_superseded(&memory) => Ok(()),
            Some(mut live) => {
                if !settle::close_turn(&task, &mut live, &memory, true)? {
                    return task.abandon();
                }
                task.retire(live, Cause { source: &self.source(), event: "session-end", at: now() })
            }
            None => {
                if known.place.is_none() && task.has_only(b"") {
                    let _ = std::fs::remove_file(Memory::file(self.home, self.id));
                    let _ = task.erase();
                }
                Ok(())
            }
        }
    }

    /// Keeps up with the branch that the session is on. One that it made itself joins its card.
    pub fn follow_branch(&self) -> Result<()> {
        let Some(Checkout { repository, branch: Some(name) }) = Checkout::at(self.report.directory) else {
            return Ok(());
        };
        let mut known = Branch::find(self.home, &repository, &name)?;
        if known.is_none()
            && let Some(place) = self.place()?.filter(|place| !place.is_branch)
        {
            Branch::adopt(self.home, &repository, &name, &place.card, place.since)?;
            known = Branch::find(self.home, &repository, &name)?;
        }
        known.map_or(Ok(()), |branch| branch.look(self.home))
    }

    pub fn place(&self) -> Result<Option<Place>> {
        Ok(Memory::of(self.home, self.id)?.and_then(|memory| memory.place))
    }

    /// Writes the worker's next state; with no live worker, that of a new one.
    fn advance(
        &self,
        task: &Recorder,
        live: Option<Live>,
        memory: &mut Memory,
        is_busy: bool,
        event: &str,
    ) -> Result<()> {
        let is_captured = Agent::hooks_of(Agent::with_key(self.report.agent)).times_turns;
        let was_spawned = std::mem::replace(&mut memory.is_spawned, true);
        if is_busy || !was_spawned {
            self.save(memory)?;
        }
        if let Some(place) = memory.place.as_ref().filter(|_| !was_spawned) {
            let model = if self.report.model.is_empty() { &memory.model } else { self.report.model };
            let spawn = Spawn {
                harness: self.report.agent,
                model,
                kind: "session",
                is_captured,
                title: &place.title,
            };
            let row = spawn.row(now(), self.id).with("project", &self.project());
            task.append(TimeBudget::add_to(place.budget, row));
        }
        let cause = Cause { source: &self.source(), event, at: now() };
        match live {
            _ if !is_captured => Ok(()),
            Some(mut live) => task.turn(&mut live, is_busy, cause),
            None => task.arm(is_busy, cause).map(drop),
        }
    }

    fn open(&self) -> Result<(Recorder<'_>, Memory)> {
        let task = Recorder::lock(self.home, self.id)?;
        Ok((task, Memory::of(self.home, self.id)?.unwrap_or_default()))
    }

    fn open_placed(&self, prompt: &str) -> Result<(Recorder<'_>, Memory)> {
        let (task, memory) = self.open()?;
        if memory.place.is_some() {
            return Ok((task, memory));
        }
        // Finding the card takes other locks, and nobody waits for one while holding a task's.
        drop(task);
        let place = Place::restored(self.home, self.id).map_or_else(|| self.find_place(prompt), Ok)?;
        let (task, mut memory) = self.open()?;
        memory.place.get_or_insert(place);
        Ok((task, memory))
    }

    fn find_place(&self, prompt: &str) -> Result<Place> {
        let is_meant = self.has_own_environment()?;
        let given = |name| if is_meant { variable(name) } else { String::new() };
        let named = TaskId::like(&given("CARRYCOST_CARD"));
        let (mut of_branch, mut description) = (None, String::new());
        if let Some(Checkout { repository, branch: Some(name) }) = Checkout::at(self.report.directory) {
            of_branch = Some(Branch::claim(self.home, &repository, &name, named.as_ref())?);
            description = repository.description(&name).unwrap_or_default();
        }
        let texts = [&given("CARRYCOST_TITLE"), &description, prompt];
        let mut title = Title::read(&texts);
        let is_branch = named.is_none() && of_branch.is_some();
        let handed_on = Memory::of(self.home, self.id)?.and_then(|memory| memory.goes_on_with);
        let card = named.or(of_branch).or(handed_on).unwrap_or_else(|| self.id.clone());
        if card != *self.id
            && let Some(parent) = title.parent.replace(card.clone())
        {
            self.hang(&card, parent);
        }
        Ok(Place { card, is_branch, since: now(), title, budget: TimeBudget::read(&texts) })
    }

    /// The name of the repository, which is the same in all its worktrees, or else of the folder.
    fn project(&self) -> String {
        let repository = Checkout::at(self.report.directory).map(|checkout| checkout.repository.0);
        let folder = repository.as_deref().unwrap_or(self.report.directory);
        let name = folder.iter().map(|part| part.to_string_lossy()).rfind(|part| part != ".git");
        name.and_then(|name| TaskId::like(&masked_as(name.trim_end_matches(".git"), Kind::Name)))
            .map_or(String::new(), |id| id.as_str().to_owned())
    }

    /// Codex's daemon keeps the environment of the launch that started it, which was meant for one session.
    fn has_own_environment(&self) -> Result<bool> {
        let Some(daemon) = Client::of_this_hook(self.report.agent).filter(Client::is_daemon) else {
            return Ok(true);
        };
        let file = Memory::folder(self.home).join(format!(".daemon-{}.json", daemon.pid));
        match note::read::<(Client, TaskId)>(&file)? {
            Some((known, first)) if known == daemon => Ok(first == *self.id),
            _ => note::write(&file, &(daemon, self.id)).map(|()| true),
        }
    }

    /// Makes `card` a sub-card of `parent`, unless it has been spawned already.
    fn hang(&self, card: &TaskId, parent: TaskId) {
        let title = &Title { parent: Some(parent), ..Title::default() };
        record::with_task(self.home, card, |task| {
            if record::first_row(self.home, card, "spawn").is_none() {
                let spawn = Spawn { harness: "", model: "", kind: "card", is_captured: true, title };
                task.append(spawn.row(now(), card));
            }
        });
    }

    /// The same session has been resumed in another process since.
    fn is_superseded(&self, memory: &Memory) -> bool {
        memory.client.is_some() && is_another(memory, &Client::of_this_hook(self.report.agent))
    }

    fn source(&self) -> String {
        format!("{}-hook", self.report.agent)
    }

    fn save(&self, memory: &Memory) -> Result<()> {
        note::write(&Memory::file(self.home, self.id), memory)
    }
}

fn is_another(memory: &Memory, client: &Option<Client>) -> bool {
    memory.client.is_some() && client.is_some() && memory.client != *client
}
