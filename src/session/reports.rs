//! Turns the state into the typed reports.

use super::payback::Payback;
use super::{Session, State};
use crate::Settings;
use crate::account::{Accounting, Priced};
use crate::agents::Reader;
use crate::base::order::sorted;
use crate::policy::budget::Stated;
use crate::policy::geometry::{Lamp, Position};
use crate::pricing::{self, Lifetime, Prices, Tariff, Terms};
use crate::record::{Call, Gaps};
use crate::replay::Conversation;
use crate::report::{
    Advice, CallPoint, ChildSpend, Grounds, History, Inherited, MainSpend, Reason, Report, Spend, Status,
};

impl Session {
    /// What its files visibly lack. A subagent whose file was not read counts as missing.
    pub fn gaps(&self) -> Gaps {
        let State { main, children, earlier, intake } = &self.state;
        let readers = || children.values().map(|(_, reader)| reader).chain([main]);
        Gaps {
            skipped_lines: earlier.skipped_lines + readers().map(Reader::skipped_lines).sum::<u64>(),
            cut_files: earlier.cut_files + self.cut_files().count() as u64,
            unknown_children: intake.delegations.missing_from(&intake.children),
            unknown_calls: readers().map(Reader::unknown_calls).sum(),
        }
    }

    /// The files that end in the middle of a line: none for the transcript, and a child's by its name.
    pub(crate) fn cut_files(&self) -> impl Iterator<Item = Option<&str>> {
        let children = self.state.children.iter().map(|(name, (_, reader))| (Some(name.as_str()), reader));
        children.chain([(None, &self.state.main)]).filter(|(_, reader)| reader.is_cut()).map(|(name, _)| name)
    }

    /// The status, history and buckets together.
    pub fn report(&self) -> Report {
        Report { status: self.status(), history: self.history(), buckets: self.buckets(), receipts: None }
    }

    /// The present reading and the totals.
    pub fn status(&self) -> Status {
        let (intake, info, context) = (&self.state.intake, self.info(), &self.state.intake.context);
        let (segment, latest) = (&context.segment, context.latest.as_ref());
        let position =
            latest.filter(|_| segment.has_calls()).map(|latest| segment.position(latest.prices.c_ratio));
        let geometry = position.map(|position| position.geometry());
        let measured = |tokens: u64| position.map(|_| tokens);
        let reason = match geometry {
            None if self.agent().is_none() => Some(Reason::NoTranscript),
            None => Some(Reason::InsufficientData),
            Some(geometry) => (geometry.lamp == Lamp::White).then_some(Reason::LowPressure),
        };
        let own = intake.tally.total(&|subtotal| !subtotal.is_inherited);
        let Gaps { skipped_lines, cut_files, unknown_children, unknown_calls } = self.gaps();
        let checkout = context.project.checkout.as_ref();
        Status {
            agent: self.agent(),
            session_id: info.id.clone(),
            project: self.repository().map(str::to_owned),
            worktree: checkout.map(|checkout| checkout.root.clone()),
            branch: info.branch.clone(),
            thread: info.kind,
            parent: info.parent.clone(),
            forked_from: intake.elder.clone().or_else(|| info.forked_from.clone()),
            inherited: self.inherited(),
            model: latest.map(|latest| latest.model.clone()),
            last_call_at: latest.and_then(|latest| latest.at),
            reliable: geometry.is_some(),
            reason,
            lamp: geometry.map_or(Lamp::White, |geometry| geometry.lamp),
            advice: self.advice(position),
            receipt: intake.payback.as_ref().and_then(Payback::receipt),
            segment: segment.number,
            context: measured(segment.context),
            baseline: measured(segment.baseline()),
            default_baseline: measured(segment.default_baseline()),
            floor: measured(segment.floor),
            residual: measured(segment.context - segment.baseline()),
            growth: position.map(|position| position.growth),
            calls_after_first: position.map(|_| segment.calls_after_first),
            c_ratio: position.map(|position| position.c_ratio),
            c_ratio_assumed: latest.is_some_and(|latest| latest.prices.c_ratio_assumed),
            rates: latest.and_then(|latest| latest.prices.rates),
            cache_lifetime: context
                .cache
                .lifetime
                .filter(|written| Some(written.seconds()) == self.cache_seconds()),
            cache_seconds: self.cache_seconds(),
            requested_model: context.cache.cached.model.clone(),
            effort: context.cache.cached.effort.clone(),
            cache_voided: self.is_cache_voided(),
            rent_per_call: position
                .zip(latest)
                .and_then(|(at, latest)| Some(at.context * latest.prices.rates?.cache_read / 1e6)),
            x: geometry.map(|geometry| geometry.x),
            dhat: geometry.map(|geometry| geometry.dhat),
            x_sweet: geometry.map(|geometry| geometry.x_sweet),
            u: geometry.map(|geometry| geometry.u),
            pp: geometry.and_then(|geometry| geometry.pp),
            mf: geometry.map(|geometry| geometry.mf),
            bp: geometry.and_then(|geometry| geometry.bp),
            rent_rate: geometry.map(|geometry| geometry.rent_rate),
            wall_p: geometry.map(|geometry| geometry.wall_p),
            bill_progress: segment.meter.progress,
            bill_cycles: segment.meter.cycles,
            depth: geometry.and_then(|geometry| segment.meter.depth(&geometry)),
            alert: context.alert,
            cache_misses: context.extremes.cache_misses,
            skipped_lines,
            cut_files,
            unknown_children,
            unknown_calls,
            cost: own.cost(),
            priced_cost: own.priced_cost(),
            unpriced_calls: own.unpriced_calls,
            client_cost: intake.client_total.or(own.client_cost()),
            main: MainSpend { peak_context: context.extremes.peak_context, spend: self.spend(true) },
            subagents: self.spend(false),
            side_calls: intake.tally.side_calls(),
            children: self.children(),
            budget: intake.budget.and_then(Stated::sum),
            is_budget_unreadable: intake.budget == Some(Stated::Unreadable),
            quota: sorted(intake.quota.clone(), |one, other| one.window_minutes.cmp(&other.window_minutes)),
        }
    }

