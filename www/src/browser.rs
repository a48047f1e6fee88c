//! Small services of the browser: storage, the address, the theme, downloads, announcements and scrolling.
//!
//! Where the browser may refuse something and the page works without it, the error is dropped with `.ok()`.

use crate::embed::Embed;
use gloo_utils::{document, document_element, window};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DomRect, Element, HtmlAnchorElement, Storage, Url};

const THEME_KEY: &str = "placeground.theme";
const THEME_ATTRIBUTE: &str = "data-theme";
/// The pixels that are left between a box's edge and the element that it is scrolled to.
const SCROLL_MARGIN: f64 = 10.0;
/// A random seed is small enough to read aloud.
const MAX_FRESH_SEED: u64 = 99_999;
/// How many words of a title go into the name of a file.
const MAX_FILE_NAME_WORDS: usize = 8;
/// How many announcements stay in the page, for a screen reader that is still catching up.
const MAX_ANNOUNCEMENTS: u32 = 4;

#[wasm_bindgen(raw_module = "#release")]
extern "C" {
    /// Returns the address of a file of the release that this page belongs to.
    #[wasm_bindgen(js_name = beside)]
    pub fn release_file(name: &str) -> String;
}

/// Returns the embed that the address asks for, if it asks for one.
pub fn embed() -> Option<Embed> {
    Embed::from_query(&window().location().search().ok()?)
}

/// Returns the storage that all tabs share. An embed gets none, so it neither shows nor changes its visitor's work.
pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?.filter(|_| embed().is_none())
}

/// Returns the storage of this tab alone. An embed gets none.
pub fn session_storage() -> Option<Storage> {
    window().session_storage().ok()?.filter(|_| embed().is_none())
}

pub fn matches_media(query: &str) -> bool {
    matches!(window().match_media(query), Ok(Some(list)) if list.matches())
}

/// Returns a random seed, from 1 up.
pub fn fresh_seed() -> u64 {
    let random = getrandom::u32().unwrap_or_else(|_| js_sys::Date::now() as u64 as u32);
    u64::from(random) % MAX_FRESH_SEED + 1
}

/// Returns the page's address without its `#` part.
pub fn site_address() -> String {
    address_before(&['#'])
}

/// Returns the page's address with neither its `?` part nor its `#` part.
pub fn home_address() -> String {
    address_before(&['?', '#'])
}

fn address_before(separators: &[char]) -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(separators).next().unwrap_or_default().into()
}

/// Returns the `#` part of the address, if it holds anything.
pub fn fragment() -> Option<String> {
    window().location().hash().ok().filter(|hash| hash.len() > 1)
}

/// Writes a value as JSON. It uses the browser's writer, so that the page's binary needs none of its own.
pub fn json(value: &impl serde::Serialize) -> Option<String> {
    let value = value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).ok()?;
    js_sys::JSON::stringify(&value).ok().map(Into::into)
}

/// Offers a text as a file that is named after a title.
pub fn download(title: &str, extension: &str, text: &str) -> Result<(), JsValue> {
    let blob = Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()))?;
    let url = Url::create_object_url_with_blob(&blob)?;
    let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(&format!("{}.{extension}", file_stem(title)));
    anchor.click();
    Url::revoke_object_url(&url)
}

fn file_stem(title: &str) -> String {
    let title = title.to_lowercase();
    let words: Vec<&str> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(MAX_FILE_NAME_WORDS)
        .collect();
    if words.is_empty() { "scenario".into() } else { words.join("-") }
}

/// Has a screen reader say something, by adding it to the page's live region.
pub fn announce(text: &str) {
    let Some(log) = document().get_element_by_id("announcements") else { return };
    let Ok(line) = document().create_element("p") else { return };
    line.set_text_content(Some(&text.replace('`', "")));
    log.append_child(&line).ok();
    if log.child_element_count() > MAX_ANNOUNCEMENTS
        && let Some(oldest) = log.first_element_child()
    {
        oldest.remove();
    }
}

/// Applies the theme that the user chose on an earlier visit.
pub fn restore_theme() {
    if let Some(theme) = local_storage().and_then(|storage| storage.get_item(THEME_KEY).ok()?) {
        document_element().set_attribute(THEME_ATTRIBUTE, &theme).ok();
    }
}

/// Changes between light and dark. Changing to the system's theme goes back to following the system.
pub fn toggle_theme() {
    let is_system_dark = matches_media("(prefers-color-scheme: dark)");
    let is_dark = match document_element().get_attribute(THEME_ATTRIBUTE).as_deref() {
        None | Some("system") => is_system_dark,
        Some(theme) => theme == "dark",
    };
    let theme = if is_dark != is_system_dark {
        "system"
    } else if is_dark {
        "light"
    } else {
        "dark"
    };
    document_element().set_attribute(THEME_ATTRIBUTE, theme).ok();
    if let Some(storage) = local_storage() {
        storage.set_item(THEME_KEY, theme).ok();
    }
}

/// Scrolls a row sideways to an item that is not wholly visible. It never scrolls the page.
pub fn centre_within(row: &Element, item: &Element) {
    let outer = row.get_bounding_client_rect();
    let inner = item.get_bounding_client_rect();
    if inner.left() < outer.left() || inner.right() > outer.right() {
        let between_centres = (inner.left() + inner.right() - outer.left() - outer.right()) / 2.0;
        row.scroll_by_with_x_and_y(between_centres, 0.0);
    }
}

/// Scrolls the page, if it scrolls at all, until an element is at its top.
pub fn reveal(selector: &str) {
    if let Some(element) = find(selector) {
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
        let to_show_bottom = inner.bottom() - outer.bottom() + SCROLL_MARGIN;
        let to_reach_top = inner.top() - outer.top();
        to_show_bottom.min(to_reach_top).max(0.0)
    });
}

fn scroll_box(outer: &str, inner: &str, distance: fn(DomRect, DomRect) -> f64) {
    if let Some((outer, inner)) = find(outer).zip(find(inner)) {
        let down = distance(outer.get_bounding_client_rect(), inner.get_bounding_client_rect());
        outer.scroll_by_with_x_and_y(0.0, down);
    }
}

fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}
