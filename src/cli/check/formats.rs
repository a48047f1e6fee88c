//! What `check` found, for people and for CI.

use super::{Checked, Finding, Links, Status};
use crate::analysis::{Expectation, UnfinishedRuns};
use crate::api::{Sheet, markdown_text, visible};
use crate::cli::terminal::line;
use crate::record::count;
use crate::scenario::Percent;
use quick_xml::Writer;
use quick_xml::events::BytesText;
use std::io::{self, Write};

const NO_EXPECTATION: &str = "it has no expectation";

/// A step that failed, as every format tells of it.
struct FailedStep<'a> {
    step: u32,
    /// How often: `broke in 3 of 40 runs`.
    tally: String,
    seed: u64,
    /// What that seed gave.
    text: String,
    links: &'a Links,
}

impl Finding<Expectation> {
    fn failure(&self, runs: u64) -> Option<FailedStep<'_>> {
        let Expectation { step, broken, unreached, needs, held, seed, ref text, .. } = self.found;
        let runs = count(runs, "run");
        let mut tally = match (broken, unreached) {
            (_, 0) => format!("broke in {broken} of {runs}"),
            (0, _) => format!("was not reached in {unreached} of {runs}"),
            _ => format!("broke in {broken} of {runs} and was not reached in {unreached}"),
        };
        if needs < 1.0 {
            tally += &format!(", and must hold in {}", Percent(needs));
        }
        (!held).then_some(FailedStep { step, tally, seed: seed?, text: text.clone(), links: &self.links })
    }
}

impl Finding<UnfinishedRuns> {
    fn failure(&self, runs: u64) -> FailedStep<'_> {
        let halt = &self.found.halt;
        let tally = format!("could not be taken in {} of {}", self.found.runs, count(runs, "run"));
        let text = format!("The run cannot finish: {}.", halt.reason);
        FailedStep { step: halt.step, tally, seed: self.found.seed, text, links: &self.links }
    }
}

impl FailedStep<'_> {
    /// The failing seed with what it gave, and the links.
    fn details(&self) -> Vec<String> {
        let label = if self.links.smallest == Some(false) {
            "smaller (the search stopped early)"
        } else {
            "smallest"
        };
        let mut details = vec![format!("seed {}: {}", self.seed, self.text)];
        details.extend(self.links.link.clone());
        details.extend(self.links.shrunk.iter().map(|link| format!("{label}: {link}")));
        details
    }
}

impl Checked {
    /// Each step that was judged, in order, with its failure if it has one.
    fn steps(&self) -> Vec<(u32, Option<FailedStep<'_>>)> {
        let unfinished = self
            .unfinished
            .iter()
            .map(|it| (it.found.halt.step, Some(it.failure(self.runs))));
        let expectations = self.expectations.iter().map(|it| (it.found.step, it.failure(self.runs)));
        let mut steps: Vec<_> = unfinished.chain(expectations).collect();
        steps.sort_by_key(|(step, _)| *step);
        steps
    }

    fn failures(&self) -> impl Iterator<Item = FailedStep<'_>> {
        self.steps().into_iter().filter_map(|(_, failure)| failure)
    }
}

pub(super) fn text(out: &mut dyn Write, checked: &Checked) -> io::Result<()> {
    let file = &checked.file;
    match checked.result {
        Status::Ok => {
            let expectations = count(checked.expectations.len(), "expectation");
            line(out, &format!("ok      {file}: {expectations} held over {}", count(checked.runs, "run")))?;
        }
        Status::Skipped => line(out, &format!("skipped {file}: {NO_EXPECTATION}"))?,
        Status::Failed | Status::Error => {}
    }
    for failure in checked.failures() {
        line(out, &format!("FAILED  {file}: step {} {}", failure.step, failure.tally))?;
        failure
            .details()
            .iter()
            .try_for_each(|detail| line(out, &format!("        {detail}")))?;
    }
    Ok(())
}

