//! Each rule of a step report, broken on its own.

use carrycost::ledger::steps::{MAX_REPORT_BYTES, MAX_REPORT_LINES, check, review};

const REPORT: &str = include_str!("../cases/step-report.md");
const DRIFT: &str = "| `drift:external` | — | drift | a.rs | P2 — drift | — | — | — | ab to cd | — |";
const CHAINED: &str =
    "| chained:build | 1 | PASS | — | — | ~unknown | ~unknown | — | usage not observable | 9s |";

#[track_caller]
fn edit(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no {from:?}");
    text.replacen(from, to, 1)
}

/// The errors' codes, then the warnings', each after a `?`.
fn codes(text: &str) -> String {
    let review = review(text);
    assert_eq!(review.check.ok, review.check.errors.is_empty());
    let warnings = review.warnings.iter().map(|warning| format!("?{}", warning.code));
    review.check.errors.into_iter().map(|error| error.code).chain(warnings).collect::<Vec<_>>().join(", ")
}

/// `text` is valid, and each edit gives exactly its codes.
#[track_caller]
fn breaks(text: &str, edits: &[(&str, &str, &str)]) {
    assert_eq!(codes(text), "");
    for (from, to, expected) in edits {
        assert_eq!(codes(&edit(text, from, to)), *expected, "{from:?} to {to:?}");
    }
}

fn with_row(row: &str) -> String {
    edit(REPORT, "~2s |\n", &format!("~2s |\n{row}\n")).replace("4 derived, 4", "5 derived, 5")
}

fn with_finding(text: &str, finding: &str) -> String {
    edit(text, "- P4", &format!("- {finding}\n- P4"))
}

#[test]
fn a_complete_report_has_every_part_once() {
    breaks(
        REPORT,
        &[
            ("@1.2", "@1.1", "protocol_string"),
            ("run_id:", "run:", "missing_field:run_id"),
            ("status: complete", "status: done", "invalid_status"),
            ("### 4. What We Did", "#### Story", "missing_section:4"),
            ("Bought one", "### 4. Again\nBought one", "duplicate_section:4"),
            ("Bought one book.", "⚠ incomplete — not reached", "incomplete_section:4"),
            ("#### Fixed", "", "missing_issues_subheads"),
            ("#### Unresolved", "", "missing_issues_subheads"),
            ("── Dogfood Summary ──", "", "missing_footer, missing_live_path, missing_report_path"),
            ("[Live:", "[", "missing_live_path"),
            ("[Report:", "[", "missing_report_path"),
            ("Tokens: ", "", "missing_footer_tokens"),
        ],
    );
}

#[test]
fn the_summary_agrees_with_the_rows() {
    breaks(
        REPORT,
        &[
            ("**Steps:**", "", "missing_steps_declared"),
            ("4 derived, 4", "3 derived, 3", "ledger_cardinality"),
            ("4 derived", "5 derived", "ledger_cardinality"),
            ("1 | PASS", "1 | UNRESOLVED", "result_mismatch, result_mismatch"),
        ],
    );
    let skipped = with_row("| 5 refund | 0 | N/A | — | — | ~0 | ~0 | — | — | — |");
    breaks(
        &skipped,
        &[
            ("5 derived, 5", "4 derived, 4", "ledger_cardinality"),
            ("~0 | —", "~0 | 0%", "row_share"),
            ("~0 | ~0", "0 | 0", ""),
        ],
    );
}

