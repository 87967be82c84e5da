//! OpenCode's settings: our server, the size at which it compacts, and those that grant a wish.

use std::path::Path;

use serde_json::Value;

use crate::agents::control::{Located, SizeSetting};
use crate::agents::installation::{Installation, ServerFormat};
use crate::agents::wish::{OUTPUT_LIMIT, Placing, Setting, Wish};
use crate::host::Places;

/// OpenCode merges the user's `opencode.jsonc` over it.
pub(super) const FILE: &str = "opencode.json";
/// It compacts this far short of a model's input limit, or by the output limit if that is less.
const RESERVED: u64 = 20_000;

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
    let files = ["opencode.jsonc", FILE, "config.json"].map(|name| read(&folder.join(name)));
    let setting = |path: &[&str]| {
        files.iter().find_map(|file| path.iter().try_fold(file, |value, name| value.get(name)))
    };
    let kept = |variable, usual, name| {
        Some(read(&places.named_or(variable, usual).ok()?.join("opencode").join(name)))
    };
    // With no model in its settings, OpenCode starts with the one that was picked last.
    let picks = kept("XDG_STATE_HOME", ".local/state", "model.json")?;
    let (provider, model) = match setting(&["model"]) {
        Some(chosen) => chosen.as_str()?.split_once('/')?,
        None => (picks["recent"][0]["providerID"].as_str()?, picks["recent"][0]["modelID"].as_str()?),
    };
    let key = |name| ["provider", provider, "models", model, "limit", name];
    // A file with one limit and not these two is refused, so they are written too, as they stand.
    let catalogue = kept("XDG_CACHE_HOME", ".cache", "models.json")?;
    let limit =
        |name| setting(&key(name)).unwrap_or(&catalogue[provider]["models"][model]["limit"][name]).as_u64();
    let (context, output) = (limit("context")?, limit("output")?);
    let usual_margin = if output == 0 { RESERVED } else { output.min(RESERVED) };
    let owned = |name| key(name).map(str::to_owned).to_vec();
    Some(Located {
        key: owned("input"),
        margin: setting(&["compaction", "reserved"]).and_then(Value::as_u64).unwrap_or(usual_margin),
        model: model.to_owned(),
        required: vec![(owned("context"), context), (owned("output"), output)],
    })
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
