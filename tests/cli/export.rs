//! `carrycost usage export`. Real engines read its files in `www/tests/teams`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use parquet::file::reader::{FileReader, SerializedFileReader};
use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};
use crate::support::Script;

const TRANSCRIPT: &str = ".claude/projects/shop/s1.jsonl";
const CHANGING: [&str; 2] = ["schema_version", "exported_at"];

/// One call with a price and one without, under names that a spreadsheet would run.
fn with_two_calls() -> Sandbox {
    let (sandbox, mut script) = (Sandbox::new(), Script::in_folder("/srv/@shop"));
    script
        .row(json!({"type": "user", "gitBranch": "-2+3", "message": {"role": "user", "content": "Go."}}))
        .call(40_000);
    script.row(json!({"type": "custom-title", "customTitle": "=Secret plan"}));
    script.model = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/abc".to_owned();
    sandbox.write(sandbox.home.join(TRANSCRIPT), script.call(1_000).text());
    sandbox
}

/// The rows of a CSV with no comma in any cell, less the version and the time of the export.
fn csv_rows(text: &str) -> Vec<BTreeMap<String, String>> {
    let names = text.lines().next().unwrap().split(',');
    let row = |line: &str| {
        let cells = names.clone().zip(line.split(',')).filter(|(name, _)| !CHANGING.contains(name));
        cells.map(|(name, cell)| (name.to_owned(), cell.to_owned())).collect()
    };
    text.lines().skip(1).map(row).collect()
}

fn exported(sandbox: &Sandbox, flags: &[&str]) -> String {
    sandbox.ok(&[&["usage", "export", "out.csv"], flags].concat());
    fs::read_to_string(sandbox.project.join("out.csv")).unwrap()
}

fn parquet_rows(path: &Path) -> Vec<Vec<(String, parquet::record::Field)>> {
    let rows = SerializedFileReader::new(File::open(path).unwrap()).unwrap().into_iter();
    let timeless = |mut row: Vec<(String, _)>| {
        row.retain(|(name, _)| !CHANGING.contains(&&**name));
        row
    };
    rows.map(|row| timeless(row.unwrap().into_columns())).collect()
}

#[test]
fn every_column_and_id_of_each_version_is_written_as_it_was() {
    is_written_as_in("tests/formats/2/export");
    is_written_as_in("tests/formats/5/export");
}

fn is_written_as_in(folder: &str) {
    let (sandbox, samples) = (with_two_calls(), Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let flags = ["--label", "ann", "--titles"];
    let (now, then) = (
        csv_rows(&exported(&sandbox, &flags)),
        csv_rows(&fs::read_to_string(samples.join("calls.csv")).unwrap()),
    );
    assert_eq!((now.len(), then.len()), (2, 2));
    for (now, then) in now.iter().zip(&then) {
        then.iter().for_each(|(name, cell)| assert_eq!(&now[name], cell, "{name}"));
    }
    sandbox.ok(&[&["usage", "export", "Out.PARQUET"], &flags[..]].concat());
    let (now, then) =
        (parquet_rows(&sandbox.project.join("Out.PARQUET")), parquet_rows(&samples.join("calls.parquet")));
    assert_eq!((now.len(), then.len()), (2, 2));
    now.iter().zip(&then).for_each(|(now, then)| assert_eq!(now[..then.len()], *then));
    let docs = include_str!("../../docs/reference/teams.md");
    now[0].iter().for_each(|(name, _)| assert_has(docs, &format!("`{name}`")));
}

#[test]
fn titles_are_left_out_unless_asked_for_and_no_cell_starts_a_formula() {
    let sandbox = with_two_calls();
    assert!(!exported(&sandbox, &[]).contains("Secret"));
    let rows = csv_rows(&exported(&sandbox, &["--titles", "--label", "+ann"]));
    let cells = ["label", "project", "branch", "title", "cost_usd"].map(|name| &rows[0][name]);
    assert_eq!(cells, ["'+ann", "'@shop", "'-2+3", "'=Secret plan", "0.252500000"]);
    assert_eq!(rows[1]["cost_usd"], "", "unknown is not zero");
}

#[test]
fn redaction_keeps_the_ids_and_the_figures() {
    let sandbox = with_two_calls();
    let (whole, redacted) = (exported(&sandbox, &[]), exported(&sandbox, &["--redact"]));
    for private in ["shop", "srv", "-2+3", "s1", "123456789012"] {
        assert!(whole.contains(private) && !redacted.contains(private), "{private}");
    }
    let figures = |text: &str| {
        Vec::from_iter(
            csv_rows(text)
                .iter()
                .map(|row| ["id", "cost_usd", "output_tokens"].map(|name| row[name].clone())),
        )
    };
    assert_eq!(figures(&whole), figures(&redacted));
}

#[test]
fn it_outlives_the_transcripts_and_takes_the_filters_of_usage() {
    let sandbox = with_two_calls();
    let before = csv_rows(&exported(&sandbox, &[]));
    fs::remove_file(sandbox.home.join(TRANSCRIPT)).unwrap();
    assert_eq!(csv_rows(&exported(&sandbox, &[])), before);
    assert_eq!(csv_rows(&exported(&sandbox, &["--tz", "-11:00"]))[0]["day"], "2026-11-30");
    for filter in [["--agent", "codex"], ["--since", "2026-12-02"], ["--project", "another"]] {
        assert_eq!(exported(&sandbox, &filter).lines().count(), 1);
    }
}

#[test]
fn more_calls_than_one_row_group_holds_are_all_written() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(TRANSCRIPT), sandbox.script().calls(33_000, 1).text());
    assert_has(&sandbox.ok(&["usage", "export", "out.parquet"]), "Wrote 33,000 calls");
    let file = SerializedFileReader::new(File::open(sandbox.project.join("out.parquet")).unwrap()).unwrap();
    assert_eq!(
        Vec::from_iter(file.metadata().row_groups().iter().map(|group| group.num_rows())),
        [32_768, 232]
    );
}

#[test]
fn a_write_that_fails_leaves_the_earlier_file_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(TRANSCRIPT), sandbox.script().hours_ago(240).calls(5_000, 1).text());
    sandbox.ok(&["usage"]);
    fs::create_dir(sandbox.project.join("team")).unwrap();
    for name in ["team/out.csv", "team/out.parquet"] {
        sandbox.ok(&["usage", "export", name, "--agent", "codex"]);
        let earlier = fs::read(sandbox.project.join(name)).unwrap();
        let refusal =
            sandbox.command(&["usage", "export", name]).under("trap '' XFSZ; ulimit -f 64").refused();
        assert_has(&refusal, &format!("cannot write {name}"));
        assert_eq!(fs::read(sandbox.project.join(name)).unwrap(), earlier);
    }
    assert_eq!(fs::read_dir(sandbox.project.join("team")).unwrap().count(), 2);
}

#[test]
fn a_bad_target_is_refused_before_anything_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("folder.csv/file", "");
    for (name, cause) in [
        ("out.xlsx", ".parquet or .csv"),
        ("absent/out.csv", "no such folder"),
        ("folder.csv", "not a regular file"),
    ] {
        assert_has(&sandbox.command(&["usage", "export", name]).refused(), cause);
    }
    assert!(!sandbox.home.join(".local").exists());
}
