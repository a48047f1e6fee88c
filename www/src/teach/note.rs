//! A note as elements, never as raw HTML, with its terms explained where they first appear.

use super::glossary::{self, TERMS};
use super::markdown::{self, Block, Span};
use std::collections::BTreeSet;
use yew::prelude::*;

/// No more of a note is shown, in characters.
const LONGEST: usize = 20_000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: AttrValue,
}

#[component]
pub fn Note(props: &Props) -> Html {
    let mut explained = BTreeSet::new();
    let mut block = |block: Block| match block {
        Block::Paragraph(text) => html! { <p>{ inline(&text, &mut explained) }</p> },
        Block::Code(code) => html! { <pre tabindex="0">{ code }</pre> },
        Block::List { numbered, items } => {
            let items: Html = items
                .iter()
                .map(|item| html! { <li>{ inline(item, &mut explained) }</li> })
                .collect();
            html! { if numbered { <ol>{ items }</ol> } else { <ul>{ items }</ul> } }
        }
    };
    let blocks: Html = markdown::blocks(&crate::words::clipped(&props.text, LONGEST))
        .into_iter()
        .map(&mut block)
        .collect();
    html! { <div class="prose">{ blocks }</div> }
}

fn inline(text: &str, explained: &mut BTreeSet<usize>) -> Html {
    let span = |span: Span| match span {
        Span::Text(text) => with_terms(text, explained),
        Span::Code(code) => html! { <code>{ code }</code> },
        Span::Strong(text) => html! { <strong>{ inline(text, explained) }</strong> },
        Span::Emphasis(text) => html! { <em>{ inline(text, explained) }</em> },
        Span::Link { text, address } => html! {
            <a href={address.to_owned()} title={address.to_owned()} target="_blank" rel="noopener noreferrer">
                { text }
            </a>
        },
    };
    markdown::spans(text).into_iter().map(span).collect()
}

fn with_terms(mut text: &str, explained: &mut BTreeSet<usize>) -> Html {
    let mut parts = Vec::new();
    while let Some((at, term)) = glossary::find(text, |term| !explained.contains(&term)) {
        explained.insert(term);
        let meaning = TERMS[term].1;
        parts.push(html! {
            <>
                { &text[..at.start] }
                <span class="term" role="term" tabindex="0" aria-description={meaning} data-meaning={meaning}>
                    { &text[at.clone()] }
                </span>
            </>
        });
        text = &text[at.end..];
    }
    html! { <>{ for parts }{ text }</> }
}
