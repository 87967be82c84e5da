//! OpenCode's settings: our server, the size at which it compacts, and those that grant a wish.

use std::path::Path;

use serde_json::Value;

use super::{database, files};
use crate::agents::control::{Located, SizeSetting};
use crate::agents::installation::{Installation, ServerFormat};
use crate::agents::wish::{OUTPUT_LIMIT, Placing, Setting, Wish};
use crate::host::Places;

/// OpenCode merges the user's `opencode.jsonc` over it.
pub(super) const FILE: &str = "opencode.json";
/// OpenCode 1 compacts this far short of a model's input limit, or by the output limit if that is less.
const RESERVED: u64 = 20_000;
/// OpenCode 2 compacts this far short of it, or by the percentage if that is more.
const BUFFER: (u64, f64) = (16_000, 15.0);

pub(super) const INSTALLATION: Installation = Installation {
    servers_file: |folder, _| Ok(folder.join(FILE)),
    server_format: ServerFormat::JsonCommandList,
    reminder: Some("OpenCode shows no statusline of ours: run `carrycost watch` beside it."),
    ..Installation::USUAL
};

/// OpenCode has no size of its own, so it is one model's input limit that is set.
pub(super) const SIZE: SizeSetting = SizeSetting {
    locate: if cfg!(feature = "native") && !cfg!(target_arch = "wasm32") { Some(input_limit) } else { None },
    is_per_model: true,
    ..SizeSetting::at(FILE, &["limit"])
};

fn input_limit(folder: &Path, places: Places, read: &dyn Fn(&Path) -> Value) -> Option<Located> {
    let documents = ["opencode.jsonc", FILE, "config.json"].map(|name| read(&folder.join(name)));
    let setting = |path: &[&str]| {
        documents.iter().find_map(|file| path.iter().try_fold(file, |value, name| value.get(name)))
    };
    let kept = |variable, usual, name| {
        Some(read(&places.named_or(variable, usual).ok()?.join("opencode").join(name)))
    };
    // With no model in its settings, OpenCode starts with the one that was picked last.
    let picks = kept("XDG_STATE_HOME", ".local/state", "model.json")?;
    let (provider, model) = model_named_by(setting(&["model"]).unwrap_or(&picks["recent"][0]))?;
    let database = files::database_in_use(places)?;
    let is_version_2 = database::is_of_version_2(&database, places.0) || setting(&["providers"]).is_some();
    let key = |table, name| [table, provider, "models", model, "limit", name];
    let owned = |table, name| key(table, name).map(str::to_owned).to_vec();

    let catalogue = kept("XDG_CACHE_HOME", ".cache", "models.json")?;
    let fetched = database::limits(&database, provider, model, places.0);
    let listed = [&fetched, &catalogue[provider]["models"][model]["limit"]];
    let limit = |name| {
        let own = setting(&key("providers", name)).or(setting(&key("provider", name)));
        own.into_iter().chain(listed.map(|limits| &limits[name])).find_map(Value::as_u64)
    };
    // Both versions read `provider`. Only OpenCode 2 reads `providers`, whose entry hides the other in the same file.
    let ours = &documents[1];
    let has_new_entry = ours["providers"][provider].is_object()
        || (setting(&["providers", provider]).is_some() && ours["provider"][provider].is_null());
    let (table, required) = if has_new_entry {
        ("providers", Vec::new())
    } else {
        // An entry with one limit and not these two is refused, so they are written too, as they stand.
        let required = |name| Some((owned("provider", name), limit(name)?));
        ("provider", vec![required("context")?, required("output")?])
    };
    let reserved = setting(&["compaction", "reserved"]);
    let (margin, margin_percent) = if is_version_2 {
        setting(&["compaction", "buffer"]).or(reserved).and_then(buffer).unwrap_or(BUFFER)
    } else {
        let usual =
            limit("output").filter(|output| *output > 0).map_or(RESERVED, |output| output.min(RESERVED));
        (reserved.and_then(Value::as_u64).unwrap_or(usual), 0.0)
    };
    Some(Located { key: owned(table, "input"), margin, margin_percent, model: model.to_owned(), required })
}

/// The provider and the model, from `provider/model#variant` or from an object.
fn model_named_by(choice: &Value) -> Option<(&str, &str)> {
    match choice.as_str() {
        Some(name) => name.split('#').next()?.split_once('/'),
        None => choice["providerID"].as_str().zip(choice["modelID"].as_str().or(choice["model"].as_str())),
    }
}

/// A margin that the user has set: tokens, or a percentage such as "10%".
fn buffer(setting: &Value) -> Option<(u64, f64)> {
    if let Some(tokens) = setting.as_u64() {
        return Some((tokens, 0.0));
    }
    let percent = setting.as_str()?.strip_suffix('%')?.parse().ok()?;
    (0.0..100.0).contains(&percent).then_some((0, percent))
}

pub(super) fn granting(wish: Wish) -> Vec<Setting> {
    match wish {
        Wish::ShortOutput => {
            vec![Setting::new(
                FILE,
                &["tool_output", "max_bytes"],
                &OUTPUT_LIMIT.to_string(),
                Placing::AtMost,
            )]
        }
        _ => Vec::new(),
    }
}
