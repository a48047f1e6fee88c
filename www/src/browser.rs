//! Small services of the browser.

use crate::teach::embed::is_embedded;
use gloo_utils::{document, document_element, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DomRect, Element, HtmlAnchorElement, Storage, Url};

const THEME_KEY: &str = "placeground.theme";
/// The pixels left between a box's edge and what it is scrolled to.
const SCROLL_MARGIN: f64 = 10.0;

#[wasm_bindgen::prelude::wasm_bindgen(raw_module = "#release")]
extern "C" {
    /// The address of a file of the release that this page belongs to.
    #[wasm_bindgen(js_name = beside)]
    pub fn release_file(name: &str) -> String;
}

/// An embed has none: it neither shows nor changes what its visitor has saved.
pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?.filter(|_| !is_embedded())
}

/// What only this tab remembers. An embed has none of this either.
pub fn session_storage() -> Option<Storage> {
    window().session_storage().ok()?.filter(|_| !is_embedded())
}

pub fn matches_media(query: &str) -> bool {
    window()
        .match_media(query)
        .ok()
        .flatten()
        .is_some_and(|list| list.matches())
}

/// A random number small enough to read aloud.
pub fn fresh_seed() -> u64 {
    u64::from(getrandom::u32().unwrap_or_else(|_| js_sys::Date::now() as u64 as u32)) % 99_999 + 1
}

/// The page's address without its `#` part.
pub fn site_address() -> String {
    window()
        .location()
        .href()
        .unwrap_or_default()
        .split('#')
        .next()
        .unwrap_or_default()
        .into()
}

/// The `#` part of the address, if it holds anything.
pub fn fragment() -> Option<String> {
    window().location().hash().ok().filter(|hash| hash.len() > 1)
}

pub fn json(value: &impl serde::Serialize) -> Option<String> {
    let value = value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).ok()?;
    js_sys::JSON::stringify(&value).ok().map(Into::into)
}

/// Offers a text as a file, named after a title.
pub fn download(title: &str, extension: &str, text: &str) -> Result<(), JsValue> {
    let title = title.to_lowercase();
    let words: Vec<&str> = title
        .split(|it: char| !it.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .take(8)
        .collect();
    let name = if words.is_empty() { "scenario".into() } else { words.join("-") };
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()))?)?;
    let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(&format!("{name}.{extension}"));
    anchor.click();
    Url::revoke_object_url(&url)
}

/// Scrolls a row sideways to an item that is not wholly in it, and never scrolls the page.
pub fn centre_within(row: &Element, item: &Element) {
    let (outer, inner) = (row.get_bounding_client_rect(), item.get_bounding_client_rect());
    if inner.left() < outer.left() || inner.right() > outer.right() {
        row.scroll_by_with_x_and_y((inner.left() + inner.right() - outer.left() - outer.right()) / 2.0, 0.0);
    }
}

pub fn restore_theme() {
    if let Some(theme) = local_storage().and_then(|storage| storage.get_item(THEME_KEY).ok()?) {
        drop(document_element().set_attribute("data-theme", &theme));
    }
}

/// Changes between light and dark. Choosing what the system has goes back to following the system.
pub fn toggle_theme() {
    let system = if matches_media("(prefers-color-scheme: dark)") {
        "dark"
    } else {
        "light"
    };
    let shown = document_element()
        .get_attribute("data-theme")
        .filter(|theme| theme != "system");
    let next = if shown.as_deref().unwrap_or(system) == "dark" {
        "light"
    } else {
        "dark"
    };
    let theme = if next == system { "system" } else { next };
    drop(document_element().set_attribute("data-theme", theme));
    local_storage().map(|storage| storage.set_item(THEME_KEY, theme));
}

/// Scrolls the page, if it scrolls at all, until an element is at its top.
pub fn reveal(selector: &str) {
    if let Ok(Some(element)) = gloo_utils::document().query_selector(selector) {
        element.scroll_into_view();
    }
}

/// Scrolls a box, and nothing around it, until an element is at its top.
pub fn scroll_within(outer: &str, inner: &str) {
    scroll_box(outer, inner, |outer, inner| inner.top() - outer.top() - SCROLL_MARGIN);
}

/// Scrolls a box down just far enough to show all of an element, or its top if it is taller than the box.
pub fn scroll_down_to(outer: &str, inner: &str) {
    scroll_box(outer, inner, |outer, inner| {
        (inner.bottom() - outer.bottom() + SCROLL_MARGIN)
            .min(inner.top() - outer.top())
            .max(0.0)
    });
}

fn scroll_box(outer: &str, inner: &str, distance: fn(DomRect, DomRect) -> f64) {
    let find = |selector| gloo_utils::document().query_selector(selector).ok().flatten();
    if let Some((outer, inner)) = find(outer).zip(find(inner)) {
        outer.scroll_by_with_x_and_y(0.0, distance(outer.get_bounding_client_rect(), inner.get_bounding_client_rect()));
    }
}
