//! Tests versions against requirements such as `>= 1.9, < 2` and `~> 1.2.0`.
//!
//! There are two dialects, one for each of the operators `version` and `semver`. Under `semver` there is no `~>`, and a
//! prerelease simply sorts below its release. Under `version`, a range leaves out the prereleases that it does not
//! name.

use super::Operator;
use std::cmp::Ordering;

/// Returns whether the text can be read as a requirement.
pub fn is_requirement(text: &str, semver: bool) -> bool {
    text.split(',').all(|clause| Clause::parse(clause, semver).is_some())
}

/// Returns whether the version meets every clause of the requirement. Text that cannot be read meets nothing.
pub fn satisfies(version: &str, requirement: &str, semver: bool) -> bool {
    let Some(version) = Version::parse(version) else { return false };
    requirement
        .split(',')
        .all(|text| Clause::parse(text, semver).is_some_and(|clause| clause.allows(&version, semver)))
}

/// A version such as `1.10.0-beta.2`.
struct Version<'a> {
    numbers: Vec<u64>,
    /// It is empty for a release.
    prerelease: &'a str,
}

impl<'a> Version<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix('v').unwrap_or(text);
        // Build metadata, as in `1.9.0+ent`, plays no part in comparisons.
        let text = text.split_once('+').map_or(text, |(version, _build)| version);
        let end_of_numbers = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
        let (numbers, rest) = text.split_at(end_of_numbers);
        let numbers = numbers
            .split('.')
            .map(|number| number.parse().ok())
            .collect::<Option<_>>()?;
        let prerelease = rest.strip_prefix('-').unwrap_or(rest);
        let is_valid = prerelease
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '~'));
        is_valid.then_some(Self { numbers, prerelease })
    }

    fn is_release(&self) -> bool {
        self.prerelease.is_empty()
    }

    /// A missing number counts as 0, so `1.9` equals `1.9.0`.
    fn number(&self, position: usize) -> u64 {
        self.numbers.get(position).copied().unwrap_or(0)
    }

    /// Returns the parts of the prerelease. `Ok` sorts below `Err`, so a number sorts below a word, as it should.
    fn prerelease_parts(&self) -> impl Iterator<Item = Result<u64, &'a str>> {
        self.prerelease.split('.').map(|part| part.parse().map_err(|_| part))
    }

    fn compare_numbers(&self, other: &Self) -> Ordering {
        let length = self.numbers.len().max(other.numbers.len());
        let own = (0..length).map(|position| self.number(position));
        let others = (0..length).map(|position| other.number(position));
        own.cmp(others)
    }

    /// A release sorts above its prereleases.
    fn compare(&self, other: &Self) -> Ordering {
        self.compare_numbers(other)
            .then(self.is_release().cmp(&other.is_release()))
            .then_with(|| self.prerelease_parts().cmp(other.prerelease_parts()))
    }
}

/// One part of a requirement, such as `>= 1.9`.
struct Clause<'a> {
    test: Test,
    bound: Version<'a>,
}

enum Test {
    Compare(Operator),
    /// `~>`: the version is at least the bound, and differs from it only in the bound's last number or later.
    Pessimistic,
}

impl<'a> Clause<'a> {
    fn parse(text: &'a str, semver: bool) -> Option<Self> {
        let text = text.trim();
        let bound = text.trim_start_matches(['<', '>', '=', '!', '~']);
        let test = match &text[..text.len() - bound.len()] {
            "" => Test::Compare(Operator::Equal),
            "~>" if !semver => Test::Pessimistic,
            sign => Test::Compare(Operator::parse(sign)?),
        };
        Some(Self { test, bound: Version::parse(bound)? })
    }

    fn allows(&self, version: &Version<'a>, semver: bool) -> bool {
        let bound = &self.bound;
        let order = version.compare(bound);
        let bound_names_same_prerelease = !bound.is_release() && version.compare_numbers(bound).is_eq();
        let may_be_in_range = semver || version.is_release() || bound_names_same_prerelease;
        match self.test {
            Test::Compare(operator @ (Operator::Equal | Operator::NotEqual)) => operator.accepts(order) == Some(true),
            Test::Compare(operator) => may_be_in_range && operator.accepts(order) == Some(true),
            Test::Pessimistic => {
                let mut fixed_positions = 0..bound.numbers.len() - 1;
                let same_start = fixed_positions.all(|position| version.number(position) == bound.number(position));
                may_be_in_range && order.is_ge() && same_start && version.is_release() == bound.is_release()
            }
        }
    }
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
