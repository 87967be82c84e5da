//! A status as one or two lines of text.

mod fields;
mod layout;
mod live_facts;
pub mod signal;
pub mod words;

pub use live_facts::LiveFacts;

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

/// The statusline, without a final newline. With no status, or an unreliable one, it says `measuring…`.
pub fn render(status: Option<&Status>, live: &LiveFacts, look: Look) -> String {
    let reading = status.filter(|status| status.reliable);
    let mut fields = match (reading, look.style) {
        (None, _) => fields::measuring(status, live, look),
        (Some(status), Style::Line) => fields::line(status, live, look),
        (Some(status), Style::Plain) => fields::plain(status, live, look),
        (Some(status), Style::Lamp) => fields::lamp(status, look),
    };
    fields.extend(fields::session_name(live));
    let second_line = Some(fields::second_line(reading, live, look))
        .filter(|said| !said.is_empty() && look.style != Style::Lamp);
    [fields]
        .into_iter()
        .chain(second_line)
        .map(|fields| layout::fit(fields, look))
        .collect::<Vec<_>>()
        .join("\n")
}