    /// The spend on the main thread or off it, with each model's price.
    fn spend(&self, is_main: bool) -> Spend {
        let intake = &self.state.intake;
        let at = intake.context.latest.as_ref().and_then(|latest| latest.at);
        let mut spend = intake.tally.spend(is_main);
        for model in &mut spend.models {
            let provider = intake.tally.provider_of(&model.model);
            let tariff = Tariff::served_by(provider, &model.model, &self.transient.pricer.settings);
            (model.price, model.is_own_price) =
                (tariff.rates(Terms { at, ..Terms::default() }), tariff.is_own);
        }
        spend
    }

    /// None unless the session is a fork.
    fn inherited(&self) -> Option<Inherited> {
        let intake = &self.state.intake;
        let sums = intake.tally.total(&|subtotal| subtotal.is_inherited);
        let is_uncertain = sums.calls == 0 && intake.elder.is_none() && !intake.info.is_child();
        let is_fork = sums.calls > 0 || intake.info.forked_from.is_some();
        is_fork.then(|| Inherited { calls: sums.calls, cost: sums.cost(), is_uncertain })
    }

    /// In the order of their files' names and then those without a file, which does not depend on the order of reading.
    fn children(&self) -> Vec<ChildSpend> {
        let intake = &self.state.intake;
        let totals = intake.tally.by_thread(intake.children.len() + 1);
        let spend = |thread: u32| {
            let (child, sums) = (&intake.children[thread as usize - 1], totals[thread as usize]);
            let (id, kind) = (child.id.clone(), child.kind);
            ChildSpend { id, kind, calls: sums.calls, cost: sums.cost(), priced_cost: sums.priced_cost() }
        };
        let relayed = (1..).zip(&intake.children).filter(|(_, child)| !child.has_file);
        let relayed = sorted(relayed.collect(), |(_, one), (_, other)| one.id.cmp(&other.id));
        let in_files = self.state.children.values().map(|(thread, _)| *thread);
        let threads = in_files.chain(relayed.into_iter().map(|(thread, _)| thread));
        threads.map(spend).filter(|child| child.calls > 0).collect()
    }

    fn cache_seconds(&self) -> Option<u64> {
        let context = &self.state.intake.context;
        let fixed = context.latest.as_ref().and_then(|latest| pricing::provider_cache_seconds(&latest.model));
        fixed.max(context.cache.lifetime.map(Lifetime::seconds))
    }

    fn is_cache_voided(&self) -> bool {
        let context = &self.state.intake.context;
        context.latest.as_ref().is_some_and(|latest| context.cache.is_voided(&latest.model))
    }

