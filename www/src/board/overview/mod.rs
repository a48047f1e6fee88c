//! A cluster too large to draw node by node: a canvas on which each node is a small gauge.

mod legend;
mod load;
mod mixes;
mod paint;
mod pins;
mod raster;

pub use legend::Legend;
pub use paint::Colouring;
pub use pins::view as pins;

use super::geometry::{Camera, Point};
use super::layout::Layout;
use crate::state::{Run, State};
use crate::store::Same;
use crate::words::thousands;
use gloo_events::EventListener;
use gloo_utils::{document_element, window};
use mixes::Mixes;
use paint::{Painter, Palette};
use raster::{Colour, Raster};
use wasm_bindgen::{Clamped, prelude::*};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData, MutationObserver, MutationObserverInit};
use yew::prelude::*;

/// So is a grid of nodes below this zoom, since so many of its nodes can change in one frame.
const GRID_ZOOM: f64 = 0.26;

/// Whether what is in sight takes one.
pub fn is_needed(run: &Run, layout: &Layout, camera: Camera, viewport: Point) -> bool {
    let sight = camera.sight(viewport);
    let seen = layout.nodes.iter().zip(&run.peaks).filter(|(rect, _)| rect.meets(&sight));
    (layout.pitch.is_some() && camera.zoom < GRID_ZOOM) || crate::state::is_too_much_to_draw(seen.map(|(_, &peak)| peak))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub state: Same<State>,
    pub layout: Same<Layout>,
    pub camera: Camera,
    pub viewport: Point,
    pub colouring: Colouring,
}

pub struct Overview {
    canvas: NodeRef,
    raster: Raster,
    mixes: Mixes,
    /// Read from the style sheet, and again whenever the theme changes.
    palette: Option<Palette>,
    observer: Option<MutationObserver>,
    _listeners: (Closure<dyn FnMut()>, Option<EventListener>),
}

/// The theme has changed.
pub struct Restyled;

impl Component for Overview {
    type Message = Restyled;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (chosen, system) = (context.link().clone(), context.link().clone());
        let on_choice = Closure::<dyn FnMut()>::new(move || chosen.send_message(Restyled));
        let (observer, options) =
            (MutationObserver::new(on_choice.as_ref().unchecked_ref()).ok(), MutationObserverInit::new());
        options.set_attributes(true);
        observer
            .iter()
            .for_each(|observer| drop(observer.observe_with_options(&document_element(), &options)));
        let scheme = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let on_scheme = scheme.map(|it| EventListener::new(&it, "change", move |_| system.send_message(Restyled)));
        let _listeners = (on_choice, on_scheme);
        Self {
            canvas: NodeRef::default(),
            raster: Raster::default(),
            mixes: Mixes::default(),
            palette: None,
            observer,
            _listeners,
        }
    }

    fn update(&mut self, _: &Context<Self>, _: Restyled) -> bool {
        self.palette = None;
        true
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let inputs = |it: &Props| {
            let state = &it.state.0;
            let (run, why) = (Same(state.run().clone()), state.explanation().cloned().map(Same));
            let moment = (run, state.shown_position(), why, state.highlight().cloned());
            (moment, Same(it.layout.0.clone()), it.camera, it.viewport, it.colouring)
        };
        inputs(context.props()) != inputs(old)
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let label = format!("Overview of {} nodes", thousands(context.props().state.0.shown().nodes().len()));
        let [width, height] = pixels(context.props().viewport).map(|it| f64::from(it) / density());
        let style = format!("width:{width}px;height:{height}px");
        html! { <canvas ref={self.canvas.clone()} class="overview" role="img" aria-label={label} {style} /> }
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        self.draw(context.props());
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.observer.iter().for_each(MutationObserver::disconnect);
    }
}

/// The screen's pixels to one of the page's.
pub fn density() -> f64 {
    window().device_pixel_ratio().clamp(0.25, 3.0)
}

fn pixels(viewport: Point) -> [u32; 2] {
    viewport.map(|length| (length * density()).max(1.0) as u32)
}

impl Overview {
    fn draw(&mut self, props: &Props) -> Option<()> {
        let (canvas, [width, height]) = (self.canvas.cast::<HtmlCanvasElement>()?, pixels(props.viewport));
        if [canvas.width(), canvas.height()] != [width, height] {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        let palette = self
            .palette
            .get_or_insert_with(|| Palette::read(|token| colour(&canvas, token)));
        let state = &*props.state.0;
        self.raster.clear(width, height);
        self.mixes.follow(state);
        let painter = Painter::new(state, palette, &self.mixes, props.colouring, density());
        let labels = painter.paint(&mut self.raster, &props.layout.0, props.camera);

        let pen: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        let image = ImageData::new_with_u8_clamped_array(Clamped(self.raster.bytes()), width).ok()?;
        pen.put_image_data(&image, 0.0, 0.0).ok()?;
        // Setting a font makes the browser work out every style at once.
        labels.first()?;
        let [red, green, blue, _] = palette.ink;
        pen.set_fill_style_str(&format!("rgb({red} {green} {blue})"));
        pen.set_font(&format!("600 {}px 'Instrument Sans', sans-serif", paint::FONT * density()));
        labels
            .iter()
            .try_for_each(|(text, [x, y])| pen.fill_text(text, *x, *y).ok())
    }
}

/// What a token of the style sheet comes to in the present theme.
fn colour(element: &HtmlCanvasElement, token: &str) -> Colour {
    drop(element.style().set_property("color", &format!("var(--{token})")));
    let computed = window()
        .get_computed_style(element)
        .ok()
        .flatten()
        .and_then(|it| it.get_property_value("color").ok());
    let computed = computed.unwrap_or_default();
    let mut channels = computed
        .split(|it: char| !it.is_ascii_digit())
        .filter_map(|it| it.parse().ok());
    let mut next = || channels.next().unwrap_or(128);
    [next(), next(), next(), 255]
}
