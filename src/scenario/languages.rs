//! The text formats that the systems have registered.
//!
//! The list is worked out at compile time. Code that only reads and writes scenarios, as the page does, therefore
//! never refers to `systems::ALL` at run time, and does not link the readers and plugins that it points to.

use crate::format::Language;
use crate::problem::Problem;
use crate::systems;

/// Every registered language, in the order of the systems. A printed `submit` has its keys in this order.
pub(crate) const LANGUAGES: [&Language; count_languages()] = collect_languages();

/// Returns the language whose texts a `submit` holds under `key`.
pub fn language(key: &str) -> Result<&'static Language, Problem> {
    let found = LANGUAGES.into_iter().find(|language| language.key == key);
    found.ok_or_else(|| Problem::unknown("language", key, LANGUAGES.map(|language| language.key)))
}

/// Returns the nouns of the languages that pass `filter`, with "or" between them, for a message.
pub(crate) fn describe_languages(filter: impl Fn(&Language) -> bool) -> String {
    let languages = LANGUAGES.into_iter().filter(|language| filter(language));
    let nouns: Vec<&str> = languages.map(|language| language.wording.noun).collect();
    nouns.join(" or ")
}

// A `const fn` cannot use iterators, so these two loop by hand.

const fn count_languages() -> usize {
    let mut count = 0;
    let mut remaining = systems::ALL;
    while let [system, rest @ ..] = remaining {
        if system.reader.is_some() {
            count += 1;
        }
        remaining = rest;
    }
    count
}

const fn collect_languages<const COUNT: usize>() -> [&'static Language; COUNT] {
    let mut languages = [&Language::BLANK; COUNT];
    let mut filled = 0;
    let mut remaining = systems::ALL;
    while let [system, rest @ ..] = remaining {
        if let Some(reader) = system.reader {
            languages[filled] = reader.language;
            filled += 1;
        }
        remaining = rest;
    }
    languages
}
