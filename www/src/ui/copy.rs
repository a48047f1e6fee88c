//! Putting a text on the clipboard.

use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

/// Says whether it worked.
pub async fn copy(text: &str) -> bool {
    let clipboard = gloo_utils::window().navigator().clipboard();
    // A page served without TLS has no clipboard.
    !JsValue::is_undefined(&clipboard) && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}
