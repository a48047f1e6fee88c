//! A long list in a box that scrolls. Only the visible rows and a few around them are in the document.

use std::ops::Range;
use web_sys::Element;
use yew::prelude::*;

const DRAWN_ROWS: usize = 48;
/// This many of the drawn rows lie above the first visible one.
const ROWS_ABOVE: usize = 6;
/// No browser lays out a box that is tall enough for many more rows than this.
pub const MAX_LIST_ROWS: usize = 300_000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    /// The class must set `--row`, which is the height of every row.
    pub class: &'static str,
    pub count: usize,
    /// Draws a range of rows, inside their list or table.
    pub rows: Callback<Range<usize>, Html>,
    /// Whether the box scrolls to its end whenever the count changes.
    #[prop_or_default]
    pub follows: bool,
}

/// Where the box was last scrolled to.
#[derive(Default, PartialEq)]
struct Scroll {
    first_visible: usize,
    /// How many rows there were at that time.
    count: usize,
}

#[component]
pub fn VirtualList(props: &Props) -> Html {
    let count = props.count.min(MAX_LIST_ROWS);
    let element = use_node_ref();
    let scroll = use_state_eq(Scroll::default);

    use_effect_with((element.clone(), props.follows.then_some(count)), |(element, followed_count)| {
        if followed_count.is_some()
            && let Some(element) = element.cast::<Element>()
        {
            element.set_scroll_top(element.scroll_height());
        }
    });

    // The effect above is about to scroll to the end, so the rows at the end are drawn already.
    let jumps_to_end = props.follows && scroll.count != count;
    let first_visible = if jumps_to_end { count } else { scroll.first_visible };
    let start = first_visible
        .saturating_sub(ROWS_ABOVE)
        .min(count.saturating_sub(DRAWN_ROWS));
    let end = count.min(start + DRAWN_ROWS);

    let onscroll = {
        let element = element.clone();
        move |_| {
            if let Some(element) = element.cast::<Element>() {
                let share = f64::from(element.scroll_top()) / f64::from(element.scroll_height().max(1));
                scroll.set(Scroll { first_visible: (share * count as f64) as usize, count });
            }
        }
    };
    let class = classes!("window", props.class);
    // The style sheet turns these counts into padding, which stands in for the rows that are not drawn.
    let style = format!("--above:{start};--below:{}", count - end);
    html! {
        <div {class} ref={element} tabindex="0" role="group" aria-label={&props.label} {onscroll}>
            <div {style}>{ props.rows.emit(start..end) }</div>
        </div>
    }
}
