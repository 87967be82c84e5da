//! Finds what the autopilot did before each call of a session, and opens a receipt for it.

use std::collections::HashMap;
use std::sync::Arc;

use super::acts::{Act, Deed, Doings};
use super::conduct::ConductByRestart;
use super::{Lever, Receipt, plus};
use crate::Settings;
use crate::account::Priced;
use crate::agents::Agent;
use crate::agents::control::{Control, PluginControl};
use crate::policy::autopilot::RestartKind;
use crate::pricing::{self, Prices};
use crate::record::{Call, MissCause, Note, SegmentCause, ThreadKind, ToolTally};
use crate::replay::call::PastCall;
use crate::replay::conversation::Conversation;
use crate::replay::recovery::RECOVERY_CALLS;

/// The last call before a compaction at a fixed size stands below that size by what its tools brought.
const NEAR_SIZE: f64 = 0.8;
/// A plugin may report a deed this many milliseconds after the first call that shows it.
const LATE_REPORT: i64 = 10_000;
/// A pause of this many milliseconds ends a sitting.
const SITTING_BREAK: i64 = 3_600_000;
/// A client whose window was not told is taken to have the smallest that is usual.
const USUAL_WINDOW: u64 = 200_000;

/// What a receipt needs to know of a call, beyond what a replay does. Receipts are named by their index.
#[derive(Clone, Default)]
pub(super) struct Facts {
    pub model: Arc<str>,
    pub tally: Option<ToolTally>,
    /// The lighter floor's receipt, and the tokens that it took out.
    pub floor: Option<(usize, f64)>,
    /// The receipt for our pings since the call before.
    pub pings: Option<usize>,
    /// How often the client warmed its own cache since then, and when it last did.
    pub warmings: (u64, Option<i64>),
    pub restart: Option<OurRestart>,
}

#[derive(Clone, Copy)]
pub(super) struct OurRestart {
    pub receipt: usize,
    /// The context at which the client would have compacted alone.
    pub ceiling: u64,
    /// The cost and the largest prompt of the summary's calls, where the client recorded them.
    pub summary: Option<(Option<f64>, u64)>,
}

/// The facts of each call. A fork's copy of a call finds those of the original.
#[derive(Default)]
pub(super) struct FactsByCall(HashMap<(Option<i64>, u32, u64), Facts>);

impl FactsByCall {
    pub fn of(&self, call: &PastCall) -> Facts {
        self.0.get(&(call.at, call.number, call.context)).cloned().unwrap_or_default()
    }
}

pub(super) struct Findings<'a> {
    doings: &'a Doings,
    acts_by_session: HashMap<(&'a str, &'a str), Vec<&'a Act>>,
    prices: Prices<'a>,
    multiplier: f64,
    /// Those that have a receipt, and the forks, which may go on from one.
    pub conversations: Vec<Conversation>,
    pub facts: FactsByCall,
    pub receipts: Vec<Receipt>,
    pub conduct: ConductByRestart,
}

/// A call of the conversation, with the calls beside it that came before it.
struct Step<'a> {
    call: &'a Call,
    note: &'a Note,
    beside: &'a [Priced<'a>],
    previous_at: Option<i64>,
    deeds: Vec<&'a Deed>,
}

/// One thread's calls in the order of time, and the acts that are about it.
struct Thread<'a> {
    agent: Agent,
    calls: &'a [Priced<'a>],
    acts: &'a [&'a Act],
    is_subagent: bool,
}

impl<'a> Findings<'a> {
    pub fn new(doings: &'a Doings, settings: &'a Settings) -> Self {
        let mut acts_by_session = HashMap::<_, Vec<_>>::new();
        for act in &doings.acts {
            acts_by_session.entry((act.agent.key(), &*act.session)).or_default().push(act);
        }
        Self {
            doings,
            acts_by_session,
            prices: Prices::new(settings),
            multiplier: settings.usage.price_multiplier(),
            conversations: Vec::new(),
            facts: FactsByCall::default(),
            receipts: Vec::new(),
            conduct: ConductByRestart::default(),
        }
    }

    /// Takes in all of one session's calls.
    pub fn add(&mut self, calls: &[Call]) {
        let Some((first, agent)) = calls.first().and_then(|first| Some((first, Agent::named(first.agent)?)))
        else {
            return;
        };
        let acts = self.acts_by_session.get(&(first.agent, &*first.session)).cloned().unwrap_or_default();
        let acts_in = |thread: Option<&str>| {
            Vec::from_iter(acts.iter().copied().filter(|it| subagent_of(it) == thread))
        };
        let calls = Priced::all(calls, &mut self.prices, self.multiplier, &|_| true);
        self.add_thread(&Thread { agent, calls: &calls, acts: &acts_in(None), is_subagent: false });
        let mut subagents = Vec::from_iter(acts.iter().filter_map(|act| subagent_of(act)));
        subagents.sort_unstable();
        subagents.dedup();
        for name in subagents {
            let own = as_conversation(&calls, name);
            let calls = Priced::all(&own, &mut self.prices, self.multiplier, &|_| true);
            self.add_thread(&Thread { agent, calls: &calls, acts: &acts_in(Some(name)), is_subagent: true });
        }
    }

