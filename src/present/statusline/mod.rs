//! A status as one or two lines of text.

mod fields;
mod layout;
pub mod signal;
pub mod words;

use crate::report::Status;
use crate::settings::Style;

/// The style and the terminal that it is drawn on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// The style.
    pub style: Style,
    /// The room there is; unlimited when none.
    pub columns: Option<usize>,
    /// Use ANSI colours.
    pub color: bool,
    /// Use ASCII only.
    pub ascii: bool,
}

/// What the host knows and the transcript does not.
#[derive(Clone, Debug, Default)]
pub struct Host {
    /// The time, in Unix milliseconds.
    pub now: Option<i64>,
    /// The selected model, shown until a call names one.
    pub model: Option<String>,
    /// When the client says that the cache expires, in Unix milliseconds.
    pub cache_expires_at: Option<i64>,
    /// The selected reasoning effort.
    pub effort: Option<String>,
    /// The client has seen the provider cache nothing, so there is no cache to go cold.
    pub has_no_cache: bool,
    /// The client's own total for the session, in US dollars.
    pub client_cost: Option<f64>,
    /// What the followed session is called, for a line that is not inside its own client.
    pub session_name: Option<String>,
    /// The percentage used of a subscriber's five-hour quota.
    pub five_hour_quota: Option<f64>,
    /// The same for the seven-day quota.
    pub seven_day_quota: Option<f64>,
    /// The percentage of the five-hour quota that a dollar at list price takes, by estimate.
    pub quota_per_dollar: Option<f64>,
    /// Something that the user should mend, such as a bad setting.
    pub notice: Option<String>,
    /// The autopilot looks after the session, so the line says that and gives no advice.
    pub autopilot: bool,
    /// About the context at which it will compact. The client's own countdown goes by a window that is not meant.
    pub compacts_near: Option<u64>,
    /// How far a handoff has come, if one is under way.
    pub handoff: Option<signal::Stage>,
    /// What the user does to hand off and to load, where what is installed differs from the agent's usual steps.
    pub handoff_steps: Option<(&'static str, &'static str)>,
}

/// The statusline, without a final newline. With no status, or an unreliable one, it says `measuring…`.
pub fn render(status: Option<&Status>, host: &Host, look: Look) -> String {
    let reading = status.filter(|status| status.reliable);
    let mut fields = match (reading, look.style) {
        (None, _) => fields::measuring(status, host, look),
        (Some(status), Style::Line) => fields::line(status, host, look),
        (Some(status), Style::Plain) => fields::plain(status, host, look),
        (Some(status), Style::Lamp) => fields::lamp(status, look),
    };
    fields.extend(fields::session_name(host));
    let second_line = Some(fields::second_line(reading, host, look))
        .filter(|said| !said.is_empty() && look.style != Style::Lamp);
    [fields]
        .into_iter()
        .chain(second_line)
        .map(|fields| layout::fit(fields, look))
        .collect::<Vec<_>>()
        .join("\n")
}
