//! The root of the page: it owns the state, and lays out the parts.

use crate::analysis::{Compare, Measures, OddsView, Views};
use crate::board::Board;
use crate::dialogs::Dialogs;
use crate::effects::Effects;
use crate::panels::{Caption, DraftBanner, Header, Intake, Jobs, Notices, Offers, Problems, Side, Steps, TransportBar};
use crate::state::{Action, State, View};
use crate::store::Store;
use crate::teach::{self, LessonBar, Player, Tour};
use crate::{browser, keys};
use gloo_events::EventListener;
use gloo_utils::window;
use std::rc::Rc;
use web_sys::Element;
use yew::prelude::*;

pub struct App {
    state: Rc<State>,
    effects: Effects,
    main: NodeRef,
    _listeners: [EventListener; 2],
    _clicks: [EventListener; 2],
}

pub enum Message {
    Act(Box<Action>),
    Key(KeyboardEvent),
}

impl App {
    fn is_busy(&self) -> bool {
        self.state.busy() || self.state.fetching || self.state.pending_check().is_some()
    }

    fn show_whether_busy(&self) {
        self.main
            .cast::<Element>()
            .map(|main| main.set_attribute("aria-busy", &self.is_busy().to_string()));
    }
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        browser::restore_theme();
        let effects = Effects::new(context.link().callback(|action: Action| Message::Act(action.into())));
        effects.opener.open_address();
        let opener = effects.opener.clone();
        let listeners = [
            EventListener::new(&window(), "popstate", move |_| opener.open_address()),
            keys::listen(&window(), context.link().callback(Message::Key)),
        ];
        Self {
            state: Rc::default(),
            effects,
            main: NodeRef::default(),
            _listeners: listeners,
            _clicks: crate::ui::drop_stray_clicks(),
        }
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        let action = match message {
            Message::Act(action) => Some(*action),
            Message::Key(event) => keys::action(&self.state, &event),
        };
        let Some(action) = action else { return false };
        let before = self.state.clone();
        Rc::make_mut(&mut self.state).reduce(action);
        self.effects.follow(&before, &self.state);
        if self.is_busy() {
            self.show_whether_busy();
        }
        true
    }

    /// Drawing may have to wait for more of the program, and Firefox drops keys meanwhile. So it counts as busy.
    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.show_whether_busy();
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let store = Store {
            state: self.state.clone(),
            dispatch: context.link().callback(|action: Action| Message::Act(action.into())),
            engine: self.effects.engine.clone(),
            opener: self.effects.opener.clone(),
        };
        let view = self.state.analysis.view;
        let class = classes!(
            "workspace",
            (!view.has_board()).then_some("full"),
            (view == View::Measures).then_some("charted")
        );
        html! {
            <ContextProvider<Store> context={store}>
                <div class={classes!("app", teach::classes(&self.state))}>
                    <crate::ui::Access />
                    <Header />
                    <DraftBanner />
                    <main {class} ref={self.main.clone()}>
                        if !teach::locked(&self.state) { <Views /> }
                        if view.has_board() {
                            <div class="stage"><LessonBar /><Problems /><Board /><Offers /><Caption /></div>
                            <section class="timeline" aria-label="Timeline"><TransportBar /><Steps /></section>
                        }
                        if self.state.lesson.is_some() { <Player /> } else if view == View::Board { <Side /><Jobs /> }
                        if view == View::Measures { <Measures /> }
                        <OddsView />
                        <Compare />
                        <Notices />
                    </main>
                    <Tour />
                    <Dialogs />
                    if teach::embed::shows("edit") { <Intake /> }
                </div>
            </ContextProvider<Store>>
        }
    }
}
