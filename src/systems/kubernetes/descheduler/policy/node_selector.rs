//! Reads a `nodeSelector`, which a policy gives as one text in the syntax of `kubectl --selector`.

use super::Fields;
use crate::problem::Problem;
use crate::systems::kubernetes::model::{Requirement, Requirements, Test};

const KEY: &str = "nodeSelector";
const SYNTAX: &str = "`nodeSelector` is one text, such as `pool=web,zone in (a,b),!spot`";

/// Reads the key. If it is left out, every node is selected.
pub fn read_node_selector(fields: &mut Fields) -> Result<Requirements, Problem> {
    let requirements = fields.text(KEY).ok().and_then(parse);
    requirements.ok_or_else(|| fields.problem(KEY, SYNTAX))
}

fn parse(text: &str) -> Option<Requirements> {
    if text.trim().is_empty() {
        return Some(Requirements::default());
    }
    let mut is_in_brackets = false;
    let parts = text.split(|character| {
        if matches!(character, '(' | ')') {
            is_in_brackets = character == '(';
        }
        character == ',' && !is_in_brackets
    });
    parts.map(requirement).collect::<Option<_>>().map(Requirements)
}

fn requirement(text: &str) -> Option<Requirement> {
    let text = text.trim();
    let (key, test) = match text.strip_prefix('!') {
        Some(key) => (key.trim_start(), Test::DoesNotExist),
        None => {
            let (key, rest) = text.split_at(text.find(|character| !is_in_word(character)).unwrap_or(text.len()));
            (key, test(rest.trim_start())?)
        }
    };
    Some(Requirement { key: word(key).filter(|key| !key.is_empty())?, test })
}

/// Reads what follows a key.
fn test(text: &str) -> Option<Test> {
    let operators = ["==", "=", "!=", ">", "<", "in", "notin"];
    let Some(operator) = operators.into_iter().find(|operator| text.starts_with(operator)) else {
        return text.is_empty().then_some(Test::Exists);
    };
    let operand = text[operator.len()..].trim_start();
    Some(match operator {
        "!=" => Test::NotIn(vec![word(operand)?]),
        ">" => Test::Above(operand.parse().ok()?),
        "<" => Test::Below(operand.parse().ok()?),
        "in" => Test::In(words_in_brackets(operand)?),
        "notin" => Test::NotIn(words_in_brackets(operand)?),
        _ => Test::In(vec![word(operand)?]),
    })
}

fn words_in_brackets(text: &str) -> Option<Vec<String>> {
    text.strip_prefix('(')?.strip_suffix(')')?.split(',').map(word).collect()
}

fn word(text: &str) -> Option<String> {
    let text = text.trim();
    text.chars().all(is_in_word).then(|| text.into())
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.' | '/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_syntax_of_a_selector() {
        let cases = [
            ("", Some("")),
            ("pool=web", Some("pool=web")),
            (" pool == web , spot != true", Some("pool=web, spot!=true")),
            ("zone in (a, b),tier notin (x,y)", Some("zone in (a, b), tier notin (x, y)")),
            ("node-role.kubernetes.io/worker,!spot", Some("node-role.kubernetes.io/worker, !spot")),
            ("role=", Some("role=")),
            ("cores>4,cores<64", Some("cores>4, cores<64")),
            ("pool: web", None),
            ("zone in a", None),
            ("pool=web,", None),
            ("=web", None),
        ];
        for (text, expected) in cases {
            assert_eq!(parse(text).map(|selector| selector.to_string()).as_deref(), expected, "{text}");
        }
    }
}
