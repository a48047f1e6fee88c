//! The playback controls of the board.

use crate::embed::Control;
use crate::state::State;
use crate::store::use_store;
use crate::ui::PlaybackControls;
use yew::prelude::*;

/// Returns whether the page shows a Play button. Other panels mention that button only if it does.
pub fn has_play_button(state: &State) -> bool {
    state.lesson().is_none() && state.shows(Control::Play)
}

#[component]
pub fn TransportBar() -> Html {
    let store = use_store();
    let playhead = store.playhead();
    html! {
        <PlaybackControls
            position={playhead.position}
            length={store.run().length()}
            has_begun={playhead.event().is_some()}
            is_playing={playhead.is_playing()}
            time={store.time()}
        />
    }
}
