//! The board: the cluster as a picture that can be drawn on, panned and zoomed.

mod block;
mod finder;
mod framing;
mod geometry;
mod gesture;
mod keyboard;
mod layout;
mod meters;
mod node;
mod overlays;
mod overview;
mod pointer;
mod print;
mod rings;
mod scene;
mod shape;
mod thumbnail;
mod tray;

pub use thumbnail::thumbnail;

use crate::state::{Action, Dialog, State};
use crate::store::{Same, Store, use_store};
use crate::ui::{Icon, button, icon_button, repeatable, toggle_button};
use crate::{browser, keys, words};
use finder::Finder;
use framing::Framing;
use geometry::Point;
use gesture::{Gesture, Intent};
use gloo_events::EventListener;
use layout::Layout;
use overlays::{Blank, Flashback, Grouping, NodeActions};
use overview::{Colouring, Legend, Overview};
use placeground::model::NodeId;
use scene::Scene;
use std::rc::Rc;
use tray::Tray;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

/// The viewport that is assumed until the board has been drawn once.
const UNMEASURED: Point = [800.0, 500.0];

#[component]
pub fn Board() -> Html {
    let store = use_store();
    let key = format!("{}-{}", store.open_count(), store.is_locked());
    html! { <Surface {key} {store} /> }
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Draw,
    Pan,
}

struct Surface {
    svg: NodeRef,
    viewport: Point,
    /// The viewport for which the nodes are arranged. In a lesson it lags behind small changes.
    arranged_for: Point,
    framing: Framing,
    tool: Tool,
    /// The factor by which the zoom falls short of what was asked.
    zoom_owed: f64,
    layout: Rc<Layout>,
    to_scale: bool,
    /// Too much is in sight to be drawn in full, so the overview shows.
    distant: bool,
    colouring: Colouring,
    /// The node under the pointer, on the overview.
    hovered: Option<NodeId>,
    presses: Vec<pointer::Press>,
    /// The last press became a drag, so the click that ends it means nothing.
    dragged: bool,
    observer: Option<(ResizeObserver, Closure<dyn FnMut()>)>,
    _keys: EventListener,
}

#[derive(PartialEq, Properties)]
struct Props {
    store: Store,
}

enum Message {
    Resized,
    Press(PointerEvent),
    Drag(PointerEvent),
    Release(PointerEvent),
    Click(MouseEvent),
    Key(KeyboardEvent),
    Shortcut(KeyboardEvent),
    Wheel(WheelEvent),
    Zoom(f64),
    Fit,
    Visit(NodeId),
    Leave,
    Colour(Colouring),
    Tool(Tool),
}

