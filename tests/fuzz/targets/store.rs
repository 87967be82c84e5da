//! Damage to the history, to its copy or to both, after the transcripts are gone. No wrong sum is ever given.

use std::sync::LazyLock;

use carrycost_fuzz::damaged;
use carrycost_fuzz::home::Home;
use serde_json::Value;

const STORE: &str = ".local/share/carrycost/history.db";
const COPY: &str = ".local/share/carrycost/history.copy.db";
const USAGE: &str = "usage --since all --by day,project,model,session,thread";
/// Where SQLite keeps the format's version. A store of a later one is refused, and left as it is.
const VERSION: std::ops::Range<usize> = 60..64;

/// A store, and the report on it.
static SOUND: LazyLock<(Vec<u8>, Value)> = LazyLock::new(|| {
    let home = Home::emptied();
    home.write(".claude/projects/shop/a.jsonl", include_str!("../../cases/steady-red.jsonl"));
    home.write(".codex/sessions/rollout-b.jsonl", include_str!("../../cases/codex-two-usage-rows.jsonl"));
    home.write(".pi/agent/sessions/c.jsonl", include_str!("../../cases/pi-branch.jsonl"));
    let report = home.json(USAGE).expect("the transcripts are sound");
    assert!(report["total"]["calls"].as_u64() > Some(0));
    (home.read(STORE), report)
});

pub fn run(bytes: &[u8]) {
    let Some((which, damage)) = bytes.split_first() else { return };
    let ((sound, report), home) = (&*SOUND, Home::emptied());
    if which % 5 == 4 {
        return read_first_version(&home, damage);
    }
    let (one, other) = damage.split_at(damage.len() / 2);
    let none = &[][..];
    let harm = [[damage, none], [none, damage], [one, other], [damage, damage]][usize::from(which % 5)];
    let [store, copy] = harm.map(|damage| damaged(sound, damage));
    home.write(STORE, &store);
    home.write(COPY, &copy);
    let Some(mended) = home.json(USAGE) else {
        assert_ne!(store[VERSION], sound[VERSION], "damage is mended");
        return assert!(home.read(STORE) == store);
    };
    if store == *sound || copy == *sound {
        assert_eq!(mended, *report, "one sound file has everything");
    } else if mended["total"] != report["total"] {
        assert_ne!(mended["missing"], report["missing"], "a loss is told: {mended}");
        assert!(mended["total"]["calls"].as_u64() < report["total"]["calls"].as_u64(), "{mended}");
    }
    assert_eq!(home.json(USAGE), Some(mended), "it stays mended");
}

/// That version has no checksums, so its sums may change.
fn read_first_version(home: &Home, damage: &[u8]) {
    let sound = include_bytes!("../../formats/2/data/history.db");
    let store = damaged(sound, damage);
    home.write(STORE, &store);
    let report = home.json(USAGE);
    assert!(report.is_some() || store[VERSION] != sound[VERSION], "damage is mended");
    assert_eq!(home.json(USAGE), report, "it stays mended");
}
