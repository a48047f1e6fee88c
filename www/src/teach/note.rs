//! Draws a note, and explains each term of the glossary where it first appears.
//!
//! Notes come from shared links, so they are built from elements and never inserted as raw HTML.

use super::glossary::{self, Mention, TERMS};
use super::markdown::{self, Block, Span};
use crate::words::clipped;
use std::collections::BTreeSet;
use yew::prelude::*;

/// A longer note is cut to this many characters.
const MAX_CHARS: usize = 20_000;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The note, in Markdown.
    pub text: AttrValue,
}

#[component]
pub fn Note(props: &Props) -> Html {
    let mut writer = NoteWriter::default();
    let blocks = markdown::blocks(&clipped(&props.text, MAX_CHARS));
    let blocks: Html = blocks.into_iter().map(|block| writer.block(block)).collect();
    html! { <div class="prose">{ blocks }</div> }
}

#[derive(Default)]
struct NoteWriter {
    /// The terms that this note has explained so far, by their index in the glossary.
    explained: BTreeSet<usize>,
}

impl NoteWriter {
    fn block(&mut self, block: Block) -> Html {
        match block {
            Block::Paragraph(text) => html! { <p>{ self.spans(&text) }</p> },
            Block::Code(code) => html! { <pre tabindex="0">{ code }</pre> },
            Block::List { numbered: true, items } => html! { <ol>{ self.items(&items) }</ol> },
            Block::List { numbered: false, items } => html! { <ul>{ self.items(&items) }</ul> },
        }
    }

    fn items(&mut self, items: &[String]) -> Html {
        items.iter().map(|item| html! { <li>{ self.spans(item) }</li> }).collect()
    }

    fn spans(&mut self, text: &str) -> Html {
        markdown::spans(text).into_iter().map(|span| self.span(span)).collect()
    }

    fn span(&mut self, span: Span) -> Html {
        match span {
            Span::Text(text) => self.text_with_terms(text),
            Span::Code(code) => html! { <code>{ code }</code> },
            Span::Strong(text) => html! { <strong>{ self.spans(text) }</strong> },
            Span::Emphasis(text) => html! { <em>{ self.spans(text) }</em> },
            Span::Link { text, address } => html! {
                <a href={address.to_owned()} title={address.to_owned()} target="_blank" rel="noopener noreferrer">
                    { text }
                </a>
            },
        }
    }

    fn text_with_terms(&mut self, text: &str) -> Html {
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some(Mention { range, term }) = glossary::find(rest, |term| !self.explained.contains(&term)) {
            self.explained.insert(term);
            let meaning = TERMS[term].meaning;
            pieces.push(html! {
                <>
                    { &rest[..range.start] }
                    <span class="term" role="term" tabindex="0" aria-description={meaning} data-meaning={meaning}>
                        { &rest[range.clone()] }
                    </span>
                </>
            });
            rest = &rest[range.end..];
        }
        html! { <>{ for pieces }{ rest }</> }
    }
}
