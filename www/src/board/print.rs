//! The size of the words on a node. They grow as the node shrinks on the screen, so that they can still be read.

use crate::words::clipped;

/// There are only a few sizes, so that zooming seldom redraws the nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Print {
    Normal,
    Large,
    Largest,
    /// The node is so small that only its name is written.
    NameOnly,
}

/// Below this zoom a node is too small to be studied.
pub const SMALL_ZOOM: f64 = 0.36;

impl Print {
    /// A grid has so many nodes in sight that it gives up its words sooner.
    pub fn at(zoom: f64, is_grid: bool) -> Self {
        let least = if is_grid { SMALL_ZOOM } else { 0.25 };
        match zoom {
            0.66.. => Self::Normal,
            0.5.. => Self::Large,
            _ if zoom >= least => Self::Largest,
            _ => Self::NameOnly,
        }
    }

    /// How many times their normal size the words are.
    pub fn scale(self) -> f64 {
        match self {
            Self::Normal => 1.0,
            Self::Large => 1.3,
            Self::Largest => 1.7,
            Self::NameOnly => 2.1,
        }
    }

    pub fn has_details(self) -> bool {
        self != Self::NameOnly
    }
}

/// A name in at most so many characters. It keeps its end, which is often all that tells it from its neighbours.
pub fn abridged(name: &str, most: usize) -> String {
    if name.chars().count() <= most {
        return name.into();
    }
    // A domain, such as `.ec2.internal`, is the same for every node. An address such as 10.0.0.5 has none.
    let has_domain = name
        .rsplit('.')
        .next()
        .is_some_and(|last| last.chars().all(char::is_alphabetic));
    let name = name
        .split('.')
        .next()
        .filter(|host| has_domain && !host.is_empty())
        .unwrap_or(name);
    let length = name.chars().count();
    if length <= most {
        return name.into();
    }
    let end = most / 2;
    let tail: String = name.chars().skip(length - end).collect();
    clipped(name, most - end) + &tail
}

/// About how wide a line of figures is in the page's typeface, erring on the wide side.
pub fn width(text: &str, font: f64) -> f64 {
    let ems = |letter: char| match letter {
        ' ' | ',' | '.' | 'i' | 'l' => 0.3,
        'f' | 't' | '1' => 0.42,
        '%' | 'M' | 'm' => 0.92,
        'A'..='Z' => 0.74,
        _ => 0.64,
    };
    text.chars().map(ems).sum::<f64>() * font
}

#[cfg(test)]
mod tests {
    use super::abridged;

    #[test]
    fn a_long_name_keeps_both_its_ends() {
        assert_eq!(abridged("wörker-pool-a-17", 10), "wörk…-a-17");
        assert_eq!(abridged("ip-10-0-14-20.eu-west-1.compute.internal", 13), "ip-10-0-14-20");
        assert_eq!(abridged("192.168.100.205", 10), "192.…0.205");
        assert_eq!(abridged("node1", 5), "node1");
        assert_eq!(abridged("node1", 0), "…");
    }
}
