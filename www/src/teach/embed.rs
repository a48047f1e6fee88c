//! The page inside another page. `?embed=play,why` in its address names the controls that are shown.

use gloo_utils::window;
use placeground::scenario::Scenario;

/// Each control's name in the address, and its label.
pub const CONTROLS: &[(&str, &str)] = &[
    ("play", "Play and scrub"),
    ("steps", "Steps"),
    ("why", "Why panel"),
    ("jobs", "Jobs"),
    ("policy", "Policy and seed"),
    ("edit", "Editing"),
];

const FRAME: &str = r#"width="100%" height="560" style="border:0" allow="fullscreen""#;

thread_local! {
    static SHOWN: Option<Vec<String>> = shown_by(&window().location().search().unwrap_or_default());
}

fn shown_by(query: &str) -> Option<Vec<String>> {
    let mut pairs = query
        .trim_start_matches('?')
        .split('&')
        .map(|pair| pair.split_once('=').unwrap_or((pair, "play")));
    let (_, names) = pairs.find(|(key, _)| *key == "embed")?;
    Some(
        names
            .to_lowercase()
            .replace("%2c", ",")
            .split(',')
            .map(String::from)
            .collect(),
    )
}

pub fn is_embedded() -> bool {
    SHOWN.with(Option::is_some)
}

/// Outside an embed, every control is shown.
pub fn shows(control: &str) -> bool {
    SHOWN.with(|shown| shown.as_ref().is_none_or(|shown| shown.iter().any(|it| it == control)))
}

/// A link opens before its first step, except in an embed that has no control to go on with. That shows the end.
pub fn steps_done_at_first(scenario: &Scenario) -> usize {
    if shows("play") || shows("steps") || scenario.is_lesson() {
        0
    } else {
        scenario.steps.len()
    }
}

/// The page's address with neither its `?` nor its `#` part.
pub fn home() -> String {
    crate::browser::site_address().split('?').next().unwrap_or_default().into()
}

pub fn snippet(site: &str, fragment: &str, title: &str, controls: &[&str]) -> String {
    let attribute = |text: &str| {
        text.replace('&', "&amp;")
            .replace('"', "&quot;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    };
    let address = attribute(&format!("{site}?embed={}{fragment}", controls.join(",")));
    let title = attribute(if title.is_empty() { "Placeground" } else { title });
    format!(r#"<iframe title="{title}" {FRAME} src="{address}"></iframe>"#)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_names_the_controls() {
        assert_eq!(shown_by("?from=mail&embed=play%2Cwhy"), Some(vec!["play".into(), "why".into()]));
        assert_eq!(shown_by("?embed"), Some(vec!["play".into()]));
        assert_eq!(shown_by("?embedded=1"), None);
    }

    #[test]
    fn a_title_stays_inside_its_attribute() {
        assert!(snippet("/", "#v1", "\"><b>", &[]).starts_with("<iframe title=\"&quot;&gt;&lt;b&gt;\" "));
    }
}
