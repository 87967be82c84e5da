//! Writing the work ledger's rows, and reading a title.

use carrycost::ledger::work::{EventFile, Line, Spawn, Store, TaskId, TimeBudget, Title, board, field};
use proptest::prelude::*;

fn id(text: &str) -> TaskId {
    TaskId::new(text).unwrap()
}

fn spawn(title: &str) -> String {
    let spawn = Spawn {
        harness: "claude",
        model: "opus",
        kind: "ship",
        is_captured: true,
        title: &Title::read(&[title]),
    };
    spawn.row(1_790_000_000_999, &id("t1")).text()
}

#[test]
fn a_spawn_row_has_every_field() {
    assert_eq!(
        spawn("Fix the cart (rating: 2)"),
        "v1 ts=1790000000 id=t1 row=spawn harness=claude model=opus kind=ship parent=- capture=supported \
         rating=2 rater=- blind=- rated_at=- rating_read=ok\n"
    );
    let row =
        spawn("(parent: shop) Fix it (rating: 3 by=R blind=yes at=2026-09-21T10:00:00+02:00) (kind: ship)");
    assert!(row.contains(
        " parent=shop capture=supported rating=3 rater=R blind=yes rated_at=2026-09-21T10:00:00+02:00 "
    ));
    assert!(spawn("Fix the cart").ends_with(" rating=none rater=- blind=- rated_at=- rating_read=ok\n"));
}

#[test]
fn a_value_keeps_to_its_characters_and_length() {
    let line =
        Line::row(-5, &id("t1"), "turn").with("a", "").with("b", "x y\nv1 ts=é").with("c", &"é".repeat(300));
    assert_eq!(line.text(), format!("v1 ts=0 id=t1 row=turn a=- b=x_y_v1_ts__ c={}\n", "_".repeat(200)));
}

#[test]
fn an_id_names_no_other_path() {
    for bad in [
        "",
        "-",
        ".",
        "..",
        ".errors",
        "../t1",
        "a/b",
        "a\\b",
        "c:t1",
        "t 1",
        "t1\n",
        "tâche",
        &"t".repeat(201),
    ] {
        assert!(TaskId::new(bad).unwrap_err().to_string().starts_with("expected a task id"), "{bad}");
    }
    assert_eq!(TaskId::like("feat/Cart #12"), Some(id("feat-Cart-12")));
    assert_eq!(TaskId::like("../../etc/passwd"), Some(id("etc-passwd")));
    assert_eq!(TaskId::like("修正"), None);
}

#[test]
fn a_title_is_read_as_people_type_it() {
    let clean = Title::read(&["(rating: 2.5 by=R blind=yes) (parent: feat-cart)"]);
    assert_eq!((clean.rating.as_deref(), &clean.parent), (Some("2.5"), &Some(id("feat-cart"))));
    assert_eq!((clean.rater.as_deref(), clean.blind.as_deref()), (Some("R"), Some("yes")));
    for typed in [
        "\u{feff}Fix it (Rating:2.5 BY=R Blind=yes)\r\n\r\n(PARENT:feat-cart)\r\n",
        "( rating : 2.5, by = R; blind: yes ) ( parent : feat/cart )",
        "(rating=2,5 blind=yes by=\"R\")(parent=`feat-cart`)",
        "(rating 2.5/5 by=R\nblind=yes) (parent:\u{a0}#feat-cart)",
        "cart(rating: 2.5 points by=“R” blind=yes) (parent: feat-cart): go",
        "（rating：2.5，by=R，blind=yes）（parent：feat-cart）",
        "(see the notes (rating: 2.5, by=R, blind=yes, parent: feat-cart))",
        "(parent: feat-cart, rating: 2.5, by=R, blind=yes)",
        "(rating: hard) (rating: 2.5 by=R blind=yes) (rating: 9 at=later) (parent: feat-cart) (parent: other)",
    ] {
        assert_eq!(Title::read(&[typed]), clean, "{typed}");
    }
}