    fn add_thread(&mut self, thread: &Thread) {
        let (steps, after_last) = thread.steps();
        let (receipts_before, mut found) = (self.receipts.len(), Vec::with_capacity(steps.len()));
        let (mut lighter_by, mut sitting, mut ceiling) = (0, None, thread.ceiling_in(USUAL_WINDOW));
        for step in &steps {
            for deed in &step.deeds {
                match **deed {
                    Deed::Lightened { bytes } => lighter_by = bytes,
                    Deed::Restarted { window, .. } => {
                        ceiling = window.map_or(ceiling, |window| thread.ceiling_in(window))
                    }
                    Deed::HookPassed { ceiling: told, .. } => ceiling = told,
                }
            }
            let pause = step.call.usage.at.zip(step.previous_at).map(|(now, then)| now - then);
            sitting = sitting.filter(|_| pause < Some(SITTING_BREAK));
            let floor = (lighter_by > 0).then(|| {
                let receipt = *sitting.get_or_insert_with(|| self.open(Lever::Floor, thread, step.call, 0));
                (receipt, lighter_by as f64 / pricing::bytes_per_token(&step.call.model))
            });
            let warmings = || warmings(step.beside).filter(|_| !thread.has_our_pings());
            found.push(Facts {
                model: step.call.model.clone(),
                tally: step.note.tools,
                floor,
                pings: self.pings(thread, step.beside),
                warmings: (warmings().count() as u64, warmings().filter_map(|it| it.call.usage.at).max()),
                restart: self.restart(thread, step, ceiling),
            });
        }
        self.pings(thread, after_last);
        if thread.plugin().is_some() {
            self.observe(&steps, &found);
        }
        if self.receipts.len() > receipts_before || steps.first().is_some_and(|first| first.note.number > 1) {
            let key = |step: &Step| (step.call.usage.at, step.note.number, step.call.usage.context);
            self.facts.0.extend(steps.iter().map(key).zip(found));
            self.conversations.extend(Conversation::of(thread.calls, &mut self.prices));
        }
    }

    /// Opens an empty receipt at `call`.
    fn open(&mut self, lever: Lever, thread: &Thread, call: &Call, before: u64) -> usize {
        self.receipts.push(Receipt {
            lever,
            agent: thread.agent,
            session_id: call.session.to_string(),
            project: call.project.as_deref().map(str::to_owned),
            is_subagent: thread.is_subagent,
            at: call.usage.at,
            before,
            after: call.usage.context,
            calls: 0,
            reread_tokens: 0,
            reread_calls: 0,
            cost: Some(0.0),
            saved: Some(0.0),
        });
        self.receipts.len() - 1
    }

    /// Opens a receipt with the cost of our pings among `beside`, if there are any.
    fn pings(&mut self, thread: &Thread, beside: &[Priced]) -> Option<usize> {
        let first = warmings(beside).next().filter(|_| thread.has_our_pings())?.call;
        let index = self.open(Lever::Pings, thread, first, first.usage.context);
        let receipt = &mut self.receipts[index];
        for ping in warmings(beside) {
            (receipt.calls, receipt.cost) = (receipt.calls + 1, plus(receipt.cost, ping.cost));
        }
        Some(index)
    }

    /// Opens a receipt if the autopilot restarted the context before `step`.
    fn restart(&mut self, thread: &Thread, step: &Step, ceiling: u64) -> Option<OurRestart> {
        let (cause, before) = (step.note.opening.filter(|_| step.note.previous > 0)?, step.note.previous);
        let reported = step.deeds.iter().rev().find_map(|deed| match deed {
            Deed::Restarted { kind: RestartKind::Log, .. } => Some(Lever::Logs),
            Deed::Restarted { .. } | Deed::HookPassed { .. } => Some(Lever::Summaries),
            Deed::Lightened { .. } => None,
        });
        let at_size = self.doings.sizes.iter().find(|fixed| {
            let is_near = (NEAR_SIZE..1.0 / NEAR_SIZE).contains(&(before as f64 / fixed.size as f64));
            fixed.agent == thread.agent && step.previous_at >= Some(fixed.since) && is_near
        });
        let (lever, ceiling) = match (cause, reported, at_size) {
            (SegmentCause::Log, ..) => (Lever::Logs, ceiling),
            (SegmentCause::Compaction | SegmentCause::ContextFell, Some(lever), _) => (lever, ceiling),
            (SegmentCause::Compaction, None, Some(fixed)) => (Lever::Size, fixed.ceiling.unwrap_or(ceiling)),
            _ => return None,
        };
        let summaries = step.beside.iter().filter(|priced| priced.wrote_main_summary());
        let summary = summaries
            .map(|priced| (priced.cost, priced.call.usage.context))
            .reduce(|one, other| (plus(one.0, other.0), one.1.max(other.1)));
        Some(OurRestart { receipt: self.open(lever, thread, step.call, before), ceiling, summary })
    }

