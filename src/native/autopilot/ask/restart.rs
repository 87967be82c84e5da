//! Whether to restart before the next call, and from what.

use super::Case;
use super::protocol::{Answer, Restart};
use crate::Result;
use crate::log::Surroundings;
use crate::native::agent_config::program::{self, Program};
use crate::native::autopilot::keep_list;
use crate::policy::SETTLING_CALLS;
use crate::policy::autopilot::{Moment, RestartKind};
use crate::present::autopilot_line;
use crate::report::Status;

pub(super) fn before_call(case: &mut Case, moment: &dyn Fn((&Case, &Status)) -> Moment) -> Result<Answer> {
    let status = if case.levers.restarts { case.status()? } else { None };
    // The transcript may not show the last restart yet, and one that failed is not tried again at once.
    let Some(status) = status.filter(|status| status.main.spend.calls >= case.session.quiet_until_call)
    else {
        return Ok(Answer::default());
    };
    let restart = match status.outlook().and_then(|outlook| outlook.restart(moment((case, &status)))) {
        None => return Ok(Answer::default()),
        Some(RestartKind::Log) => log(case, &status)?,
        Some(kind @ RestartKind::Summary) => {
            let text =
                keep_list::of(case.read_whole().inspect_err(crate::native::fs::log::failure).ok().as_ref());
            Some(Restart { kind, text, shown: autopilot_line::summarising(&status) })
        }
    };
    match restart {
        Some(_) => case.session.quiet_until_call = status.main.spend.calls + SETTLING_CALLS + 1,
        None => case.session.unloggable_segment = Some(status.segment),
    }
    Ok(Answer { restart, ..Answer::default() })
}

/// None where no log can stand for the conversation, or the real one would shed too little.
fn log(case: &Case, status: &Status) -> Result<Option<Restart>> {
    let surroundings = Surroundings {
        directory: case.question.cwd.clone().or_else(|| status.project.clone()).unwrap_or_default(),
        platform: std::env::consts::OS.to_owned(),
        transcript: case.question.transcript_path.display().to_string(),
        program: program::quoted(&Program::current()?.lasting_path())?,
    };
    let allowance = case.settings.allowances.of(status.agent, RestartKind::Log);
    let most_tokens = status.context.unwrap_or_default() as f64
        - status.advice.basis.floor
        - allowance
        - status.advice.tuning.least_shed;
    let log = case.read_whole()?.log(&surroundings).filter(|log| log.tokens as f64 <= most_tokens);
    Ok(log.map(|log| {
        let shown = autopilot_line::logged(status, log.tokens);
        Restart { kind: RestartKind::Log, text: log.text, shown }
    }))
}
