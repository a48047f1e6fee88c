//! The keyboard's shortcuts.

use crate::browser::fresh_seed;
use crate::forms::step::new_job;
use crate::state::{Action, Dialog, Panel, SPEEDS, State, Transport, View, gestures};
use web_sys::{Element, KeyboardEvent};
use yew::TargetCast;

pub const KEYS: &[(&[&str], &str)] = &[
    (&["Space"], "Play or pause"),
    (&["←", "→"], "One event back or on"),
    (&["PgUp", "PgDn"], "One step back or on"),
    (&["Home", "End"], "To the start or the end"),
    (&["−", "+"], "Slower or faster"),
    (&["R"], "Reroll the seed"),
    (&["N"], "Add nodes"),
    (&["J"], "Submit a job"),
    (&["/"], "Find a node or job"),
    (&["T"], "Show or hide the text"),
    (&["P"], "Show or hide the policy"),
    (&["B", "O", "C", "M"], "Board, odds, compare or measures"),
    (&["S"], "Share"),
    (&["E"], "Edit the picked node"),
    (&["D"], "Duplicate the picked node"),
    (&["Delete"], "Delete the picked node"),
    (&["Shift+arrows"], "Move the node that has the focus"),
    (&["Esc"], "Clear the selection"),
    (&["Ctrl+Z", "Ctrl+Shift+Z"], "Undo or redo"),
    (&["?"], "This list"),
];

/// The action for a key, unless the key belongs to what has the focus.
pub fn action(state: &State, event: &KeyboardEvent) -> Option<Action> {
    let key = event.key().to_lowercase();
    let owners = match key.as_str() {
        " " => "input:not([type=range]), textarea, select, .cm-editor, button, summary",
        "arrowleft" | "arrowright" | "pageup" | "pagedown" | "home" | "end" => {
            "input:not(.scrubber), textarea, select, .cm-editor"
        }
        _ => "input:not([type=range], [type=checkbox]), textarea, select, .cm-editor",
    };
    let owned = event.target_dyn_into::<Element>().is_some_and(|it| matches!(it.closest(owners), Ok(Some(_))));
    if owned || event.default_prevented() || event.alt_key() || state.dialog.is_some() {
        return None;
    }
    let action = match (event.ctrl_key() || event.meta_key(), key.as_str()) {
        (true, "z") if !event.shift_key() => Action::Undo,
        (true, "z" | "y") => Action::Redo,
        (true, _) => return None,
        (false, key) => transport(state, key).map(Action::Transport).or_else(|| command(state, key))?,
    };
    event.prevent_default();
    Some(action)
}

fn transport(state: &State, key: &str) -> Option<Transport> {
    let speed = state.playhead.speed;
    Some(match key {
        _ if state.analysis.view == View::Odds => return None,
        " " => Transport::Toggle,
        "arrowleft" => Transport::Back,
        "arrowright" => Transport::Forward,
        "pageup" => Transport::PreviousStep,
        "pagedown" => Transport::NextStep,
        "home" => Transport::Seek(0),
        "end" => Transport::Seek(usize::MAX),
        "-" => Transport::Speed(SPEEDS.into_iter().rfind(|&slower| slower < speed)?),
        "+" | "=" => Transport::Speed(SPEEDS.into_iter().find(|&faster| faster > speed)?),
        _ => return None,
    })
}

fn command(state: &State, key: &str) -> Option<Action> {
    let node = state.focus.filter(|_| state.analysis.view.has_board()).map(|node| state.run.node_name(node));
    Some(match key {
        "r" => gestures::set_seed(fresh_seed()),
        "n" => Action::open(Dialog::AddNodes),
        "j" => gestures::propose(state, new_job(state)),
        "t" => Action::Show(if state.panel == Panel::Text { Panel::Why } else { Panel::Text }),
        "p" => Action::Show(if state.panel == Panel::Policy { Panel::Why } else { Panel::Policy }),
        "b" => View::Board.into(),
        "o" => View::Odds.into(),
        "c" => View::Compare.into(),
        "m" => View::Measures.into(),
        "/" if state.analysis.view.has_board() => Action::Find(true),
        "s" => Action::open(Dialog::Share),
        "?" => Action::open(Dialog::Keys),
        "e" => Action::open(Dialog::EditNode(node?.into())),
        "d" => gestures::duplicate_node(state, node?)?,
        "delete" | "backspace" => gestures::delete_node(node?),
        "escape" if node.is_some() => Action::Focus(None),
        "escape" if state.spotlight.is_some() => Action::Spotlight(None),
        "escape" => Action::Select(None),
        _ => return None,
    })
}