    /// Adds each call's tally to the conduct after the restart that it follows, or to the usual one.
    fn observe(&mut self, steps: &[Step], facts: &[Facts]) {
        let (mut lever, mut recovery_left) = (None, 0);
        for (step, facts) in steps.iter().zip(facts) {
            if step.note.opening.is_some() {
                lever = facts.restart.map(|restart| self.receipts[restart.receipt].lever);
                recovery_left = if step.note.previous > 0 { RECOVERY_CALLS } else { 0 };
                continue;
            }
            let conduct =
                if recovery_left > 0 { self.conduct.after(lever) } else { Some(&mut self.conduct.usual) };
            if let Some((conduct, tally)) = conduct.zip(facts.tally) {
                conduct.add(tally);
            }
            recovery_left = recovery_left.saturating_sub(1);
        }
    }
}

impl<'a> Thread<'a> {
    /// The conversation's calls, and the calls beside it that came after its last.
    fn steps(&self) -> (Vec<Step<'a>>, &'a [Priced<'a>]) {
        let (mut steps, mut start) = (Vec::<Step>::new(), 0);
        for (index, priced) in self.calls.iter().enumerate() {
            let Some(note) = priced.note() else { continue };
            let (beside, previous_at) =
                (&self.calls[start..index], steps.last().and_then(|it| it.call.usage.at));
            steps.push(Step { call: priced.call, note, beside, previous_at, deeds: Vec::new() });
            start = index + 1;
        }
        for act in self.acts {
            let next = steps.partition_point(|step| step.call.usage.at < Some(act.at));
            let opens = |index: usize| steps.get(index).is_some_and(|step| step.note.opening.is_some());
            let is_late = |last: &usize| {
                !opens(next) && opens(*last) && steps[*last].call.usage.at >= Some(act.at - LATE_REPORT)
            };
            let index = next.checked_sub(1).filter(is_late).unwrap_or(next);
            if let Some(step) = steps.get_mut(index) {
                step.deeds.push(&act.deed);
            }
        }
        (steps, &self.calls[start..])
    }

    fn plugin(&self) -> Option<PluginControl> {
        match self.agent.profile().control? {
            Control::Plugin(plugin) => Some(plugin),
            Control::Size(_) => None,
        }
    }

    /// A client that warms its own cache gets no pings from us.
    fn has_our_pings(&self) -> bool {
        self.plugin().is_some_and(|plugin| plugin.can_ping)
    }

    /// The context at which the client compacts alone in this `window`.
    fn ceiling_in(&self, window: u64) -> u64 {
        window.saturating_sub(self.plugin().and_then(|plugin| plugin.otherwise).map_or(0, |size| size.margin))
    }
}

fn warmings<'a>(calls: &'a [Priced<'a>]) -> impl Iterator<Item = &'a Priced<'a>> {
    calls.iter().filter(|priced| priced.call.kind == ThreadKind::CacheWarming)
}

fn subagent_of(act: &Act) -> Option<&str> {
    match &act.deed {
        Deed::HookPassed { subagent, .. } => subagent.as_deref(),
        _ => None,
    }
}

/// The calls of the subagent whose transcript has this `name`, with the notes that their counts allow.
fn as_conversation(session: &[Priced], name: &str) -> Vec<Call> {
    let own = session
        .iter()
        .map(|priced| priced.call)
        .filter(|it| !it.thread.is_empty() && name.ends_with(&*it.thread));
    let (mut number, mut previous, mut floor) = (0, 0, 0);
    let as_main = |call: &Call| {
        let call = Call { thread: "".into(), ..call.clone() };
        if call.kind != ThreadKind::Subagent {
            return call;
        }
        let context = call.usage.context;
        let opening = (previous == 0 || context < previous).then_some(SegmentCause::Compaction);
        let has_missed = opening.is_none() && call.usage.tokens.cache_read < previous / 2;
        (number, floor) = (number + 1, if opening.is_some() { context } else { floor });
        let miss = has_missed.then_some(MissCause::Unknown);
        let note = Note { number, opening, floor, previous, miss, ..Note::default() };
        previous = context;
        Call { kind: ThreadKind::Main, note: Some(Arc::new(note)), ..call }
    };
    own.map(as_main).collect()
}