impl Component for Surface {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let pans = browser::matches_media("(pointer: coarse)") || context.props().store.is_locked();
        let mut surface = Self {
            svg: NodeRef::default(),
            viewport: UNMEASURED,
            arranged_for: UNMEASURED,
            framing: Framing::Fit,
            tool: if pans { Tool::Pan } else { Tool::Draw },
            zoom_owed: 1.0,
            layout: Rc::default(),
            to_scale: false,
            distant: false,
            colouring: Colouring::Load,
            hovered: None,
            presses: Vec::new(),
            dragged: false,
            observer: None,
            _keys: keys::listen(&gloo_utils::document(), context.link().callback(Message::Shortcut)),
        };
        surface.lay_out(&context.props().store);
        surface.choose_detail(&context.props().store);
        surface
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        // A new job is the sign that the drawing is done.
        if matches!(self.framing, Framing::Held(_))
            && context.props().store.run().end.jobs().len() > old.store.run().end.jobs().len()
        {
            self.framing = Framing::Fit;
        }
        // A step can change labels, and so move nodes between groups.
        let inputs = |state: &State| {
            let shape = state
                .doc()
                .board
                .group_by
                .as_ref()
                .map(|_| state.run().node_changes_before(state.shown_position()));
            (Same(state.run().clone()), Same(state.doc().clone()), shape)
        };
        if inputs(&context.props().store) != inputs(&old.store) {
            self.lay_out(&context.props().store);
            self.choose_detail(&context.props().store);
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (store, mut action) = (&context.props().store, None);
        match message {
            Message::Resized => {
                let Some(rect) = self.svg.cast::<Element>().map(|svg| svg.get_bounding_client_rect()) else {
                    return false;
                };
                self.resize(store, [rect.width(), rect.height()]);
            }
            Message::Press(event) => self.press(&event),
            Message::Drag(event) if self.drag(&event) => {}
            Message::Drag(_) => return false,
            Message::Release(event) => action = self.release(store, &event),
            Message::Click(event) => action = self.click(store, &event),
            Message::Key(event) => action = self.key(store, &event).inspect(|_| event.prevent_default()),
            Message::Shortcut(event) => match self.shortcut(store, &event) {
                None => return false,
                some => action = some,
            },
            Message::Wheel(event) if pointer::scrolls_the_page(&event) => return false,
            Message::Wheel(event) => {
                event.prevent_default();
                let rate = if event.ctrl_key() || event.delta_mode() != WheelEvent::DOM_DELTA_PIXEL {
                    0.01
                } else {
                    0.002
                };
                let factor = (-event.delta_y() * rate).clamp(-0.4, 0.4).exp();
                self.zoom(factor, self.pixel(&event));
            }
            Message::Zoom(factor) => self.zoom(factor, self.viewport.map(|length| length / 2.0)),
            Message::Fit => (self.framing, self.zoom_owed) = (Framing::Fit, 1.0),
            Message::Visit(node) => action = Some(self.visit(node)),
            Message::Leave => return self.hovered.take().is_some(),
            Message::Colour(colouring) => self.colouring = colouring,
            Message::Tool(tool) => self.tool = tool,
        }
        self.choose_detail(store);
        action.into_iter().for_each(|action| store.dispatcher().send(action));
        true
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        if let Some(svg) = self.svg.cast::<Element>().filter(|_| first) {
            let link = context.link().clone();
            let on_resize = Closure::<dyn FnMut()>::new(move || link.send_message(Message::Resized));
            let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok();
            self.observer = observer
                .inspect(|observer| observer.observe(&svg))
                .map(|observer| (observer, on_resize));
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.observer.iter().for_each(|(observer, _)| observer.disconnect());
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (store, link, camera) = (&context.props().store, context.link(), self.camera());
        let (state, picture, layout) = (&*store.state, &*store.shown(), &*self.layout);
        let (viewport, distant, colouring) = (self.viewport, self.distant, self.colouring);
        let scene = Scene { state, picture, layout, camera, viewport, to_scale: self.to_scale, distant };
        let (visit, large) = (link.callback(Message::Visit), store.run().is_large());
        let keyed = large || store.highlight().is_some();
        let gesture = self.gesture();
        let find = store.on(Action::Find(!store.is_finding()));
        let zooms = html! {
            <>
                { icon_button(Icon::Minus, "Zoom out", link.callback(|_| Message::Zoom(1.0 / 1.4))) }
                { icon_button(Icon::Plus, "Zoom in", link.callback(|_| Message::Zoom(1.4))) }
            </>
        };
        let tool = |tool: Tool, icon: Icon, label: &'static str| {
            toggle_button(icon, label, self.tool == tool, link.callback(move |_| Message::Tool(tool)))
        };
        // The tray keeps its room, so that the nodes stay put when a cure empties it.
        let tries_cures = store.lesson().is_some() && store.doc().goals().next().is_some();
        let class = classes!(
            "board",
            (self.tool == Tool::Pan).then_some("panning"),
            (store.run().has_pending_work || tries_cures).then_some("queues"),
            self.is_zoomed_in().then_some("zoomed"),
            keyed.then_some("keyed"),
            distant.then_some("distant"),
            store.playhead().is_playing().then_some("playing")
        );
        let lens = format!("translate({} {}) scale({})", camera.origin[0], camera.origin[1], camera.zoom);
        html! {
            <section {class} aria-label="Board" style={format!("--beat:{}ms", store.playhead().stage_ms(store.run()))}>
                <div class="tool-row">
                    <div class="tools top-left">
                        { tool(Tool::Draw, Icon::Draw, "Draw and move nodes") }
                        { tool(Tool::Pan, Icon::Move, "Pan the board") }
                        { button("quiet", Some(Icon::Plus), "Add nodes", store.on(Action::open(Dialog::AddNodes))) }
                    </div>
                    <Flashback />
                    if let Some(node) = store.focus().filter(|_| !store.is_locked()) { <NodeActions {node} /> }
                    <div class="tools top-right">
                        <Grouping />
                        { toggle_button(Icon::Search, "Find a node or job", store.is_finding(), find) }
                        { repeatable(zooms) }
                        { icon_button(Icon::Fit, "Fit the cluster", link.callback(|_| Message::Fit)) }
                    </div>
                </div>
                if store.is_finding() { <Finder visit={visit.clone()} /> }
                <svg
                    ref={self.svg.clone()}
                    class="canvas"
                    role="group"
                    aria-label="Cluster"
                    onpointerdown={link.callback(Message::Press)}
                    onpointermove={link.callback(Message::Drag)}
                    onpointerup={link.callback(Message::Release)}
                    onpointercancel={link.callback(Message::Release)}
                    onpointerleave={link.callback(|_| Message::Leave)}
                    onclick={link.callback(Message::Click)}
                    onkeydown={link.callback(Message::Key)}
                    onwheel={link.callback(Message::Wheel)}
                >
                    <pattern
                        id="hatch"
                        width="9"
                        height="9"
                        patternUnits="userSpaceOnUse"
                        patternTransform="rotate(45)"
                    >
                        <rect width="3" height="9" />
                    </pattern>
                    <g transform={lens}>
                        { scene.view() }{ scene.rings() }{ for gesture.map(|gesture| self.outline(store, gesture)) }
                    </g>
                </svg>
                if distant {
                    <Overview state={Same(store.state.clone())} layout={Same(self.layout.clone())} {camera} {viewport} {colouring} />
                    { overview::pins(&scene, self.hovered, &visit) }
                }
                <Tray />
                if keyed {
                    <Legend colouring={distant.then_some(colouring)} onchange={link.callback(Message::Colour)} />
                }
                if layout.nodes.is_empty() && gesture.is_none() { <Blank /> }
            </section>
        }
    }
}

