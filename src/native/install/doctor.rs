//! Reads what is installed, runs it, and says what is wrong.

use std::path::Path;

use serde_json::Value;

use super::extras::EXTRAS;
use super::skill::{self, SKILLS};
use super::{plugin, price_checks, probe, server_entry, status_entry};
use crate::agents::Agent;
use crate::base::text::{counted, printable};
use crate::discovery::{Catalogue, Folders, ListedFolder};
use crate::native::agent_config::hooks;
use crate::native::agent_config::json_file::{self, Object};
use crate::native::agent_config::kept::Upkeep;
use crate::native::agent_config::program::Program;
use crate::native::config;
use crate::native::follow::discover;
use crate::native::fs::files;
use crate::native::fs::machine::Machine;
use crate::native::process::beside;
use crate::native::project::workspace;
use crate::native::store::{HistoryStore, StoredSession};
use crate::query::Day;
use crate::{Error, Result, present};

const MEND: &str = "run `carrycost install`";

/// One part of the setup: what works, or what is wrong.
pub struct Check {
    pub part: String,
    pub outcome: Result<String>,
}

/// Checks carrycost's own settings, then each agent.
pub fn examine(agents: &[Agent], settings_file: Option<&Path>) -> Result<Vec<Check>> {
    let program = Program::current()?;
    let outcome = config::load(settings_file).map(|_| "valid".to_owned());
    let mut checks = vec![Check { part: "carrycost settings".to_owned(), outcome }];
    checks
        .extend(history().into_iter().map(|outcome| Check { part: "carrycost history".to_owned(), outcome }));
    let prices = config::load(settings_file).map(|settings| price_checks::examine(&settings));
    checks.extend(
        prices.into_iter().flatten().map(|outcome| Check { part: "carrycost prices".to_owned(), outcome }),
    );
    checks.extend(
        listed_folders()?.into_iter().map(|outcome| Check { part: "agentFolders".to_owned(), outcome }),
    );
    checks.extend(kept_copy(&program).map(|outcome| Check { part: "carrycost program".to_owned(), outcome }));
    for &agent in agents {
        let profile = agent.profile();
        let has_hooks = !profile.hooks.installed.is_empty();
        let mut note =
            |part: &str, outcome| checks.push(Check { part: format!("{} {part}", agent.name()), outcome });
        match json_file::read(&profile.settings_path()?) {
            Ok(settings) if has_hooks && plugin::is_alone(agent, &settings, &program) => {
                note("settings", overrides(agent, &program));
                note(
                    "plugin",
                    Ok(format!("on, with its hooks, tools and skills; for the statusline, {MEND}")),
                );
                continue;
            }
            Ok(settings) => {
                if profile.installation.has_statusline {
                    note("settings", overrides(agent, &program));
                    note("statusline", statusline(agent, &settings, &program));
                }
                if has_hooks {
                    note("hooks", hooks(agent, &settings, &program));
                }
            }
            Err(error) => note("settings", Err(error)),
        }
        note(server_entry::noun(agent), server(agent));
        note("skills", skills(agent));
    }
    Ok(checks)
}

/// How many sessions each folder that the settings list holds, or why it cannot be used.
fn listed_folders() -> Result<Vec<Result<String>>> {
    let listed = Folders::of(&Machine)?.listed;
    let examined = |ListedFolder { path, of_sessions }| {
        let path = printable(&path.to_string_lossy()).to_string();
        let folders = of_sessions.map_err(|cause| Error::Refused(format!("{path}: {cause}")))?;
        let mut catalogue = Catalogue::default();
        catalogue.scan(&folders, &Machine);
        let own = catalogue.current().into_iter().filter(|entry| entry.outline.agent.is_some());
        let sessions = catalogue.payers_of(own.filter(|entry| !catalogue.is_lesser_copy(entry)));
        Ok(format!("{} in {path}", counted(sessions.len() as u64, "session")))
    };
    Ok(listed.into_iter().map(examined).collect())
}

/// How far the history goes back, and then each thing that it lacks.
fn history() -> Vec<Result<String>> {
    let examined = || {
        let Some(mut store) = HistoryStore::existing()? else { return Ok(vec![reach(&[])]) };
        store.check()?;
        // A listed folder that cannot be used has a line of its own.
        let mut usable = discover::catalogue()?;
        usable.leave_out(&Vec::from_iter(Folders::of(&Machine)?.unusable()));
        let unreadable = store.catch_up(&usable)?;
        let lost = present::missing::losses(&store.losses()?.lost, usize::MAX);
        let kept = store.damaged_files().into_iter();
        let kept =
            kept.map(|file| Ok(format!("{} was damaged and set aside; you may delete it", file.display())));
        let faults = lost.into_iter().map(wrong).chain(
            unreadable
                .into_iter()
                .map(|error| Err(error.advising("Its calls are in no total. Restore it, or move it away"))),
        );
        Ok([reach(&store.sessions(i64::MIN..i64::MAX)?)].into_iter().chain(kept).chain(faults).collect())
    };
    examined().unwrap_or_else(|error| vec![Err(error)])
}

