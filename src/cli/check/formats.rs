//! What `check` found, for people and for CI.

use super::{Checked, Finding};
use crate::api::{Sheet, markdown_text, visible};
use crate::cli::terminal::line;
use crate::record::count;
use quick_xml::Writer;
use quick_xml::events::BytesText;
use std::io::{self, Write};

impl Finding {
    fn tally(&self, runs: u64) -> String {
        let it = &self.expectation;
        let needs = if it.needs < 1.0 {
            format!(", and must hold in {}", crate::scenario::Percent(it.needs))
        } else {
            String::new()
        };
        format!("broke in {} of {}{needs}", it.broken, count(runs, "run"))
    }

    /// The failing seed with what it gave, and the links.
    fn details(&self) -> Vec<String> {
        let seed = self.expectation.seed.map(|seed| format!("seed {seed}: {}", self.expectation.text));
        seed.into_iter()
            .chain(self.link.clone())
            .chain(self.shrunk.iter().map(|link| format!("smallest: {link}")))
            .collect()
    }
}

impl Checked {
    fn failures(&self) -> impl Iterator<Item = &Finding> {
        self.expectations.iter().filter(|finding| !finding.expectation.held)
    }
}

pub(super) fn text(out: &mut dyn Write, checked: &Checked) -> io::Result<()> {
    let Checked { file, runs, expectations, error } = checked;
    if error.is_none() && checked.failures().next().is_none() {
        line(
            out,
            &format!("ok      {file}: {} held over {}", count(expectations.len(), "expectation"), count(*runs, "run")),
        )?;
    }
    for finding in checked.failures() {
        line(out, &format!("FAILED  {file}: step {} {}", finding.expectation.step, finding.tally(*runs)))?;
        finding.details().iter().try_for_each(|detail| line(out, &format!("        {detail}")))?;
    }
    Ok(())
}

pub(super) fn markdown(out: &mut dyn Write, all: &[Checked]) -> io::Result<()> {
    let rows = all.iter().map(|checked| {
        let result = match (&checked.error, checked.failures().count()) {
            (Some(error), _) => format!("error: {error}"),
            (None, 0) => "ok".into(),
            (None, failures) => format!("{failures} failed"),
        };
        vec![checked.file.as_str().into(), checked.expectations.len().into(), checked.runs.into(), result.into()]
    });
    writeln!(out, "{}", Sheet::new(["Scenario", "Expectations", "Runs", "Result"], rows).markdown())?;
    for (checked, finding) in all.iter().flat_map(|checked| checked.failures().map(move |finding| (checked, finding))) {
        let (it, file) = (&finding.expectation, markdown_text(&checked.file));
        write!(out, "- **{file}**, step {}, {}. {}", it.step, finding.tally(checked.runs), markdown_text(&it.text))?;
        let seed = format!("Watch seed {}", it.seed.unwrap_or(0));
        for (label, link) in [(seed.as_str(), &finding.link), ("Smallest failing scenario", &finding.shrunk)] {
            link.iter().try_for_each(|link| write!(out, " [{label}](<{link}>)."))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub(super) fn junit(out: &mut dyn Write, all: &[Checked]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
    xml.create_element("testsuites")
        .write_inner_content(|xml| all.iter().try_for_each(|checked| suite(xml, checked)))?;
    writeln!(out)
}

fn suite<W: Write>(xml: &mut Writer<W>, checked: &Checked) -> io::Result<()> {
    let (file, errors) = (visible(&checked.file), checked.error.iter().len());
    let counts =
        [checked.expectations.len() + errors, checked.failures().count(), errors].map(|count| count.to_string());
    let case = |xml: &mut Writer<W>, name: &str, fault: Option<(&str, String, Vec<String>)>| {
        let case = xml.create_element("testcase").with_attributes([("classname", &*file), ("name", name)]);
        let Some((kind, message, details)) = fault else { return case.write_empty().map(drop) };
        let details = details.iter().map(|detail| visible(detail)).collect::<Vec<_>>().join("\n");
        let fault = |xml: &mut Writer<W>| {
            let fault = xml.create_element(kind).with_attribute(("message", &*visible(&message)));
            fault.write_text_content(BytesText::new(&details)).map(drop)
        };
        case.write_inner_content(fault).map(drop)
    };
    let attributes = [("name", &*file), ("tests", &counts[0]), ("failures", &counts[1]), ("errors", &counts[2])];
    let cases = |xml: &mut Writer<W>| {
        checked.error.iter().try_for_each(|error| case(xml, "scenario", Some(("error", error.clone(), Vec::new()))))?;
        checked.expectations.iter().try_for_each(|finding| {
            let fault =
                (!finding.expectation.held).then(|| ("failure", finding.tally(checked.runs), finding.details()));
            case(xml, &format!("step {}", finding.expectation.step), fault)
        })
    };
    xml.create_element("testsuite").with_attributes(attributes).write_inner_content(cases).map(drop)
}
