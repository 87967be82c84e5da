//! An audit for people. The first screen is the whole answer, and the details open it.

use crate::native::cli::account::Drawing;
use crate::native::cli::output::{self, bold, dim};
use crate::query::{Audit, Finding};
use crate::text::{dollars, printable};

const BEST_CHANGES: usize = 3;
const ROWS_IN_DETAILS: usize = 8;

pub fn describe(audit: &Audit, scope: &str, details: bool, ascii: bool) -> String {
    let (account, drawing) = (&audit.account, Drawing { ascii, rows: ROWS_IN_DETAILS, names_sessions: true });
    let mut sections = vec![format!("{}\n{}", bold(&audit.words.headline), dim(&format!("Audit {scope}")))];
    if account.priced_cost > 0.0 {
        sections.push(format!("{}\n{}", bold("Where it went"), drawing.bars(account)));
    }
    if details {
        sections.extend(drawing.opened(account, |_| true));
        sections.extend(drawing.results(account));
        sections.extend(drawing.compactions(account));
    }
    sections.push(changes(audit, details));
    if !audit.applied.is_empty() {
        let lines = audit
            .applied
            .iter()
            .map(|applied| output::wrapped(&format!("{}: {}", applied.id, applied.summary), 2));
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

fn changes(audit: &Audit, details: bool) -> String {
    let shown = &audit.findings[..audit.findings.len().min(if details { usize::MAX } else { BEST_CHANGES })];
    let columns = shown.iter().map(|finding| dollars(finding.saving).len()).max().unwrap_or(0);
    let mut lines = vec![bold("What to change")];
    lines.extend(shown.iter().map(|finding| change(finding, columns, details)));
    let gap = if shown.is_empty() || details { "" } else { "\n" };
    lines.push(format!("{gap}{}", output::wrapped(&audit.words.verdict, 2)));
    if audit.findings.iter().any(|finding| finding.can_apply) {
        let which =
            if audit.findings.iter().all(|finding| finding.can_apply) { "" } else { " that are settings" };
        lines.push(format!("  To make the changes{which}: {}", bold("carrycost audit apply")));
    }
    lines.join("\n")
}

fn change(finding: &Finding, columns: usize, details: bool) -> String {
    let below = |text: &str| output::wrapped(&printable(text), columns + 4);
    let saving = format!("\x1b[1;32m{:>columns$}\x1b[0m", dollars(finding.saving));
    let title = format!("  {saving}  {}", below(&finding.title).trim_start());
    if !details {
        // One command applies the settings, so for those the reason is the more useful line.
        let line = if finding.can_apply { &finding.evidence } else { &finding.action };
        return format!("{title}\n{}", dim(&below(line)));
    }
    let apply = finding.can_apply.then(|| format!("Apply: carrycost audit apply {}", finding.id));
    let lines = [
        format!("Why: {}", finding.evidence),
        format!("How: {}", finding.action),
        format!("Catch: {}", finding.gives_up),
    ];
    format!("{title}\n{}\n", Vec::from_iter(lines.iter().chain(&apply).map(|line| below(line))).join("\n"))
}