#[test]
fn rows_keep_the_column_contract() {
    breaks(
        REPORT,
        &[
            ("| Basis |", "| Why |", "?missing_column:Basis"),
            ("| 1 list |", "| |", "missing_step_label"),
            ("1 | PASS", "1 | GREAT", "invalid_outcome"),
            ("1 | PASS", "0 | PASS", "invalid_attempts"),
            ("2 | FIXED", "1 | FIXED", "invalid_attempts"),
            ("2 | FIXED", "3 | FIXED", ""),
            ("2 | FIXED", "4 | FIXED", "retry_budget"),
            ("pay.rs:12 round once", "—", "missing_fix"),
            ("~1100", "1100", "?unlabelled_estimate"),
            ("39%", "41%", "row_share"),
            ("39%", "most", "row_share"),
            ("39%", "—", "?row_share"),
            ("| Outcome |", "| How |", "missing_column:Outcome"),
            ("catalogue", "—", "?missing_basis"),
            (
                "| Fresh Tokens |",
                "| New |",
                "aggregate_total, aggregate_share, aggregate_total, aggregate_share, ?missing_column:Fresh Tokens",
            ),
            (
                "| Cached Tokens |",
                "| Old |",
                "aggregate_total, aggregate_share, aggregate_total, aggregate_share, ?missing_column:Cached Tokens",
            ),
        ],
    );
    breaks(
        &with_row("| 5 mail | 1 | PASS | — | — | ~unknown | ~unknown | — | lost | 1s |"),
        &[
            ("— | lost", "0% | lost", "unknown_row_with_numeric_cache"),
            ("~unknown | —", "~0 | —", "unknown_row_with_numeric_cache"),
            ("~unknown | ~unknown | —", "~100 | ~unknown | 0%", "unknown_row_with_numeric_cache"),
            ("~unknown", "~1.200", "invalid_tokens"),
            ("~unknown", "~1.000", "invalid_tokens"),
            ("~unknown", "~12 files", "invalid_tokens"),
            ("~unknown", "~2 kinds", "invalid_tokens"),
            ("~unknown", "~2 maps", "invalid_tokens"),
            ("~unknown", "~10000000000", "invalid_tokens"),
            ("~unknown", "~99999999999999999999", "invalid_tokens"),
            ("lost", "—", "?missing_basis"),
            ("lost", "a | b", "row_cells"),
            ("~unknown | ~unknown | — | lost", "~100 | ~100 | 50% | a | b", "row_cells"),
            ("lost", "a \\| b", ""),
        ],
    );
}

#[test]
fn the_cost_block_follows_from_the_rows_and_is_labelled() {
    breaks(
        REPORT,
        &[
            ("#### Cost", "", "missing_cost_block"),
            ("**Meter:**", "", "missing_cost_field:Meter"),
            ("~5750 total | ~2050 cached (~36% hit rate)", "plenty", "malformed_cost_line"),
            ("~5750", "~5800", "aggregate_total"),
            ("  ~2050", "  ~2000", "aggregate_total"),
            ("~36%", "~45%", "aggregate_share"),
            ("[~estimate]", "", "?unlabelled_estimate"),
            ("LOW", "HIGH", "?method_confidence"),
            ("n/a", "ccusage, 9000 tokens this session; confidence: MEDIUM", ""),
            ("n/a", "ccusage, 9000 tokens this session; confidence: HIGH", "?meter_confidence"),
            ("n/a", "ccusage, 9000 tokens; confidence: MEDIUM", "?meter_scope"),
        ],
    );
}

#[test]
fn with_nothing_observed_the_totals_are_not_zero() {
    let rows = &REPORT[REPORT.find("| 1 list").unwrap()..REPORT.find("\n### 4.").unwrap()];
    let unknown = "| a | 1 | PASS | — | — | n/a | ~n/a | - | lost | 1s |\n".repeat(3);
    let text = REPORT.replace(rows, &(unknown + "| b | 0 | N/A | — | — | ~0 | ~0 | — | — | — |\n"));
    let text = text.replace("~5750", "n/a").replace("~2050", "n/a").replace("~36%", "n/a");
    let found = check(&text);
    assert_eq!((found.unknown_rows, found.fresh, found.cached, found.share), (3, None, None, None));
    breaks(&text, &[("n/a hit", "~0% hit", "aggregate_share"), ("n/a total", "~0 total", "aggregate_total")]);
}

#[test]
fn zero_totals_are_right_only_when_every_step_was_skipped() {
    let rows = &REPORT[REPORT.find("| 1 list").unwrap()..REPORT.find("\n### 4.").unwrap()];
    let text = REPORT.replace(rows, &"| a | 0 | N/A | — | — | ~0 | ~0 | — | — | — |\n".repeat(4));
    let text = text.replace("~5750", "~0").replace("~2050", "~0").replace("~36%", "n/a");
    let twice = "aggregate_total, aggregate_total";
    breaks(
        &text,
        &[
            ("~0 total", "~100 total", "aggregate_total"),
            ("~0 | ~0", "~unknown | —", twice),
            ("~0 | ~0", "— | ~unknown", twice),
            (
                "~0 | ~0 | —",
                "~100 | ~0 | 0%",
                "aggregate_total, aggregate_share, aggregate_total, aggregate_share",
            ),
        ],
    );
}