impl Surface {
    /// The node that a drag would leave behind.
    fn outline(&self, state: &State, gesture: Gesture) -> Html {
        let (rect, cpu, memory) = gesture.outcome(state, &self.layout);
        let lines = match (gesture.intent, &state.doc().board.group_by) {
            (Intent::Move(node), label) => {
                let group = |label| {
                    self.layout
                        .value_at(gesture.to)
                        .map_or(format!("no {label}"), |it| format!("{label} {it}"))
                };
                [state.run().node_name(node).into(), label.as_ref().map(group).unwrap_or_default()]
            }
            _ => [format!("{cpu} {}", state.run().timeline.words.cpu_unit), words::size(memory)],
        };
        let font = 15.0 / self.camera().zoom;
        let line =
            |(row, line)| node::text("middle", [rect.x + rect.w / 2.0, rect.y + rect.h / 2.0 + font * row], line);
        html! {
            <g class="outline" font-size={format!("{font:.1}")}>
                { node::rect("", rect, 14.0) }
                { for [-0.2, 1.1].into_iter().zip(lines).map(line) }
            </g>
        }
    }
}

/// A style that moves an element. Unlike the attribute, it can be animated.
fn translate([x, y]: Point) -> String {
    format!("transform:translate({x:.1}px,{y:.1}px)")
}
