//! What a user can set, and the TOML form of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::agents::{Agent, Compaction};
use crate::base::loaded_prices::LoadedPrices;
use crate::policy::autopilot::RestartKind;
use crate::policy::budget::{Budget, Budgets};
use crate::policy::{Allowances, Rules, Tuning};
use crate::{Error, Result};

/// The version of the settings format.
pub const SETTINGS_VERSION: u32 = 1;

/// Everything that a reading depends on besides the transcript.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a table of settings")]
pub struct Settings {
    /// The format's version; 1 when left out.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "1"))]
    pub version: Version,
    /// How a segment's floor is taken from its first call.
    pub floor: FloorRule,
    /// A fixed write price over read price, in place of the model's own.
    #[serde(alias = "c_ratio")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    pub c_ratio: Option<Ratio>,
    /// Above 1, a restart must pay back that many times sooner, so fewer are advised.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number"))]
    pub reluctance: Reluctance,
    /// The hook holds back one prompt that would pay more US dollars than this for a cold cache.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    pub guard: Option<Budget>,
    /// Prices by model id. They win over the built-in table.
    pub models: BTreeMap<String, ModelPrice>,
    /// Other names for priced models.
    pub aliases: BTreeMap<String, String>,
    /// More folders of agents, or whole homes, whose sessions count too.
    #[serde(alias = "agent_folders")]
    pub agent_folders: Vec<String>,
    /// How the statusline looks.
    pub statusline: StatuslineSettings,
    /// Where step ledgers are kept.
    pub ledger: LedgerSettings,
    /// What usage reports take into account.
    pub usage: UsageSettings,
    /// The sums for a day, a week and a month that the user wants to hear about.
    #[serde(alias = "budgets")]
    pub budget: Budgets,
    /// What the user's own restarts have shown. It is learned, so no settings file holds it.
    #[serde(skip)]
    pub allowances: Allowances,
    /// The prices from `carrycost prices load`, which no settings file holds either.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "never", optional))]
    pub loaded_prices: Option<LoadedPrices>,
    /// The calls come from exports, and each costs what its exporter recorded.
    #[serde(skip)]
    pub is_for_exports: bool,
    /// Some of the prices are only being tried, so nothing that is worked out at them may be stored.
    #[serde(skip)]
    pub is_trial: bool,
}

impl Settings {
    /// The settings for a team's exports. The user's own prices, multiplier and plan say nothing of others' calls.
    #[must_use]
    pub fn for_exports(&self) -> Self {
        Self { loaded_prices: self.loaded_prices.clone(), is_for_exports: true, ..Self::default() }
    }
}

/// The one setting that finding sessions needs. A mistake in another does not hide these folders.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct FolderSettings {
    #[serde(alias = "agent_folders")]
    pub agent_folders: Vec<String>,
}

/// How a segment's floor is taken from its first call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum FloorRule {
    /// The whole prompt.
    #[default]
    Sum,
    /// The largest of its input, cache read and cache write.
    Largest,
}

/// A model's prices, in US dollars per million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a table of prices")]
pub struct ModelPrice {
    /// Uncached input.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number"))]
    pub input: Price,
    /// Output.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number"))]
    pub output: Price,
    /// A cache read.
    #[serde(alias = "cache_read")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number"))]
    pub cache_read: Price,
    /// A five-minute cache write; the input price when left out.
    #[serde(default, alias = "cache_write_5m")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    pub cache_write_5m: Option<Price>,
    /// A one-hour cache write; the five-minute price when left out.
    #[serde(default, alias = "cache_write_1h")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    pub cache_write_1h: Option<Price>,
}

/// How the statusline looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, expecting = "a table with `style` or `ascii`")]
pub struct StatuslineSettings {
    /// The style.
    pub style: Style,
    /// Draw with ASCII only.
    pub ascii: bool,
}

/// How much the line says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(all(feature = "native", not(target_arch = "wasm32")), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// The lamp, the meters and the model's figures.
    #[default]
    #[serde(alias = "default")]
    #[cfg_attr(all(feature = "native", not(target_arch = "wasm32")), value(alias = "default"))]
    Line,
    /// Words and money, with the cache countdown and quota.
    Plain,
    /// The lamp and the premium, to sit inside another statusline.
    Lamp,
}

/// Where step ledgers are kept. A relative path starts in the project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a table of directories")]
pub struct LedgerSettings {
    /// The live files.
    #[serde(alias = "live_dir")]
    pub live_dir: String,
    /// The reports that mirror them.
    #[serde(alias = "report_dir")]
    pub report_dir: String,
}

impl Default for LedgerSettings {
    fn default() -> Self {
        Self { live_dir: ".spur/run/dogfood".to_owned(), report_dir: "docs/dogfood".to_owned() }
    }
}

/// What usage reports take into account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a table with `price_multiplier` or `plan_fee`"
)]
pub struct UsageSettings {
    /// What the user pays over the list price: 0.8 for a fifth off.
    #[serde(alias = "price_multiplier")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    price_multiplier: Option<Ratio>,
    /// A subscription's US dollars a month.
    #[serde(alias = "plan_fee")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    plan_fee: Option<Fee>,
}

impl UsageSettings {
    /// What the user pays over the list price.
    pub fn price_multiplier(&self) -> f64 {
        self.price_multiplier.map_or(1.0, |ratio| ratio.0)
    }

