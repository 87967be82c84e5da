//! What the autopilot has done, in words.

use crate::base::text::{self, counted, dollars};
use crate::replay::receipts::{Conduct, Lever, LeverTotal, ReceiptsTotal};
use crate::state::autopilot::Engagement;
use crate::state::health::Health;

/// In fewer calls than this, a rate of a few in a hundred is mostly chance.
const LEAST_CALLS: u64 = 200;

/// The autopilot's state in one agent, to follow the agent's name. `clock` writes a moment in the user's zone.
pub fn standing<Edit>(
    health: &Health,
    engagement: Option<&Engagement<Edit>>,
    clock: &dyn Fn(i64) -> String,
) -> String {
    let engagement = match (health, engagement) {
        (Health::Idle(problem), _) => return format!("on, but idle: {problem}"),
        (Health::Broken(problem), _) => return problem.clone(),
        (_, None) => return "off".to_owned(),
        (_, Some(engagement)) => engagement,
    };
    let since = clock(engagement.since);
    let names = Vec::from_iter(engagement.levers_in_use().iter().map(|it| it.name().to_ascii_lowercase()));
    let levers = text::listed(&Vec::from_iter(names.iter().map(String::as_str)), "and");
    match engagement.size {
        Some(size) => format!("on since {since}; compacts at {}", text::tokens(size as f64)),
        None if levers.is_empty() => format!("on since {since}, with no lever that would pay"),
        None => format!("on since {since}, with {levers}"),
    }
}

impl Lever {
    /// Its name, to head a row.
    pub fn name(self) -> &'static str {
        match self {
            Self::Floor => "A lighter floor",
            Self::Pings => "A warm cache",
            Self::Logs => "Logs",
            Self::Summaries => "Summaries",
            Self::Size => "A fixed size",
        }
    }
}

impl LeverTotal {
    /// What the lever did, and how often.
    pub fn in_words(&self) -> String {
        let (verb, noun, rest) = match self.lever {
            Lever::Floor => ("left unused tools and skills out of", "call", ""),
            Lever::Pings => ("sent", "ping", " in pauses"),
            Lever::Logs => ("put a log in place of the conversation", "time", ""),
            Lever::Summaries => ("had the conversation summarised", "time", ""),
            Lever::Size => ("compacted", "time", ""),
        };
        format!("{verb} {}{rest}", counted(self.count, noun))
    }
}

impl ReceiptsTotal {
    /// What the autopilot came to in `period`, as a sentence.
    pub fn in_words(&self, period: &str) -> String {
        if self.levers.is_empty() {
            return format!("The autopilot has not acted {period}.");
        }
        let Some(money) = self.money() else {
            return format!("The autopilot has acted {period}, at an unknown price.");
        };
        match self.unpriced {
            0 => format!("The autopilot has {money} {period}."),
            some => format!(
                "The autopilot has {money} {period}, not counting {} at an unknown price.",
                counted(some, "receipt")
            ),
        }
    }

    /// `saved about $1.20` or `lost about $0.30`; none if no receipt has a price.
    pub fn money(&self) -> Option<String> {
        let direction = if self.net < 0.0 { "lost" } else { "saved" };
        self.levers
            .iter()
            .any(|lever| lever.net.is_some())
            .then(|| format!("{direction} about {}", dollars(self.net.abs())))
    }
}

impl Conduct {
    /// Whether its rates mean something.
    pub fn is_telling(&self) -> bool {
        self.calls >= LEAST_CALLS
    }

    /// Its calls, and its tool errors, interruptions and repeated reads in each 100 of them.
    pub fn in_cells(&self) -> [String; 4] {
        let rate = |count: u64| match self.is_telling() {
            true => format!("{:.1}", 100.0 * count as f64 / self.calls as f64),
            false => "too few".to_owned(),
        };
        [text::count(self.calls), rate(self.tool_errors), rate(self.interruptions), rate(self.repeated_reads)]
    }
}