#[test]
fn a_drift_row_only_documents() {
    breaks(
        &with_finding(&with_row(DRIFT), "P2 — workspace drift detected"),
        &[
            ("5 derived, 5", "4 derived, 4", ""),
            ("| drift |", "| PASS |", "drift_outcome"),
            ("drift | — | —", "drift | ~100 | ~100", "drift_figures"),
            ("`drift:", "5. `drift:", ""),
            ("a.rs", "—", "drift_evidence"),
            ("P2 — drift", "—", "drift_evidence"),
            ("ab to cd", "—", "drift_evidence"),
            ("P2 — workspace", "P4 — workspace", "missing_drift_finding"),
        ],
    );
}

#[test]
fn an_unobservable_chained_step_is_reported() {
    breaks(
        &with_finding(&with_row(CHAINED), "P3 — chained-step cost not observable"),
        &[
            ("usage not observable", "a guess", "?chained_basis"),
            ("P3 — chained-step cost not observable", "none", "missing_chained_finding"),
        ],
    );
    assert_eq!(codes(&edit(REPORT, "| 4 ship", "| chained:ship")), "", "one that was observed is no finding");
}

#[test]
fn only_a_fast_run_may_write_in_a_batch() {
    let note =
        "Ledger write mode: batch-finalize (fast-run exemption, total wall-clock < 3 min)\n\n#### Cost";
    let batched = edit(REPORT, "#### Cost", note);
    breaks(
        &batched,
        &[
            ("09:02:00", "09:02:59", ""),
            ("09:02:00", "09:03:00", "missing_batch_finding"),
            ("fast-run exemption, ", "", "?batch_note"),
        ],
    );
    breaks(&with_finding(&batched, "P3 — rows were batch-written"), &[("09:02:00", "09:03:00", "")]);
    let untimed = edit(&batched, "finished_at", "ended");
    breaks(&untimed, &[("~1m", "~5m", "missing_batch_finding")]);
    // A chained leg runs inside its driver's time.
    breaks(&edit(&untimed, "| 2 add", "| chained:add"), &[("~1m", "~5m", "")]);
    breaks(&edit(REPORT, "#### Cost", "Ledger write mode: live\n#### Cost"), &[("09:02:00", "09:30:00", "")]);
}

#[test]
fn findings_claim_no_more_than_was_observed() {
    let guess =
        "P3 — the reuse share is low; hypothesis: files are re-read,\n  confirm with a meter [unverifiable]";
    breaks(
        &with_finding(REPORT, guess),
        &[
            ("[unverifiable]", "[feasible]", "?unlabelled_hypothesis"),
            ("hypothesis:", "because", "?unlabelled_hypothesis"),
            ("confirm with a meter", "", "?unlabelled_hypothesis"),
        ],
    );
    for no_claim in ["P4 — the disk is low", "P4 — the reuse share is steady", "P4 — the list is 2x faster"]
    {
        assert_eq!(codes(&with_finding(REPORT, no_claim)), "");
    }
    let measured = edit(REPORT, "n/a", "ccusage session; confidence: MEDIUM");
    assert_eq!(codes(&with_finding(&measured, "P3 — the reuse share is low")), "");
    breaks(
        &with_finding(REPORT, "P3 — the pipeline left a non-terminal run row; run id r7; owner: queue"),
        &[
            ("; run id r7", "", "?pipeline_provenance"),
            ("; owner: queue", "", "?pipeline_provenance"),
            ("left a non-terminal run row", "is 30% faster", "?performance_claim"),
        ],
    );
}

#[test]
fn an_unfinished_report_is_checked_for_what_it_has() {
    for status in ["status: running", "status: aborted"] {
        let text = edit(REPORT, "status: complete", status).replace("4 derived", "9 derived");
        breaks(&text[..text.find("### 4.").unwrap()], &[("39%", "50%", "row_share")]);
    }
    breaks(
        &edit(REPORT, "status: complete", "status: running"),
        &[("| Step |", "| Part |", "missing_ledger")],
    );
    let totals = "~5750 total | ~2050 cached (~36% hit rate)";
    breaks(
        &edit(REPORT, "status: complete", "status: aborted"),
        &[
            ("~36%", "~45%", "aggregate_share"),
            ("**Steps:**", "", ""),
            (totals, "not summed", ""),
            (totals, "~5750 total", "aggregate_total, aggregate_share"),
            (totals, "~2050 cached", "aggregate_total, aggregate_share"),
            (totals, "~36% hit rate", "aggregate_total"),
        ],
    );
}

