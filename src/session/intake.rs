//! Sends each event where it belongs. A call is admitted, priced, recorded, folded, judged and journalled, in that order.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::breaks::Breaks;
use super::delegations::Delegations;
use super::journal::{Journal, JournalEntry};
use super::linking::{Linking, Whereabouts};
use super::notes::{CacheBefore, Moved, Notes};
use super::payback::{self, Payback};
use super::pricer::Pricer;
use super::recorder::Recorder;
use super::skill_names::SkillNames;
use super::tally::Tally;
use super::thread::Thread;
use crate::account;
use crate::agents::{Agent, Body, Event, Speech, first_line};
use crate::base::key::{combine, key_of};
use crate::base::text::clipped;
use crate::context::extent::Extent;
use crate::context::{Aids, CallPrices, Context, Step};
use crate::log::Conversation;
use crate::policy::Observation;
use crate::policy::budget::Stated;
use crate::pricing::{self, Charge};
use crate::project::{Project, Workspace};
use crate::record::memory::Memory;
use crate::record::{
    self, Admission, Call, CallId, Fact, ItemKind, QuotaReading, SegmentCause, SessionInfo, Sighting,
    ThreadKind, ToolTally,
};

const MAX_TITLE_CHARACTERS: usize = 200;
/// Masking shortens a title, and needs the whole of a key that begins within it.
const SCANNED_TITLE_CHARACTERS: usize = 10_000;

/// The state that a session's events are folded into. A checkpoint holds all of it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Intake {
    pub agent: Option<Agent>,
    pub info: SessionInfo,
    /// A call's thread number counts these from 1.
    pub children: Vec<Thread>,
    pub delegations: Delegations,
    pub memory: Memory,
    pub tally: Tally,
    pub context: Context,
    pub breaks: Breaks,
    pub payback: Option<Payback>,
    pub quota: Vec<QuotaReading>,
    pub client_total: Option<f64>,
    pub budget: Option<Stated>,
    /// The conversation has had a call, so its first prompt is over.
    has_begun: bool,
    /// The session that holds the calls which were marked as inherited.
    pub elder: Option<String>,
    pub extent: Extent,
    /// None unless records or a history are kept.
    notes: Option<Box<Notes>>,
    skill_names: SkillNames,
    /// Counts the calls whose rows give no id, to make one up for each.
    calls_without_id: u64,
    /// A prompt has given the session its first line.
    has_first_line: bool,
    linking: Linking,
}

/// What reading uses or leaves behind, and a checkpoint does not hold.
pub(super) struct Transient {
    pub pricer: Pricer,
    pub workspace: Box<dyn Workspace>,
    pub journal: Option<Journal>,
    pub recorder: Option<Recorder>,
    /// It is conversation text, so no checkpoint may hold it.
    pub title: Option<Title>,
    /// Likewise.
    pub first_line: Option<String>,
}

/// The client's name for the session.
pub(super) struct Title {
    pub text: String,
    /// The user chose it, so one that a model makes up later does not replace it.
    is_chosen: bool,
}

impl Transient {
    fn conversation(&mut self) -> Option<&mut Conversation> {
        self.journal.as_mut().map(|journal| &mut journal.agenda.conversation)
    }

    fn recorders(&mut self) -> impl Iterator<Item = &mut Recorder> {
        self.journal.as_mut().map(|journal| &mut journal.recorder).into_iter().chain(&mut self.recorder)
    }
}

impl Intake {
    /// Makes or drops the taker of notes, as the extent says.
    pub fn want(&mut self, extent: Extent) {
        self.extent = extent;
        self.notes = extent.wants_notes().then(|| self.notes.take().unwrap_or_default());
    }

    /// Takes in an event of the session's own file.
    pub fn own(&mut self, event: Event, transient: &mut Transient) {
        if let (Event::Prompt(words), false) = (&event, self.has_first_line) {
            transient.first_line = first_line::of_prompt(&words.text());
            self.has_first_line = transient.first_line.is_some();
        }
        if let Some(recorder) = &mut transient.recorder {
            let project = self.context.project.checkout.as_ref().map(|checkout| &*checkout.project);
            let place = Whereabouts { project, branch: self.info.branch.as_deref() };
            self.linking.observe(&event, place, &mut recorder.records.ties);
        }
        self.take_in(event, transient);
    }

