//! The top-level `--help`, which lists the commands by what a user wants, in the manual's order.

use std::fmt::Write;

use clap::Command;

/// The commands under one heading.
enum Members {
    Named(&'static [&'static str]),
    /// Every command that no group names, so that a new one cannot be left out, and clap's own `help`.
    Rest,
}

const GROUPS: [(&str, Members); 7] = [
    ("Get started", Members::Named(&["demo", "install", "doctor", "uninstall"])),
    (
        "See what you spend",
        Members::Named(&[
            "audit", "usage", "quota", "sessions", "status", "buckets", "history", "view", "report", "prices",
        ]),
    ),
    ("Cut it", Members::Named(&["autopilot", "backtest", "watch", "include", "exclude"])),
    ("Hand off", Members::Named(&["handoff"])),
    ("Ledgers", Members::Named(&["work", "ledger", "progress"])),
    ("Other commands", Members::Rest),
    ("Run by your agent", Members::Named(&["statusline", "hook", "mcp"])),
];

/// Gives `command` a help text in which its subcommands stand under the groups' headings. clap has only one heading
/// for subcommands, so each group is drawn as a command of its own.
pub fn grouped(command: Command) -> Command {
    let style = command.get_styles().get_header();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (heading, members) in &GROUPS {
        let lines = group_of(&command, members).help_template("{subcommands}").render_help();
        let _ = writeln!(template, "{style}{heading}:{style:#}\n{}", lines.ansi());
    }
    let _ = write!(template, "{style}Options:{style:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

fn group_of(command: &Command, members: &Members) -> Command {
    let group = Command::new("group");
    match members {
        Members::Named(names) => {
            let named = names.iter().filter_map(|name| command.find_subcommand(name));
            let in_order =
                named.enumerate().map(|(place, subcommand)| subcommand.clone().display_order(place));
            group.subcommands(in_order).disable_help_subcommand(true)
        }
        Members::Rest => {
            group.subcommands(command.get_subcommands().filter(|it| !is_named(it.get_name())).cloned())
        }
    }
}

fn is_named(name: &str) -> bool {
    GROUPS.iter().any(|(_, members)| matches!(members, Members::Named(names) if names.contains(&name)))
}
