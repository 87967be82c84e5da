//! Dates as people type them, and where a day begins.

use carrycost::query::{Day, Period, Zone};

/// Today is Tuesday, 31 March 2026.
fn read(text: &str) -> Result<String, String> {
    let period = Period::typed(Some(text), Some(text), Day::new(2026, 3, 31).unwrap());
    let days = period.map_err(|error| error.to_string()).map(|period| [period.since, period.until])?;
    let mut days = Vec::from_iter(days.iter().flatten().map(Day::to_string));
    days.dedup();
    Ok(days.join(" "))
}

#[test]
fn each_spelling_names_its_days() {
    for (spellings, days) in [
        ("2026-07-01|2026/7/1|20260701| 1 July 2026 |Jul 1st, 2026|01-JUL-2026", "2026-07-01"),
        ("25.12.2025|12/25/2025|dec 25|25/12", "2025-12-25"),
        ("3/3/2026", "2026-03-03"),
        ("Mon 02/03/2026", "2026-03-02"),
        ("2026-02|2/2026|February 2026|feb|last month|last-month", "2026-02-01 2026-02-28"),
        ("2025|last year", "2025-01-01 2025-12-31"),
        ("Today|1d|tuesday", "2026-03-31"),
        ("yesterday|mon|1 day ago", "2026-03-30"),
        ("7d|7 days|last 7 days|1w|wednesday", "2026-03-25"),
        ("1mo", "2026-03-01"),
        ("this week", "2026-03-30 2026-04-05"),
        ("all|All time", ""),
        ("Wed, 1 Jul 2026|Wednesday, July 1, 2026|the 1st of July 2026", "2026-07-01"),
        ("2026–07–01|2026年7月1日|\"2026-07-01\"", "2026-07-01"),
        ("last tuesday|a week ago|one week ago|1 wk ago", "2026-03-24"),
        ("past week|past 7 days|-7d", "2026-03-25"),
        ("last monday|this monday", "2026-03-30"),
        ("1yr|past year", "2025-04-01"),
        ("mtd|current month", "2026-03-01 2026-03-31"),
        ("previous month", "2026-02-01 2026-02-28"),
        ("ytd", "2026-01-01 2026-12-31"),
        ("Q3|Q3 2025|2025-Q3", "2025-07-01 2025-09-30"),
        ("q1|this quarter", "2026-01-01 2026-03-31"),
        ("last quarter", "2025-10-01 2025-12-31"),
    ] {
        spellings.split('|').for_each(|text| assert_eq!(read(text).as_deref(), Ok(days), "{text}"));
    }
}

#[test]
fn a_period_is_all_the_days_that_it_names() {
    let today = Day::new(2027, 1, 1).unwrap();
    let days = |text| {
        let period = Period::asked(Some(text), None, None, today).ok()?;
        Some(
            [period.since, period.until]
                .map(|day| day.map_or("open".to_owned(), |day| day.to_string()))
                .join(" "),
        )
    };
    for (spellings, wanted) in [
        (
            "last week|Last-Week|2026-W52|2026w52|W52|week 52|KW 52 2026|week of 23 Dec|1 week ago",
            "2026-12-21 2026-12-27",
        ),
        ("this week|2026-W53|week 53", "2026-12-28 2027-01-03"),
        ("2026-W01|week 1", "2025-12-29 2026-01-04"),
        ("last month|2026-12|December|dec|last december|a month ago", "2026-12-01 2026-12-31"),
        ("last january", "2026-01-01 2026-01-31"),
        ("yesterday|2026-12-31|1 day ago", "2026-12-31 2026-12-31"),
        ("7d|last 7 days|past week", "2026-12-26 open"),
        ("all", "open open"),
    ] {
        spellings.split('|').for_each(|text| assert_eq!(days(text).as_deref(), Some(wanted), "{text}"));
    }
    assert_eq!(["2025-W53", "2026-W00", "week of december", ""].map(days), [None, None, None, None]);
    assert!(Period::asked(Some("today"), Some("7d"), None, today).is_err());
}

#[test]
fn a_date_with_two_readings_is_refused_with_both() {
    for (text, readings) in [
        ("01/07/2026", "2026-01-07 or 2026-07-01"),
        ("1.2.", "2026-01-02 or 2026-02-01"),
        ("26-07-01", "2001-07-26 or 2026-07-01"),
    ] {
        assert!(read(text).unwrap_err().contains(readings), "{text}: {:?}", read(text));
    }
}

#[test]
fn hours_and_a_wrong_weekday_are_named_as_the_cause() {
    for (text, cause) in [
        ("2026-07-01T10:00:00Z", "whole days"),
        ("2026-07-01 10:30", "whole days"),
        ("last 24 hours", "whole days"),
        ("Monday, 1 July 2026", "that weekday"),
    ] {
        assert!(read(text).unwrap_err().contains(cause), "{text}: {:?}", read(text));
    }
}

#[test]
fn anything_else_is_refused_with_the_spellings_that_work() {
    for text in
        ["", "2026-02-30", "2026-13", "7", "3m", "0d", "99999999999d", "soon", "２０２６", "é2345678", "Q5"]
    {
        assert!(
            read(text).is_err_and(|error| error.contains("2026-07-01, 2026-07")),
            "{text}: {:?}",
            read(text)
        );
    }
}

#[test]
fn a_day_whose_midnight_is_skipped_starts_at_one() {
    /// Santiago's clocks went from 24:00 to 1:00 at 2026-09-06T04:00Z.
    const CHANGE: i64 = 1_788_667_200_000;
    struct Santiago;
    impl Zone for Santiago {
        fn offset_at(&self, at: i64) -> i32 {
            3_600 * if at < CHANGE { -4 } else { -3 }
        }
    }
    let day = Day::new(2026, 9, 6);
    assert_eq!(Period::new(day, day).span(&Santiago), CHANGE..CHANGE + 23 * 3_600_000);
}