#[test]
fn prose_and_code_name_nothing() {
    for text in [
        "rating: 3",
        "(rating: 3",
        "(operating: 3) (ratings: 3) (rating systems are odd)",
        "fn draw(parent: Node) and (parent: Node) => {}",
        "(parent: the one above) (parent: none) (parent: -) (parent:)",
        "Why does Review(rating=5) fail? And review(rating=5), or Review(rating: 5)?",
        "shop.rate(rating: 5), set_stars(rating: 5), rate(rating: 5); Vec<Star>(rating: 5)",
        "SELECT * FROM reviews WHERE (rating = 5); if (rating == 5) go(); (rating: 5) => 1",
        "Call `rate(rating: 5)` or `new Review (rating: 5, budget: 30m)`",
        "See:\n```swift\nlet pair = (rating: 5, parent: node)\nlet plan = (budget: 30m)\n```\nand fix it",
        "Plan(budget=30m) plan(budget: limit) (budget cuts are coming)",
    ] {
        assert_eq!((Title::read(&[text]), TimeBudget::read(&[text])), (Title::default(), None), "{text}");
    }
}

#[test]
fn a_rating_beside_code_still_counts() {
    for text in [
        "Fix Review(rating=5) (RATING: 2)",
        "Fix it `(rating: 2)`",
        "Don`t wait (rating: ~2)",
        "Fix `a` (rating: 2) and `b`",
        "```\n(rating: 5)\n```\n(rating: 2)\n{\"a\": 1}",
        "An open ``` fence.(rating: 2)",
        "(budget: 30m, rating: 2)",
    ] {
        assert_eq!(Title::read(&[text]).rating.as_deref(), Some("2"), "{text}");
    }
}

#[test]
fn a_budget_is_read_as_people_type_it() {
    let half_an_hour =
        ["30m", "30 min", "30MIN", "30 Minutes.", "~30 mins", "about 30m", "0.5h", "0:30", "1800s"];
    let ninety = [
        "1h30m",
        "1H30M",
        "1h30",
        "1 h 30 min",
        "1.5h",
        "1,5 h",
        "1.5 HOURS",
        "1 hour and 30 minutes",
        "1:30",
    ];
    for (values, minutes) in
        [(&half_an_hour[..], 30.0), (&ninety, 90.0), (&["2h00", "\"2\u{a0}hrs\""], 120.0)]
    {
        for value in values {
            for text in [
                format!("Fix it (budget: {value})"),
                format!("( BUDGET = {value} )"),
                format!("(budget: $5) （budget：{value}）"),
                format!("(rating: 2, budget: {value}, by=R)"),
            ] {
                assert_eq!(TimeBudget::read(&[&text]), Some(TimeBudget::Minutes(minutes)), "{text}");
            }
        }
    }
    assert_eq!(TimeBudget::read(&["(budget 45m)"]), Some(TimeBudget::Minutes(45.0)));
}

#[test]
fn a_budget_in_money_is_not_the_ledgers_and_any_other_is_marked() {
    let read = |value| TimeBudget::read(&[&format!("(budget: {value})")]);
    for money in ["$5", "5", "2,50 USD", "US$ 2.50", "5 dollars", "€5", "$5m"] {
        assert_eq!(read(money), None, "{money}");
    }
    for unclear in ["soon", "0m", "-5m", "2 days", "1-2h", "30m 1h", "2M tokens", "1.2.3h", "99999999999999h"]
    {
        assert_eq!(read(unclear), Some(TimeBudget::Unreadable), "{unclear}");
    }
}

#[test]
fn a_rating_that_is_no_number_is_marked_and_never_zero() {
    for rating in ["hard", "0", "-1", "2-3", "1e400", "NaN", "1.2.3"] {
        let row = spawn(&format!("(rating: {rating} by=R)"));
        assert!(row.ends_with(" rating=none rater=- blind=- rated_at=- rating_read=invalid\n"), "{row}");
    }
}

#[test]
fn the_first_text_with_a_field_gives_it() {
    let title = Title::read(&["", "(rating: 1)", "(rating: 1 by=R) (parent: epic)"]);
    assert_eq!((title.rating.as_deref(), title.rater, title.parent), (Some("1"), None, Some(id("epic"))));
}

proptest! {
    #[test]
    fn any_title_gives_one_row_that_reads_back(title in r"(\(rating: |\(parent: |by=|[0-9.,() \n=（）]|\PC){0,40}") {
        let text = spawn(&title);
        prop_assert_eq!((text.lines().count(), text.split(' ').count()), (1, 14));
        let board = board(&Store { files: vec![EventFile { lane: "@primary", text: &text }], ..Store::default() }, 0);
        prop_assert_eq!(board.skipped_lines, 0);
        prop_assert_eq!(board.cards[0].rating, field(&text, "rating").unwrap().parse().ok());
    }
}
