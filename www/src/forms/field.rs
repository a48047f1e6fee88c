//! One field of a form, as data. `ui::fields` draws it.

/// The kind of control that a field is shown as.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Text,
    /// A whole number.
    Whole,
    Flag,
    /// Items that are separated by commas.
    List,
    /// Several lines of code.
    Code,
    /// A few lines of ordinary text.
    Prose,
    /// One of the field's picks.
    Choice,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// It is also the key under which unsaved typing is stored, so a field that gets a new label loses that typing.
    pub label: String,
    pub input: Input,
    pub text: String,
    pub hint: String,
    /// Values that the user can fill in with one click.
    pub picks: Vec<String>,
    /// Whether it is folded away under "More".
    pub extra: bool,
    /// Whether it takes a whole row.
    pub wide: bool,
    /// Whether it is half as wide as usual.
    pub narrow: bool,
    pub error: Option<String>,
    /// Whether the user has changed its text.
    pub changed: bool,
    /// The form's scope when the field was added.
    pub(super) scope: &'static str,
    /// The keys that lead to its value in the scenario. The engine's problems are matched to fields by this path.
    pub(super) path: Option<Vec<String>>,
}

impl Field {
    /// Says which key of the scenario holds the value, with dots between nested keys. An empty key means the value of
    /// the form's scope itself, such as the job in `promote: web`.
    pub fn key(&mut self, key: &str) -> &mut Self {
        let names = [self.scope].into_iter().chain(key.split('.'));
        self.path = Some(names.filter(|name| !name.is_empty()).map(String::from).collect());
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

    /// Shows the field as another kind of control than its type of value usually gets.
    pub fn shown_as(&mut self, input: Input) -> &mut Self {
        self.input = input;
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

    /// Gives the field an error if `is_wrong`. A field shows only its first error.
    pub fn refuse_if(&mut self, is_wrong: bool, why: &str) -> &mut Self {
        if is_wrong && self.error.is_none() {
            self.error = Some(why.into());
        }
        self
    }
}
