//! Options that are a whole configuration file of a real scheduler, and that set other options.

use super::registry::Registry;
use crate::format::Setting;
use crate::policy::{OptionKind, Settings};
use crate::problem::Problem;
use std::collections::BTreeMap;

impl Registry {
    /// Returns the preset with the options that the user's documents imply set over it, and their warnings.
    pub(super) fn apply_documents(
        &self,
        preset: Settings,
        written: &Settings,
    ) -> Result<(Settings, Vec<Problem>), Problem> {
        let mut settings = preset;
        let mut warnings = Vec::new();
        for option in &self.plugin_options {
            let key = option.about().key;
            let Some(Setting::Text(document)) = written.values.get(key) else { continue };
            let Some(implied) = option.implied_settings(document) else { continue };
            let implied = implied.map_err(|problem| problem.within(key))?;
            settings = self.apply(settings, &implied.settings)?;
            warnings.extend(
                implied
                    .warnings
                    .into_iter()
                    .map(|warning| Problem::new(warning).within(key)),
            );
        }
        Ok((settings, warnings))
    }

    /// Returns whether any of the settings is a document.
    pub(super) fn has_document(&self, settings: &Settings) -> bool {
        self.plugin_options
            .iter()
            .any(|option| settings.is_set(option.about().key) && option.kind() == OptionKind::Document)
    }
}

/// Reads a scheduler's configuration file for a form. Returns the options that it sets, and its warnings.
///
/// The first option that can read the text gives the answer. If none can, the error is that of the first.
pub fn inspect_configuration(text: &str) -> Result<(BTreeMap<String, Setting>, Vec<String>), Problem> {
    let mut first_error = None;
    for option in Registry::standard().plugin_options {
        match option.implied_settings(text) {
            Some(Ok(implied)) => return Ok((implied.settings, implied.warnings)),
            Some(Err(problem)) => first_error = first_error.or(Some(problem)),
            None => {}
        }
    }
    Err(first_error.unwrap_or_else(|| Problem::new("no scheduler in this build reads a configuration file")))
}
