//! A fresh reader for each system that has one. This is how neutral code reaches the systems' text formats.

use crate::format::{Language, Reader};
use crate::systems;

/// The readers for one pass over a scenario. Each remembers the texts that it has read in that pass.
pub(crate) struct Readers(Vec<(&'static Language, Box<dyn Reader>)>);

impl Readers {
    pub fn new() -> Self {
        let definitions = systems::ALL.iter().filter_map(|system| system.reader);
        Self(
            definitions
                .map(|definition| (definition.language, (definition.create)()))
                .collect(),
        )
    }

    /// Returns the reader of a language.
    pub fn of(&mut self, language: &Language) -> &mut dyn Reader {
        let found = self.0.iter_mut().find(|(own, _)| own.key == language.key);
        let (_, reader) = found.expect("a language is registered together with its reader");
        &mut **reader
    }

    /// Returns every reader with its language, in the order of the systems.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Language, &dyn Reader)> {
        self.0.iter().map(|(language, reader)| (*language, &**reader))
    }
}
