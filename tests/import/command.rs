//! The command line and the page's request.

use super::*;
use placeground::api::{Reply, Request, Server};
use std::process::{Command, Output};

fn placeground_import(arguments: &[&str], stdin: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_placeground"));
    let stdin = fs::File::open(format!("{FOLDER}/{stdin}")).unwrap();
    command.arg("import").args(arguments).current_dir(FOLDER).stdin(stdin).output().unwrap()
}

#[test]
fn a_folder_gives_what_the_page_gets() {
    let Reply::Imported(imported) = Server::default().answer(Request::Import { files: files(&[""]) }) else { panic!() };
    let output = placeground_import(&["."], "api-jobs.json");
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    assert_eq!(String::from_utf8(output.stdout).unwrap(), imported.text);
}

#[test]
fn what_is_unknown_goes_to_standard_error() {
    let output = placeground_import(&["-", "api-allocations.json"], "api-nodes.json");
    assert!(output.status.success());
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("warning: Meta and attributes are unknown"));
}

#[test]
fn bad_input_ends_with_status_two() {
    for file in ["missing.json", "api-jobs.json", "../command.rs"] {
        let output = placeground_import(&[file], "api-jobs.json");
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b""[..]), "{file}");
    }
}
