//! Fits fields into the terminal's width.

use super::Look;
use crate::base::text;
use crate::policy::geometry::Lamp;

pub(super) struct Field {
    text: String,
    /// Set off from the previous field by a dot, where others take a space.
    starts_group: bool,
    /// When room runs out, the highest goes first; 0 never does.
    drop_order: u8,
    color: Option<Lamp>,
}

impl Field {
    pub fn new(text: impl AsRef<str>) -> Self {
        Self { text: text::printable(text.as_ref()), starts_group: false, drop_order: 0, color: None }
    }

    pub fn in_new_group(self) -> Self {
        Self { starts_group: true, ..self }
    }

    /// Lets it be dropped when room runs out, a higher `drop_order` first.
    pub fn minor(self, drop_order: u8) -> Self {
        Self { drop_order, ..self }
    }

    pub fn colored(self, lamp: Lamp) -> Self {
        Self { color: Some(lamp), ..self }
    }
}

pub(super) fn fit(mut fields: Vec<Field>, look: Look) -> String {
    // JavaScript has no terminal, and the tables of widths are large.
    let Some(columns) = look.columns.filter(|_| cfg!(not(target_arch = "wasm32"))) else {
        return joined(&fields, look);
    };
    loop {
        let bare = joined(&fields, Look { color: false, ..look });
        if text::width(&bare) <= columns {
            return if look.color { joined(&fields, look) } else { bare };
        }
        let minor =
            (0..fields.len()).filter(|&at| fields[at].drop_order > 0).max_by_key(|&at| fields[at].drop_order);
        let Some(at) = minor else {
            return text::fitted(&bare, columns, if look.ascii { '~' } else { '…' });
        };
        let dropped = fields.remove(at);
        if let Some(next) = fields.get_mut(at) {
            next.starts_group |= dropped.starts_group;
        }
    }
}

fn joined(fields: &[Field], look: Look) -> String {
    let mut line = String::new();
    for field in fields {
        line.push_str(match (line.is_empty(), field.starts_group, look.ascii) {
            (true, ..) => "",
            (_, false, _) => " ",
            (_, true, false) => " · ",
            (_, true, true) => " | ",
        });
        let color = match field.color.filter(|_| look.color) {
            Some(Lamp::Green) => "\x1b[32m",
            Some(Lamp::Amber) => "\x1b[33m",
            Some(Lamp::Red) => "\x1b[31m",
            Some(Lamp::White) | None => "",
        };
        line.push_str(color);
        line.extend(field.text.chars().map(|c| if look.ascii && !c.is_ascii() { '?' } else { c }));
        line.push_str(if color.is_empty() { "" } else { "\x1b[0m" });
    }
    line
}
