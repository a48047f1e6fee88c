//! One row of an explanation's table: a node's scores, with their formulas, and how they make its total.

use super::rows::Row;
use super::story::Story;
use crate::engine::pipeline::active::ActiveScorer;
use crate::engine::pipeline::combine::WeightedScore;
use crate::engine::pipeline::{Combine, NodeInfo, pick};
use crate::record::{Candidate, Score, Stages, short};

impl Story<'_> {
    /// Returns the candidate for a node that fits. It has formulas and a verdict only if `is_worded`.
    pub fn candidate(&self, row: &Row, is_worded: bool) -> Candidate {
        let against_winner = self.compare_with_winner(row);
        Candidate {
            node: row.node,
            reached: row.reached,
            dropped_by: self.dropped_by(row).map(Into::into),
            away: self.is_away(row),
            scores: self.cells(row, is_worded),
            total: self.total(row),
            working: if is_worded { self.explain_total(row) } else { String::new() },
            tied: against_winner.is_some_and(|order| order.is_eq()),
            better: against_winner.is_some_and(|order| order.is_lt()),
            verdict: if is_worded { self.verdict(row) } else { String::new() },
            victims: row.victims.clone(),
        }
    }

    /// Returns a cell for each active preference, and then one for each active scorer.
    fn cells(&self, row: &Row, is_worded: bool) -> Vec<Option<Score>> {
        let node = row.node_info(self.context);
        let mut cells = Vec::with_capacity(self.plugins.preferences.len() + self.plugins.scorers.len());
        for preference in &self.plugins.preferences {
            let evidence = preference.plugin.explain(node);
            cells.push(evidence.map(|found| Score {
                value: found.value,
                share: 0.0,
                working: found.text,
                stages: None,
            }));
        }

        // The shares add up to the total that is shown, which in a weighted draw is a chance.
        let shown_per_point = if row.total == 0.0 { 1.0 } else { self.total(row) / row.total };
        let scale = shown_per_point / self.divisor(row);
        let mut adds_to_total = true;
        for (scorer, score) in self.plugins.scorers.iter().zip(&row.scores) {
            let Some(score) = *score else {
                cells.push(None);
                continue;
            };
            let share = if adds_to_total { score * scorer.weight * scale } else { 0.0 };
            cells.push(Some(scorer_cell(scorer, node, score, share, is_worded)));
            adds_to_total = self.plugins.policy.combine != Combine::InOrder;
        }
        cells
    }

    fn divisor(&self, row: &Row) -> f64 {
        self.plugins.policy.combine.divisor(self.plugins.weighted(&row.scores))
    }

    /// Says how the scores make the total.
    fn explain_total(&self, row: &Row) -> String {
        let total = self.format_total(row);
        if self.chances.is_some() {
            let sum = pick::sum_of_weights(&self.trace.finalists);
            return match row.reached {
                Some(_) if sum > 0.0 => format!("{} / {} = {total}", short(row.total.max(0.0)), short(sum)),
                Some(_) => format!("1 / {} = {total}", self.trace.finalists.len()),
                None => "not in the draw, so 0".into(),
            };
        }
        let scores = self.plugins.weighted(&row.scores);
        let terms: Vec<String> = scores
            .enumerate()
            .map(|(position, score)| self.term(score, position == 0))
            .collect();
        let joined = terms.concat();
        let divisor = short(self.divisor(row));
        match self.plugins.policy.combine {
            _ if terms.is_empty() => "no scorer counts, so 0".into(),
            Combine::InOrder => joined,
            Combine::Sum => format!("{joined} = {total}"),
            Combine::Mean if terms.len() == 1 => format!("{joined} / {divisor} = {total}"),
            Combine::Mean => format!("({joined}) / {divisor} = {total}"),
        }
    }

    /// Writes one weighted score, with the sign that joins it to the one before.
    fn term(&self, score: WeightedScore, is_first: bool) -> String {
        let (plus, minus) = match self.plugins.policy.combine {
            _ if is_first => ("", "−"),
            Combine::InOrder => (", then ", ", then −"),
            Combine::Mean | Combine::Sum => (" + ", " − "),
        };
        let sign = if score.value() < 0.0 { minus } else { plus };
        let weight = score.weight.abs();
        let factor = if weight == 1.0 {
            String::new()
        } else {
            format!("{} × ", short(weight))
        };
        format!("{sign}{factor}{}", self.format_score(score.score.abs()))
    }
}

fn scorer_cell(scorer: &ActiveScorer, node: NodeInfo, score: f64, share: f64, is_worded: bool) -> Score {
    let mut formula = if is_worded { scorer.plugin.explain(node) } else { String::new() };
    let Some(raw) = scorer.plugin.raw_score(node) else {
        return Score { value: score, share, working: formula, stages: None };
    };
    // A normalized score is shown with its weight applied, as kube-scheduler logs it.
    let weight = scorer.weight;
    if is_worded && weight != 1.0 {
        formula += &format!("\n{} × the weight {} = {}", short(score), short(weight), short(score * weight));
    }
    Score {
        value: score * weight,
        share,
        working: formula,
        stages: Some(Stages { raw, normalised: score, weight }),
    }
}
