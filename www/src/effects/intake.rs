//! Taking in what is pasted, dropped or picked. The engine says what it is, and that decides what the page does.

use super::open::Opener;
use super::read::Source;
use crate::forms::deschedule;
use crate::forms::source::Language;
use crate::state::{Action, Dialog};
use placeground::import::File;
use placeground::limits::EXPORT_BYTES;
use placeground::problem::Problem;
use placeground::record::count;
use placeground::scenario::Content;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::FileList;

const BYTES_PER_MIB: usize = 1 << 20;

impl Opener {
    pub fn take_text(&self, text: String) {
        let name = String::from("The pasted text");
        self.take(name.clone(), async move { Ok(vec![File { name, text }]) });
    }

    pub fn take_files(&self, list: &FileList) {
        let files: Vec<_> = (0..list.length()).filter_map(|index| list.get(index)).collect();
        let name = match files.as_slice() {
            [] => return,
            [file] => file.name(),
            files => format!("The {}", count(files.len(), "file")),
        };
        self.take(name, read_files(files));
    }

    /// Takes in some files. `name` is what an error message calls them.
    fn take(&self, name: String, files: impl Future<Output = Result<Vec<File>, Problem>> + 'static) {
        self.dispatch.emit(Action::Fetching(true));
        let opener = self.clone();
        spawn_local(async move {
            let outcome = async { opener.route(&name, files.await?).await }.await;
            if let Err(problem) = outcome {
                opener.finish_with(Action::open(Dialog::Unreadable(name, problem, None)));
            }
        });
    }

    /// Opens the files as a scenario of their own, or offers to add them to the open one.
    async fn route(&self, name: &str, files: Vec<File>) -> Result<(), Problem> {
        match self.engine.recognize(files.clone()).await? {
            Content::Source(key) => {
                let unsupported = || Problem::new(format!("the page has no editor for `{key}`"));
                let language = Language::with_key(&key).ok_or_else(unsupported)?;
                self.finish_with(Action::Propose(language.submit(&joined(&files))));
            }
            Content::Configuration => self.finish_with(Action::open(Dialog::Configuration(joined(&files).into()))),
            Content::Descheduler => self.finish_with(Action::Propose(deschedule::step(&joined(&files)))),
            Content::Scenario => self.open(Source::Text(name.into(), joined(&files).into())),
            Content::Link => self.open(Source::Link(joined(&files))),
            Content::Export => {
                let imported = self.engine.import(files.clone(), Vec::new()).await?;
                self.open(Source::Imported(imported.into(), files.into()));
            }
        }
        Ok(())
    }

    fn finish_with(&self, action: Action) {
        self.dispatch.emit(action.then(Action::Fetching(false)));
    }
}

/// Joins the files into one YAML stream.
fn joined(files: &[File]) -> String {
    let texts: Vec<&str> = files.iter().map(|file| file.text.as_str()).collect();
    texts.join("\n---\n")
}

async fn read_files(files: Vec<web_sys::File>) -> Result<Vec<File>, Problem> {
    let total_bytes: f64 = files.iter().map(|file| file.size()).sum();
    if total_bytes > EXPORT_BYTES as f64 {
        return Err(Problem::new(format!("this is past the limit of {} MiB", EXPORT_BYTES / BYTES_PER_MIB)));
    }
    let mut contents = Vec::new();
    for file in files {
        let name = file.name();
        let Some(text) = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string()) else {
            return Err(Problem::new(format!("the browser could not read {name}; if it is a folder, give its files")));
        };
        contents.push(File { name, text });
    }
    Ok(contents)
}
