//! A typed store, in which a system keeps its own state inside the cluster.
//!
//! The store holds at most one value of each type. A value changes only by an edit, and each edit returns the edit
//! that reverses it. That is how a trial is undone without a copy of the state.

use super::SystemRule;
use crate::sorting::CollectSorted;
use dyn_clone::DynClone;
use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::rc::Rc;

/// State that can live in a [`Store`]. For a simple map, use [`Table`](super::Table).
pub trait StoredState: Any + Clone + Debug + Default {
    /// One change to the state.
    type Edit: Clone + Debug + 'static;

    /// Makes the change, and returns the edit that reverses it.
    fn apply(&mut self, edit: Self::Edit) -> Self::Edit;

    /// Returns whether the state is the same as its default. The store then drops it.
    fn is_empty(&self) -> bool;

    /// Returns the rule that an edit asks a policy to honour, if any.
    fn rule_of(_edit: &Self::Edit) -> Option<SystemRule> {
        None
    }

    /// Returns the rules that the state as a whole asks a policy to honour.
    fn rules(&self) -> Vec<SystemRule> {
        Vec::new()
    }

    /// Returns whether the state can forbid an eviction for a while, so that a drain has to try again later.
    fn limits_evictions(&self) -> bool {
        false
    }
}

/// The state of any number of systems. A clone shares each value until one side edits it.
#[derive(Clone, Debug, Default)]
pub struct Store {
    /// Sorted by type, so that the order does not depend on the history of edits.
    states: Vec<(TypeId, Rc<dyn AnyState>)>,
}

impl Store {
    /// Returns the state of type `T`, or `None` while it is empty.
    pub fn get<T: StoredState>(&self) -> Option<&T> {
        let (_, state) = self.states.iter().find(|(type_id, _)| *type_id == TypeId::of::<T>())?;
        let state: &dyn Any = &**state;
        state.downcast_ref()
    }

    /// Edits the state of type `T`, and returns the edit that reverses the change.
    pub fn edit<T: StoredState>(&mut self, edit: T::Edit) -> T::Edit {
        let position = self.make_unshared::<T>();
        let state: &mut dyn Any = Rc::get_mut(&mut self.states[position].1).expect("the state is not shared");
        let state: &mut T = state.downcast_mut().expect("a state is stored under its own type");
        let inverse = state.apply(edit);
        if state.is_empty() {
            self.states.remove(position);
        }
        inverse
    }

    /// Returns the rules that the stored states ask a policy to honour.
    pub fn rules(&self) -> BTreeSet<SystemRule> {
        self.states
            .iter()
            .flat_map(|(_, state)| state.asked_rules())
            .collect_sorted()
    }

    /// Returns whether any stored state can forbid an eviction.
    pub fn limits_evictions(&self) -> bool {
        self.states.iter().any(|(_, state)| state.can_forbid_eviction())
    }

    /// Makes sure that there is a `T` which no clone of the store shares, and returns its position.
    fn make_unshared<T: StoredState>(&mut self) -> usize {
        let wanted = TypeId::of::<T>();
        match self.states.binary_search_by_key(&wanted, |(type_id, _)| *type_id) {
            Ok(position) => {
                if Rc::strong_count(&self.states[position].1) > 1 {
                    let copy = self.get::<T>().cloned().unwrap_or_default();
                    self.states[position].1 = Rc::new(copy);
                }
                position
            }
            Err(position) => {
                self.states.insert(position, (wanted, Rc::new(T::default())));
                position
            }
        }
    }
}

/// An edit to some stored state. The type is hidden, so neutral code can carry and apply it.
#[derive(Clone, Debug)]
pub struct StoreEdit(Box<dyn AnyEdit>);

impl StoreEdit {
    /// Wraps an edit to the state of type `T`.
    pub fn new<T: StoredState>(edit: T::Edit) -> Self {
        Self(Box::new(TypedEdit::<T>(edit)))
    }

    /// Makes the change, and returns the edit that reverses it.
    pub fn apply(self, store: &mut Store) -> Self {
        self.0.apply(store)
    }

    /// Returns the type of the state that the edit changes.
    pub fn state_type(&self) -> TypeId {
        self.0.state_type()
    }

    /// Returns the rule that the edit asks a policy to honour, if any.
    pub fn rule(&self) -> Option<SystemRule> {
        self.0.rule()
    }
}

/// The methods of [`StoredState`] that can be called without knowing the type.
trait AnyState: Any + Debug {
    fn asked_rules(&self) -> Vec<SystemRule>;
    fn can_forbid_eviction(&self) -> bool;
}

impl<T: StoredState> AnyState for T {
    fn asked_rules(&self) -> Vec<SystemRule> {
        self.rules()
    }

    fn can_forbid_eviction(&self) -> bool {
        self.limits_evictions()
    }
}

trait AnyEdit: Debug + DynClone {
    fn apply(self: Box<Self>, store: &mut Store) -> StoreEdit;
    fn state_type(&self) -> TypeId;
    fn rule(&self) -> Option<SystemRule>;
}

dyn_clone::clone_trait_object!(AnyEdit);

#[derive(Clone, Debug)]
struct TypedEdit<T: StoredState>(T::Edit);

impl<T: StoredState> AnyEdit for TypedEdit<T> {
    fn apply(mut self: Box<Self>, store: &mut Store) -> StoreEdit {
        self.0 = store.edit::<T>(self.0);
        StoreEdit(self)
    }

    fn state_type(&self) -> TypeId {
        TypeId::of::<T>()
    }

    fn rule(&self) -> Option<SystemRule> {
        T::rule_of(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Table, TableEdit};

    type Names = Table<u32, &'static str>;
    type Sizes = Table<u32, u64>;

    #[test]
    fn each_type_has_its_own_state() {
        let mut store = Store::default();
        store.edit::<Names>(TableEdit::Put(1, "one"));
        store.edit::<Sizes>(TableEdit::Put(1, 100));
        assert_eq!(store.get::<Names>().unwrap().get(&1), Some(&"one"));
        assert_eq!(store.get::<Sizes>().unwrap().get(&1), Some(&100));
    }

    #[test]
    fn a_clone_shares_the_state_until_it_is_edited() {
        let mut store = Store::default();
        store.edit::<Names>(TableEdit::Put(1, "one"));
        let checkpoint = store.clone();
        assert!(std::ptr::eq(store.get::<Names>().unwrap(), checkpoint.get::<Names>().unwrap()));

        store.edit::<Names>(TableEdit::Put(1, "uno"));
        assert_eq!(checkpoint.get::<Names>().unwrap().get(&1), Some(&"one"));
    }

    #[test]
    fn an_edit_of_an_unshared_state_does_not_copy_it() {
        let mut store = Store::default();
        store.edit::<Names>(TableEdit::Put(1, "one"));
        let address: *const Names = store.get::<Names>().unwrap();
        store.edit::<Names>(TableEdit::Put(2, "two"));
        assert!(std::ptr::eq(address, store.get::<Names>().unwrap()));
    }

    #[test]
    fn reversing_the_first_edit_leaves_nothing_behind() {
        let mut store = Store::default();
        let inverse = StoreEdit::new::<Names>(TableEdit::Put(1, "one")).apply(&mut store);
        inverse.apply(&mut store);
        assert!(store.get::<Names>().is_none());
    }
}