    fn take_in(&mut self, event: Event, transient: &mut Transient) {
        if let Event::Prompt(_) = event {
            self.delegations.pass_prompt();
        }
        match event {
            Event::Format(agent) => self.agent = Agent::named(agent),
            Event::Fact(fact) => self.note(fact, transient),
            Event::Title { text, is_chosen } => {
                if !text.trim().is_empty()
                    && transient.title.as_ref().is_none_or(|known| is_chosen || !known.is_chosen)
                {
                    let text = crate::secrets::masked(clipped(text.trim(), SCANNED_TITLE_CHARACTERS));
                    let text = clipped(text.trim(), MAX_TITLE_CHARACTERS).to_owned();
                    transient.title = Some(Title { text, is_chosen });
                }
            }
            Event::PullRequest(_) | Event::CommandEnded { .. } => {}
            Event::ClientTotal(total) => self.client_total = Some(total),
            Event::Quota(readings) => self.read_quota(readings, transient),
            Event::Call(row) => self.call(row, transient),
            Event::Relayed(child, row) => self.relayed(child, row, transient),
            Event::SideCall(row) => self.side_call(row, transient),
            Event::Delegated(delegation) => self.delegations.add_own(delegation),
            _ if !self.extent.follows_context() => {}
            Event::Piece(_) | Event::Used(..) | Event::Interruption if self.context.is_replaying => {}
            Event::Interruption => {
                if let Some(notes) = self.notes.as_deref_mut() {
                    notes.interrupt();
                }
            }
            Event::Piece(piece) => {
                if let Some(notes) = &mut self.notes {
                    notes.piece(piece);
                }
                if let Some(conversation) = transient.conversation() {
                    conversation.list(piece.kind, piece.name);
                }
            }
            Event::Used(kind, name) => self.used(kind, name),
            Event::SkillFolder { folder, name } => self.name_skill(folder, name),
            Event::Said(..) if self.context.is_replaying => {}
            Event::Said(speech, words) => self.hear(speech, words, transient),
            event => self.between_calls(event, transient),
        }
    }

    fn hear(&mut self, speech: Speech, words: Body, transient: &mut Transient) {
        match speech {
            Speech::Log => self.context.take_log(),
            Speech::Hook if self.extent.wants_reading() => self.look_for_handoff(words, true, transient),
            _ => {}
        }
        if let Some(journal) = &mut transient.journal {
            journal.agenda.hear(speech, words, self.context.tick);
        }
    }

    fn side_call(&mut self, row: Sighting, transient: &mut Transient) {
        if self.bill(row, transient).is_some() && row.kind == ThreadKind::CacheWarming {
            let cache = &mut self.context.cache;
            cache.pinged_at = cache.pinged_at.max(row.usage.at);
        }
    }

    /// Takes in an event of the file that a fork goes on from. It shapes the context, and costs the fork nothing.
    pub fn inherited(&mut self, event: Event, transient: &mut Transient) {
        match event {
            Event::Call(row) => self.call(Sighting { is_inherited: true, ..row }, transient),
            Event::Fact(Fact::Directory(_)) => self.own(event, transient),
            Event::Fact(_) | Event::Title { .. } | Event::ClientTotal(_) | Event::Quota(_) => {}
            Event::Relayed(..) | Event::SideCall(_) | Event::Delegated(_) => {}
            event => self.take_in(event, transient),
        }
    }

    /// Takes in an event of a file that a rewind has left behind. A call was paid for, and is in no context.
    pub fn dropped(&mut self, event: Event, transient: &mut Transient) {
        if let Event::Call(row @ Sighting { id: Some(_), .. }) = event {
            self.bill(Sighting { measures_context: false, ..row }, transient);
        }
    }

    /// Takes in an event of a child's file, which leaves the main context alone whatever its rows call themselves.
    pub fn of_child(&mut self, thread: u32, event: Event, transient: &mut Transient) {
        let child = &mut self.children[thread as usize - 1];
        match event {
            Event::Fact(fact) => child.note(fact),
            Event::Used(kind, name) => self.used(kind, name),
            Event::SkillFolder { folder, name } => self.name_skill(folder, name),
            Event::Quota(readings) => self.read_quota(readings, transient),
            // What a child copied is in its parent's own file.
            Event::Call(row) if !row.is_inherited => self.child_call(thread, row, transient),
            Event::Relayed(child, row) if !row.is_inherited => self.relayed(child, row, transient),
            Event::SideCall(row) if !row.is_inherited => self.side_call(row, transient),
            Event::Delegated(delegation) => self.delegations.add(delegation),
            _ => {}
        }
    }