    fn advice(&self, position: Option<Position>) -> Advice {
        let (context, rules) =
            (&self.state.intake.context, self.transient.pricer.settings.rules(self.agent()));
        let (course, tuning) = (&context.segment.course, rules.tuning);
        let Some((position, latest)) = position.zip(context.latest.as_ref()) else {
            return Advice::without_reading(tuning);
        };
        let basis = course.situation(&rules).basis;
        let overstay = context.segment.overstay();
        let grounds = Grounds { verdict: course.verdict(), habits: course.habits, tuning, basis, overstay };
        let lasts = if self.is_cache_voided() { Some(0) } else { self.cache_seconds() };
        let touched_at = context.cache.touched_at.max(context.cache.pinged_at);
        let expires_at = touched_at.zip(lasts).map(|(at, seconds)| at + seconds as i64 * 1_000);
        Advice::at(position, grounds, latest.prices.rates, expires_at)
    }

    /// The reading after each main-thread call.
    pub fn history(&self) -> History {
        self.history_with(
            self.transient.journal.as_ref().map(|journal| journal.calls.clone()).unwrap_or_default(),
        )
    }

    /// The [report](Self::report), without the copy of each call's reading that it takes to keep the session.
    pub fn into_report(mut self) -> Report {
        let (status, buckets) = (self.status(), self.buckets());
        let calls = self.transient.journal.as_mut().map(|journal| std::mem::take(&mut journal.calls));
        Report { status, history: self.history_with(calls.unwrap_or_default()), buckets, receipts: None }
    }

    fn history_with(&self, mut calls: Vec<CallPoint>) -> History {
        let Some(journal) = &self.transient.journal else { return History::default() };
        let (mut prices, mut accounting) =
            (Prices::new(&self.transient.pricer.settings), Accounting::default());
        accounting.add(&Priced::all(&journal.recorder.records.calls, &mut prices, 1.0, &|_| true));
        add_replay_facts(&mut calls, &journal.recorder.records.calls, &mut prices);
        let segments = journal.segments.clone();
        let mut history = History {
            agent: self.agent(),
            calls,
            segments,
            account: Some(accounting.finish()),
            gaps: self.gaps(),
        };
        for span in &mut history.segments {
            let calls = &history.calls[span.first_call..][..span.calls];
            span.peak = calls.iter().map(|call| call.context).max().unwrap_or(0);
            let rent = |call: &CallPoint| Some(call.tokens.cache_read as f64 * call.rates?.cache_read / 1e6);
            span.cost = calls.iter().map(|call| own_share(call, call.cost)).sum();
            span.rent = calls.iter().map(|call| own_share(call, rent(call))).sum();
        }
        let mut total = Some(0.0);
        for call in &mut history.calls {
            total = total.zip(own_share(call, call.cost)).map(|(total, cost)| total + cost);
            call.total_cost = total;
        }
        history
    }

    /// Every call of any thread with its note; none without a history.
    pub(crate) fn recorded_calls(&self) -> &[Call] {
        self.transient.journal.as_ref().map_or(&[], |journal| &journal.recorder.records.calls)
    }

    /// The settings that it is priced by.
    pub(crate) fn settings(&self) -> &Settings {
        &self.transient.pricer.settings
    }

    /// The cost of each priced call that has an id, by a key that is the same in every file holding that call.
    pub fn bills(&self) -> impl Iterator<Item = (u64, f64)> {
        self.transient.journal.iter().flat_map(|journal| &journal.bills).map(|(key, cost)| (*key, *cost))
    }
}

/// What the session pays of some of a call's money: nothing, if the call is that of a fork's parent.
fn own_share(call: &CallPoint, money: Option<f64>) -> Option<f64> {
    if call.is_inherited { Some(0.0) } else { money }
}

/// Gives each call what a replay takes from the notes, so that the replay of a history is that of the records.
fn add_replay_facts(calls: &mut [CallPoint], records: &[Call], prices: &mut Prices) {
    let with_inherited = records.iter().map(|call| Priced {
        call,
        rates: None,
        cost: None,
        is_counted: true,
        is_side_call: false,
    });
    let Some(conversation) = Conversation::of(&Vec::from_iter(with_inherited), prices) else { return };
    for (call, past) in calls.iter_mut().rev().zip(conversation.calls.iter().rev()) {
        call.files_read = past.files;
        if let Some(miss) = &mut call.miss {
            miss.is_unavoidable = past.voids_cache;
        }
    }
}
