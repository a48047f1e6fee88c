//! Parses the subset of Markdown that notes are written in. Everything else stays text, HTML and images included.

#[derive(Debug, PartialEq)]
pub enum Block {
    Paragraph(String),
    List { numbered: bool, items: Vec<String> },
    Code(String),
}

/// A piece of a paragraph or of a list item.
#[derive(Debug, PartialEq)]
pub enum Span<'a> {
    Text(&'a str),
    Code(&'a str),
    Strong(&'a str),
    Emphasis(&'a str),
    /// Its address always begins with `http://` or `https://`.
    Link {
        text: &'a str,
        address: &'a str,
    },
}

/// A closing mark is looked for within this many bytes. The limit keeps a note full of stray marks quick to parse.
const MAX_SPAN_LENGTH: usize = 600;

pub fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = text.lines();
    let mut follows_text = false;
    while let Some(line) = lines.next().map(str::trim) {
        if is_fence(line) {
            let code: Vec<&str> = lines.by_ref().take_while(|line| !is_fence(line)).collect();
            blocks.push(Block::Code(code.join("\n")));
        } else if let Some(item) = ListItem::parse(line) {
            add_item(&mut blocks, &item);
        } else if !line.is_empty() {
            match blocks.last_mut().and_then(last_text) {
                Some(text) if follows_text => text.extend([" ", line]),
                _ => blocks.push(Block::Paragraph(line.into())),
            }
        }
        follows_text = !line.is_empty();
    }
    blocks
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

/// Returns the text at the end of a block, which the next line may continue.
fn last_text(block: &mut Block) -> Option<&mut String> {
    match block {
        Block::Paragraph(text) => Some(text),
        Block::List { items, .. } => items.last_mut(),
        Block::Code(_) => None,
    }
}

struct ListItem<'a> {
    numbered: bool,
    text: &'a str,
}

impl<'a> ListItem<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (marker, text) = line.split_once(' ')?;
        // A longer number is more likely to be a year that ends a sentence.
        let is_small_number = |digits: &str| digits.len() <= 2 && digits.parse::<u8>().is_ok();
        let numbered = marker.strip_suffix('.').is_some_and(is_small_number);
        (numbered || matches!(marker, "-" | "*")).then_some(Self { numbered, text })
    }
}

/// Adds an item to the list that is open, if that is of the same kind. Otherwise it starts a list.
fn add_item(blocks: &mut Vec<Block>, item: &ListItem) {
    match blocks.last_mut() {
        Some(Block::List { numbered, items }) if *numbered == item.numbered => items.push(item.text.into()),
        _ => blocks.push(Block::List { numbered: item.numbered, items: vec![item.text.into()] }),
    }
}

pub fn spans(text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    let mut plain_start = 0;
    let mut position = 0;
    while let Some(distance) = text[position..].find(['`', '*', '[', '\\']) {
        position += distance;
        let nearby = &text[position..text.floor_char_boundary(position + MAX_SPAN_LENGTH)];
        let is_image = nearby.starts_with('[') && text[..position].ends_with('!');
        match leading_span(nearby) {
            Some((span, length)) if !is_image => {
                spans.push(Span::Text(&text[plain_start..position]));
                spans.push(span);
                position += length;
                plain_start = position;
            }
            _ => position += 1,
        }
    }
    spans.push(Span::Text(&text[plain_start..]));
    spans.retain(|span| *span != Span::Text(""));
    spans
}

/// Returns the span that a text begins with, and its length including its marks.
fn leading_span(text: &str) -> Option<(Span<'_>, usize)> {
    if let Some(rest) = text.strip_prefix('\\') {
        let is_escape = rest.starts_with(|letter: char| letter.is_ascii_punctuation());
        return is_escape.then(|| (Span::Text(&rest[..1]), 2));
    }
    if text.starts_with('[') {
        return leading_link(text);
    }
    enclosed(text, "`", Span::Code)
        .or_else(|| enclosed(text, "**", Span::Strong))
        .or_else(|| enclosed(text, "*", Span::Emphasis))
}

/// Reads the text between two equal marks. It must not begin or end with a space, so that `2 * 3 * 4` stays text.
fn enclosed<'a>(text: &'a str, mark: &str, span: fn(&'a str) -> Span<'a>) -> Option<(Span<'a>, usize)> {
    let (inner, _) = text.strip_prefix(mark)?.split_once(mark)?;
    let is_valid = !inner.is_empty() && inner.trim() == inner;
    is_valid.then(|| (span(inner), inner.len() + 2 * mark.len()))
}

/// Reads `[text](address)`. Only web addresses count, so that a shared note cannot run a script.
fn leading_link(source: &str) -> Option<(Span<'_>, usize)> {
    let (text, rest) = source.strip_prefix('[')?.split_once(']')?;
    let address = up_to_closing_bracket(rest.strip_prefix('(')?)?;
    let is_web = address.starts_with("http://") || address.starts_with("https://");
    let is_valid = is_web && !address.contains(char::is_whitespace) && !text.is_empty();
    is_valid.then_some((Span::Link { text, address }, text.len() + address.len() + "[]()".len()))
}

/// Returns the text before the first `)` that closes nothing. Many of Wikipedia's addresses have brackets in them.
fn up_to_closing_bracket(text: &str) -> Option<&str> {
    let mut depth = 0;
    for (position, letter) in text.char_indices() {
        match letter {
            '(' => depth += 1,
            ')' if depth == 0 => return Some(&text[..position]),
            ')' => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::{Span::*, *};

    #[test]
    fn blocks_are_paragraphs_lists_and_code() {
        let list = Block::List { numbered: false, items: vec!["c d".into(), "e".into()] };
        let expected =
            [Block::Paragraph("a b".into()), list, Block::Code("  *f*".into()), Block::Paragraph("g".into())];
        assert_eq!(blocks("a\nb\n\n- c\n  d\n- e\n```hcl\n  *f*\n```\ng"), expected);
    }

    #[test]
    fn marks_make_spans() {
        let link = Link { text: "d", address: "https://example.org/" };
        let expected = [Strong("ä"), Text(" "), Emphasis("b"), Code("*c*"), link, Text("*")];
        assert_eq!(spans("**ä** *b*`*c*`[d](https://example.org/)\\*"), expected);
    }

    #[test]
    fn an_address_keeps_its_own_brackets() {
        let link = Link { text: "a", address: "https://example.org/Scheduling_(computing)" };
        assert_eq!(spans("(see [a](https://example.org/Scheduling_(computing)))"), [Text("(see "), link, Text(")")]);
    }

    #[test]
    fn all_else_stays_text() {
        for text in ["<b>a</b>", "[a](javascript:b)", "![a](https://example.org/a.png)", "[a](//b)", "2 * 3 * 4", "`"] {
            assert_eq!(spans(text), [Text(text)]);
        }
    }
}
