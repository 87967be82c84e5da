//! `carrycost audit apply` and `undo`.

use crate::agents::Agent;
use crate::base::text::{dollars, printable};
use crate::native::audit::batch::Batch;
use crate::native::audit::setup;
use crate::native::cli::changes;
use crate::native::cli::output::{self, bold, dim};
use crate::native::cli::usage;
use crate::native::store::UsageQuestion;
use crate::query::audit::{Applied, Audit, Finding};
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
pub struct Apply {
    /// The changes to make, as `audit --details` names them [default: all settings that turn nothing off]
    #[arg(value_name = "ID", value_delimiter = ',', value_parser = id_named)]
    ids: Vec<String>,
    /// The first day of the history to go by, as for `audit` [default: the last 30 days]
    #[arg(long, value_name = "DATE", allow_hyphen_values = true)]
    since: Option<String>,
    /// One whole period to go by, as for `audit`
    #[arg(long, allow_hyphen_values = true, conflicts_with = "since")]
    period: Option<String>,
    /// Only this agent's calls and settings
    #[arg(long, value_parser = usage::agent_named)]
    agent: Option<Agent>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

#[derive(clap::Args)]
pub struct Undo {
    /// The changes to take back [default: all]
    #[arg(value_name = "ID", value_delimiter = ',', value_parser = id_named)]
    ids: Vec<String>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

fn id_named(word: &str) -> std::result::Result<String, std::convert::Infallible> {
    // The name in `AGENT:KIND:NAME` is the user's own, so its case and underscores count.
    let word = word.trim();
    Ok(if Applied::group_of(word) == word {
        word.to_ascii_lowercase().replace('_', "-")
    } else {
        word.to_owned()
    })
}

pub fn apply(arguments: &Apply, settings: &Settings) -> Result<()> {
    let mut question = UsageQuestion {
        agent: arguments.agent,
        ..UsageQuestion::asked(arguments.period.as_deref(), arguments.since.as_deref(), None, None)?
    };
    if arguments.since.is_none() && arguments.period.is_none() {
        question.keep_last(usage::USUAL_DAYS);
    }
    let store = usage::caught_up(&[])?;
    let audit = setup::with(|setup| store.audit(&question, settings, setup))?;
    let chosen = choose(&audit, &arguments.ids)?;
    let shown = Batch::applying(&chosen).map_err(changes::refusal)?;
    if chosen.is_empty() {
        return output::print(if audit.findings.is_empty() {
            &audit.words.verdict
        } else if audit.findings.iter().any(|finding| finding.is_opt_in) {
            "No setting is left to change without turning something off. `carrycost audit --details` has what you can choose by name."
        } else {
            "No setting is left to change. `carrycost audit --details` has the changes that are yours to make."
        });
    }
    output::print(&bold("What each change would have saved, in a simulation, and what it gives up"))?;
    let columns = chosen.iter().map(|finding| dollars(finding.saving).len()).max().unwrap_or(0);
    for Finding { id, title, saving, gives_up, is_opt_in, .. } in &chosen {
        let catch = match is_opt_in {
            true => bold(&output::wrapped(&format!("Warning: {gives_up}"), columns + 4)),
            false => dim(&output::wrapped(gives_up, columns + 4)),
        };
        output::print(&format!("  {:>columns$}  {title} ({id})\n{catch}", dollars(*saving)))?;
    }
    output::print("")?;
    if !changes::carry_out(|| Batch::applying(&chosen), arguments.yes)? {
        let has_all = shown.switch.plan.notes.is_empty();
        return output::print(if has_all {
            "Your settings have all of this already; nothing to change."
        } else {
            "Nothing was changed."
        });
    }
    output::print(
        "Done. The changes apply from each agent's next start. A later `carrycost audit` shows what came of them,\n\
         and `carrycost audit undo` takes them back.",
    )?;
    changes::tell_of_idle_autopilot(&shown.switch.record, Agent::ALL)
}

fn choose<'a>(audit: &'a Audit, ids: &[String]) -> Result<Vec<&'a Finding>> {
    let settable = || audit.findings.iter().filter(|finding| !finding.changes.is_empty());
    let is_applied = |id: &String| -> Result<bool> {
        let stands = audit.applied.iter().any(|applied| applied.id == Applied::group_of(id));
        Ok(stands && Batch::applied_ids()?.contains(id))
    };
    for id in ids {
        let problem = match audit.findings.iter().find(|finding| finding.id == *id) {
            Some(finding) if !finding.changes.is_empty() => continue,
            Some(finding) => format!("{id} is no setting, so it is yours to make. {}", finding.action),
            None if is_applied(id)? => continue,
            None => {
                let offered = Vec::from_iter(settable().map(|finding| finding.id.clone()));
                format!(
                    "the audit does not offer `{id}`; it offers {}. `--since` chooses another period",
                    named(offered)
                )
            }
        };
        return Err(Error::Refused(printable(&problem)));
    }
    Ok(settable()
        .filter(|finding| if ids.is_empty() { finding.can_apply } else { ids.contains(&finding.id) })
        .collect())
}

fn named(mut ids: Vec<String>) -> String {
    ids.dedup();
    if ids.is_empty() { "none".to_owned() } else { ids.join(", ") }
}

pub fn undo(Undo { ids, yes }: &Undo) -> Result<()> {
    let applied = Batch::applied_ids().map_err(changes::refusal)?;
    let is_applied = |id: &String| applied.iter().any(|made| made == id || Applied::group_of(made) == id);
    if let Some(id) = ids.iter().find(|id| !is_applied(id)) {
        return Err(Error::Refused(printable(&format!(
            "`{id}` has not been applied; you have applied {}",
            named(applied)
        ))));
    }
    output::print(match changes::carry_out(|| Batch::undoing(ids), *yes)? {
        true => {
            "Your own settings are back, from each agent's next start. Any that you have changed since stay as they are."
        }
        false => "`carrycost audit apply` has changed nothing, so there is nothing to take back.",
    })
}
