//! A call's counts of tokens, whose meaning has changed twice.

use serde::{Deserialize, Serialize};

use crate::Tokens;
use crate::agents::json::{BadRow, Raw, fields};

fields! {
    pub(in crate::agents) struct Counts {
        total = "total": Raw<'a>,
        input = "input": Raw<'a>,
        output = "output": Raw<'a>,
        reasoning = "reasoning": Raw<'a>,
        cache = "cache": Raw<'a>;
        ..strangers
    }

    struct Cache {
        read = "read": Raw<'a>,
        write = "write": Raw<'a>;
        ..strangers
    }
}

type Version = [u32; 3];

/// A release that changed what a count means.
struct Change {
    version: Version,
    /// The end of the day of the change, in Unix milliseconds.
    at: i64,
}

/// Before 2025-11-12, `input` was the provider's own count, which for most includes the cached tokens.
const CACHE_LEFT_INPUT: Change = Change { version: [1, 0, 62], at: 1_762_992_000_000 };
/// Before April 2026, `output` was the provider's own count, which for most includes the reasoning.
const REASONING_LEFT_OUTPUT: Change = Change { version: [1, 3, 16], at: 1_775_433_600_000 };

/// When a session began, and in which release. Its messages do not name theirs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Origin {
    pub began_at: Option<i64>,
    version: Option<Version>,
}

impl Origin {
    pub fn new(began_at: Option<i64>, version: &str) -> Self {
        let mut numbers = version.split(['.', '-']).map(|number| number.parse().ok());
        let mut read = || Some([numbers.next()??, numbers.next()??, numbers.next()??]);
        // A preview is numbered 0.0.0, whatever its age.
        Self { began_at, version: read().filter(|version| *version != [0; 3]) }
    }

    /// Whether a message of this time is a fork's copy.
    pub fn has_inherited(self, at: Option<i64>) -> bool {
        at.zip(self.began_at).is_some_and(|(at, began)| at < began)
    }
}

/// What tells how a reply was counted.
pub(super) struct Circumstances<'a> {
    pub origin: Origin,
    pub at: Option<i64>,
    pub provider: &'a str,
    pub model: &'a str,
    /// The row is OpenCode 2's, so only a copy of an old message can be counted the old way.
    pub is_entry: bool,
}

impl Circumstances<'_> {
    fn precede(&self, change: &Change) -> bool {
        let is_early = |at: Option<i64>| at.is_some_and(|at| at < change.at);
        match self.origin.version.filter(|_| !self.is_entry && !self.origin.has_inherited(self.at)) {
            // OpenCode updates itself, so a session that outlasted the change went on in a newer release.
            Some(version) => {
                version < change.version && (is_early(self.at) || !is_early(self.origin.began_at))
            }
            None => is_early(self.at),
        }
    }

    /// Whether the model is of one of these families, and no relay has put its counts into OpenAI's form.
    fn is_native(&self, families: &[&str]) -> bool {
        self.provider != "openrouter" && families.iter().any(|family| self.model.contains(family))
    }

    fn has_cache_in_input(&self) -> bool {
        let speaks_anthropic = self.provider.contains("anthropic")
            || matches!(self.provider, "amazon-bedrock" | "minimax" | "kimi-for-coding")
            || (self.is_native(&["claude"]) && !self.provider.starts_with("github-copilot"));
        self.precede(&CACHE_LEFT_INPUT) && !speaks_anthropic
    }

    fn has_reasoning_in_output(&self) -> bool {
        self.precede(&REASONING_LEFT_OUTPUT) && !self.is_native(&["gemini", "grok"])
    }
}

/// One call's tokens.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Counted {
    /// By today's meaning of the counts. A call's id is made of these, so that it does not depend on its session.
    pub literal: Tokens,
    pub billed: Tokens,
}

impl Counts<'_> {
    pub(super) fn has_counts(&self) -> bool {
        self.input.or(self.output).is_set()
    }

    pub(super) fn lacks_a_count(&self) -> bool {
        let Cache { read, write, strangers } = self.cache.parse();
        let has_odd_cache = !self.cache.is_absent() && !self.cache.spelling().starts_with('{');
        has_odd_cache
            || self.strangers.hide_one_of(&[self.input, self.output, self.reasoning, read, write])
            || strangers.may_replace(&[read, write])
    }

    pub(super) fn counted(&self, circumstances: &Circumstances) -> Result<Counted, BadRow> {
        let cache: Cache = self.cache.parse();
        let (total, output) = (self.total.count()?, self.output.count()?);
        let mut literal = Tokens {
            input: self.input.count()?,
            cache_read: cache.read.count()?,
            cache_write_5m: cache.write.count()?,
            cache_write_1h: 0,
            output,
        };
        // Output leaves out reasoning, except where the provider's total shows that it is in there.
        let reasoning = if total == literal.prompt() + output { 0 } else { self.reasoning.count()? };
        literal.output += reasoning;
        let mut billed = literal;
        let is_proven = total == literal.prompt() + literal.output;
        if !is_proven && reasoning <= output && circumstances.has_reasoning_in_output() {
            billed.output = output;
        }
        // Only providers that count the cache apart had their writes recorded.
        if total == 0 && literal.cache_write_5m == 0 && circumstances.has_cache_in_input() {
            billed.input = literal.input.checked_sub(literal.cache_read).unwrap_or(literal.input);
        }
        Ok(Counted { literal, billed })
    }
}
