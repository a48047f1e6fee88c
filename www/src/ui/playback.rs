//! The controls that play, pause, step and scrub. The board and the comparison each have a playhead that uses them.

use super::{Icon, icon, icon_button_if, repeatable, select, typed, use_slider};
use crate::state::{Action, SPEEDS, Transport};
use crate::store::{Store, use_store};
use placeground::model::Millis;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub position: usize,
    pub length: usize,
    /// Whether there is anything to go back to. The first event may have begun while the position is still 0.
    pub has_begun: bool,
    pub is_playing: bool,
    pub time: Millis,
    /// It is drawn over the scrubber.
    #[prop_or_default]
    pub mark: Html,
}

/// The actions are the same for both playheads. The reducer applies them to the one whose screen is shown.
#[component]
pub fn PlaybackControls(props: &Props) -> Html {
    let store = use_store();
    let &Props { position, length, time, .. } = props;
    let slider = use_slider(position as f64);
    let scrub = store.with(|_, event: InputEvent| {
        let position = typed(&event).parse().ok()?;
        Some(Action::Transport(Transport::Seek(position)))
    });
    html! {
        <div class="transport">
            { play_button(&store, props) }
            { step_buttons(&store, props) }
            <div class="track">
                <input
                    ref={slider}
                    type="range"
                    class="scrubber"
                    aria-label="Playhead"
                    min="0"
                    max={length.to_string()}
                    disabled={length == 0}
                    aria-valuetext={format!("event {position} of {length}")}
                    oninput={scrub}
                    style={format!("--done:{:.2}%", 100.0 * position as f64 / length.max(1) as f64)}
                />
                { props.mark.clone() }
            </div>
            <span class="clock desktop" title="Simulated time">
                { icon(Icon::Clock) }
                { Millis::seconds(time.0 / 1000).to_string() }
            </span>
            { speed_menu(&store) }
        </div>
    }
}

fn play_button(store: &Store, props: &Props) -> Html {
    let button = |symbol: Icon, label: &str, style: Option<&'static str>| {
        let onclick = store.on(Action::Transport(Transport::Toggle));
        html! {
            <button class={classes!("button", "play", style)} disabled={props.length == 0} {onclick}>
                { icon(symbol) }
                { label }
            </button>
        }
    };
    if props.is_playing {
        button(Icon::Pause, "Pause", Some("solid"))
    } else if props.has_begun && props.position >= props.length {
        button(Icon::Replay, "Replay", None)
    } else {
        button(Icon::Play, "Play", Some("solid"))
    }
}

fn step_buttons(store: &Store, props: &Props) -> Html {
    let send = |transport| store.on(Action::Transport(transport));
    let can_go_back = props.has_begun;
    let can_go_on = props.position < props.length;
    html! {
        <div class="row tight">
            { icon_button_if(can_go_back, Icon::Start, "To the start", send(Transport::Seek(0))) }
            { repeatable(icon_button_if(can_go_back, Icon::Back, "Previous event", send(Transport::Back))) }
            { repeatable(icon_button_if(can_go_on, Icon::Forward, "Next event", send(Transport::Forward))) }
            { icon_button_if(can_go_on, Icon::End, "To the end", send(Transport::Seek(props.length))) }
        </div>
    }
}

fn speed_menu(store: &Store) -> Html {
    let choices = SPEEDS.map(|speed| (speed.to_string(), format!("{speed}×")));
    let onchange = store.with(|_, speed: String| Some(Action::Transport(Transport::Speed(speed.parse().ok()?))));
    select("Speed", &store.playhead().speed.to_string(), choices, onchange)
}