pub(super) fn markdown(out: &mut dyn Write, all: &[Checked]) -> io::Result<()> {
    let rows = all.iter().map(|checked| {
        let result = match checked.result {
            Status::Ok => "ok".into(),
            Status::Failed => format!("{} failed", checked.failures().count()),
            Status::Skipped => format!("skipped: {NO_EXPECTATION}"),
            Status::Error => format!("error: {}", checked.error.as_deref().unwrap_or_default()),
        };
        vec![checked.file.as_str().into(), checked.expectations.len().into(), checked.runs.into(), result.into()]
    });
    writeln!(out, "{}", Sheet::new(["Scenario", "Expectations", "Runs", "Result"], rows).markdown())?;
    for checked in all {
        for FailedStep { step, tally, seed, text, links } in checked.failures() {
            write!(out, "- **{}**, step {step}, {tally}. {}", markdown_text(&checked.file), markdown_text(&text))?;
            if let Some(link) = &links.link {
                write!(out, " [Watch seed {seed}](<{link}>).")?;
            }
            match (&links.shrunk, links.smallest) {
                (Some(link), Some(false)) => write!(out, " [Smaller scenario](<{link}>); the search stopped early.")?,
                (Some(link), _) => write!(out, " [Smallest failing scenario](<{link}>).")?,
                (None, _) => {}
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

pub(super) fn junit(out: &mut dyn Write, all: &[Checked]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
    xml.create_element("testsuites")
        .write_inner_content(|xml| all.iter().try_for_each(|checked| suite(xml, checked)))?;
    writeln!(out)
}

/// One of JUnit's test cases.
struct Case {
    name: String,
    /// Unless it passed: the name of JUnit's element for that, its message and its details.
    fault: Option<(&'static str, String, Vec<String>)>,
}

fn cases(checked: &Checked) -> Vec<Case> {
    let whole_file = |kind, message| vec![Case { name: "scenario".into(), fault: Some((kind, message, Vec::new())) }];
    let of_step = |(step, failure): (u32, Option<FailedStep>)| Case {
        name: format!("step {step}"),
        fault: failure.map(|failure| ("failure", failure.tally.clone(), failure.details())),
    };
    match checked.result {
        Status::Error => whole_file("error", checked.error.clone().unwrap_or_default()),
        Status::Skipped => whole_file("skipped", NO_EXPECTATION.into()),
        Status::Ok | Status::Failed => checked.steps().into_iter().map(of_step).collect(),
    }
}

fn suite<W: Write>(xml: &mut Writer<W>, checked: &Checked) -> io::Result<()> {
    let file = visible(&checked.file);
    let cases = cases(checked);
    let faults = cases.iter().filter_map(|case| case.fault.as_ref());
    let number_of = |wanted| faults.clone().filter(|(kind, ..)| *kind == wanted).count().to_string();
    xml.create_element("testsuite")
        .with_attribute(("name", &*file))
        .with_attribute(("tests", &*cases.len().to_string()))
        .with_attribute(("failures", &*number_of("failure")))
        .with_attribute(("errors", &*number_of("error")))
        .with_attribute(("skipped", &*number_of("skipped")))
        .write_inner_content(|xml| cases.iter().try_for_each(|it| case(xml, &file, it)))
        .map(drop)
}

fn case<W: Write>(xml: &mut Writer<W>, file: &str, case: &Case) -> io::Result<()> {
    let element = xml
        .create_element("testcase")
        .with_attributes([("classname", file), ("name", &case.name)]);
    let Some((kind, message, details)) = &case.fault else {
        return element.write_empty().map(drop);
    };
    let details = details.iter().map(|detail| visible(detail)).collect::<Vec<_>>().join("\n");
    let fault = |xml: &mut Writer<W>| {
        let fault = xml.create_element(*kind).with_attribute(("message", &*visible(message)));
        fault.write_text_content(BytesText::new(&details)).map(drop)
    };
    element.write_inner_content(fault).map(drop)
}
