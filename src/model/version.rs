//! Version requirements such as `>= 1.9, < 2` and `~> 1.2.0`.

use super::Operator;
use std::cmp::Ordering;

struct Version<'a> {
    numbers: Vec<u64>,
    prerelease: &'a str,
}

impl<'a> Version<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix('v').unwrap_or(text);
        let text = text.split_once('+').map_or(text, |(version, _build)| version);
        let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
        let numbers = text[..end]
            .split('.')
            .map(|number| number.parse().ok())
            .collect::<Option<_>>()?;
        let prerelease = text[end..].strip_prefix('-').unwrap_or(&text[end..]);
        let readable = prerelease
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '~'));
        readable.then_some(Self { numbers, prerelease })
    }

    fn number(&self, at: usize) -> u64 {
        self.numbers.get(at).copied().unwrap_or(0)
    }

    fn compare_numbers(&self, other: &Self) -> Ordering {
        let length = self.numbers.len().max(other.numbers.len());
        (0..length)
            .map(|at| self.number(at))
            .cmp((0..length).map(|at| other.number(at)))
    }

    fn compare(&self, other: &Self) -> Ordering {
        // A number sorts below a word, and a release above its prereleases.
        let parts = |text: &'a str| text.split('.').map(|part| part.parse::<u64>().map_err(|_| part));
        self.compare_numbers(other)
            .then(self.prerelease.is_empty().cmp(&other.prerelease.is_empty()))
            .then_with(|| parts(self.prerelease).cmp(parts(other.prerelease)))
    }
}

struct Clause<'a> {
    /// `None` is `~>`.
    operator: Option<Operator>,
    bound: Version<'a>,
}

impl<'a> Clause<'a> {
    fn parse(text: &'a str, semver: bool) -> Option<Self> {
        let rest = text.trim().trim_start_matches(['<', '>', '=', '!', '~']);
        let operator = match &text.trim()[..text.trim().len() - rest.len()] {
            "" => Some(Operator::Equal),
            "~>" if !semver => None,
            sign => Some(Operator::parse(sign)?),
        };
        Some(Self { operator, bound: Version::parse(rest)? })
    }

    fn allows(&self, version: &Version<'a>, semver: bool) -> bool {
        let bound = &self.bound;
        let order = version.compare(bound);
        let same_line = !bound.prerelease.is_empty() && version.compare_numbers(bound).is_eq();
        let ordered = semver || version.prerelease.is_empty() || same_line;
        match self.operator {
            Some(operator @ (Operator::Equal | Operator::NotEqual)) => operator.accepts(order) == Some(true),
            Some(operator) => ordered && operator.accepts(order) == Some(true),
            None => {
                let same_start = (0..bound.numbers.len() - 1).all(|at| version.number(at) == bound.number(at));
                ordered && order.is_ge() && same_start && version.prerelease.is_empty() == bound.prerelease.is_empty()
            }
        }
    }
}

pub fn is_requirement(text: &str, semver: bool) -> bool {
    text.split(',').all(|clause| Clause::parse(clause, semver).is_some())
}

/// Under `semver` there is no `~>`, and a prerelease simply sorts below its release.
pub fn satisfies(version: &str, requirement: &str, semver: bool) -> bool {
    Version::parse(version).is_some_and(|version| {
        requirement
            .split(',')
            .all(|text| Clause::parse(text, semver).is_some_and(|it| it.allows(&version, semver)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requirements_follow_their_dialect() {
        let cases = [
            ("1.10.2", ">= 1.9, < 3", true, true),
            ("v1.9", "1.9.0", true, true),
            ("1.9.0+ent", "= 1.9.0", true, true),
            ("1.12.0", "~> 1.9", true, false),
            ("2.0.0", "~> 1.9", false, false),
            ("1.3.0", "~> 1.2.0", false, false),
            ("1.10.0-beta.1", ">= 1.9", false, true),
            ("1.10.0-beta.11", ">= 1.10.0-beta.2", true, true),
            ("1.10.0-rc1", ">= 1.10.0", false, false),
            ("latest", ">= 1", false, false),
        ];
        for (version, requirement, loose, strict) in cases {
            assert_eq!(satisfies(version, requirement, false), loose, "version {version} {requirement}");
            assert_eq!(satisfies(version, requirement, true), strict, "semver {version} {requirement}");
        }
    }
}
