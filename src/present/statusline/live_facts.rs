//! What a signal goes by besides the transcript.

use crate::agents::Agent;
use crate::present::Skills;
use crate::present::autopilot_line::AutopilotPlan;
use crate::report::Status;
use crate::state::autopilot::AutopilotRecord;
use crate::state::handoff_stage::{self, Stage};
use crate::state::health::{self, Health};
use crate::state::settings_file::SettingsHost;
use crate::state::steered::SteeredSession;

/// What the machine and the client know of a session now, and its transcript does not.
#[derive(Clone, Debug, Default)]
pub struct LiveFacts {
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
    /// The percentage used of the seven-day quota.
    pub seven_day_quota: Option<f64>,
    /// The percentage of the five-hour quota that a dollar at list price takes, by estimate.
    pub quota_per_dollar: Option<f64>,
    /// Something that the user should mend, such as a bad setting.
    pub notice: Option<String>,
    /// How the autopilot restarts the session. While it does, the line says what comes next and gives no advice.
    pub autopilot: Option<AutopilotPlan>,
    /// When the cache expires after the autopilot's latest ping, in Unix milliseconds.
    pub kept_warm_until: Option<i64>,
    /// How far a handoff has come, if one is under way.
    pub handoff: Option<Stage>,
    /// The agent is known to have none of our skills.
    pub lacks_skills: bool,
}

impl LiveFacts {
    /// What `host` knows of the session, for a surface to which the client sends no payload.
    pub fn on(host: &dyn SettingsHost, status: &Status) -> Self {
        Self {
            now: Some(host.now()),
            handoff: status.session_id.as_deref().and_then(|id| handoff_stage::of(host, id, Some(status))),
            lacks_skills: Skills::on(host, status.agent.unwrap_or(Agent::Claude)) == Skills::Absent,
            ..Self::default()
        }
        .with_autopilot(host, status)
    }

    /// Adds what the autopilot is doing in the session.
    pub(crate) fn with_autopilot(self, host: &dyn SettingsHost, status: &Status) -> Self {
        let steering = || {
            let record: AutopilotRecord = AutopilotRecord::read(host).ok()?;
            let engagement = record.engagement_on(host, status.agent?)?;
            let session = status
                .session_id
                .as_deref()
                .and_then(|id| SteeredSession::read(host, id))
                .unwrap_or_default();
            let plan = match &engagement.levers {
                None => engagement.size.map(AutopilotPlan::AtSize),
                Some(levers) if !levers.restarts => None,
                Some(_) if session.unloggable_segment == Some(status.segment) => {
                    Some(AutopilotPlan::Summaries)
                }
                Some(_) => Some(AutopilotPlan::LogsAndSummaries),
            };
            Some((plan.filter(|_| health::of_session(host, status) == Health::Working), session.warm_until))
        };
        let (autopilot, kept_warm_until) = steering().unwrap_or_default();
        Self { autopilot, kept_warm_until, ..self }
    }
}
