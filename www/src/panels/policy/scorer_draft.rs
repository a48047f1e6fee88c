//! Starts, reads and checks the draft of a scorer that the user writes. `editor` draws it.

use super::context::PolicyContext;
use crate::edit::policy::{Scorer, WEIGHTS, favouring_weight, weight};
use crate::engine::Engine;
use crate::forms::Value;
use crate::recipes::{self, Recipe};
use crate::state::ScorerDraft;
use placeground::catalog::{PolicyInfo, PolicySpec};
use placeground::plugins::formula::Mistake;
use std::rc::Rc;

/// Returns what has been typed for the scorer of this name, or else what the policy has, or else a new draft.
pub fn current(context: PolicyContext, name: &str) -> ScorerDraft {
    if let Some(typed) = context.store.scorer_drafts().get(name) {
        return typed.clone();
    }
    if let Some(scorer) = context.info.scorers.iter().find(|scorer| scorer.term.name == name)
        && let Some(formula) = scorer.formula.clone()
    {
        let weight = weight(context.policy(), scorer).to_string();
        return ScorerDraft { name: name.into(), formula, weight, ..ScorerDraft::default() };
    }
    blank(context, "mine")
}

/// Returns a draft with no formula. Its name is this one, with a number added if it is taken.
fn blank(context: PolicyContext, name: &str) -> ScorerDraft {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    ScorerDraft {
        name: names.find(|name| !is_taken(context.info, name)).unwrap_or_default(),
        weight: default_weight(context).to_string(),
        ..ScorerDraft::default()
    }
}

pub fn from_recipe(context: PolicyContext, recipe: &Recipe) -> ScorerDraft {
    let rival = recipes::rival(recipe.formula, context.policy(), context.info);
    let replaces = rival.map(|(scorer, _)| scorer.key.clone()).unwrap_or_default();
    ScorerDraft { formula: recipe.formula.into(), replaces, ..blank(context, recipe.name) }
}

/// Returns the weight that favours high values of a formula. It is negative if the lowest total wins.
pub fn default_weight(context: PolicyContext) -> f64 {
    favouring_weight(context.policy(), context.store.presets())
}

fn is_taken(info: &PolicyInfo, name: &str) -> bool {
    info.scorers
        .iter()
        .any(|scorer| scorer.term.name.eq_ignore_ascii_case(name.trim()))
}

/// Returns the scorer that a draft describes, or `None` if its weight is not valid.
pub fn to_scorer(draft: &ScorerDraft, info: &PolicyInfo, old_name: &str) -> Option<Scorer> {
    let weight = f64::read(draft.weight.trim())
        .ok()
        .filter(|weight| WEIGHTS.contains(weight))?;
    Some(Scorer {
        was: old_name.into(),
        name: draft.name.trim().to_lowercase(),
        formula: draft.formula.trim().into(),
        weight,
        replaces: info.scorers.iter().find(|scorer| scorer.key == draft.replaces).cloned(),
    })
}

/// What the engine found in a draft.
#[derive(Default)]
pub struct Findings {
    /// The formula that was checked. The user may have typed more since.
    pub formula: String,
    pub mistake: Option<Mistake>,
    pub name_error: Option<String>,
}

impl Findings {
    pub fn are_clear(&self) -> bool {
        self.mistake.is_none() && self.name_error.is_none()
    }
}

/// A request to check a draft. It owns all that it needs, so that it can run after the draw that made it.
#[derive(Clone)]
pub struct DraftCheck {
    engine: Engine,
    policy: PolicySpec,
    info: Rc<PolicyInfo>,
    old_name: String,
    draft: ScorerDraft,
}

impl DraftCheck {
    pub fn new(context: PolicyContext, old_name: &str, draft: &ScorerDraft) -> Self {
        Self {
            engine: context.store.dispatcher().engine().clone(),
            policy: context.policy().clone(),
            info: context.info.clone(),
            old_name: old_name.into(),
            draft: draft.clone(),
        }
    }

    pub async fn run(self) -> Findings {
        let formula = self.draft.formula.clone();
        let mistake = match self.engine.check_formula(&formula).await {
            Ok(mistake) => mistake,
            Err(problem) => Some(Mistake { message: problem.message, span: 0..0 }),
        };
        Findings { formula, mistake, name_error: self.name_error().await }
    }

    async fn name_error(mut self) -> Option<String> {
        let name = self.draft.name.trim().to_lowercase();
        if name != self.old_name && is_taken(&self.info, &name) {
            return Some("another scorer has this name".into());
        }
        if name.contains('.') {
            return Some("a name cannot have a dot in it".into());
        }
        // The engine is shown the name with a formula that is surely valid, so any error is about the name.
        let scorer = Scorer {
            was: self.old_name,
            name,
            formula: "count".into(),
            weight: 1.0,
            replaces: None,
        };
        scorer.save(&mut self.policy);
        self.engine
            .describe(&self.policy)
            .await
            .err()
            .map(|problem| problem.message)
    }
}
