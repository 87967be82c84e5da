//! The rules that hold for any file in a team's folder of exports.

use crate::home::Home;

/// The rows add up, a second copy adds nothing, and the audit splits the same sum.
pub fn read_export(ending: &str, bytes: &[u8]) {
    const USAGE: &str = "usage team --by day,person,project,branch,pr,model,session,thread";
    let home = Home::emptied();
    home.write(&format!("team/ann.{ending}"), bytes);
    let Some(once) = home.json(USAGE).filter(|report| report["missing"]["exports"].is_object()) else {
        return;
    };
    let (rows, total) = (once["rows"].as_array().unwrap(), &once["total"]);
    assert_eq!(rows.iter().map(|row| row["calls"].as_u64()).sum::<Option<u64>>(), total["calls"].as_u64());
    assert!(total["pricedCost"].as_f64() >= Some(0.0), "{total}");

    home.write(&format!("team/again.{ending}"), bytes);
    assert_eq!(home.json(USAGE).expect("a copy is read too")["total"], *total);
    // The audit reads further columns, for which it may refuse the file.
    if let Some(audit) = home.json("audit team") {
        assert_eq!(audit["pricedCost"], total["pricedCost"]);
    }
}
