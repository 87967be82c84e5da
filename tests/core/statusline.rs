//! The three styles, and how they fit a terminal.

use carrycost::present::statusline::{LiveFacts, Look, render};
use carrycost::settings::Style;
use unicode_width::UnicodeWidthStr;

use crate::fixtures::{case_text, read};

#[test]
fn each_style_says_its_part() {
    let status = read(case_text("steady-red")).status();
    let mut live = LiveFacts::default();
    (live.now, live.cache_expires_at, live.five_hour_quota) = (Some(9), Some(0), Some(42.0));
    let drawn = |style| render(Some(&status), &live, Look { style, ..Look::default() });
    assert_eq!(
        drawn(Style::Line).lines().next(),
        Some("🔴 ▓▓▓▓▓░░░░░ 54% 1/4 · b+39% u3.8 · Δ1.1k L167k/b40k · opus")
    );
    assert_eq!(drawn(Style::Lamp), "🔴 b+39%");
    for part in ["Start afresh", "167k context at $0.08", "at list price", "cache cold", "5h quota 42%"] {
        assert!(drawn(Style::Plain).contains(part), "{part} in {}", drawn(Style::Plain));
    }
}

#[test]
fn early_readings_show_no_premium_and_an_alert_takes_a_second_line() {
    let drawn = |text: String| render(Some(&read(text).status()), &LiveFacts::default(), Look::default());
    assert_eq!(drawn(case_text("just-compacted")), "⚪ measuring… · opus");
    assert!(drawn(case_text("steady-early")).contains("2% -/- · b---%"));
    let alerted = drawn(crate::fixtures::started().calls(70, 1_100).text());
    assert!(alerted.lines().nth(1).unwrap().starts_with("Past the sweet spot"));
}

#[test]
fn every_look_fits_and_lets_no_control_character_through() {
    let mut status = read(case_text("steady-red")).status();
    status.model = Some("模型\x1b[2J\n\u{9b}\x07".to_owned());
    let live = LiveFacts { notice: Some("設定\r\n\x1b]0;title\x07".to_owned()), ..LiveFacts::default() };
    for style in [Style::Line, Style::Plain, Style::Lamp] {
        for (columns, ascii) in (1..140).flat_map(|columns| [(columns, false), (columns, true)]) {
            let drawn =
                render(Some(&status), &live, Look { style, columns: Some(columns), ascii, color: false });
            assert!(drawn.lines().count() <= 2 && (!ascii || drawn.is_ascii()), "{drawn:?}");
            assert!(
                drawn.lines().all(|line| line.width() <= columns && !line.contains(char::is_control)),
                "{drawn:?}"
            );
            assert!(
                columns < "[red] | b+39%".len() || drawn.contains("39%") || style == Style::Plain,
                "{drawn:?}"
            );
        }
    }
    assert!(
        render(Some(&status), &live, Look { color: true, ..Look::default() })
            .contains("\x1b[31mb+39%\x1b[0m")
    );
}

#[test]
fn counts_have_their_thousands_set_apart() {
    use carrycost::base::text::{count, counted};
    assert_eq!([0, 999, 1_000, 19_981, 1_002_030].map(count), ["0", "999", "1,000", "19,981", "1,002,030"]);
    assert_eq!([counted(1, "call"), counted(19_981, "call")], ["1 call", "19,981 calls"]);
}
