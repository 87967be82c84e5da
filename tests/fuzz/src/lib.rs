//! What the targets share: places to run in, and the rules that hold for any transcript.

pub mod disk;
pub mod home;
pub mod story;
pub mod team;

use carrycost::present::statusline::{self, LiveFacts, Look};
use carrycost::replay::{self, Options, RecordedHistory};
use carrycost::settings::Style;
use carrycost::{Agent, Parsed, Session, Settings};

pub fn empty() -> Session {
    Session::new(Settings::default())
}

pub fn read(bytes: &[u8]) -> Session {
    let mut session = empty();
    session.push(bytes);
    session.flush();
    session
}

/// JSON lines.
pub fn lines(rows: &[serde_json::Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

/// Changes one byte for each three of `damage`: two for its place, and its new value.
pub fn damaged(sound: &[u8], damage: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for &[high, low, byte] in damage.as_chunks().0 {
        bytes[usize::from(u16::from_be_bytes([high, low])) % sound.len()] = byte;
    }
    bytes
}

/// Draws every report, and checks that its figures agree.
pub fn draw(session: &Session) {
    let report = session.report();
    let status = &report.status;
    assert!(report.history.calls.iter().all(|call| call.u.is_finite() && call.growth.is_finite()));
    assert!(status.default_baseline <= status.baseline && status.baseline <= status.context);
    for figure in [status.cost, status.rent_per_call, status.u, status.bp, status.growth, status.c_ratio] {
        assert!(figure.is_none_or(|figure| figure.is_finite() && figure >= 0.0), "{status:?}");
    }
    let host = LiveFacts { now: Some(1_800_000_000_000), ..LiveFacts::default() };
    for style in [Style::Line, Style::Plain, Style::Lamp] {
        let line =
            statusline::render(Some(status), &host, Look { style, columns: Some(60), ..Look::default() });
        assert!(line.lines().count() <= 2 && line.chars().all(|c| c == '\n' || !c.is_control()), "{line:?}");
    }
    let history =
        serde_json::to_value(&report.history).and_then(serde_json::from_value).expect("a history reads back");
    replay::backtest(&RecordedHistory::conversations(vec![history]), Options::under(&Settings::default()));
    session.draft();
    let cost = status.cost;
    assert_eq!(report.redacted().status.cost, cost);
}

/// Checks that chunks, chunks parsed ahead, and a resume after each chunk all give what one pass gives.
pub fn read_every_way(bytes: &[u8]) {
    let whole = read(bytes);
    draw(&whole);
    // The cuts follow from the content, so that a plain transcript is a valid input.
    let step = 1 + bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % (1 + bytes.len() / 2);
    let step = step.max(bytes.len() / 16);
    let (mut split, mut ahead, mut resumed, mut end) = (empty(), empty(), empty(), 0);
    for chunk in bytes.chunks(step) {
        split.push(chunk);
        split.flush();
        ahead.push_parsed(&Parsed::new(chunk, whole.agent().unwrap_or(Agent::Claude)));
        end += chunk.len();
        resumed.push(&bytes[resumed.offset(None) as usize..end]);
        resumed.flush();
        resumed = empty().resume(&resumed.checkpoint()).expect("a checkpoint resumes");
    }
    ahead.flush();
    // OpenCode rewrites its rows, so its sessions are read whole and never resumed in the middle of a message.
    let can_resume = whole.agent() != Some(Agent::OpenCode);
    for other in [&split, &ahead].into_iter().chain(can_resume.then_some(&resumed)) {
        assert_eq!((other.status(), other.buckets()), (whole.status(), whole.buckets()));
    }
    assert_eq!([split.history(), ahead.history()], [whole.history(), whole.history()]);
}
