//! What the autopilot is doing in a running session, and what comes next.

use crate::base::text::{dollars, tokens};
use crate::policy::autopilot::{Moment, Outlook};
use crate::policy::geometry::Lamp;
use crate::report::{Away, Signal, Status};

/// A size that lies ahead is rounded to this many tokens, so that it does not move with every call.
const SIZE_STEP: f64 = 10_000.0;

/// How the autopilot restarts one session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AutopilotPlan {
    /// The agent compacts at this many tokens.
    AtSize(u64),
    /// By logs at prompts, and summaries inside turns.
    LogsAndSummaries,
    /// By summaries, since no log can stand for this conversation.
    Summaries,
}

impl AutopilotPlan {
    /// What comes next, to follow the word "autopilot".
    pub(super) fn next(self, status: &Status, is_cold: bool) -> String {
        let near = |size: f64| tokens((size / SIZE_STEP).ceil() * SIZE_STEP);
        match (self, status.outlook()) {
            (Self::AtSize(size), _) => format!("compacts at {}", tokens(size as f64)),
            _ if self.logs_at_next_prompt(status, is_cold) => "restarts at your next prompt".to_owned(),
            (_, Some(outlook)) if outlook.restart(Moment::Step).is_some() => {
                "compacts after the next tool".to_owned()
            }
            (_, Some(Outlook { context, log_from, .. }))
                if self == Self::LogsAndSummaries && context < log_from =>
            {
                format!("restarts from {}", near(log_from))
            }
            (_, Some(Outlook { context, summary_from, has_settled: true, .. })) => {
                format!("compacts near {}", near(summary_from.max(context)))
            }
            _ => "on".to_owned(),
        }
    }

    fn logs_at_next_prompt(self, status: &Status, is_cold: bool) -> bool {
        let moment = if is_cold { Moment::ColdPrompt } else { Moment::Prompt };
        self == Self::LogsAndSummaries
            && status.outlook().and_then(|outlook| outlook.restart(moment)).is_some()
    }

    /// `away` is given once the cache is cold.
    pub(super) fn signal(self, status: &Status, away: Option<&Away>) -> Signal {
        let headline = format!("Autopilot {}", self.next(status, away.is_some()));
        if let Some(away) = away {
            return Signal::quiet(Lamp::Amber, &headline, &self.cold_price(status, away));
        }
        let reason = match (self, status.outlook()) {
            (Self::LogsAndSummaries, Some(Outlook { log_from, summary_from, .. })) => format!(
                "From about {} tokens, a prompt starts from a log of all that was said. Inside a turn, the agent \
                 writes a summary at about {}. There is nothing to do.",
                tokens(log_from),
                tokens(summary_from)
            ),
            _ => "The agent compacts by itself, so there is nothing to do.".to_owned(),
        };
        Signal::quiet(Lamp::Green, &headline, &reason)
    }

    /// What the next prompt pays for a cold cache.
    pub(super) fn cold_price(self, status: &Status, away: &Away) -> String {
        let context = status.context.unwrap_or_default().max(1) as f64;
        let price = |written: f64| match away.resume_cost {
            Some(whole) => dollars(whole * written / context),
            None => format!("{} tokens", tokens(written)),
        };
        let (whole, after_log) = (price(context), price(status.advice.basis.after_log));
        match self.logs_at_next_prompt(status, true) {
            true => {
                format!("The cache is cold. Going on from a log costs about {after_log}, against {whole}.")
            }
            false => format!("The cache is cold. Your next prompt writes it again, for about {whole}."),
        }
    }
}

/// The line on the screen in place of a log of `size` tokens.
pub fn logged(status: &Status, size: u64) -> String {
    format!(
        "carrycost: {} tokens of context became a log of {}, which keeps your prompts.",
        tokens(status.context.unwrap_or_default() as f64),
        tokens(size as f64)
    )
}

/// The line on the screen while a summary is written.
pub fn summarising(status: &Status) -> String {
    format!(
        "carrycost: a summary pays now, at {} tokens of context.",
        tokens(status.context.unwrap_or_default() as f64)
    )
}