    /// The thread number for a child's file that is new. Its calls may have been relayed already.
    pub fn thread_of_file(&mut self, name: &str) -> u32 {
        let new = Thread::in_file(name);
        let relayed =
            self.children.iter().position(|child| !child.has_file && child.first_id == new.first_id);
        let index = relayed.unwrap_or_else(|| self.add_child(new));
        self.children[index].has_file = true;
        index as u32 + 1
    }

    fn add_child(&mut self, child: Thread) -> usize {
        self.children.push(child);
        self.children.len() - 1
    }

    fn relayed(&mut self, child: &str, row: Sighting, transient: &mut Transient) {
        let id = key_of(child);
        let known = self.children.iter().rposition(|child| child.first_id == id);
        let index = known.unwrap_or_else(|| self.add_child(Thread::relayed(child)));
        self.child_call(index as u32 + 1, row, transient);
    }

    fn child_call(&mut self, thread: u32, row: Sighting, transient: &mut Transient) {
        let child = &mut self.children[thread as usize - 1];
        let kind = if row.kind == ThreadKind::Main { child.kind } else { row.kind };
        child.kind = if child.has_calls { child.kind } else { kind };
        child.peak_prompt = child.peak_prompt.max(row.usage.tokens.prompt());
        let row = Sighting { thread, kind, measures_context: false, ..row };
        let Some((_, Some(_))) = self.bill(row, transient) else { return };
        let child = &mut self.children[thread as usize - 1];
        child.has_calls |= kind == child.kind && row.usage.context > 0;
        if let Some(note) = self.notes.as_mut().and_then(|notes| notes.take_uses()).map(Arc::new) {
            transient.recorders().for_each(|recorder| recorder.annotate(&note));
        }
    }

    fn name_skill(&mut self, folder: &str, name: &str) {
        if self.notes.is_some() {
            self.skill_names.add(folder, name);
        }
    }

    fn used(&mut self, kind: ItemKind, name: &str) {
        let Some(notes) = &mut self.notes else { return };
        notes.used(kind, name);
        for listed in self.skill_names.in_folder(name).filter(|_| kind == ItemKind::Skill) {
            notes.used(kind, listed);
        }
    }

    /// Notes on the last of the session's own `calls` what was used after it, since no further call may follow.
    pub fn note_last_uses(&mut self, calls: &mut [Call]) {
        if let Some(call) = calls.iter_mut().rfind(|call| !call.is_inherited)
            && let Some(last) = self.notes.as_mut().and_then(|notes| notes.take_uses())
        {
            Arc::make_mut(call.note.get_or_insert_default()).uses.extend(last.uses);
        }
    }

    fn note(&mut self, fact: Fact, transient: &Transient) {
        self.info.note(fact);
        if let (None, Some(directory)) = (&self.context.project.checkout, &self.info.directory) {
            self.context.project = Project::at(directory, &*transient.workspace);
        }
    }

    fn read_quota(&mut self, readings: &[QuotaReading], transient: &mut Transient) {
        if QuotaReading::say_the_same(&self.quota, readings) {
            return;
        }
        if self.quota.first().map(|known| known.at) <= readings.first().map(|reading| reading.at) {
            self.quota = readings.to_vec();
        }
        if let Some(recorder) = &mut transient.recorder {
            recorder.records.quota.extend(readings);
        }
    }

    /// Takes up a handoff that `text` brings into the context.
    fn look_for_handoff(&mut self, text: Body, is_from_hook: bool, transient: &mut Transient) {
        let Some(package) = payback::package_of(text) else { return };
        let root = self.context.project.root().unwrap_or_default();
        self.payback = Payback::of(&package, root).or(self.payback.take());
        if let Some(journal) = &mut transient.journal {
            let [summary, task] =
                ["summary", "next_task"].map(|key| package[key].as_str().unwrap_or_default());
            journal.agenda.conversation.load(summary, task, is_from_hook, self.context.tick);
            journal.loaded = package["load_token"].as_str().map(str::to_owned);
        }
    }

