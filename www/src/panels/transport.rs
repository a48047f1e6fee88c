//! Play, pause, step, scrub and speed.

use crate::state::{Action, SPEEDS, Transport};
use crate::store::use_store;
use crate::ui::{Icon, icon, icon_button_if, select, typed};
use placeground::domain::Millis;
use yew::prelude::*;

#[component]
pub fn TransportBar() -> Html {
    let store = use_store();
    let (playhead, length) = (store.playhead, store.run.length());
    let go = |transport| store.on(Action::Transport(transport));
    let (back, on) = (playhead.event().is_some(), playhead.position < length);
    let (picture, label) = match playhead.playing() {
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
        input.cast::<web_sys::HtmlInputElement>().inspect(|it| it.set_value_as_number(playhead.position as f64));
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
                { icon_button_if(back, Icon::Back, "Previous event", go(Transport::Back)) }
                { icon_button_if(on, Icon::Forward, "Next event", go(Transport::Forward)) }
                { icon_button_if(on, Icon::End, "To the end", go(Transport::Seek(length))) }
            </div>
            <input
                ref={slider}
                type="range"
                class="scrubber"
                aria-label="Playhead"
                min="0"
                max={length.to_string()}
                disabled={length == 0}
                aria-valuetext={format!("event {} of {length}", playhead.position)}
                oninput={scrub}
                style={format!("--done:{:.2}%", 100.0 * playhead.position as f64 / length.max(1) as f64)}
            />
            <span class="clock desktop" title="Simulated time">
                { icon(Icon::Clock) }{ Millis::seconds(store.time().0 / 1000).to_string() }
            </span>
            { select("Speed", &playhead.speed.to_string(), speeds, speed) }
        </div>
    }
}