    /// A subscription's US dollars a month.
    pub fn plan_fee(&self) -> Option<f64> {
        self.plan_fee.map(|fee| fee.0)
    }
}

/// Dollars a month, from 1 to 100,000.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
struct Fee(f64);

impl TryFrom<f64> for Fee {
    type Error = String;
    fn try_from(value: f64) -> std::result::Result<Self, String> {
        within(value, 1.0, "dollars a month").map(Self)
    }
}

/// Dollars per million tokens, from 0 to 100,000.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Price(pub(crate) f64);

/// A ratio from 0.01 to 100,000.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Ratio(pub(crate) f64);

/// A factor from 1 to 100,000.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Reluctance(f64);

impl Default for Reluctance {
    fn default() -> Self {
        Self(1.0)
    }
}

/// The one settings version that this release reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Version;

fn within(value: f64, least: f64, what: &str) -> std::result::Result<f64, String> {
    if (least..=100_000.0).contains(&value) {
        Ok(value)
    } else {
        Err(format!("expected {what} from {least} to 100000, found {value}"))
    }
}

impl TryFrom<f64> for Price {
    type Error = String;
    fn try_from(value: f64) -> std::result::Result<Self, String> {
        within(value, 0.0, "dollars per million tokens").map(Self)
    }
}

impl TryFrom<f64> for Ratio {
    type Error = String;
    fn try_from(value: f64) -> std::result::Result<Self, String> {
        within(value, 0.01, "a ratio").map(Self)
    }
}

impl TryFrom<f64> for Reluctance {
    type Error = String;
    fn try_from(value: f64) -> std::result::Result<Self, String> {
        within(value, 1.0, "a factor").map(Self)
    }
}

impl TryFrom<u32> for Version {
    type Error = String;
    fn try_from(value: u32) -> std::result::Result<Self, String> {
        match value {
            SETTINGS_VERSION => Ok(Self),
            _ => Err(format!("expected version {SETTINGS_VERSION}, found {value}; update carrycost")),
        }
    }
}

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        SETTINGS_VERSION
    }
}

/// The parser speaks of Rust's types, which mean nothing to someone who edits settings.
pub(crate) fn in_plain_words(message: &str) -> String {
    [
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number"),
        ("expected u64", "expected a whole number"),
        ("expected a sequence", "expected a list in square brackets"),
        ("unknown variant", "unknown value"),
        ("unknown field", "unknown setting"),
    ]
    .iter()
    .fold(message.to_owned(), |message, (jargon, words)| message.replace(jargon, words))
}

/// The cause of an error at `offset`, where the parser's own words would send the user the wrong way.
fn typing_slip(text: &str, offset: usize) -> Option<&'static str> {
    let start = text.get(..offset)?.rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].split(['\n', '#']).next()?;
    if line.contains('"') && [":\\", "~\\", "%\\", "\"\\\\"].iter().any(|start| line.contains(start)) {
        let is_at_escape =
            text.as_bytes()[start..offset].contains(&b'\\') || text[offset..].starts_with('\\');
        if is_at_escape {
            return Some("a backslash in double quotes is an escape; put a Windows path in single quotes");
        }
    }
    let value = line.split_once('=')?.1.trim_matches([' ', '\t', '\r']);
    if line.contains('\u{a0}') {
        return Some("it has a no-break space; type a plain one");
    }
    let sum = value.trim_matches('"').trim_end_matches("USD");
    let is_sum = sum.contains(|c: char| c.is_ascii_digit())
        && sum.chars().all(|c| c.is_ascii_digit() || "$., ".contains(c));
    let is_plain = sum.parse::<f64>().is_ok() && !sum.starts_with('.');
    (is_sum && !is_plain).then_some("expected a number such as 1500 or 0.5, with no $, unit, comma or quotes")
}

/// Where the value of the alias that leads to `target` stands, not a comment or key that looks the same.
pub(crate) fn alias_offset(text: &str, target: &str) -> Option<usize> {
    #[derive(Deserialize)]
    struct Located {
        aliases: BTreeMap<String, toml::Spanned<String>>,
    }
    let aliases = toml::from_str::<Located>(text).ok()?.aliases;
    aliases.values().find(|value| value.get_ref() == target).map(|value| value.span().start)
}

/// The complaint about the line of a settings file that holds the byte at `offset`.
pub(crate) fn bad_line(text: &str, name: &str, offset: usize, problem: &str) -> Error {
    let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let quoted = crate::base::text::clipped(text.lines().nth(line).unwrap_or("").trim(), 60);
    Error::BadLine { name: name.to_owned(), line: line + 1, problem: format!("`{quoted}`: {problem}") }
}

impl Settings {
    /// The advice's parameters under these settings.
    pub fn tuning(&self) -> Tuning {
        Tuning::with_reluctance(self.reluctance.0)
    }

    pub(crate) fn rules(&self, agent: Option<Agent>) -> Rules {
        Rules {
            tuning: self.tuning(),
            allowance: self.allowances.of(agent, RestartKind::Summary),
            log_allowance: self.allowances.of(agent, RestartKind::Log),
            compaction: Compaction::of(agent),
        }
    }

    /// The form and the ranges only. `from_toml`, in `pricing`, also checks the aliases.
    pub(crate) fn parse(text: &str, name: &str) -> Result<Self> {
        toml::from_str(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let problem =
                typing_slip(text, offset).map_or_else(|| in_plain_words(error.message()), str::to_owned);
            bad_line(text, name, offset, &problem)
        })
    }
}
