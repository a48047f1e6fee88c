//! The keyboard's shortcuts.

use crate::browser::{fresh_seed, local_storage};
use crate::forms::step::new_job;
use crate::state::{Action, Dialog, Panel, SPEEDS, State, Teach, Transport, View, gestures};
use crate::{teach, ui};
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, EventTarget, KeyboardEvent};
use yew::{Callback, TargetCast};

const LETTERS_OFF: &str = "placeground.letters-off";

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
    (&["L"], "Lessons and challenges"),
    (&["F"], "Present in full screen, or stop"),
    (&["W"], "Go to the explanation"),
    (&["A"], "Draw a node"),
    (&[",", "."], "Pick the node before or after"),
    (&["X"], "Go to the picked node's actions"),
    (&["E"], "Edit the picked node or the step"),
    (&["D"], "Duplicate the picked node"),
    (&["Delete"], "Delete the picked node or the step"),
    (&["Shift+arrows"], "Move the node or the step, or else pan"),
    (&["Ctrl+Shift+arrows"], "Resize the node"),
    (&["Esc"], "Clear the selection"),
    (&["Ctrl+Z", "Ctrl+Shift+Z"], "Undo or redo"),
    (&["←", "→", "1–9"], "In a lesson: back, on, or pick an answer"),
    (&["B"], "While presenting: blank the screen"),
    (&["?"], "This list"),
];

/// Speech input types letters by accident, so the keys of one character can be switched off.
pub fn letters_are_on() -> bool {
    local_storage()
        .and_then(|storage| storage.get_item(LETTERS_OFF).ok()?)
        .is_none()
}

pub fn switch_letters(on: bool) {
    local_storage().map(|it| {
        if on {
            it.remove_item(LETTERS_OFF)
        } else {
            it.set_item(LETTERS_OFF, "true")
        }
    });
}

/// Hears every key, wherever the focus is. The document hears it before the window does.
pub fn listen(target: &EventTarget, onkey: Callback<KeyboardEvent>) -> EventListener {
    let hear = move |event: &Event| onkey.emit(event.clone().unchecked_into());
    EventListener::new_with_options(target, "keydown", EventListenerOptions::enable_prevent_default(), hear)
}

/// The key in lower case, unless it belongs to what has the focus.
pub fn pressed(state: &State, event: &KeyboardEvent) -> Option<String> {
    let key = event.key().to_lowercase();
    let owners = match key.as_str() {
        " " => "input:not([type=range]), textarea, select, .cm-editor, button, summary",
        "arrowleft" | "arrowright" | "arrowup" | "arrowdown" | "pageup" | "pagedown" | "home" | "end" => {
            "input:not(.scrubber), textarea, select, .cm-editor"
        }
        _ => "input:not([type=range], [type=checkbox]), textarea, select, .cm-editor",
    };
    let is_letter = key.len() == 1 && key != " " && !event.ctrl_key() && !event.meta_key();
    let owned = closest(event, owners).is_some() || event.default_prevented() || event.alt_key();
    (!owned && state.dialog.is_none() && (!is_letter || letters_are_on())).then_some(key)
}

/// The way of an arrow that is pressed with Shift.
pub fn arrow(event: &KeyboardEvent) -> Option<[f64; 2]> {
    let way = match event.key().as_str() {
        "ArrowLeft" => [-1.0, 0.0],
        "ArrowRight" => [1.0, 0.0],
        "ArrowUp" => [0.0, -1.0],
        "ArrowDown" => [0.0, 1.0],
        _ => return None,
    };
    event.shift_key().then_some(way)
}

pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target_dyn_into::<Element>()?.closest(selector).ok()?
}

/// The number in an attribute of what an event is aimed at, or of what holds that.
pub fn number(event: &Event, attribute: &str) -> Option<u32> {
    closest(event, &format!("[{attribute}]"))?
        .get_attribute(attribute)?
        .parse()
        .ok()
}

/// The action for a key. The board has keys of its own.
pub fn action(state: &State, event: &KeyboardEvent) -> Option<Action> {
    let key = pressed(state, event)?;
    let action = match (event.ctrl_key() || event.meta_key(), key.as_str()) {
        (false, key) if state.lesson.is_some() => teach::key(state, key)?,
        (false, key) if teach::locked(state) => Action::Transport(transport(state, key)?),
        (true, _) if teach::locked(state) => return None,
        (true, "z") if !event.shift_key() => Action::Undo,
        (true, "z" | "y") => Action::Redo,
        (true, _) => return None,
        (false, key) => on_step(state, event, key)
            .or_else(|| transport(state, key).map(Action::Transport))
            .or_else(|| command(state, key))?,
    };
    event.prevent_default();
    Some(action)
}

/// The keys of the step that has the focus.
fn on_step(state: &State, event: &KeyboardEvent, key: &str) -> Option<Action> {
    let (step, steps) = (number(event, "data-step")? as usize, state.doc().steps.len());
    let focus = |step: usize| ui::focus(&format!("[data-step='{step}'] .visit"));
    Some(match (key, arrow(event)) {
        (_, Some([across, down])) => {
            let to = step
                .saturating_add_signed((across + down) as isize)
                .min(steps.checked_sub(1)?);
            ui::announce(&format!("It is step {} of {steps}.", to + 1));
            focus(to);
            gestures::move_step(step, to)
        }
        _ if state.focus.is_some() => return None,
        ("e", _) => Action::open(Dialog::EditStep(step)),
        ("delete" | "backspace", _) => {
            _ = step + 1 < steps || focus(step.saturating_sub(1));
            gestures::delete_step(step)
        }
        _ => return None,
    })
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
    let node = state
        .focus
        .filter(|_| state.analysis.view.has_board())
        .map(|node| state.run.node_name(node));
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
        "l" => Action::open(Dialog::Gallery),
        "f" => Action::Teach(Teach::Present(true)),
        "?" => Action::open(Dialog::Keys),
        "w" => {
            ui::focus_soon(".why".into());
            Action::Show(Panel::Why)
        }
        "x" => ui::focus(".node-actions button").then(|| Action::All(Vec::new()))?,
        "e" => gestures::edit_node(state, node?),
        "d" => gestures::duplicate_node(state, node?)?,
        "delete" | "backspace" => gestures::delete_node(state, node?),
        "escape" if node.is_some() => Action::Focus(None),
        "escape" if state.spotlight.is_some() => Action::Spotlight(None),
        "escape" => Action::Select(None),
        _ => return None,
    })
}
