//! What a lesson rings on the board: the nodes and jobs that it points at, and the learner's pick.

use super::geometry::Rect;
use super::node::{rect, text};
use super::print::Print;
use super::scene::Scene;
use crate::state::Answer;
use yew::prelude::*;

const MOST_RINGS: usize = 300;

impl Scene<'_> {
    pub(super) fn rings(&self) -> Html {
        let (names, mut rings) = (self.state.pointed(), Vec::new());
        let named = |name: &str| names.iter().any(|it| it == name);
        for view in self.picture.nodes().iter().filter(|_| !names.is_empty()).take(MOST_RINGS) {
            let (home, allocs) = (self.layout.nodes[view.id.index()], self.running(view.id));
            rings.extend(named(&view.node.name).then(|| rect("ring", home.grown(8.0), 20.0)));
            let slots = allocs.iter().zip(self.slots(view.id, &allocs));
            let slots = slots.filter(|(alloc, _)| named(&self.picture.job(alloc.job).name));
            rings.extend(slots.map(|(_, slot)| rect("ring", slot.moved([home.x, home.y]).grown(3.0), 8.0)));
        }
        if let Some(Answer::Node(node)) = self.state.answer()
            && let Some(home) = self.layout.nodes.get(node.index())
        {
            let (middle, foot) = (home.x + home.w / 2.0, home.bottom() + 8.0);
            rings.push(rect("ring", home.grown(8.0), 20.0));
            let scale = Print::at(self.camera.zoom, false).scale();
            rings.push(html! {
                <g transform={format!("translate({middle:.1} {foot:.1}) scale({scale})")}>
                    { rect("label", Rect::new([-52.0, -9.0], [104.0, 24.0]), 12.0) }
                    { text("middle", [0.0, 8.5], "your pick".into()) }
                </g>
            });
        }
        html! { <g class="rings" aria-hidden="true">{ for rings.into_iter().take(MOST_RINGS) }</g> }
    }
}
