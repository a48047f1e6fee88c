//! Prints an edited scenario over its earlier text, so that the user's comments and spelling survive the edit.
//!
//! The scenario before and after the edit are compared as JSON. The lines of whatever is unchanged are copied, and
//! whatever has changed is printed afresh. `old_text` copies lines, `blocks` walks through mappings and lists, and
//! `matching` works out which old item of a list each new item was.

mod blocks;
mod matching;
mod old_text;

use super::{Scenario, parse, print, text::to_json_object};
use crate::yaml::Tree;
use old_text::{OldText, Reuse};

/// Returns the scenario as YAML that is as close to `previous` as it can be.
///
/// No comment is lost. If the layout cannot be kept, the comments are gathered at the top.
pub fn reprint(scenario: &Scenario, previous: &str) -> String {
    let previous = previous
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let mut old_text = OldText::new(&previous);
    if let Ok(tree) = Tree::parse(&previous)
        && let Ok(old_scenario) = parse(&previous)
    {
        let before = to_json_object(&old_scenario);
        let after = to_json_object(scenario);
        // YAML has too many layouts to get them all right, so each attempt is checked by reading it back.
        for reuse in [Reuse::Everything, Reuse::ExceptAliases, Reuse::ExceptAliasesAndChangedMappings] {
            old_text.reuse = reuse;
            if let Some(text) = old_text.reprint_document(&tree, &before, &after)
                && parse(&text).as_ref() == Ok(scenario)
            {
                return text;
            }
        }
    }
    old_text.comments_in(0..usize::MAX, 0) + &print(scenario)
}
