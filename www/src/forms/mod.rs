//! Forms, without their looks. One function both lists a value's fields and applies what was typed into them,
//! so whatever a form does not show, or the user does not touch, stays exactly as it was.

mod churn;
pub mod lesson;
pub mod node;
pub mod policy;
pub mod room;
pub mod save;
pub mod source;
pub mod step;
#[cfg(test)]
mod tests;
mod value;

pub use value::{Value, items};

use crate::state::{Check, State, Submission, Typed};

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
    /// Whether the user has changed its text.
    pub changed: bool,
    /// The form's scope when the field was listed.
    scope: &'static str,
    /// The names on the way to its value in the scenario, by which the engine's problems find it.
    path: Option<Vec<String>>,
}

impl Field {
    /// Says which key of the scenario holds its value, with dots between nested keys. An empty key means the value
    /// of the form's scope itself, such as the job in `promote: web`.
    pub fn key(&mut self, key: &str) -> &mut Self {
        let names = [self.scope]
            .into_iter()
            .chain(key.split('.'))
            .filter(|name| !name.is_empty());
        self.path = Some(names.map(String::from).collect());
        self
    }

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
    /// The key under which the keys of the fields from here on lie, such as `submit`.
    scope: &'static str,
}

/// A form as it is to be shown.
pub struct Filled {
    pub fields: Vec<Field>,
    /// A refusal of the engine's that is about no one field.
    pub problem: Option<String>,
    /// What accepting the form would do. There is none while a field is wrong.
    pub submission: Option<Submission>,
}

impl<'a> Form<'a> {
    /// The open form, whose fields `bind` lists.
    pub fn fill(state: &'a State, bind: impl FnOnce(&mut Self) -> Submission) -> Filled {
        let mut form = Self::new(state.typed());
        let submission = bind(&mut form);
        form.finish(state.check(), submission)
    }

    pub fn new(typed: &'a Typed) -> Self {
        Self { typed, fields: Vec::new(), extra: false, scope: "" }
    }

    pub fn field<T: Value>(&mut self, label: &str, value: &mut T) -> &mut Field {
        let shown = value.show();
        let typed = self.typed.get(label).filter(|&typed| *typed != shown);
        let text = typed.cloned().unwrap_or(shown);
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
            changed: typed.is_some(),
            scope: self.scope,
            path: None,
        })
    }

    /// One of a few named values. A value that is none of them stays until another is chosen.
    pub fn choice<T: Clone + PartialEq>(&mut self, label: &str, value: &mut T, choices: &[(&str, T)]) -> &mut Field {
        let chosen = choices
            .iter()
            .find(|choice| self.typed.get(label).is_some_and(|it| it == choice.0));
        let changed = chosen.is_some_and(|chosen| chosen.1 != *value);
        if let Some(chosen) = chosen {
            *value = chosen.1.clone();
        }
        let shown = choices
            .iter()
            .find(|choice| choice.1 == *value)
            .map_or("", |choice| choice.0);
        let field = self
            .field(label, &mut None::<String>)
            .picks(choices.iter().map(|choice| choice.0))
            .wide();
        field.input = Input::Choice;
        field.text = shown.into();
        field.changed = changed;
        field
    }

    /// A field that has been listed.
    pub fn find(&mut self, label: &str) -> Option<&mut Field> {
        self.fields.iter_mut().find(|field| field.label == label)
    }

    pub fn is_valid(&self) -> bool {
        self.fields.iter().all(|field| field.error.is_none())
    }

    /// Ends the list of fields, and adds what the engine's check has found.
    pub fn finish(mut self, check: &Check, submission: Submission) -> Filled {
        let problem = self.blame(check);
        Filled {
            submission: self.is_valid().then_some(submission),
            problem,
            fields: self.fields,
        }
    }

    /// Shows the engine's refusal at the field that it is about. Returns its message if it is about no field.
    fn blame(&mut self, check: &Check) -> Option<String> {
        let Check::Refused(problem, path) = check else { return None };
        let Some(path) = path else { return Some(problem.to_string()) };
        let message = self.with_labels_for_keys(&problem.message, path);
        let Some(index) = self.culprit(path) else { return Some(message) };
        self.fields[index].error.get_or_insert(message);
        None
    }

    /// The field whose value lies closest on the way to `path`.
    fn culprit(&self, path: &[String]) -> Option<usize> {
        let keyed = self
            .fields
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, it.path.as_deref()?)));
        let closest = keyed
            .clone()
            .filter(|(_, own)| path.starts_with(own))
            .max_by_key(|(_, own)| own.len());
        // A problem with several values together is put down to one of them only if no other was changed.
        let changed: Vec<_> = keyed
            .filter(|&(index, own)| own.starts_with(path) && self.fields[index].changed)
            .collect();
        let only_changed = changed.first().filter(|_| changed.len() == 1).copied();
        closest.or(only_changed).map(|(index, _)| index)
    }

    /// The engine calls a value by its key in the file, and the user knows it by its field's label.
    fn with_labels_for_keys(&self, message: &str, problem_path: &[String]) -> String {
        let mut message = message.to_owned();
        for field in &self.fields {
            if let Some((key, parents)) = field.path.as_deref().and_then(<[String]>::split_last)
                && problem_path.starts_with(parents)
                && (!parents.is_empty() || problem_path.len() < 2)
            {
                message = message.replace(&format!("`{key}`"), &format!("“{}”", field.label));
            }
        }
        message
    }
}
