//! Forms, without their looks. One function both lists a value's fields and applies what was typed into them,
//! so whatever a form does not show, or the user does not touch, stays exactly as it was.

mod churn;
pub mod lesson;
pub mod node;
pub mod policy;
pub mod source;
pub mod step;
mod value;

pub use value::{Value, items};

use std::collections::BTreeMap;

/// What the user has typed, by the field's label.
pub type Typed = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Text,
    Whole,
    Flag,
    /// Items parted by commas.
    List,
    /// Several lines.
    Code,
    /// A few lines of words.
    Prose,
    /// One of the field's picks.
    Choice,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub label: String,
    pub input: Input,
    pub text: String,
    pub hint: String,
    /// Values that one click fills in.
    pub picks: Vec<String>,
    /// Folded away under "More".
    pub extra: bool,
    pub wide: bool,
    /// Half as wide as usual.
    pub narrow: bool,
    pub error: Option<String>,
}

impl Field {
    pub fn hint(&mut self, hint: &str) -> &mut Self {
        self.hint = hint.into();
        self
    }

    pub fn picks<T: ToString>(&mut self, picks: impl IntoIterator<Item = T>) -> &mut Self {
        self.picks = picks.into_iter().map(|pick| pick.to_string()).collect();
        self
    }

    pub fn wide(&mut self) -> &mut Self {
        self.wide = true;
        self
    }

    pub fn narrow(&mut self) -> &mut Self {
        self.narrow = true;
        self
    }

    pub fn refuse_if(&mut self, wrong: bool, why: &str) -> &mut Self {
        self.error = self.error.take().or(wrong.then(|| why.into()));
        self
    }
}

pub struct Form<'a> {
    typed: &'a Typed,
    pub fields: Vec<Field>,
    /// Whether the fields from here on are folded away.
    pub extra: bool,
}

impl<'a> Form<'a> {
    pub fn new(typed: &'a Typed) -> Self {
        Self { typed, fields: Vec::new(), extra: false }
    }

    pub fn field<T: Value>(&mut self, label: &str, value: &mut T) -> &mut Field {
        let typed = self.typed.get(label);
        let text = typed.cloned().unwrap_or_else(|| value.show());
        let error = typed.and_then(|text| T::read(text.trim()).map(|read| *value = read).err());
        let (hint, picks, wide) = (String::new(), Vec::new(), T::INPUT == Input::Flag);
        self.fields.push_mut(Field {
            label: label.into(),
            input: T::INPUT,
            text,
            hint,
            picks,
            extra: self.extra,
            wide,
            narrow: false,
            error,
        })
    }

    /// One of a few named values. A value that is none of them stays until another is chosen.
    pub fn choice<T: Clone + PartialEq>(&mut self, label: &str, value: &mut T, choices: &[(&str, T)]) -> &mut Field {
        if let Some(chosen) = choices.iter().find(|choice| self.typed.get(label).is_some_and(|it| it == choice.0)) {
            *value = chosen.1.clone();
        }
        let shown = choices.iter().find(|choice| choice.1 == *value).map_or("", |choice| choice.0);
        let field = self.field(label, &mut None::<String>).picks(choices.iter().map(|choice| choice.0)).wide();
        (field.input, field.text) = (Input::Choice, shown.into());
        field
    }

    pub fn is_valid(&self) -> bool {
        self.fields.iter().all(|field| field.error.is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{blue_green, parse};

    fn filled(step: &str, typed: &[(&str, &str)]) -> Option<placeground::scenario::Step> {
        let typed = typed.iter().map(|&(label, text)| (label.into(), text.into())).collect();
        let (mut form, mut step) = (Form::new(&typed), parse(&format!("steps: [{step}]")).steps.remove(0));
        step::bind(&mut form, &mut step, &blue_green(1));
        form.is_valid().then_some(step)
    }

    #[test]
    fn untouched_fields_keep_what_they_could_not_spell() {
        let step = "submit: {job: a, memory: 100, require: {note: 'x, y'}}";
        assert_eq!(filled(step, &[("Memory", " 2 gib ")]), filled(&step.replace("100", "2048"), &[]));
    }

    #[test]
    fn blue_green_is_a_canary_for_each_allocation() {
        let chosen = filled("deploy: {job: web}", &[("Strategy", "Blue/green")]);
        assert_eq!(chosen, filled("deploy: {job: web, canary: 3}", &[]));
    }

    #[test]
    fn churn_takes_its_production_share_in_percent() {
        let step = "churn: {job: w, for: 5m, rate: 1, sizes: {cpu: 100, memory: 64}, production: 0.07}";
        assert_eq!(filled(step, &[("Production work (%)", "80")]), filled(&step.replace("0.07", "0.8"), &[]));
        assert_eq!(filled(step, &[("Lifetime", "9m, 1m")]), None);
    }

    #[test]
    fn a_bad_amount_holds_the_form_back() {
        assert_eq!(filled("submit: {job: a}", &[("Count", "-1")]), None);
    }

    #[test]
    fn every_kind_of_step_starts_out_valid() {
        let (state, typed) = (blue_green(2), Typed::new());
        for (action, _) in step::starters(&state) {
            let mut form = Form::new(&typed);
            step::bind(&mut form, &mut action.clone().into(), &state);
            assert!(form.is_valid(), "{action:?}");
        }
    }
}
