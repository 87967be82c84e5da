//! Takes the secrets out of a call's record, whose branch, paths and commands may hold a pasted key.

use std::borrow::Cow;
use std::sync::Arc;

use crate::record::{Call, ItemKind, Note};
use crate::secrets::{Kind, masked_as};

/// Masks every text of a call and of its note. Masking twice changes nothing.
pub(crate) fn mask_call(call: &mut Call) {
    for id in [&mut call.session, &mut call.thread, &mut call.model] {
        mask(id, Kind::Id);
    }
    for name in [&mut call.project, &mut call.branch, &mut call.provider].into_iter().flatten() {
        mask(name, Kind::Name);
    }
    if let Some(reason) = &mut call.miss_reason {
        mask(reason, Kind::Name);
    }
    if let Some(note) = &mut call.note {
        mask_note(Arc::make_mut(note));
    }
}

/// Whether two calls agree in every text outside their notes.
pub(crate) fn have_same_texts(one: &Call, other: &Call) -> bool {
    (&one.session, &one.thread, &one.model) == (&other.session, &other.thread, &other.model)
        && (&one.project, &one.branch, &one.provider, &one.miss_reason)
            == (&other.project, &other.branch, &other.provider, &other.miss_reason)
}

fn mask_note(note: &mut Note) {
    if let Some(effort) = &mut note.effort {
        mask(effort, Kind::Name);
    }
    for item in
        [&mut note.floor_pieces, &mut note.gained, &mut note.inherited, &mut note.uses].into_iter().flatten()
    {
        mask_item_name(&mut item.name, item.kind);
    }
}

pub(crate) fn mask_item_name(name: &mut Arc<str>, kind: ItemKind) {
    mask(name, if kind == ItemKind::Command { Kind::Prose } else { Kind::Name });
}

/// Leaves a text without secrets as it is, shared with whatever shares it.
pub(crate) fn mask<T: AsRef<str> + From<String>>(text: &mut T, kind: Kind) {
    if let Cow::Owned(shown) = masked_as(text.as_ref(), kind) {
        *text = shown.into();
    }
}