fn reach(sessions: &[StoredSession]) -> Result<String> {
    if sessions.is_empty() {
        return Ok("empty so far; `carrycost usage` or the next session fills it".to_owned());
    }
    let first = sessions.iter().filter_map(|session| session.first_at).min();
    let since = first.map(|at| format!("goes back to {}: ", Day::at(at, &jiff::tz::TimeZone::system())));
    Ok(format!(
        "{}{} in {}",
        since.unwrap_or_default(),
        counted(sessions.len() as u64, "session"),
        HistoryStore::path()?.display()
    ))
}

/// An upgrade of the npm package does not reach the copy that the agents run.
fn kept_copy(program: &Program) -> Option<Result<String>> {
    let (_, kept) = program.to_keep().filter(|(_, kept)| kept.exists())?;
    Some(Upkeep::copy(program).and_then(|needed| match needed {
        Some(_) => wrong(format!("the agents run another version, {}; {MEND}", kept.display())),
        None => Ok(format!("the agents run a copy of this one, {}", kept.display())),
    }))
}

fn wrong<T>(problem: String) -> Result<T> {
    Err(Error::Refused(problem))
}

/// Settings of the user or of this project that switch ours off.
fn overrides(agent: Agent, program: &Program) -> Result<String> {
    let project = workspace::project_of(&workspace::current_directory()?);
    let own = agent.profile().settings_path()?;
    let of_project = agent.profile().project_settings.iter().map(|file| Path::new(&project).join(file));
    let mut disabled_by = None;
    for path in std::iter::once(own.clone()).chain(of_project) {
        let settings = json_file::read(&path)?;
        if let Some(is_disabled) = settings.get("disableAllHooks").and_then(Value::as_bool) {
            disabled_by = is_disabled.then(|| path.clone());
        }
        if path != own && status_entry::theirs(&settings, program).is_some() {
            return wrong(format!("the statusLine in {} replaces ours in this project", path.display()));
        }
    }
    match disabled_by {
        Some(path) => {
            wrong(format!("disableAllHooks in {} turns off the hooks and the statusline", path.display()))
        }
        None => Ok("nothing turns carrycost off".to_owned()),
    }
}

fn still_there(binary: &Path) -> Result<()> {
    if binary.is_absolute() && !binary.exists() {
        return wrong(format!("{} has moved or is gone; {MEND}", binary.display()));
    }
    Ok(())
}

fn statusline(agent: Agent, settings: &Object, program: &Program) -> Result<String> {
    let command = status_entry::command(settings).unwrap_or_default();
    let Some(invocation) = program.invocation(command, "statusline") else {
        return wrong(format!("not installed; {MEND}"));
    };
    still_there(&invocation.binary)?;
    probe::statusline(agent, command)?;
    let theirs = status_entry::ours(command, program).and_then(|(_, arguments)| arguments.beside());
    Ok(if theirs.is_some_and(|theirs| beside::is_slow(&theirs, &Value::Null)) {
        let seconds = beside::PATIENCE.as_secs();
        format!("prints a line; yours takes over {seconds} s, so its output shows one refresh late")
    } else {
        "prints a line".to_owned()
    })
}

fn hooks(agent: Agent, settings: &Object, program: &Program) -> Result<String> {
    let saved = |event| hooks::saved(settings, event, program);
    let installed = agent.profile().hooks.installed;
    let events = || installed.iter().map(|hook| hook.event);
    let missing: Vec<_> = events().filter(|event| saved(event).is_empty()).collect();
    if missing.len() == installed.len() {
        return wrong(format!("not installed; {MEND}"));
    }
    if !missing.is_empty() {
        return wrong(format!("not installed for {}; {MEND}", missing.join(", ")));
    }
    if settings.get("hooksConfig").is_some_and(|config| config["enabled"] == false) {
        return wrong(format!(
            "hooksConfig.enabled in {} turns them off",
            agent.profile().settings_path()?.display()
        ));
    }
    for command in events().flat_map(saved).collect::<std::collections::BTreeSet<_>>() {
        program.invocation(command, "hook").map(|invocation| still_there(&invocation.binary)).transpose()?;
        probe::hook(agent, command)?;
    }
    Ok(format!("set for {} events, and the command runs in {}", installed.len(), probe::shell_of(agent)))
}

fn server(agent: Agent) -> Result<String> {
    let Some(launch) = server_entry::of(agent)? else {
        return wrong(format!("not installed; {MEND}"));
    };
    still_there(Path::new(&launch.command))?;
    probe::server(&launch).map(|tools| format!("offers {}", tools.join(", ")))
}

fn skills(agent: Agent) -> Result<String> {
    // The server's arguments are the only record of `install --with`.
    let arguments = server_entry::of(agent).unwrap_or_default().unwrap_or_default().args.join(",");
    let extras = EXTRAS.iter().filter(|extra| arguments.split(',').any(|word| word == extra.name));
    let mut names = Vec::new();
    for skill in SKILLS
        .iter()
        .copied()
        .chain(extras.filter_map(|extra| extra.skill))
        .filter(|skill| skill.is_for(agent))
    {
        let path = skill.path(agent)?;
        match files::read_if_present(&path)? {
            Some(text) if skill::is_ours(&text) => names.push(skill.invocation(agent)),
            Some(_) => return wrong(format!("{} is another skill; move it and {MEND}", path.display())),
            None => return wrong(format!("{} is not installed; {MEND}", skill.invocation(agent))),
        }
    }
    Ok(names.join(", "))
}
