//! The lessons and challenges that come with the page. To add one, put its file in `www/lessons/` and list it here.
//!
//! Their texts are no part of the page's binary: each is fetched from the site when it is wanted.

use crate::browser::release_file;
use crate::engine::Engine;
use placeground::api::Opened;
use placeground::problem::Problem;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

pub struct Entry {
    /// Its file's name. That of a challenge begins with `challenge-`.
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    /// Of its text. It tells the lesson from an edited copy.
    digest: u64,
}

/// FNV-1a.
const fn digest(mut bytes: &[u8]) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325;
    while let [byte, rest @ ..] = bytes {
        (hash, bytes) = ((hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3), rest);
    }
    hash
}

macro_rules! course {
    ($($name:literal, $title:literal, $about:literal;)*) => {
        &[$(Entry {
            name: $name,
            title: $title,
            about: $about,
            digest: digest(include_bytes!(concat!("../../lessons/", $name, ".yaml"))),
        },)*]
    };
}

pub static COURSE: &[Entry] = course! {
    "filter-then-score", "Filter, then score", "The two halves of every placement.";
    "three-fits", "First fit, best fit, worst fit", "The same jobs, and three rules for choosing.";
    "stranded", "Stranded capacity", "Memory to spare, and no CPU to go with it.";
    "two-choices", "Two nodes are nearly enough", "Why a scheduler need not look at every node.";
    "affinity-and-spread", "Affinity against spread", "Two wishes that pull against each other.";
    "deployments", "Rolling, canary and blue/green", "What each kind of rollout costs in room.";
    "preemption", "Priority and preemption", "Who leaves when the cluster is full.";
    "first-node", "Why is everything on one node?", "Many small jobs, and one busy node.";
    "blue-green", "The lopsided blue/green deploy", "A tie, settled by chance, outlives the deploy.";
    "rack-dies", "A rack dies and the limit bites", "A hard limit against a soft spread.";
    "headroom", "No room for the agent", "An agent for every host, and a host with no room.";
    "gears", "Gears pile onto one node", "A preference that runs out of nodes to prefer.";
    "kubernetes-rollout", "The lopsided Kubernetes rollout", "A hard rule that holds, and a node left empty.";
    "challenge-be-the-scheduler", "Be the scheduler", "Fit six jobs that three policies cannot.";
    "challenge-two-dimensions", "Strand nothing", "Pack CPU and memory with nothing left over.";
    "challenge-tune-the-weights", "Tune the weights", "Keep a job on fast disks and in both racks.";
    "challenge-write-a-scorer", "Write a scorer", "One formula that keeps every deploy even.";
};

/// The entry that has exactly this text. An edited lesson is the editor's own.
pub fn entry(text: &str) -> Option<&'static Entry> {
    let digest = digest(text.as_bytes());
    COURSE.iter().find(|entry| entry.digest == digest)
}

/// The text to open for a link. A link holds no comments or layout, so one that holds a lesson of the gallery is
/// given that lesson's own text, by which the lesson is known and can be marked as done.
pub async fn text_of_link(engine: &Engine, link: &Opened) -> String {
    gallery_text(engine, link).await.unwrap_or_else(|| link.text.clone())
}

async fn gallery_text(engine: &Engine, link: &Opened) -> Option<String> {
    let entry = COURSE.iter().find(|entry| entry.title == link.scenario.title)?;
    if !link.scenario.is_lesson() || super::embed::is_embedded() {
        return None;
    }
    let text = entry.fetch().await.ok()?;
    let lesson = engine.parse(&text).await.ok()?.scenario;
    // The link's manifests are redacted, so the two are compared as they would be shared.
    let ours = engine.share(&lesson, None).await.ok()?;
    let theirs = engine.share(&link.scenario, None).await.ok()?;
    (ours.text == theirs.text).then_some(text)
}

impl Entry {
    pub fn is_challenge(&self) -> bool {
        self.name.starts_with("challenge-")
    }

    pub async fn fetch(&self) -> Result<String, Problem> {
        let text = text_at(&release_file(&format!("lessons/{}.yaml", self.name))).await;
        text.ok_or_else(|| Problem::new("it could not be fetched; check your connection, and try again"))
    }

    fn peers(&self) -> impl Iterator<Item = &'static Self> {
        COURSE.iter().filter(|other| other.is_challenge() == self.is_challenge())
    }

    pub fn number(&self) -> usize {
        self.peers().take_while(|other| other.name != self.name).count() + 1
    }

    /// `Lesson 3 of 13`.
    pub fn rank(&self) -> String {
        let kind = if self.is_challenge() { "Challenge" } else { "Lesson" };
        format!("{kind} {} of {}", self.number(), self.peers().count())
    }

    pub fn next(&self) -> Option<&'static Self> {
        COURSE.iter().skip_while(|other| other.name != self.name).nth(1)
    }
}

async fn text_at(address: &str) -> Option<String> {
    let response = JsFuture::from(gloo_utils::window().fetch_with_str(address)).await.ok()?;
    let response = response.dyn_into::<Response>().ok().filter(Response::ok)?;
    JsFuture::from(response.text().ok()?)
        .await
        .ok()
        .as_ref()
        .and_then(JsValue::as_string)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::parse;

    #[test]
    fn every_file_is_listed_under_its_title() {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/lessons")).unwrap() {
            let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
            assert_eq!(entry(&text).map(|entry| entry.title), Some(parse(&text).title.as_str()));
            assert!(entry(&(text + "# edited")).is_none());
        }
    }
}
