//! The subset of Markdown that notes are written in. Whatever is not in it, HTML and images too, stays text.

#[derive(Debug, PartialEq)]
pub enum Block {
    Paragraph(String),
    List { numbered: bool, items: Vec<String> },
    Code(String),
}

#[derive(Debug, PartialEq)]
pub enum Span<'a> {
    Text(&'a str),
    Code(&'a str),
    Strong(&'a str),
    Emphasis(&'a str),
    /// Its address is http or https.
    Link {
        text: &'a str,
        address: &'a str,
    },
}

/// How far a closing mark is looked for, in bytes. It keeps a note full of stray marks quick to read.
const REACH: usize = 600;

pub fn blocks(text: &str) -> Vec<Block> {
    let (mut blocks, mut lines, mut open) = (Vec::new(), text.lines(), false);
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    while let Some(line) = lines.next().map(str::trim) {
        match (list_item(line), blocks.last_mut()) {
            _ if line.is_empty() => {}
            _ if is_fence(line) => {
                let code: Vec<&str> = lines.by_ref().take_while(|line| !is_fence(line)).collect();
                blocks.push(Block::Code(code.join("\n")));
            }
            (Some((kind, item)), Some(Block::List { numbered, items })) if kind == *numbered => items.push(item.into()),
            (Some((numbered, item)), _) => blocks.push(Block::List { numbered, items: vec![item.into()] }),
            (None, Some(Block::Paragraph(text))) if open => text.extend([" ", line]),
            (None, Some(Block::List { items, .. })) if open => {
                items.last_mut().into_iter().for_each(|item| item.extend([" ", line]));
            }
            (None, _) => blocks.push(Block::Paragraph(line.into())),
        }
        open = !line.is_empty();
    }
    blocks
}

/// Whether the item is numbered, and its text.
fn list_item(line: &str) -> Option<(bool, &str)> {
    let (mark, item) = line.split_once(' ')?;
    let numbered = mark
        .strip_suffix('.')
        .is_some_and(|it| it.len() <= 2 && it.parse::<u8>().is_ok());
    (numbered || matches!(mark, "-" | "*")).then_some((numbered, item))
}

pub fn spans(text: &str) -> Vec<Span<'_>> {
    let (mut spans, mut plain, mut at) = (Vec::new(), 0, 0);
    while let Some(found) = text[at..].find(['`', '*', '[', '\\']) {
        at += found;
        let near = &text[at..text.floor_char_boundary(at + REACH)];
        match marked(near).filter(|(span, _)| !(matches!(span, Span::Link { .. }) && text[..at].ends_with('!'))) {
            Some((span, length)) => {
                spans.extend([Span::Text(&text[plain..at]), span]);
                at += length;
                plain = at;
            }
            None => at += 1,
        }
    }
    spans.push(Span::Text(&text[plain..]));
    spans.retain(|span| *span != Span::Text(""));
    spans
}

/// The span that the text begins with, and its length with its marks.
fn marked(text: &str) -> Option<(Span<'_>, usize)> {
    let between = |mark: &str| {
        let (inner, _) = text.strip_prefix(mark)?.split_once(mark)?;
        (!inner.is_empty() && inner.trim() == inner).then_some((inner, inner.len() + 2 * mark.len()))
    };
    if let Some(rest) = text.strip_prefix('\\') {
        return rest
            .starts_with(|c: char| c.is_ascii_punctuation())
            .then(|| (Span::Text(&rest[..1]), 2));
    }
    if let Some(rest) = text.strip_prefix('[') {
        let (text, rest) = rest.split_once(']')?;
        let address = up_to_closing_bracket(rest.strip_prefix('(')?)?;
        let web =
            ["http://", "https://"].iter().any(|it| address.starts_with(it)) && !address.contains(char::is_whitespace);
        return (web && !text.is_empty()).then_some((Span::Link { text, address }, text.len() + address.len() + 4));
    }
    let code = between("`").map(|(inner, length)| (Span::Code(inner), length));
    code.or_else(|| between("**").map(|(inner, length)| (Span::Strong(inner), length)))
        .or_else(|| between("*").map(|(inner, length)| (Span::Emphasis(inner), length)))
}

/// An address may hold round brackets of its own, in pairs, as many of Wikipedia's do.
fn up_to_closing_bracket(text: &str) -> Option<&str> {
    let mut open = 0;
    for (at, letter) in text.char_indices() {
        match letter {
            '(' => open += 1,
            ')' if open == 0 => return Some(&text[..at]),
            ')' => open -= 1,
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
