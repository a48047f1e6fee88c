//! Fills the tree from HCL's blocks, with `dynamic` ones written out.

use super::attribute;
use super::eval::Evaluator;
use crate::systems::nomad::jobspec::tree::{Block, DOUBT, append};
use crate::systems::nomad::jobspec::value::{Map, Value};
use crate::systems::nomad::jobspec::{Fallible, problem};
use hcl_edit::structure::{self, Body, Structure};

/// A block as written, or one round of a `dynamic` block.
struct Written<'b> {
    kind: &'b str,
    labels: Vec<Value>,
    body: &'b Body,
    line: usize,
    /// The `for_each`, if it is unknown.
    doubt: Option<Value>,
}

impl<'a> Evaluator<'a> {
    pub fn fill(&mut self, block: &mut Block, body: &'a Body) -> Fallible<()> {
        for structure in body.iter() {
            self.line = self.line_of(structure);
            match structure {
                Structure::Attribute(it) => block.set(self.source.key(&it.key), self.eval(&it.value)?, self.line)?,
                Structure::Block(it) => self.write_out(it, &mut |this, written| this.add(block, written))?,
            }
        }
        Ok(())
    }

    fn add(&mut self, parent: &mut Block, written: Written<'a>) -> Fallible<()> {
        let (kind, line) = (written.kind, written.line);
        let Some(shape) = parent.shape.block(kind) else {
            return parent.set(kind, self.unchecked(written)?, line);
        };
        let mut block = Block::new(shape, String::new(), line);
        block.doubt = written.doubt;
        match written.labels.first() {
            Some(label) if label.is_unknown() => block.doubt = Some(label.clone()),
            Some(label) => block.label = self.about("a label", label.text())?,
            None if shape.label.is_some() && kind != "target" => {
                return Err(problem(line, format!("a `{kind}` needs a name, as in `{kind} \"name\" {{ … }}`")));
            }
            None => {}
        }
        self.fill(&mut block, written.body)?;
        parent.push(block)
    }

    /// A block that does not bear on placement, as a list of one map.
    fn unchecked(&mut self, written: Written<'a>) -> Fallible<Value> {
        let mut map = Map::new();
        for structure in written.body.iter() {
            self.line = self.line_of(structure);
            match structure {
                Structure::Attribute(it) => {
                    self.spend(it.key.len())?;
                    map.insert(self.source.key(&it.key).into(), self.eval(&it.value)?);
                }
                Structure::Block(it) => self.write_out(it, &mut |this, inner| {
                    append(map.entry(inner.kind.into()).or_insert(Value::Null), this.unchecked(inner)?);
                    Ok(())
                })?,
            }
        }
        map.extend(written.doubt.map(|doubt| (DOUBT.into(), doubt)));
        map.extend((!written.labels.is_empty()).then(|| ("block labels".into(), Value::List(written.labels))));
        Ok(Value::List(vec![Value::Map(map)]))
    }

    fn write_out(
        &mut self,
        block: &'a structure::Block,
        each: &mut dyn FnMut(&mut Self, Written<'a>) -> Fallible<()>,
    ) -> Fallible<()> {
        let (kind, line, source) = (self.source.key(&block.ident), self.line, self.source);
        self.spend(512 + kind.len() + block.labels.iter().map(|label| 32 + label.len()).sum::<usize>())?;
        if kind != "dynamic" {
            let labels = block.labels.iter().map(|label| label.as_str().into()).collect();
            return each(self, Written { kind, labels, body: &block.body, line, doubt: None });
        }
        let parts = (block.labels.first(), attribute(source, &block.body, "for_each"));
        let ((Some(kind), Some(for_each)), Some(content)) = (parts, block.body.get_blocks("content").next()) else {
            return Err(problem(line, "a `dynamic` block needs a kind as its label, a `for_each` and a `content`"));
        };
        let iterator = attribute(source, &block.body, "iterator").and_then(|name| name.as_variable());
        let name = iterator.map_or(kind.as_str(), |name| name.as_str());
        let collection = self.eval(for_each)?;
        let pair = |(key, value)| Value::Map(Map::from([("key".into(), key), ("value".into(), value)]));
        let rounds = Value::List(self.pairs(&collection)?.into_iter().map(pair).collect());
        self.repeat((None, name), &rounds, |this| {
            this.line = line;
            this.spend(512)?;
            let labels = match attribute(source, &block.body, "labels")
                .map(|it| this.eval(it))
                .transpose()?
            {
                Some(labels) if labels.is_unknown() => vec![labels],
                Some(labels) => this.about("`labels`", labels.items())?.to_vec(),
                None => Vec::new(),
            };
            let doubt = collection.is_unknown().then(|| collection.clone());
            each(this, Written { kind: kind.as_str(), labels, body: &content.body, line, doubt })
        })
    }
}
