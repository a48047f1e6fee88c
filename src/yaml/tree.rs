//! A document as a tree with places.

use crate::problem::{Key, Place, Problem};
use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, Span};
use std::collections::BTreeMap;
use std::rc::Rc;

const DEPTH: usize = 64;
/// What aliases may add to a document, in bytes of scalars and 8 for each value.
const ALIASED_BYTES: usize = crate::limits::SCENARIO_BYTES;

#[derive(Clone, Debug)]
pub struct Tree {
    pub place: Place,
    /// The last line that has any of it.
    pub last_line: u32,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(Rc<str>, ScalarStyle),
    List(Rc<[Tree]>),
    /// The keys are scalars, each there once.
    Map(Rc<[(Tree, Tree)]>),
}

impl Tree {
    /// Reads a text that holds one document.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let mut reader = Reader::new(text, false);
        let first = reader
            .document()?
            .ok_or_else(|| Problem::new("the text is empty").at(Place { line: 1, column: 1 }))?;
        match reader.document()? {
            Some(second) => Err(Problem::new("a second document begins here").at(second.place)),
            None => Ok(first),
        }
    }

    /// Reads every document that is not empty. Of a key that is given twice the last counts, as it does for Helm.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, Problem> {
        let mut reader = Reader::new(text, true);
        std::iter::from_fn(|| reader.document().transpose()).collect()
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Scalar(text, _) = &self.value {
            Some(text)
        } else {
            None
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.value, Value::Scalar(text, ScalarStyle::Plain { .. }) if matches!(&**text, "" | "~" | "null"))
    }

    pub fn entry(&self, name: &str) -> Option<&(Self, Self)> {
        let Value::Map(entries) = &self.value else { return None };
        entries
            .iter()
            .find(|(key, _)| key.text().is_some_and(|key| key.eq_ignore_ascii_case(name)))
    }

    /// The place of the value at the end of `path`, or as near to it as the document goes.
    pub fn locate(&self, path: &[Key]) -> Place {
        let Some((turn, rest)) = path.split_first() else { return self.place };
        match (turn, &self.value) {
            (Key::Name(name), _) => match self.entry(name) {
                Some((key, value)) if rest.is_empty() && value.place.line > key.place.line => key.place,
                Some((_, value)) => value.locate(rest),
                None => self.place,
            },
            (Key::Item(at), Value::List(items)) => items.get(*at).map_or(self.place, |item| item.locate(rest)),
            (Key::Line(line), Value::Scalar(_, ScalarStyle::Literal { .. })) => Place {
                line: (self.place.line + *line as u32).saturating_sub(1).min(self.last_line),
                ..self.place
            },
            _ => self.place,
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    events: Parser<'a, granit_parser::StrInput<'a>>,
    /// Each anchored value, with its weight and how many levels it has below it.
    anchors: BTreeMap<usize, (Tree, usize, usize)>,
    /// The greatest depth within the value being read.
    deepest: usize,
    weight: usize,
    aliased: usize,
    allows_repeats: bool,
    ended: bool,
}

fn place(marker: &Marker) -> Place {
    Place { line: marker.line() as u32, column: marker.col() as u32 + 1 }
}

fn too_deep(at: Place) -> Problem {
    Problem::new(format!("this is nested past the limit of {DEPTH} levels")).at(at)
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, allows_repeats: bool) -> Self {
        let options = granit_parser::options! { emit_comments: false, strict_indentation: false };
        let text = text.trim_start_matches('\u{feff}');
        let events = Parser::new_from_str_with_options(text, options);
        Self {
            text,
            events,
            deepest: 0,
            anchors: BTreeMap::new(),
            weight: 0,
            aliased: 0,
            allows_repeats,
            ended: false,
        }
    }

    /// The next document that is not empty.
    fn document(&mut self) -> Result<Option<Tree>, Problem> {
        while !self.ended {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => self.ended = true,
                (Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }, _) => {}
                (event, span) => match self.value(event, span, 0)? {
                    tree if tree.is_null() => {}
                    tree => return Ok(Some(tree)),
                },
            }
        }
        Ok(None)
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Problem> {
        let event = self
            .events
            .next_event()
            .ok_or_else(|| Problem::new("the text ends too soon"))?;
        event.map_err(|error| match error.kind() {
            ErrorKind::RecursionLimitExceeded => too_deep(place(error.marker())),
            _ => Problem::new(format!("this is not YAML: {}", error.info())).at(place(error.marker())),
        })
    }

    fn value(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Tree, Problem> {
        let (at, before) = (place(&span.start), self.weight);
        let outer = std::mem::take(&mut self.deepest);
        self.reach(depth, at)?;
        self.weight += 8;
        let (value, last_line, anchor) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                self.weight += value.len();
                let block = matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
                let last_line = span.end.line() as u32 - u32::from(block && span.end.line() > span.start.line());
                // The parser spells a value that was left out `~`.
                let typed = value != "~" || self.text.get(span.byte_range().unwrap_or_default()) == Some("~");
                let text = if typed || !matches!(style, ScalarStyle::Plain { .. }) {
                    &*value
                } else {
                    ""
                };
                (Value::Scalar(text.into(), style), last_line, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let unknown = || Problem::new("an alias cannot stand inside its own anchor").at(at);
                let (tree, weight, height) = self.anchors.get(&anchor_id).ok_or_else(unknown)?.clone();
                self.reach(depth + height, at)?;
                (self.weight, self.aliased) = (self.weight + weight, self.aliased + weight);
                if self.aliased > ALIASED_BYTES {
                    return Err(Problem::new("aliases expand this past the limit of 32 MiB").at(at));
                }
                (tree.value, at.line, 0)
            }
            Event::SequenceStart { anchor_id, .. } => {
                let (items, last_line) = self.children(at, depth)?;
                (Value::List(items.into()), last_line, anchor_id)
            }
            Event::MappingStart { anchor_id, .. } => {
                let (items, last_line) = self.children(at, depth)?;
                (Value::Map(pair_up(items, self.allows_repeats)?.into()), last_line, anchor_id)
            }
            _ => return Err(Problem::new("a value is missing here").at(at)),
        };
        let tree = Tree { place: at, last_line, value };
        if anchor != 0 {
            self.anchors
                .insert(anchor, (tree.clone(), self.weight - before, self.deepest - depth));
        }
        self.deepest = self.deepest.max(outer);
        Ok(tree)
    }

    fn reach(&mut self, depth: usize, at: Place) -> Result<(), Problem> {
        self.deepest = self.deepest.max(depth);
        if depth > DEPTH { Err(too_deep(at)) } else { Ok(()) }
    }

    fn children(&mut self, at: Place, depth: usize) -> Result<(Vec<Tree>, u32), Problem> {
        let mut items: Vec<Tree> = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, span) => {
                    // Only a bracket takes up room. The end of a block is reported where the next thing starts.
                    let bracket = (!span.is_empty()).then(|| span.start.line() as u32);
                    let written = items
                        .iter()
                        .rfind(|item| item.text() != Some(""))
                        .map(|item| item.last_line);
                    return Ok((items, bracket.or(written).unwrap_or(at.line)));
                }
                (event, span) => items.push(self.value(event, span, depth + 1)?),
            }
        }
    }
}

