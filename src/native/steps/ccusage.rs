//! The output of `ccusage daily --json` or `ccusage session --json`, as a meter.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::ledger::steps::write::Meter;
use crate::native::fs::files;
use crate::settings::in_plain_words;
use crate::{Error, Result, Tokens};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CcusageTotals {
    input_tokens: u64,
    output_tokens: u64,
    cache_creation_tokens: u64,
    cache_read_tokens: u64,
}

/// Takes the entries of the run's `days` or `session`. A lone session is taken to be the run's.
pub fn read(file: &Path, days: [&str; 2], session: Option<&str>) -> Result<Meter> {
    let refusal = |problem: String| Error::Refused(format!("{}: {problem}", file.display()));
    let text = std::fs::read_to_string(file).map_err(files::failed("read", file))?;
    let json: Value =
        serde_json::from_slice(&crate::base::surrogates::mended(text.trim_start_matches('\u{feff}')))
            .map_err(|error| Error::cannot(format!("read {} as ccusage's JSON", file.display()), error))?;
    let list = |keys: &[&str]| keys.iter().find_map(|key| json[key].as_array());
    let name = |entry: &Value| {
        ["date", "sessionId", "period"].iter().find_map(|key| entry[key].as_str()).unwrap_or("").to_owned()
    };
    let (unit, entries): (_, Vec<&Value>) = match (list(&["daily"]), list(&["sessions", "session"])) {
        (Some(all), _) => {
            ("day", all.iter().filter(|entry| (days[0]..=days[1]).contains(&name(entry).as_str())).collect())
        }
        (_, Some(all)) => {
            let is_ours = |entry: &&Value| all.len() == 1 || Some(name(entry).as_str()) == session;
            ("session", all.iter().filter(is_ours).collect())
        }
        _ => return Err(refusal("expected the JSON of `ccusage daily` or `ccusage session`".to_owned())),
    };
    if entries.is_empty() {
        let wanted = if unit == "day" { Some(days[1]) } else { session };
        let wanted = wanted.unwrap_or("which --session names");
        return Err(refusal(format!("it has no entry for this run's {unit}, {wanted}")));
    }
    let mut tokens = Tokens::default();
    for entry in &entries {
        let entry = CcusageTotals::deserialize(*entry).map_err(|error| {
            refusal(format!("{unit} {}: {}", name(entry), in_plain_words(&error.to_string())))
        })?;
        tokens = tokens.plus(Tokens {
            input: entry.input_tokens,
            cache_write_5m: entry.cache_creation_tokens,
            cache_write_1h: 0,
            cache_read: entry.cache_read_tokens,
            output: entry.output_tokens,
        });
    }
    let names: Vec<String> = entries.into_iter().map(name).collect();
    Ok(Meter {
        source: "ccusage".to_owned(),
        scope: format!("{unit} {}, not per-step", names.join(", ")),
        tokens,
    })
}
