//! Fetching the texts of the course's lessons from the site.

use crate::browser::{self, release_file};
use crate::course::{COURSE, CourseLesson};
use crate::engine::Engine;
use placeground::problem::Problem;
use placeground::scenario::Scenario;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

pub async fn fetch_lesson(lesson: &CourseLesson) -> Result<String, Problem> {
    let text = fetch_text(&release_file(&format!("lessons/{}.yaml", lesson.name))).await;
    text.ok_or_else(|| Problem::new("it could not be fetched; check your connection, and try again"))
}

/// Returns the text of the course's lesson that is the same as a linked scenario, if there is one.
///
/// A link holds no comments or layout. The page knows a lesson by its exact text, and needs that to mark it as done.
pub async fn course_text_of(engine: &Engine, linked: &Scenario) -> Option<String> {
    let lesson = COURSE.iter().find(|lesson| lesson.title == linked.title)?;
    if !linked.is_lesson() || browser::embed().is_some() {
        return None;
    }
    let text = fetch_lesson(lesson).await.ok()?;
    let original = engine.parse(&text).await.ok()?.scenario;
    // A link's manifests are redacted, so the two are compared as they would be shared.
    let shared_original = engine.share(&original, None).await.ok()?;
    let shared_link = engine.share(linked, None).await.ok()?;
    (shared_original.text == shared_link.text).then_some(text)
}

async fn fetch_text(address: &str) -> Option<String> {
    let response = JsFuture::from(gloo_utils::window().fetch_with_str(address)).await.ok()?;
    let response = response.dyn_into::<Response>().ok().filter(Response::ok)?;
    let text = JsFuture::from(response.text().ok()?).await.ok()?;
    text.as_string()
}