/// Makes a mapping's entries of its keys and values, and merges in what `<<` names.
fn pair_up(items: Vec<Tree>, allows_repeats: bool) -> Result<Vec<(Tree, Tree)>, Problem> {
    let (mut entries, mut merged, mut names) = (Vec::<(Tree, Tree)>::new(), Vec::new(), BTreeMap::new());
    let mut items = items.into_iter();
    while let Some((key, value)) = items.next().zip(items.next()) {
        match (&key.value, &value.value) {
            (Value::Scalar(name, ScalarStyle::Plain { .. }), Value::List(maps)) if &**name == "<<" => {
                merged.extend(maps.to_vec())
            }
            (Value::Scalar(name, ScalarStyle::Plain { .. }), _) if &**name == "<<" => merged.push(value),
            (Value::Scalar(name, _), _) => match *names.entry(name.clone()).or_insert(entries.len()) {
                at if at == entries.len() => entries.push((key, value)),
                at if allows_repeats => entries[at] = (key, value),
                _ => return Err(Problem::new(format!("`{name}` is given twice")).at(key.place)),
            },
            _ => return Err(Problem::new("a key must be plain text").at(key.place)),
        }
    }
    for map in merged {
        let Value::Map(more) = &map.value else {
            return Err(Problem::new("`<<` takes a mapping").at(map.place));
        };
        entries.extend(
            more.iter()
                .filter(|(key, _)| names.insert(key.text().unwrap_or("").into(), 0).is_none())
                .cloned(),
        );
    }
    Ok(entries)
}
