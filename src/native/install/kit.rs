//! What an install holds, and the changes that put it into an agent or take it out.

use super::autopilot_plugin::AutopilotPlugin;
use super::extras::{EXTRAS, With};
use super::server_entry::{self, Launch};
use super::skill::{self, SKILLS, Skill};
use super::{agents, pi_extension, status_entry};
use crate::Result;
use crate::agents::Agent;
use crate::agents::installation::ServerFormat;
use crate::native::agent_config::kept::Upkeep;
use crate::native::agent_config::plan::{Owner, Plan};
use crate::native::agent_config::program::Program;
use crate::native::agent_config::{hooks, json_file};
use crate::settings::Style;

/// The parts of an install that can vary.
pub struct Kit {
    skills: Vec<Skill>,
    server_arguments: Vec<String>,
    /// The statusline's style, if the user has named one.
    style: Option<Style>,
}

impl Kit {
    pub fn new(with: &With, style: Option<Style>) -> Self {
        let names: Vec<&str> = with.chosen().map(|extra| extra.name).collect();
        let extras = (!names.is_empty()).then(|| ["--with".to_owned(), names.join(",")]);
        Self {
            skills: SKILLS.iter().copied().chain(with.chosen().filter_map(|extra| extra.skill)).collect(),
            style,
            server_arguments: ["mcp".to_owned()].into_iter().chain(extras.into_iter().flatten()).collect(),
        }
    }
}

/// Adds the changes that install `kit`, or with none, that uninstall.
pub fn set_up(plan: &mut Plan, chosen: &[Agent], kit: Option<&Kit>) -> Result<()> {
    let program = Program::current()?;
    plan.upkeep = match kit {
        Some(_) => Upkeep::copy(&program)?,
        None if agents::chosen(None).iter().all(|agent| chosen.contains(agent)) => Upkeep::removal()?,
        None => None,
    };
    for &agent in chosen {
        if !agent.profile().hooks.installed.is_empty() || agent.profile().installation.has_statusline {
            set_settings(plan, agent, kit, &program)?;
        }
        set_server(plan, agent, kit, &program)?;
        set_skills(plan, agent, kit)?;
        // The autopilot's plugin follows a binary that is new or has moved, but only the autopilot adds it.
        if let Some(plugin) = AutopilotPlugin::of(agent)?.filter(|_| kit.is_some())
            && plugin.command()?.is_some()
        {
            plugin.install(plan, &program);
        }
    }
    Ok(())
}

fn set_settings(plan: &mut Plan, agent: Agent, kit: Option<&Kit>, program: &Program) -> Result<()> {
    let profile = agent.profile();
    let (path, has_statusline) = (profile.settings_path()?, profile.installation.has_statusline);
    let after = json_file::edit(&path, &plan.text_of(&path)?.unwrap_or_default(), |settings| {
        let Some(kit) = kit else {
            status_entry::remove(settings, program);
            hooks::remove(settings, program);
            return Ok(());
        };
        if has_statusline {
            if let Some(command) = status_entry::theirs(settings, program) {
                plan.notes.push(format!("Your statusline stays, above ours: {command}"));
            }
            status_entry::add(settings, kit.style, program)?;
        }
        hooks::remove_retired(settings, program);
        profile.hooks.installed.iter().try_for_each(|hook| hooks::add(settings, agent, hook, program))
    })?;
    let subject = match (has_statusline, profile.hooks.installed) {
        (true, []) => "statusline",
        (true, _) => "statusline and hooks",
        (false, _) => "hooks",
    };
    plan.write(&Owner::of(agent)?, &path, action(kit.is_some(), subject), Some(after))
}

fn set_server(plan: &mut Plan, agent: Agent, kit: Option<&Kit>, program: &Program) -> Result<()> {
    let path = agent.profile().servers_path()?;
    let launch =
        kit.map(|kit| Launch { command: program.lasting_path(), args: kit.server_arguments.clone() });
    let text = plan.text_of(&path)?;
    let after = match agent.profile().installation.server_format {
        ServerFormat::Extension => pi_extension::set(
            &path,
            text,
            launch.map(|it| (it.command, it.args)),
            kit.and_then(|kit| kit.style),
        )?,
        format => {
            Some(server_entry::set(format, &path, &text.unwrap_or_default(), launch.as_ref(), program)?)
        }
    };
    plan.write(&Owner::of(agent)?, &path, action(kit.is_some(), server_entry::noun(agent)), after)
}

fn set_skills(plan: &mut Plan, agent: Agent, kit: Option<&Kit>) -> Result<()> {
    let all = SKILLS.iter().chain(EXTRAS.iter().filter_map(|extra| extra.skill.as_ref()));
    for skill in all.filter(|skill| skill.is_for(agent)) {
        let path = skill.path(agent)?;
        let is_wanted = kit.is_some_and(|kit| kit.skills.iter().any(|wanted| wanted.name == skill.name));
        if plan.text_of(&path)?.as_deref().is_none_or(skill::is_ours) {
            let after = is_wanted.then(|| skill.text());
            plan.write(&Owner::of(agent)?, &path, action(is_wanted, &skill.invocation(agent)), after)?;
        } else if is_wanted {
            plan.notes.push(format!("{} is another skill and stays; move it to get ours.", path.display()));
        }
    }
    Ok(())
}

fn action(is_wanted: bool, subject: &str) -> String {
    format!("{} {subject}", if is_wanted { "set up" } else { "remove" })
}
