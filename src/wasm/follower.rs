//! The `Follower` class.

use std::sync::Arc;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::catalogue::Catalogue;
use super::convert::{teller, to_js};
use super::host::JsHost;
use super::session::{chosen, notice_of, settings_of};
use crate::agents::source_at;
use crate::discovery::{self, Extent, Pace, Progress};
use crate::host::{Host, Source};
use crate::present::SessionWords;
use crate::present::session_autopilot::report_on;
use crate::state::allowance::{self, Learned};

/// One session, kept in step with its files: its transcript, its children's, and its ignore rules and overrides.
#[wasm_bindgen]
pub struct Follower {
    core: discovery::Follower,
    host: JsHost,
}

#[wasm_bindgen]
impl Follower {
    /// A follower of the transcript at `path` that has read nothing yet. Throws on a bad setting.
    #[wasm_bindgen(constructor)]
    pub fn new(
        host: JsHost,
        #[wasm_bindgen(unchecked_param_type = "string")] path: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Settings")] settings: Option<JsValue>,
    ) -> Result<Self, JsError> {
        let (host, mut settings) = (host.checked()?, settings_of(settings)?);
        settings.allowances = allowance::FILE.read::<Learned>(&host).unwrap_or_default().allowances();
        settings.loaded_prices = crate::state::prices::in_force(&host);
        let source = source_at(host.argument("path", path)?, &host);
        let core = discovery::Follower::new(source, &settings, Extent::EVERYTHING, Arc::new(host.clone()));
        Ok(Self { core, host })
    }

    /// Reads what is new, and tells whether anything was. Relatives are looked for in `catalogue`, and `onBytes`
    /// hears how many more bytes of the transcript were read. Throws if a file cannot be read.
    pub fn refresh(
        &mut self,
        catalogue: &Catalogue,
        #[wasm_bindgen(js_name = onBytes, unchecked_optional_param_type = "(count: number) => void")]
        on_bytes: Option<Function>,
    ) -> Result<bool, JsError> {
        // A child that has gone since the catalogue met it is no fault of the session's.
        let relatives = |source: &Source, teams: &[String]| {
            let mut family = catalogue.core.family_of(source, teams);
            family.children.retain(|child| self.host.stamp(&child.path).is_ok());
            family
        };
        let tell = teller(on_bytes);
        let progress = self.core.refresh(&relatives, Pace { on_bytes: Some(&tell), ..Pace::default() })?;
        // Nothing here hands the records on, so they would only pile up.
        self.core.session.take_records();
        Ok(progress != Progress::Unchanged)
    }

    /// The present reading and the totals.
    #[wasm_bindgen(unchecked_return_type = "Status")]
    pub fn status(&self) -> Result<JsValue, JsError> {
        to_js(&self.core.session.status())
    }

    /// The status, history and buckets together, with the autopilot's receipts.
    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub fn report(&self) -> Result<JsValue, JsError> {
        to_js(&report_on(&self.host, &self.core.session))
    }

    /// The session's name, origin and cost in words, with what the autopilot or a handoff under way says in place of the advice.
    #[wasm_bindgen(unchecked_return_type = "SessionWords")]
    pub fn words(&self, catalogue: &Catalogue) -> Result<JsValue, JsError> {
        to_js(&self.plain_words(catalogue))
    }

    /// The words, with whether the session is running, idle or over at `nowMs`. One that is not running gets no advice.
    #[wasm_bindgen(js_name = wordsAt, unchecked_return_type = "SessionWords")]
    pub fn words_at(
        &self,
        catalogue: &Catalogue,
        #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
    ) -> Result<JsValue, JsError> {
        let (now, entry) = (super::moment("nowMs", now_ms)?, catalogue.core.entry(self.core.source()));
        let activity = entry.map(|entry| catalogue.core.activity(entry, &self.host, now));
        to_js(&self.plain_words(catalogue).while_it_is(activity))
    }

    fn plain_words(&self, catalogue: &Catalogue) -> SessionWords {
        let session = &self.core.session;
        SessionWords::on(&self.host, &session.status(), catalogue.title_of(session))
    }

    /// The paths of the children's files, whose spend is part of the session's.
    pub fn children(&self) -> Vec<String> {
        self.core.children().map(str::to_owned).collect()
    }

    /// A handoff made of the last requests, open to-dos and latest files; null if there are none.
    #[wasm_bindgen(unchecked_return_type = "HandoffRequest | null")]
    pub fn draft(&self) -> Result<JsValue, JsError> {
        to_js(&self.core.session.draft())
    }

    /// The gate or backstop alert on show, in words, with the advice.
    #[wasm_bindgen(unchecked_return_type = "string | null")]
    pub fn notice(&self) -> JsValue {
        notice_of(&self.core.session)
    }

    /// Why the overrides could not be used.
    #[wasm_bindgen(unchecked_return_type = "string | null")]
    pub fn problem(&self) -> JsValue {
        self.core.problem().map_or(JsValue::NULL, JsValue::from)
    }

    /// The checkout's overrides file as it is now, with these files included or excluded. A folder ends in `/`.
    /// Hold a claim in `Places.overridesClaims` from before this call until you have written it.
    #[wasm_bindgen(unchecked_return_type = "StoredFile")]
    pub fn choose(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string[]")] paths: &JsValue,
        included: bool,
    ) -> Result<JsValue, JsError> {
        let stored =
            |root: &str| discovery::read_overrides(&discovery::overrides_file(root, &self.host)?, &self.host);
        chosen(&self.core.session, paths, included, &|root| Some(stored(root)))
    }
}
