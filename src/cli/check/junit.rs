//! The output of `placeground check` as JUnit XML, which CI services read. A file is a suite, and a step is a case.

use super::results::{CheckedFile, CheckedStep, NO_EXPECTATION, Status};
use crate::api::visible;
use quick_xml::Writer;
use quick_xml::events::BytesText;
use std::io::{self, Write};

// The names of JUnit's elements for a case that did not pass.
const FAILURE: &str = "failure";
const ERROR: &str = "error";
const SKIPPED: &str = "skipped";

struct TestCase {
    name: String,
    /// It is `None` if the case passed.
    fault: Option<Fault>,
}

/// Why a case did not pass.
struct Fault {
    /// [`FAILURE`], [`ERROR`] or [`SKIPPED`].
    element: &'static str,
    message: String,
    details: Vec<String>,
}

pub(super) fn write(out: &mut dyn Write, files: &[CheckedFile]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
    xml.create_element("testsuites").write_inner_content(|xml| {
        for checked in files {
            write_suite(xml, checked)?;
        }
        Ok(())
    })?;
    writeln!(out)
}

fn test_cases(checked: &CheckedFile) -> Vec<TestCase> {
    match checked.result {
        Status::Error => vec![case_of_whole_file(ERROR, checked.error.clone().unwrap_or_default())],
        Status::Skipped => vec![case_of_whole_file(SKIPPED, NO_EXPECTATION.into())],
        Status::Ok | Status::Failed => checked.steps().into_iter().map(case_of_step).collect(),
    }
}

fn case_of_whole_file(element: &'static str, message: String) -> TestCase {
    TestCase {
        name: "scenario".into(),
        fault: Some(Fault { element, message, details: Vec::new() }),
    }
}

fn case_of_step(step: CheckedStep) -> TestCase {
    let fault =
        step.failure
            .map(|failure| Fault { element: FAILURE, details: failure.details(), message: failure.frequency });
    TestCase { name: format!("step {}", step.number), fault }
}

fn write_suite<W: Write>(xml: &mut Writer<W>, checked: &CheckedFile) -> io::Result<()> {
    let file = visible(&checked.file);
    let cases = test_cases(checked);
    let count_of = |element: &str| {
        let faults = cases.iter().filter_map(|case| case.fault.as_ref());
        faults.filter(|fault| fault.element == element).count().to_string()
    };
    xml.create_element("testsuite")
        .with_attribute(("name", &*file))
        .with_attribute(("tests", &*cases.len().to_string()))
        .with_attribute(("failures", &*count_of(FAILURE)))
        .with_attribute(("errors", &*count_of(ERROR)))
        .with_attribute(("skipped", &*count_of(SKIPPED)))
        .write_inner_content(|xml| {
            for case in &cases {
                write_case(xml, &file, case)?;
            }
            Ok(())
        })?;
    Ok(())
}

fn write_case<W: Write>(xml: &mut Writer<W>, file: &str, case: &TestCase) -> io::Result<()> {
    let element = xml
        .create_element("testcase")
        .with_attributes([("classname", file), ("name", &case.name)]);
    match &case.fault {
        Some(fault) => element.write_inner_content(|xml| write_fault(xml, fault))?,
        None => element.write_empty()?,
    };
    Ok(())
}

fn write_fault<W: Write>(xml: &mut Writer<W>, fault: &Fault) -> io::Result<()> {
    let details: Vec<_> = fault.details.iter().map(|detail| visible(detail)).collect();
    xml.create_element(fault.element)
        .with_attribute(("message", &*visible(&fault.message)))
        .write_text_content(BytesText::new(&details.join("\n")))?;
    Ok(())
}
