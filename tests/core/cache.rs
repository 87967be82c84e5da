//! When the prompt cache counts as cold.

use carrycost::Session;
use carrycost::present::statusline::LiveFacts;
use carrycost::present::statusline::words::Cache;
use serde_json::json;

use crate::fixtures::{lines, pi, read, started};
use crate::support::rollout::Rollout;

/// The seconds that the cache has left a minute after the latest call, as a host with these choices sees it.
fn left(session: &Session, model: Option<&str>, effort: Option<&str>) -> Option<u64> {
    let (status, mut host) = (session.status(), LiveFacts::default());
    host.now = status.last_call_at.map(|at| at + 60_000);
    (host.model, host.effort) = (model.map(str::to_owned), effort.map(str::to_owned));
    Cache::of(&status, &host).map(|cache| cache.seconds_left)
}

#[test]
fn a_change_of_model_or_effort_in_the_transcript_voids_it_until_the_next_call() {
    let mut rollout = Rollout::new("x", "/p");
    rollout.settings(json!({"model": "gpt-5.6-sol", "effort": "low"})).call(20_000);
    assert_eq!(left(&read(rollout.text()), None, None), Some(1_740));
    for (model, effort, wanted) in
        [("gpt-5.6-sol", "low", 1_740), ("gpt-5.6-sol", "high", 0), ("gpt-6-astra", "low", 0)]
    {
        let mut changed = rollout.clone();
        changed.settings(json!({"model": model, "effort": effort}));
        assert_eq!(left(&read(changed.text()), None, None), Some(wanted), "{model} {effort}");
        assert_eq!(left(&read(changed.call(100).text()), None, None), Some(1_740));
    }
    let change =
        json!({"type": "model_change", "id": "e5", "parentId": "e4", "modelId": "claude-sonnet-4-6"});
    assert_eq!(left(&read(pi("e3") + &lines(&[change])), None, None), Some(0));
}

#[test]
fn a_change_that_only_the_client_shows_voids_it_too() {
    let with = |fields: serde_json::Value| {
        let mut script = started();
        script.rows[1].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        read(script.text())
    };
    for (row, model, effort, wanted) in [
        (json!({}), "claude-opus-4-6[1m]", "high", 240),
        (json!({}), "claude-sonnet-4-6", "high", 0),
        (json!({}), "opusplan", "high", 240),
        (json!({"requestedModel": "claude-fable-5"}), "claude-fable-5", "high", 240),
        (json!({"effort": "low"}), "claude-opus-4-6", "high", 0),
        (json!({"effort": "low", "perTurnEffort": "low"}), "claude-opus-4-6", "high", 240),
    ] {
        assert_eq!(left(&with(row.clone()), Some(model), Some(effort)), Some(wanted), "{row} {model}");
    }
}
