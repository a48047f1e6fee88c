//! Evaluates templates: text that has `${…}` interpolations and `%{…}` directives in it.
//!
//! A `~` inside a tag, as in `%{~ if x ~}`, strips the white space on that side of the tag, up to one newline.

use super::eval::Evaluator;
use super::loops::LoopNames;
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::value::Value;
use hcl_edit::template::{Directive, Element, ForDirective, IfDirective, Strip, Template};

impl Evaluator<'_> {
    pub fn eval_template(&mut self, template: &Template) -> Fallible<Value> {
        match template.as_single_element() {
            // A template that is one interpolation and nothing else keeps the type of that value.
            Some(Element::Interpolation(only)) => self.eval(&only.expr),
            _ => self.render(template, Strip::None, Strip::None),
        }
    }

    /// Returns the template's text. `opening` and `closing` are the `~` marks of the tags around it.
    fn render(&mut self, template: &Template, opening: Strip, closing: Strip) -> Fallible<Value> {
        let mut pieces = Vec::new();
        for (index, element) in template.iter().enumerate() {
            let piece = match element {
                Element::Literal(literal) => {
                    let previous = index.checked_sub(1).and_then(|previous| template.get(previous));
                    let tag_before = previous.map_or(opening, marks_of_last_tag);
                    let tag_after = template.get(index + 1).map_or(closing, marks_of_first_tag);
                    strip_literal(literal.as_str(), tag_before, tag_after).into()
                }
                Element::Interpolation(interpolation) => self.eval(&interpolation.expr)?,
                Element::Directive(directive) => match &**directive {
                    Directive::If(directive) => self.render_if(directive)?,
                    Directive::For(directive) => self.render_for(directive)?,
                },
            };
            self.spend(piece.size())?;
            pieces.push(piece);
        }
        self.join(&pieces)
    }

    fn render_if(&mut self, directive: &IfDirective) -> Fallible<Value> {
        let if_branch = &directive.if_expr;
        let else_branch = directive.else_expr.as_ref();
        let endif = directive.endif_expr.strip;
        self.eval_branch(&if_branch.cond_expr, |evaluator, is_true| {
            if is_true {
                let closing = else_branch.map_or(endif, |else_branch| else_branch.strip);
                evaluator.render(&if_branch.template, if_branch.strip, closing)
            } else if let Some(else_branch) = else_branch {
                evaluator.render(&else_branch.template, else_branch.strip, endif)
            } else {
                Ok("".into())
            }
        })
    }

    fn render_for(&mut self, directive: &ForDirective) -> Fallible<Value> {
        let head = &directive.for_expr;
        let collection = self.eval(&head.collection_expr)?;
        let names = LoopNames {
            key: head.key_var.as_ref().map(|name| name.as_str()),
            value: head.value_var.as_str(),
        };
        let mut pieces = Vec::new();
        self.run_loop(names, &collection, |evaluator| {
            pieces.push(evaluator.render(&head.template, head.strip, directive.endfor_expr.strip)?);
            Ok(())
        })?;
        // If the number of iterations is unknown, so is the text, even where the body is plain text.
        if collection.is_unknown() {
            pieces.push(collection);
        }
        self.join(&pieces)
    }

    fn join(&self, pieces: &[Value]) -> Fallible<Value> {
        if pieces.iter().any(Value::is_unknown) {
            return Ok(Value::unknown("join", pieces, None));
        }
        let text: Result<String, String> = pieces.iter().map(Value::text).collect();
        self.with_subject("`${…}` inside text", text).map(Value::Text)
    }
}

/// Removes the white space that the `~` marks of the tags on either side ask for.
fn strip_literal(mut text: &str, tag_before: Strip, tag_after: Strip) -> &str {
    if tag_before.strip_end() {
        let first_line = text.split_inclusive('\n').next().unwrap_or_default();
        let space = first_line.len() - first_line.trim_start().len();
        text = &text[space..];
    }
    if tag_after.strip_start() {
        let last_line = text.split_inclusive('\n').next_back().unwrap_or_default();
        let space = last_line.len() - last_line.trim_end().len();
        text = &text[..text.len() - space];
    }
    text
}

fn marks_of_first_tag(element: &Element) -> Strip {
    match element {
        Element::Literal(_) => Strip::None,
        Element::Interpolation(interpolation) => interpolation.strip,
        Element::Directive(directive) => match &**directive {
            Directive::If(directive) => directive.if_expr.strip,
            Directive::For(directive) => directive.for_expr.strip,
        },
    }
}

fn marks_of_last_tag(element: &Element) -> Strip {
    match element {
        Element::Literal(_) => Strip::None,
        Element::Interpolation(interpolation) => interpolation.strip,
        Element::Directive(directive) => match &**directive {
            Directive::If(directive) => directive.endif_expr.strip,
            Directive::For(directive) => directive.endfor_expr.strip,
        },
    }
}
