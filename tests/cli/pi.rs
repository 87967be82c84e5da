//! The extension that `install` gives Pi.

use std::fs;

use crate::sandbox::{Sandbox, assert_has};

const EXTENSION: &str = ".pi/agent/extensions/carrycost.ts";

#[test]
fn the_extension_is_installed_once_keeps_its_style_and_goes() {
    let sandbox = Sandbox::new();
    let (file, settings) = (sandbox.home.join(EXTENSION), sandbox.home.join(".pi/agent/settings.json"));
    fs::create_dir_all(settings.parent().unwrap()).unwrap();
    assert_has(&sandbox.command(&["doctor"]).outcome().stdout, "not installed");
    sandbox.ok(&["install", "--yes", "--style", "lamp"]);
    let text = fs::read_to_string(&file).unwrap();
    assert_has(&text, env!("CARGO_BIN_EXE_carrycost"));
    assert_has(&text, "--style=lamp");
    assert_has(&sandbox.ok(&["install"]), "nothing to change");
    let findings = sandbox.ok(&["doctor"]);
    for part in ["Pi extension", "prepare_handoff", "/skill:carrycost-load"] {
        assert_has(&findings, part);
    }
    sandbox.ok(&["uninstall", "--yes"]);
    assert!(!file.exists() && !settings.exists());
}

#[test]
fn another_extension_of_that_name_stays() {
    let sandbox = Sandbox::new();
    let file = sandbox.write(sandbox.home.join(EXTENSION), "export default () => {};\n");
    assert_has(&sandbox.command(&["install", "--yes"]).refused(), "is another extension");
    assert_has(&sandbox.ok(&["uninstall", "--yes"]), "nothing to change");
    assert_eq!(fs::read_to_string(file).unwrap(), "export default () => {};\n");
}