#[test]
fn a_report_past_the_limit_is_refused() {
    assert_eq!(codes(&(REPORT.to_owned() + &" ".repeat(MAX_REPORT_BYTES))), "too_large");
    for end in ["\n", "\r"] {
        assert_eq!(codes(&(REPORT.to_owned() + &end.repeat(MAX_REPORT_LINES + 1))), "too_large");
    }
}

#[test]
fn a_share_one_point_off_is_a_warning() {
    let shares = [("39%", "38%", "?row_share"), ("39%", "40%", "?row_share"), ("39%", "37%", "row_share")];
    breaks(REPORT, &shares);
    breaks(REPORT, &[("~36%", "~35%", "?aggregate_share"), ("~36%", "~34%", "aggregate_share")]);
    let running = edit(REPORT, "status: complete", "status: running");
    breaks(&running, &[("~600 | ~400 | 40%", "~200 | ~400 | 66%", "?row_share")]);
}

#[test]
fn a_table_of_seven_columns_is_valid() {
    let table = &REPORT[REPORT.find("| Step |").unwrap()..REPORT.find("\n### 4.").unwrap()];
    let short = "| Step | Outcome | Evidence | Fix Applied | Finding | Fresh | Cached |\n|-|-|-|-|-|-|-|\n\
        | list | PASS | log | none | none | ~600 | ~400 |\n| add | PASS | log | none | none | ~1600 | ~1050 |\n\
        | pay | FIXED | log | pay.rs:12 | none | ~1500 | ~600 |\n| ship | PASS | log | none | none | ~unknown | ~unknown |\n";
    assert_eq!(
        codes(&REPORT.replace(table, short)),
        "?missing_column:Attempts, ?missing_column:Cache %, ?missing_column:Basis, ?missing_column:Wall-clock"
    );
}

#[test]
fn no_percentage_of_the_cost_is_below_0_or_above_100() {
    let metered = edit(REPORT, "n/a", "ccusage session, 90% cache hit; confidence: MEDIUM");
    for possible in ["0%", "100%", "100.0%", "99,5%", "30-40%", ".500%", "n/a%", "- 5%", "-0%"] {
        assert_eq!(codes(&edit(&metered, "90%", possible)), "", "{possible}");
    }
    let huge = "9".repeat(20);
    for (written, found) in [
        ("140%", "140"),
        ("**~140 %**", "140"),
        ("140 percent", "140"),
        ("100.4%", "100.4"),
        ("1,400%", "1,400"),
        ("90-140%", "140"),
        ("-5%", "-5"),
        ("(−5%)", "−5"),
        (&format!("{huge}%"), &huge),
    ] {
        assert_eq!(codes(&edit(&metered, "90%", written)), format!("impossible_percentage:{found}%"));
    }
    let impossible = "impossible_percentage:140%";
    breaks(
        &edit(REPORT, "status: complete", "status: running"),
        &[
            ("n/a", "n/a\n  but 140% by eye", impossible),
            ("LOW", "LOW, 140% sure", impossible),
            ("~36%", "~140%", impossible),
            ("  ~2050 cached (~36%", " ~2050 cached (~140%", impossible),
            ("39%", "140", "impossible_percentage:140%, row_share"),
            ("~600 | ~400 | 40%", "~0 | ~400 | 101%", "impossible_percentage:101%, ?row_share"),
            ("~600 | ~400 | 40%", "~unknown | ~unknown | -5%", "impossible_percentage:-5%"),
            ("shows no total", "shows 140% cache hit", ""),
            ("1 list", "zoom to 140%", ""),
        ],
    );
}

#[test]
fn a_rule_broken_on_every_row_is_counted_and_hides_no_other() {
    let found = review(&edit(&with_row(&"| x |\n".repeat(250)), "39%", "9%"));
    let listed = Vec::from_iter(found.check.errors.iter().filter(|error| error.code == "row_cells"));
    assert_eq!((listed.len(), found.error_count, found.check.rows), (100, 252, 254));
    assert!(listed[99].message.ends_with("(and 150 more like this, not listed)"));
    assert_eq!(found.check.errors.last().unwrap().code, "ledger_cardinality");
}
