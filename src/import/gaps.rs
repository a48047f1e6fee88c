//! What an export leaves unknown, gathered so that each thing is said once.

use std::collections::{BTreeMap, BTreeSet};

const NAMED: usize = 6;
const COMMENT_WIDTH: usize = 110;

/// Each sentence, with the names that take the place of its `{}`.
#[derive(Default)]
pub struct Gaps(BTreeMap<String, BTreeSet<String>>);

impl Gaps {
    pub fn say(&mut self, sentence: impl Into<String>) {
        self.0.entry(sentence.into()).or_default();
    }

    pub fn about(&mut self, name: &str, sentence: &str) {
        self.0.entry(sentence.into()).or_default().insert(name.into());
    }

    /// Says that one object is left out, and why. Those with the same cause share a sentence.
    pub fn unreadable(&mut self, name: &str, cause: &str) {
        self.about(name, &format!("Left out, as it cannot be read: {{}} ({cause})."));
    }

    pub fn sentences(&self) -> Vec<String> {
        let said = self.0.iter().map(|(sentence, names)| {
            let mut listed = names.iter().take(NAMED).cloned().collect::<Vec<_>>().join(", ");
            if names.len() > NAMED {
                listed += &format!(" and {} more", names.len() - NAMED);
            }
            sentence
                .replacen("{}", &listed, 1)
                .replace(|c: char| c.is_control() || c.is_whitespace(), " ")
        });
        said.collect()
    }
}

/// The sentences as YAML comments.
pub fn comments(sentences: &[String]) -> String {
    let mut text = String::new();
    for sentence in sentences {
        let mut line = String::from("# -");
        for word in sentence.split(' ') {
            if line.len() + word.len() >= COMMENT_WIDTH {
                text += &(std::mem::replace(&mut line, "#  ".into()) + "\n");
            }
            line = format!("{line} {word}");
        }
        text += &(line + "\n");
    }
    if text.is_empty() {
        text
    } else {
        format!("# Unknown, or left out:\n{text}")
    }
}
