//! Taking in what is pasted, dropped or picked. The worker says what it is.

use super::{Opener, Source};
use crate::forms::source::Language;
use crate::state::{Action, Dialog};
use placeground::api::Content;
use placeground::import::File;
use placeground::limits::EXPORT_BYTES;
use placeground::problem::Problem;
use placeground::record::count;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::FileList;

impl Opener {
    pub fn take_text(&self, text: String) {
        let name = String::from("The pasted text");
        self.take(name.clone(), async move { Ok(vec![File { name, text }]) });
    }

    pub fn take_files(&self, list: &FileList) {
        let files: Vec<_> = (0..list.length()).filter_map(|index| list.get(index)).collect();
        let name = match &files[..] {
            [] => return,
            [file] => file.name(),
            files => format!("The {}", count(files.len(), "file")),
        };
        self.take(name, contents(files));
    }

    fn take(&self, name: String, files: impl Future<Output = Result<Vec<File>, Problem>> + 'static) {
        let this = self.clone();
        this.send(Action::Fetching(true));
        spawn_local(async move {
            let outcome = async { this.route(&name, files.await?).await }.await;
            let action = outcome.unwrap_or_else(|problem| Some(Action::open(Dialog::Unreadable(name, problem, None))));
            action
                .into_iter()
                .for_each(|action| this.send(action.then(Action::Fetching(false))));
        });
    }

    /// What to do with the open scenario, unless the files open one of their own.
    async fn route(&self, name: &str, files: Vec<File>) -> Result<Option<Action>, Problem> {
        let text = || {
            files
                .iter()
                .map(|file| file.text.as_str())
                .collect::<Vec<_>>()
                .join("\n---\n")
        };
        let source = match self.engine().recognize(files.clone()).await? {
            Content::Jobspec => return Ok(Some(Action::Propose(Language::Nomad.submit(&text())))),
            Content::Manifests => return Ok(Some(Action::Propose(Language::Kubernetes.submit(&text())))),
            Content::Configuration => return Ok(Some(Action::open(Dialog::Configuration(text().into())))),
            Content::Scenario => Source::Text(name.into(), text().into()),
            Content::Link => Source::Link(text()),
            Content::Export => {
                Source::Imported(self.engine().import(files.clone(), Vec::new()).await?.into(), files.into())
            }
        };
        self.open(source);
        Ok(None)
    }
}

async fn contents(files: Vec<web_sys::File>) -> Result<Vec<File>, Problem> {
    if files.iter().map(|file| file.size()).sum::<f64>() > EXPORT_BYTES as f64 {
        return Err(Problem::new(format!("this is past the limit of {} MiB", EXPORT_BYTES >> 20)));
    }
    let mut read = Vec::new();
    for file in files {
        let (name, text) = (file.name(), JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string()));
        let unread = || Problem::new(format!("the browser could not read {name}; if it is a folder, give its files"));
        read.push(File { text: text.ok_or_else(unread)?, name });
    }
    Ok(read)
}
