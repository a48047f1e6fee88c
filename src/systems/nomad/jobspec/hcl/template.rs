//! Text with `${…}` and `%{…}` in it.

use super::eval::Evaluator;
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::value::Value;
use hcl_edit::template::{Directive, Element, ForDirective, IfDirective, Strip, Template};

impl Evaluator<'_> {
    /// A template that is one interpolation and nothing else keeps that value's type.
    pub fn template(&mut self, template: &Template) -> Fallible<Value> {
        match template.as_single_element() {
            Some(Element::Interpolation(only)) => self.eval(&only.expr),
            _ => self.render(template, Strip::None, Strip::None),
        }
    }

    /// `before` and `after` are the `~` marks of the directives around it.
    fn render(&mut self, template: &Template, before: Strip, after: Strip) -> Fallible<Value> {
        let mut parts = Vec::new();
        for (at, element) in template.iter().enumerate() {
            let part = match element {
                Element::Literal(literal) => {
                    let earlier = at.checked_sub(1).and_then(|at| template.get(at));
                    let mut text = literal.as_str();
                    if earlier.map_or(before, |element| marks(element).1).strip_end() {
                        let line = text.split_inclusive('\n').next().unwrap_or_default();
                        text = &text[line.len() - line.trim_start().len()..];
                    }
                    if template.get(at + 1).map_or(after, |element| marks(element).0).strip_start() {
                        let line = text.split_inclusive('\n').next_back().unwrap_or_default();
                        text = &text[..text.len() - line.len() + line.trim_end().len()];
                    }
                    text.into()
                }
                Element::Interpolation(inner) => self.eval(&inner.expr)?,
                Element::Directive(directive) => match &**directive {
                    Directive::If(it) => self.render_if(it)?,
                    Directive::For(it) => self.render_for(it)?,
                },
            };
            self.spend(part.size())?;
            parts.push(part);
        }
        self.join(&parts)
    }

    fn render_if(&mut self, it: &IfDirective) -> Fallible<Value> {
        let (then, end) = (&it.if_expr, it.endif_expr.strip);
        self.choose(&then.cond_expr, |this, yes| match (yes, &it.else_expr) {
            (true, other) => this.render(&then.template, then.strip, other.as_ref().map_or(end, |it| it.strip)),
            (false, Some(other)) => this.render(&other.template, other.strip, end),
            (false, None) => Ok("".into()),
        })
    }

    fn render_for(&mut self, it: &ForDirective) -> Fallible<Value> {
        let head = &it.for_expr;
        let collection = self.eval(&head.collection_expr)?;
        let mut parts = Vec::new();
        let names = (head.key_var.as_ref().map(|name| name.as_str()), head.value_var.as_str());
        self.repeat(names, &collection, |this| {
            parts.push(this.render(&head.template, head.strip, it.endfor_expr.strip)?);
            Ok(())
        })?;
        parts.extend(Some(collection).filter(Value::is_unknown));
        self.join(&parts)
    }

    fn join(&self, parts: &[Value]) -> Fallible<Value> {
        if parts.iter().any(Value::is_unknown) {
            return Ok(Value::unknown("join", parts, None));
        }
        self.about("`${…}` inside text", parts.iter().map(Value::text).collect::<Result<_, _>>())
            .map(Value::Text)
    }
}

/// The marks of an element's first and last tag.
fn marks(element: &Element) -> (Strip, Strip) {
    match element {
        Element::Literal(_) => (Strip::None, Strip::None),
        Element::Interpolation(it) => (it.strip, it.strip),
        Element::Directive(directive) => match &**directive {
            Directive::If(it) => (it.if_expr.strip, it.endif_expr.strip),
            Directive::For(it) => (it.for_expr.strip, it.endfor_expr.strip),
        },
    }
}
