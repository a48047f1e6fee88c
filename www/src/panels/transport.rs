//! Play, pause, step, scrub and speed.

use crate::state::{Action, SPEEDS, State, Transport};
use crate::store::{Store, use_store};
use crate::ui::{Icon, icon, icon_button_if, repeatable, select, typed};
use placeground::model::Millis;
use yew::prelude::*;

/// Where a playhead stands.
#[derive(Clone, PartialEq)]
pub struct Deck {
    pub position: usize,
    pub length: usize,
    pub begun: bool,
    pub playing: bool,
    pub time: Millis,
    /// Drawn over the scrubber.
    pub mark: Html,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Without it, the board's playhead.
    #[prop_or_default]
    pub deck: Option<Deck>,
}

/// Whether the page shows a Play button, so that its words may speak of one.
pub fn has_play(state: &State) -> bool {
    state.lesson().is_none() && state.shows(crate::embed::Control::Play)
}

fn board_deck(store: &Store) -> Deck {
    let playhead = store.playhead();
    Deck {
        position: playhead.position,
        length: store.run().length(),
        begun: playhead.event().is_some(),
        playing: playhead.is_playing(),
        time: store.time(),
        mark: Html::default(),
    }
}

#[component]
pub fn TransportBar(props: &Props) -> Html {
    let store = use_store();
    let Deck { position, length, begun, playing, time, mark } =
        props.deck.clone().unwrap_or_else(|| board_deck(&store));
    let go = |transport| store.on(Action::Transport(transport));
    let (back, on) = (begun, position < length);
    let (picture, label) = match playing {
        true => (Icon::Pause, "Pause"),
        false if back && !on => (Icon::Replay, "Replay"),
        false => (Icon::Play, "Play"),
    };
    let scrub =
        store.with(|_, event: InputEvent| typed(&event).parse().ok().map(Transport::Seek).map(Action::Transport));
    let speed = store.with(|_, speed: String| speed.parse().ok().map(Transport::Speed).map(Action::Transport));

    // The value goes in last: a slider clamps it to the `max` that it has at the time.
    let slider = use_node_ref();
    let input = slider.clone();
    use_effect(move || {
        input
            .cast::<web_sys::HtmlInputElement>()
            .inspect(|it| it.set_value_as_number(position as f64));
    });
    let speeds = SPEEDS.map(|speed| (speed.to_string(), format!("{speed}×")));
    html! {
        <div class="transport">
            <button
                class={classes!("button", "play", (picture != Icon::Replay).then_some("solid"))}
                disabled={length == 0}
                onclick={go(Transport::Toggle)}
            >
                { icon(picture) }
                { label }
            </button>
            <div class="row tight">
                { icon_button_if(back, Icon::Start, "To the start", go(Transport::Seek(0))) }
                { repeatable(icon_button_if(back, Icon::Back, "Previous event", go(Transport::Back))) }
                { repeatable(icon_button_if(on, Icon::Forward, "Next event", go(Transport::Forward))) }
                { icon_button_if(on, Icon::End, "To the end", go(Transport::Seek(length))) }
            </div>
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
                { mark }
            </div>
            <span class="clock desktop" title="Simulated time">
                { icon(Icon::Clock) }{ Millis::seconds(time.0 / 1000).to_string() }
            </span>
            { select("Speed", &store.playhead().speed.to_string(), speeds, speed) }
        </div>
    }
}