    fn between_calls(&mut self, mut event: Event, transient: &mut Transient) {
        let extent = self.extent;
        let context = &mut self.context;
        context.tick += 1;
        if !context.is_replaying || matches!(event, Event::Prompt(_)) {
            self.breaks.observe(&event);
        }
        // Commands such as /clear and /model count as prompts, and may come before the first real one.
        if let (Event::Prompt(words), false) = (&event, self.has_begun || !self.extent.wants_reading()) {
            self.budget = Stated::in_prompt(&words.text()).or(self.budget);
        }
        if let Some(journal) = &mut transient.journal {
            journal.agenda.observe(&mut event, context.tick, context.is_replaying);
        }
        if let (Event::ToolResult { output, .. }, false) =
            (&event, self.context.is_replaying || !self.extent.wants_reading())
        {
            self.look_for_handoff(*output, false, transient);
        }
        let context = &mut self.context;
        match (&mut self.notes, &event) {
            (Some(notes), Event::Prompt(words) | Event::PromptAgain(words)) => notes.prompt(words.bytes()),
            (Some(notes), Event::ToolResult { failed, .. }) if !context.is_replaying => {
                notes.tool_ended(*failed)
            }
            (Some(notes), Event::Compaction(_)) => notes.compact(),
            _ => {}
        }
        let directory = self.info.directory.as_deref().unwrap_or_default();
        if let Some(tick) = context.apply(event, directory, extent, &mut self.memory) {
            if let Some(journal) = &mut transient.journal {
                journal.agenda.conversation.rewind(tick);
            }
            if let Some(notes) = &mut self.notes {
                notes.rewind();
            }
        }
    }

    fn call(&mut self, row: Sighting, transient: &mut Transient) {
        // A request that failed or was stopped has no counts, and still ends the wait of its prompt.
        if let Some(conversation) =
            transient.conversation().filter(|_| row.kind == ThreadKind::Main && row.usage.tokens.is_zero())
        {
            conversation.pass_call();
        }
        let Some((Admission { id, call, replaced, moves_context }, charge)) = self.bill(row, transient)
        else {
            return;
        };
        if let Some(call) = &call {
            self.delegations.pass_call(call);
        }
        match call.zip(charge) {
            _ if !self.extent.follows_context() => {}
            Some((call, charge)) if moves_context => self.advance(id, &call, charge, transient),
            _ if row.measures_context => {
                self.context.see_again(id, row.usage.tokens.output);
                if let Some(conversation) = transient.conversation().filter(|_| self.context.is_replaying) {
                    conversation.pass_repeated_call();
                }
            }
            Some(_) if row.kind == ThreadKind::CacheWarming => self.context.cache.warm(&row.usage),
            Some(_)
                if row.kind == ThreadKind::Compaction && replaced.is_some() && self.context.withdraw(id) =>
            {
                if let Some(journal) = &mut transient.journal {
                    journal.withdraw(id);
                }
            }
            _ => {}
        }
    }

