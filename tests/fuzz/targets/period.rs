//! Each line of any text as a date.

use carrycost::query::{Day, Period, Utc};

pub fn run(text: &str) {
    let today = Day::new(2028, 1, 1).expect("it is a date").plus(text.len() as i64);
    let read = |date: &str| Period::typed(Some(date), Some(date), today);
    for date in text.lines() {
        match read(date) {
            Err(refusal) => assert!(!refusal.to_string().contains(char::is_control), "{refusal:?}"),
            Ok(period) => {
                let span = period.span(&Utc);
                assert!(span.start <= span.end, "{date:?} is {period:?}");
                assert_eq!(read(&format!(" {} ", date.to_ascii_uppercase())).ok(), Some(period));
                // A day as a report prints it can be typed back.
                for day in period.since.into_iter().filter(|&day| Some(day) >= Day::new(1970, 1, 1)) {
                    let again = read(&day.to_string()).expect("it is a date");
                    assert_eq!((again.since, again.until), (Some(day), Some(day)));
                }
            }
        }
    }
}
