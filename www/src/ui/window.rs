//! A long list in a box that scrolls. Only the rows near those in sight are in the document.

use std::ops::Range;
use web_sys::Element;
use yew::prelude::*;

/// How many rows are drawn, and how many of them lie above the first in sight.
const DRAWN: usize = 48;
const ABOVE: usize = 6;
/// No browser lays out a box that is tall enough for many more.
pub const MOST_ROWS: usize = 300_000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    /// It sets `--row`, the height of every row.
    pub class: &'static str,
    pub count: usize,
    /// Draws these rows, in their list or table.
    pub rows: Callback<Range<usize>, Html>,
    /// Whether it scrolls to its end whenever the count changes.
    #[prop_or_default]
    pub follows: bool,
}

#[component]
pub fn Window(props: &Props) -> Html {
    let (count, follows) = (props.count.min(MOST_ROWS), props.follows);
    // The first row in sight, and of how many.
    let (element, scrolled) = (use_node_ref(), use_state_eq(|| (0, 0)));
    let top = if follows && scrolled.1 != count { count } else { scrolled.0 };
    let first = top.saturating_sub(ABOVE).min(count.saturating_sub(DRAWN));
    let end = count.min(first + DRAWN);
    use_effect_with((element.clone(), follows.then_some(count)), |(element, count)| {
        count
            .and(element.cast::<Element>())
            .inspect(|it| it.set_scroll_top(it.scroll_height()));
    });
    let scroller = element.clone();
    let onscroll = move |_| {
        if let Some(it) = scroller.cast::<Element>() {
            let share = f64::from(it.scroll_top()) / f64::from(it.scroll_height().max(1));
            scrolled.set(((share * count as f64) as usize, count));
        }
    };
    let class = classes!("window", props.class);
    html! {
        <div {class} ref={element} tabindex="0" role="group" aria-label={&props.label} {onscroll}>
            <div style={format!("--above:{first};--below:{}", count - end)}>{ props.rows.emit(first..end) }</div>
        </div>
    }
}
