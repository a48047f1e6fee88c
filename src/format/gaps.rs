//! Collects what an export leaves unknown and what an importer leaves out, so that the user is told each thing once.

use std::collections::{BTreeMap, BTreeSet};

/// The most names that one sentence lists. The rest are only counted.
const MOST_NAMES: usize = 6;

/// The notes of one import.
#[derive(Default)]
pub struct Gaps {
    /// Each sentence, with the names that replace its `{}`.
    names_by_sentence: BTreeMap<String, BTreeSet<String>>,
}

impl Gaps {
    /// Adds a sentence about the whole export.
    pub fn note(&mut self, sentence: impl Into<String>) {
        self.names_by_sentence.entry(sentence.into()).or_default();
    }

    /// Adds a sentence about one named thing. All the names that share the sentence are listed in place of its `{}`.
    pub fn note_about(&mut self, name: &str, sentence: &str) {
        let names = self.names_by_sentence.entry(sentence.into()).or_default();
        names.insert(name.into());
    }

    /// Notes that an object is left out because it cannot be read. Objects with the same cause share a sentence.
    pub fn note_unreadable(&mut self, name: &str, cause: &str) {
        self.note_about(name, &format!("Left out, as it cannot be read: {{}} ({cause})."));
    }

    /// Returns the finished sentences, in alphabetical order.
    pub fn sentences(&self) -> Vec<String> {
        self.names_by_sentence
            .iter()
            .map(|(sentence, names)| fill_in(sentence, names))
            .collect()
    }
}

fn fill_in(sentence: &str, names: &BTreeSet<String>) -> String {
    let shown: Vec<&str> = names.iter().take(MOST_NAMES).map(String::as_str).collect();
    let mut listed = shown.join(", ");
    if names.len() > MOST_NAMES {
        listed += &format!(" and {} more", names.len() - MOST_NAMES);
    }
    // The sentence becomes a YAML comment. A line break in a name would end the comment and add text to the scenario.
    sentence
        .replacen("{}", &listed, 1)
        .replace(|c: char| c.is_control() || c.is_whitespace(), " ")
}