    /// Enters a row in the totals and the records. The charge is none if the row told nothing new.
    fn bill<'a>(
        &mut self,
        row: Sighting<'a>,
        transient: &mut Transient,
    ) -> Option<(Admission<'a>, Option<Charge>)> {
        if row.usage.tokens.is_zero() {
            return None;
        }
        let admission = record::admit(row, &mut self.memory);
        let Some(call) = &admission.call else { return Some((admission, None)) };
        if let Some(earlier) = &admission.replaced {
            self.tally.take_back(earlier, transient.pricer.charge(earlier));
        }
        let charge = transient.pricer.charge(call);
        self.tally.add(call, charge);
        if let (Some(journal), Some(id)) = (&mut transient.journal, admission.id) {
            journal.bill(id, call.usage.tokens, charge.cost);
        }
        self.calls_without_id += u64::from(admission.id.is_none());
        let Transient { pricer, journal, recorder, .. } = transient;
        for recorder in journal.as_mut().map(|journal| &mut journal.recorder).into_iter().chain(recorder) {
            recorder.keep(self.record_of(admission.id, call, pricer, recorder));
        }
        Some((admission, Some(charge)))
    }

    fn record_of(
        &self,
        id: Option<CallId>,
        call: &Sighting,
        pricer: &mut Pricer,
        recorder: &Recorder,
    ) -> Call {
        let (info, own) = (&self.info, self.info.id.as_deref().unwrap_or_default());
        let child = call.thread.checked_sub(1).and_then(|index| self.children.get(index as usize));
        let thread = child.map_or(if info.is_child() { own } else { "" }, |child| &child.id);
        let branch = child.and_then(|child| child.branch.as_deref()).or(info.branch.as_deref());
        let project = self.context.project.checkout.as_ref().map(|checkout| &checkout.project);
        let made_up =
            || combine(combine(key_of(own), self.calls_without_id), call.usage.at.unwrap_or(0) as u64);
        Call {
            id: id.unwrap_or_else(|| CallId(made_up())),
            agent: self.agent.map_or("", Agent::key),
            session: recorder.shared(own, |call| Some(&call.session)),
            thread: recorder.shared(thread, |call| Some(&call.thread)),
            kind: if call.kind == ThreadKind::Main { info.kind } else { call.kind },
            project: project.map(|project| recorder.shared(project, |call| call.project.as_ref())),
            branch: branch.map(|branch| recorder.shared(branch, |call| call.branch.as_ref())),
            pr: None,
            person: None,
            model: pricer.shared(call),
            provider: (!call.provider.is_empty())
                .then(|| recorder.shared(call.provider, |call| call.provider.as_ref())),
            usage: call.usage,
            miss_reason: call.miss_reason().map(Box::from),
            is_inherited: call.is_inherited,
            note: None,
        }
    }

    /// Moves the reading on by one call of the conversation.
    fn advance(&mut self, id: Option<CallId>, call: &Sighting, charge: Charge, transient: &mut Transient) {
        let extent = self.extent;
        let Transient { pricer, workspace, .. } = transient;
        // The client writes its total when it closes, so one that calls follow is out of date.
        self.client_total = None;
        self.has_begun = true;
        let cache =
            CacheBefore { touched_at: self.context.cache.touched_at, lifetime: self.context.cache.lifetime };
        self.context.cache.fill(&call.usage);
        let prices = pricer.prices(call.model, charge.rates, self.context.cache.lifetime);
        let on_arrivals = &mut |arrivals: &[_], growth, root: Option<&str>| {
            let Some(notes) = &mut self.notes else { return };
            if let Some(growth) = growth {
                notes.look_for_rereads(arrivals, growth, call.model);
            }
            notes.results(arrivals, root);
        };
        let aids = Aids { floor: pricer.settings.floor, workspace: &**workspace, extent, on_arrivals };
        let has_fallen = call.usage.context <= self.context.segment.context;
        let mut step = self.context.advance(id, call, prices, aids);
        let handoff_from = self.payback.as_ref().and_then(Payback::just_loaded);
        if let Some(payback) = &mut self.payback {
            payback.advance(&self.context.segment, prices.rates, prices.c_ratio);
        }
        let after_milestone = self.breaks.pass_call();
        if self.extent.wants_reading() {
            self.context.segment.judge(
                observation(&step, prices),
                &pricer.settings.rules(self.agent),
                prices.rates.map(|rates| rates.cache_read),
            );
        }
        let mut tally = ToolTally::default();
        if let Some(notes) = &mut self.notes {
            let note =
                Arc::new(notes.take(Moved { call, step: &step, after_milestone, cache }, &self.context));
            if let Some((miss, cause)) = step.miss.as_mut().zip(note.miss) {
                (miss.cause, miss.why) = (Some(cause), account::Heading::of_miss(cause).1);
            }
            tally = note.tools.unwrap_or_default();
            transient.recorders().for_each(|recorder| recorder.annotate(&note));
        }
        if let Some(journal) = &mut transient.journal {
            if has_fallen && step.opens_segment && self.context.segment.cause == SegmentCause::NewRoot {
                journal.agenda.conversation.begin_again();
            }
            journal.agenda.conversation.pass_call();
            let model = transient.pricer.shared(call);
            journal.record(
                JournalEntry { id, call, model, charge, step, after_milestone, handoff_from, tally },
                &self.context,
            );
        }
    }
}

fn observation(step: &Step, prices: CallPrices) -> Observation {
    Observation {
        context: step.position.context,
        baseline: step.position.baseline,
        prices: pricing::in_reads(prices.rates, prices.c_ratio),
        after_prompt: step.after_prompt,
        missed_cache: step.miss.is_some(),
    }
}
