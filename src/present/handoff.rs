//! Handoffs in words: what one will leave, and what one came to.

use crate::base::text::{counted, dollars, tokens};
use crate::handoff::{LoadedPath, Prepared, PreparedPath, Symbol};
use crate::report::Receipt;

impl Prepared {
    /// What the next session will hold, and how to start it. Each item is a paragraph.
    pub fn next_steps(&self) -> Vec<String> {
        let mut steps = Vec::new();
        if let Some(context) = self.context {
            steps.push(format!(
                "Once under way, the next session will hold about {} tokens.",
                tokens(context as f64)
            ));
            steps.push(
                "In Claude Code, Codex, Gemini CLI or Pi, run /clear in that session, and the fresh one starts with it."
                    .to_owned(),
            );
        }
        steps.push(format!("To load it anywhere: carrycost handoff load {}", self.load_token));
        steps
    }
}

impl PreparedPath {
    /// What is amiss with it; empty if nothing is.
    pub fn remark(&self) -> String {
        match (self.missing, self.missing_symbols.join(", ")) {
            (Some(false), symbols) if !symbols.is_empty() => format!("does not define {symbols}"),
            (missing, _) => state(missing, None).to_owned(),
        }
    }
}

impl LoadedPath {
    /// What has become of it; empty if it is unchanged.
    pub fn remark(&self) -> &'static str {
        state(self.missing, self.stale)
    }
}

fn state(missing: Option<bool>, stale: Option<bool>) -> &'static str {
    match (missing, stale) {
        (None, _) => "not opened",
        (Some(true), _) => "missing",
        (_, Some(true)) => "stale",
        _ => "",
    }
}

impl Symbol {
    /// Its name and its lines.
    pub fn in_words(&self) -> String {
        match (self.line.zip(self.end_line), self.missing) {
            (Some((first, last)), _) if first == last => format!("{} (line {first})", self.name),
            (Some((first, last)), _) => format!("{} (lines {first}-{last})", self.name),
            (None, Some(true)) => format!("{} (gone)", self.name),
            (None, _) => self.name.clone(),
        }
    }
}

impl Receipt {
    pub(crate) fn in_words(&self) -> String {
        let money = self.cost.zip(self.saved).map_or(String::new(), |(cost, saved)| {
            format!(" By estimate it cost {} and has saved {}.", dollars(cost), dollars(saved))
        });
        let outcome = match self.paid_back_after {
            Some(calls) => format!("It paid back after {}.", counted(calls, "call")),
            None if self.fresh_context >= self.previous_context => {
                "It shed nothing, so it will not pay back.".to_owned()
            }
            None => format!("It has not paid back yet, after {}.", counted(self.calls, "call")),
        };
        format!(
            "The handoff took the context from {} to {}, with {} of {} read again ({} tokens).{money} {outcome}",
            tokens(self.previous_context as f64),
            tokens(self.fresh_context as f64),
            self.reread_files,
            counted(self.kept_files as u64, "kept file"),
            tokens(self.reread_tokens as f64),
        )
    }
}
