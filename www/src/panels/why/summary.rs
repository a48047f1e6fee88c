//! A placement in brief, for a lesson's card: its headline and its scores.

use super::scores;
use crate::store::Store;
use crate::ui::prose;
use placeground::record::Rejection;
use yew::prelude::*;

const REJECTIONS_LISTED: usize = 4;

pub fn placement_summary(store: &Store) -> Html {
    let Some(why) = store.explanation() else { return Html::default() };
    let line = |it: &Rejection| {
        html! { <li><strong>{ store.run().node_name(it.node) }</strong>{ " is out: " }{ prose(&it.reason) }</li> }
    };
    html! {
        <div class="brief" role="group" aria-label="Explanation">
            if !why.candidates.is_empty() && !why.columns.is_empty() { { scores::table(store, why) } }
            <p>{ prose(&why.headline) }</p>
            <ul>{ for why.rejected.iter().take(REJECTIONS_LISTED).map(line) }</ul>
        </div>
    }
}
