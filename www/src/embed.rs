//! The page inside another page. A query such as `?embed=play,why` in the address names the controls that are shown.

use placeground::scenario::Scenario;

const FRAME_ATTRIBUTES: &str = r#"width="100%" height="560" style="border:0" allow="fullscreen""#;

/// A group of controls that an embed can show or leave out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Play,
    Steps,
    Why,
    Jobs,
    Policy,
    Edit,
}

impl Control {
    pub const ALL: [Self; 6] = [Self::Play, Self::Steps, Self::Why, Self::Jobs, Self::Policy, Self::Edit];

    /// Returns its name in the address. Other sites hold such addresses, so a name must never change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Play => "play",
            Self::Steps => "steps",
            Self::Why => "why",
            Self::Jobs => "jobs",
            Self::Policy => "policy",
            Self::Edit => "edit",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Play => "Play and scrub",
            Self::Steps => "Steps",
            Self::Why => "Why panel",
            Self::Jobs => "Jobs",
            Self::Policy => "Policy and seed",
            Self::Edit => "Editing",
        }
    }
}

/// The controls that an embedded page shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Embed(Vec<Control>);

impl Embed {
    /// Reads the `?` part of an address. Returns `None` if that does not ask for an embed.
    pub fn from_query(query: &str) -> Option<Self> {
        let mut parameters = query.trim_start_matches('?').split('&');
        let names = parameters.find_map(|parameter| match parameter {
            "embed" => Some(Control::Play.name()),
            _ => parameter.strip_prefix("embed="),
        })?;
        let names = names.to_lowercase().replace("%2c", ",");
        let is_named = |control: &Control| names.split(',').any(|name| name == control.name());
        Some(Self(Control::ALL.into_iter().filter(is_named).collect()))
    }

    pub fn shows(&self, control: Control) -> bool {
        self.0.contains(&control)
    }

    /// Returns whether a link opens at its end. It does if the embed has no control that could get there.
    pub fn opens_at_end(&self, scenario: &Scenario) -> bool {
        !self.shows(Control::Play) && !self.shows(Control::Steps) && !scenario.is_lesson()
    }
}

/// Returns the HTML that embeds the scenario of a link's `fragment` in another page.
pub fn snippet(site: &str, fragment: &str, title: &str, controls: &[Control]) -> String {
    let names: Vec<&str> = controls.iter().map(|control| control.name()).collect();
    let address = escape(&format!("{site}?embed={}{fragment}", names.join(",")));
    let title = escape(if title.is_empty() { "Placeground" } else { title });
    format!(r#"<iframe title="{title}" {FRAME_ATTRIBUTES} src="{address}"></iframe>"#)
}

/// Makes a text safe inside a quoted HTML attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('"', "&quot;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_names_the_controls() {
        assert_eq!(Embed::from_query("?from=mail&embed=play%2Cwhy"), Some(Embed(vec![Control::Play, Control::Why])));
        assert_eq!(Embed::from_query("?embed"), Some(Embed(vec![Control::Play])));
        assert_eq!(Embed::from_query("?embed="), Some(Embed(Vec::new())));
        assert_eq!(Embed::from_query("?embedded=1"), None);
    }

    #[test]
    fn a_title_stays_inside_its_attribute() {
        assert!(snippet("/", "#v1", "\"><b>", &[]).starts_with("<iframe title=\"&quot;&gt;&lt;b&gt;\" "));
    }
}
