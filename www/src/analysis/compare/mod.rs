//! Two to four variants side by side: one run of each on a shared timeline, and a scoreboard over many.

mod choose;
mod cluster;
mod entry;
mod lanes;
mod scoreboard;

pub use choose::{ChooseVariant, variant_options};

use super::controls;
use super::task::{Task, use_task};
use crate::panels::{Deck, TransportBar};
use crate::state::{Action, Dialog, AnalysisAction, Transport, Variant, Screen};
use crate::store::{Same, Store, use_store};
use crate::ui::{Icon, button, icon};
use entry::{Contender, Entry};
use gloo_timers::callback::Timeout;
use lanes::Race;
use placeground::problem::Problem;
use scoreboard::Scoreboard;
use std::rc::Rc;
use yew::prelude::*;

async fn work((all, seed): (Vec<Contender>, u64), task: Rc<Task<Option<Rc<Race>>>>) -> Result<(), Problem> {
    let scenarios: Vec<_> = all.iter().map(|it| it.scenario(seed)).collect();
    let comparison = task.pool.compare(scenarios.clone()).await?;
    task.report(|found| *found = Some(Race::new(scenarios, *comparison).into()));
    Ok(())
}

/// It stays mounted behind the other views, so that it need not be worked out again.
#[component]
pub fn Compare() -> Html {
    let store = use_store();
    let (shown, seed, reel) = (store.screen() == Screen::Compare, store.doc().seed, store.comparison_playhead());
    let entries = Entry::all(&store);
    let task = use_task((entries.iter().map(|it| it.contender.clone()).collect(), seed), shown, work);
    let race = task.found().clone();
    let dispatch = store.reform(|action| action);
    use_effect_with((race.clone().map(Same), store.open_count()), move |(race, _)| {
        let ends = race.as_ref().map(|race| race.0.step_ends()).unwrap_or_default();
        dispatch.emit(AnalysisAction::Compared(ends.into()).into());
    });
    let (tick, beat) = (store.on(Action::Transport(Transport::Tick)), (reel.tick_ms() / store.playhead().speed) as u32);
    use_effect_with((shown && reel.playing, reel.frame, beat), move |&(playing, ..)| {
        let timer = playing.then(|| Timeout::new(beat, move || tick.emit(())));
        move || drop(timer)
    });
    let add = store.on(Action::open(Dialog::ChooseVariant(entries.len())));
    let keep = store.on(AnalysisAction::Keep.into());
    let units: Vec<_> = race.iter().flat_map(|race| race.cpu_units()).collect();
    let lane = |(place, entry)| lanes::lane(&store, place, entry, entries.len(), race.as_deref());
    html! {
        <section class="study compare" role="tabpanel" aria-label="Compare" hidden={!shown}>
            if shown {
                <div class="main" style={format!("--lanes:{}", entries.len())}>
                    <div class="toolbar">
                        <h2 class="grow">
                            { "Side by side" }<span class="muted">{ format!(" with seed {seed}") }</span>
                        </h2>
                        { button("small", Some(Icon::Pin), "Keep this state", keep) }
                        if entries.len() < *Variant::AT_ONCE.end() {
                            { button("small", Some(Icon::Plus), "Add a variant", add) }
                        }
                    </div>
                    { controls::pins(&store) }
                    { controls::failure(&task) }
                    <div class="lanes" aria-busy={task.is_running().to_string()}>
                        { for entries.iter().enumerate().map(lane) }
                    </div>
                    if let Some(race) = &race {
                        { timeline(&store, race) }
                        { lanes::parting(&store, race) }
                    }
                </div>
            }
            <Scoreboard entries={entries.clone()} {shown} {units} />
        </section>
    }
}

fn timeline(store: &Store, race: &Race) -> Html {
    let reel = store.comparison_playhead();
    let mark = race.parting.as_ref().map(|parting| {
        let style = format!("--at:{:.4}", f64::from(parting.frame) / reel.length().max(1) as f64);
        let onclick = store.on(Action::Transport(Transport::Seek(parting.frame as usize)));
        html! {
            <button class="parting-mark" {style} {onclick} aria-label="They part here" title="They part here">
                { icon(Icon::Fork) }
            </button>
        }
    });
    let deck = Deck {
        position: reel.frame,
        length: reel.length(),
        begun: reel.frame > 0,
        playing: reel.playing,
        time: race.time(reel.frame),
        mark: mark.unwrap_or_default(),
    };
    html! { <TransportBar {deck} /> }
}
