//! Turns the state into the typed reports.

use super::Session;
use super::holdings::File;
use super::payback::Payback;
use crate::geometry::{Lamp, Position};
use crate::order::sorted;
use crate::project::{SKILL_PREFIX, path};
use crate::report::{
    self, Advice, Buckets, FileBucket, Grounds, History, MainSpend, Reason, Report, ResidualBucket, Status,
};
use crate::transcript::Lane;

impl Session {
    /// The status, history and buckets together.
    pub fn report(&self) -> Report {
        Report { status: self.status(), history: self.history(), buckets: self.buckets() }
    }

    /// The present reading and the totals.
    pub fn status(&self) -> Status {
        let fold = &self.state.fold;
        let (segment, latest) = (&fold.segment, fold.latest.as_ref());
        let position = latest.filter(|_| segment.has_calls()).map(|latest| segment.position(latest.c_ratio));
        let geometry = position.map(|position| position.geometry());
        let measured = |tokens: u64| position.map(|_| tokens);
        let reason = match geometry {
            None if self.agent().is_none() => Some(Reason::NoTranscript),
            None => Some(Reason::InsufficientData),
            Some(geometry) => (geometry.lamp == Lamp::White).then_some(Reason::LowPressure),
        };
        let (main, subagents) = (fold.books.report(Lane::Main), fold.books.report(Lane::Side));
        let readers = self.state.subagents.values().chain([&self.state.main]);
        Status {
            agent: self.agent(),
            session_id: fold.id.clone(),
            project: fold.project.root.clone(),
            model: latest.map(|latest| latest.model.clone()),
            last_call_at: latest.and_then(|latest| latest.at),
            reliable: geometry.is_some(),
            reason,
            lamp: geometry.map_or(Lamp::White, |geometry| geometry.lamp),
            advice: self.advice(position),
            receipt: fold.payback.as_ref().and_then(Payback::receipt),
            segment: segment.number,
            context: measured(segment.context),
            baseline: measured(segment.baseline()),
            default_baseline: measured(segment.default_baseline()),
            floor: measured(segment.floor),
            residual: measured(segment.context - segment.baseline()),
            growth: position.map(|position| position.growth),
            calls_after_first: position.map(|_| segment.calls_after_first),
            c_ratio: position.map(|position| position.c_ratio),
            c_ratio_assumed: latest.is_some_and(|latest| latest.c_ratio_assumed),
            rates: latest.and_then(|latest| latest.rates),
            cache_lifetime: fold.lifetime,
            rent_per_call: position
                .zip(latest)
                .and_then(|(at, latest)| Some(at.context * latest.rates?.cache_read / 1e6)),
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
            alert: fold.alert,
            cache_misses: fold.cache_misses,
            skipped_lines: readers.map(|reader| reader.skipped_lines()).sum(),
            cost: main.cost.zip(subagents.cost).map(|(main, subagents)| main + subagents),
            main: MainSpend { peak_context: fold.peak_context, spend: main },
            subagents,
        }
    }

    fn advice(&self, position: Option<Position>) -> Advice {
        let (fold, rules) = (&self.state.fold, self.surroundings.settings.rules(self.agent()));
        let (course, tuning) = (&fold.segment.course, rules.tuning);
        let Some((position, latest)) = position.zip(fold.latest.as_ref()) else {
            return Advice::without_reading(tuning);
        };
        let basis = course.situation(&rules).basis;
        let grounds = Grounds { verdict: course.verdict(), habits: course.habits, tuning, basis };
        Advice::at(position, grounds, latest.rates, report::expiry(latest.at, fold.lifetime))
    }

    /// The reading after each main-thread call.
    pub fn history(&self) -> History {
        let Some(journal) = &self.surroundings.journal else { return History::default() };
        let mut history =
            History { agent: self.agent(), calls: journal.calls.clone(), segments: journal.segments.clone() };
        let mut total = Some(0.0);
        for call in &mut history.calls {
            total = total.zip(call.cost).map(|(total, cost)| total + cost);
            call.total_cost = total;
        }
        history
    }

    /// A handoff made of the last requests, open to-dos and latest files, with no model call.
    /// None if there are none, or if the session keeps no history.
    pub fn draft(&self) -> Option<crate::handoff::Request> {
        let agenda = &self.surroundings.journal.as_ref()?.agenda;
        crate::handoff::draft(&agenda.requests(), &agenda.open_todos(), &self.buckets())
    }

    /// The cost of each priced call that has an id, by a key that is the same in every file holding that call.
    pub fn bills(&self) -> impl Iterator<Item = (u64, f64)> {
        self.surroundings.journal.iter().flat_map(|journal| &journal.bills).map(|(key, cost)| (*key, *cost))
    }

    /// What the context holds, largest first.
    pub fn buckets(&self) -> Buckets {
        let segment = &self.state.fold.segment;
        let holdings = &segment.holdings;
        let files: Vec<FileBucket> = holdings.files.values().map(|file| self.file_bucket(file)).collect();
        let files =
            sorted(files, |one, other| other.tokens.cmp(&one.tokens).then_with(|| one.path.cmp(&other.path)));

        // The context can shrink unmarked, so the estimates are scaled to what is left of it.
        let residual_tokens = segment.context - segment.baseline();
        let named = holdings.tools.iter().map(|(name, tool)| (name.as_str(), tool));
        let named = named
            .chain([(ResidualBucket::SUPERSEDED, &holdings.superseded)])
            .filter(|(_, held)| held.tokens > 0);
        let estimated: u64 = named.clone().map(|(_, held)| held.tokens).sum();
        let scale = (residual_tokens as f64 / estimated.max(1) as f64).min(1.0);
        let mut residual: Vec<ResidualBucket> = named
            .map(|(name, held)| ResidualBucket {
                name: name.to_owned(),
                tokens: (held.tokens as f64 * scale) as u64,
                uses: held.uses,
                rent: segment.rent.map(|_| held.rent(holdings.rent_index)),
            })
            .collect();
        let floor_rent = segment.floor as f64 * holdings.rent_index;
        let rents = files.iter().map(|file| file.rent).chain(residual.iter().map(|bucket| bucket.rent));
        let attributed_rent = floor_rent + rents.flatten().sum::<f64>();
        let conversation = residual_tokens.saturating_sub(residual.iter().map(|bucket| bucket.tokens).sum());
        residual.push(ResidualBucket {
            name: ResidualBucket::CONVERSATION.to_owned(),
            tokens: conversation,
            uses: 0,
            rent: segment.rent.map(|rent| (rent - attributed_rent).max(0.0)),
        });
        residual.retain(|bucket| bucket.tokens > 0);
        let residual = sorted(residual, |one, other| other.tokens.cmp(&one.tokens));
        Buckets {
            project: self.project().map(str::to_owned),
            floor: segment.has_calls().then_some(segment.floor),
            floor_rent: segment.rent.map(|_| floor_rent),
            rent: segment.rent,
            files,
            residual,
        }
    }

    fn file_bucket(&self, file: &File) -> FileBucket {
        let segment = &self.state.fold.segment;
        let relative = self.project().and_then(|root| path::below(&file.path, root));
        FileBucket {
            path: file.path.clone(),
            name: relative.unwrap_or(&file.path).to_owned(),
            is_skill: file.path.starts_with(SKILL_PREFIX),
            tokens: file.holding.tokens,
            included: file.inclusion.is_included(),
            reason: file.inclusion,
            uses: file.holding.uses,
            rereads: file.rereads,
            edits: file.edits,
            last_use: file.last_tick,
            rent: segment.rent.map(|_| file.holding.rent(segment.holdings.rent_index)),
        }
    }
}
