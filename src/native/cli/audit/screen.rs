//! An audit for people. The first screen is the whole answer, and the details open it.

use super::heading::heading;
use crate::base::text::{dollars, printable};
use crate::native::cli::account::Drawing;
use crate::native::cli::output::{self, bold, dim};
use crate::query::{Audit, Finding, FollowUp};

const BEST_CHANGES: usize = 3;
const ROWS_IN_DETAILS: usize = 8;

pub fn describe(audit: &Audit, scope: &str, details: bool, ascii: bool) -> String {
    let (account, drawing) = (&audit.account, Drawing { ascii, rows: ROWS_IN_DETAILS, names_sessions: true });
    let mut sections = vec![heading(audit, scope)];
    if let Some(comparison) = &audit.comparison {
        let next = (comparison.earlier.calls > 0).then_some("`audit --compare` gives every cause.");
        sections.push(super::comparison::headline(comparison, next));
    }
    if account.priced_cost > 0.0 {
        sections.push(format!("{}\n{}", bold("Where it went"), drawing.bars(account)));
    }
    if details {
        sections.extend(drawing.opened(account, |_| true));
        sections.extend(drawing.results(account));
        sections.extend(drawing.compactions(account));
    }
    let (opt_ins, findings): (Vec<_>, Vec<_>) = audit.findings.iter().partition(|finding| finding.is_opt_in);
    sections.push(changes(&findings, &audit.words.verdict, details));
    if !opt_ins.is_empty() {
        sections.push(choices(&opt_ins, details));
    }
    if !audit.applied.is_empty() {
        let lines = audit.applied.iter().map(follow_up);
        sections.push(format!("{}\n{}", bold("What you have applied"), Vec::from_iter(lines).join("\n")));
    }
    let next = match details {
        true => "Sizes and rents below a part are estimates. `--json` has longer lists.",
        false => "`--details` opens each part, and gives each change's evidence.",
    };
    let notes =
        audit.words.notes.iter().map(String::as_str).chain((account.priced_cost > 0.0).then_some(next));
    sections.push(Vec::from_iter(notes.map(|note| dim(&output::wrapped(note, 0)))).join("\n"));
    sections.join("\n\n")
}

fn changes(findings: &[&Finding], verdict: &str, details: bool) -> String {
    let mut lines = vec![bold("What to change")];
    lines.extend(best(findings, details));
    let gap = if findings.is_empty() || details { "" } else { "\n" };
    lines.push(format!("{gap}{}", output::wrapped(verdict, 2)));
    if findings.iter().any(|finding| finding.can_apply) {
        let which = if findings.iter().all(|finding| finding.can_apply) { "" } else { " that are settings" };
        lines.push(format!("  To make the changes{which}: {}", bold("carrycost audit apply")));
    }
    lines.join("\n")
}

fn choices(opt_ins: &[&Finding], details: bool) -> String {
    let heading = format!("{} {}", bold("Only if you can do without it"), dim("(not in the total)"));
    format!("{heading}\n{}", best(opt_ins, details).join("\n").trim_end())
}

fn best(findings: &[&Finding], details: bool) -> Vec<String> {
    // A line for a rest of one would save nothing.
    let is_cut = !details && findings.len() > BEST_CHANGES + 1;
    let (shown, others) = findings.split_at(if is_cut { BEST_CHANGES } else { findings.len() });
    let columns = shown.iter().map(|finding| dollars(finding.saving).len()).max().unwrap_or(0);
    let mut lines = Vec::from_iter(shown.iter().map(|finding| change(finding, columns, details)));
    if is_cut {
        let rest = format!("And {} smaller changes, which `--details` lists.", others.len());
        lines.push(output::wrapped(&rest, columns + 4));
    }
    lines
}

fn change(finding: &Finding, columns: usize, details: bool) -> String {
    let below = |text: &str| output::wrapped(&printable(text), columns + 4);
    let saving = format!("\x1b[1;32m{:>columns$}\x1b[0m", dollars(finding.saving));
    let title = format!("  {saving}  {}", below(&finding.title).trim_start());
    if !details && finding.is_opt_in {
        // The command has a line of its own, so that it can be copied whole.
        let (indent, command) = (" ".repeat(columns + 4), printable(&finding.command()));
        return format!("{title}\n{}\n{indent}{command}", dim(&below(&finding.gives_up)));
    }
    if !details {
        // One command applies the settings, so for those the reason is the more useful line.
        let line = if finding.can_apply { &finding.evidence } else { &finding.action };
        return format!("{title}\n{}", dim(&below(line)));
    }
    let apply = finding.can_apply.then(|| format!("Apply: {}", finding.command()));
    let lines = [
        format!("Why: {}", finding.evidence),
        format!("How: {}", finding.action),
        format!("Catch: {}", finding.gives_up),
    ];
    format!("{title}\n{}\n", Vec::from_iter(lines.iter().chain(&apply).map(|line| below(line))).join("\n"))
}

fn follow_up(FollowUp { id, summary, turned_off, .. }: &FollowUp) -> String {
    let told = output::wrapped(&printable(&format!("{id}: {summary}")), 2);
    if turned_off.is_empty() {
        return told;
    }
    let names = printable(&format!("Off now: {}.", turned_off.join(", ")));
    format!("{told}\n{}", bold(&output::wrapped(&names, 2)))
}
