//! Scores that are normalised before they are weighted, stage by stage.

use super::scores::series;
use crate::state::State;
use placeground::record::{Candidate, Column, Explanation, Stages, short};
use yew::prelude::*;

/// How many of the best candidates are compared. The picked one is added to them.
const COMPARED: usize = 2;

pub fn has_stages(why: &Explanation) -> bool {
    why.candidates
        .iter()
        .flat_map(|it| it.scores.iter().flatten())
        .any(|score| score.stages.is_some())
}

pub fn table(state: &State, why: &Explanation) -> Html {
    let wanted = why
        .candidates
        .iter()
        .enumerate()
        .filter(|(rank, it)| *rank < COMPARED || Some(it.node) == state.focus());
    let shown: Vec<&Candidate> = wanted.map(|it| it.1).collect();
    let plugin = |(index, column): (usize, &Column)| {
        let stages = shown.iter().filter_map(|it| {
            let score = it.scores[index].as_ref()?;
            Some((it.node, score.stages?, score.value))
        });
        let mut rows: Vec<_> = stages.collect();
        let (weight, first) = rows.first().map(|row| (row.1.weight, row.1))?;
        let alike = rows.len() > 1 && rows.iter().all(|row| row.1 == first);
        rows.truncate(if alike { 1 } else { rows.len() });
        let row = |(node, stages, value): (_, Stages, f64)| {
            let class = if alike {
                Some("unreached")
            } else {
                (why.node == Some(node)).then_some("chosen")
            };
            html! {
                <tr {class}>
                    <th scope="row">{ if alike { "each" } else { state.run().node_name(node) } }</th>
                    <td>{ short(stages.raw) }</td>
                    <td>{ short(stages.normalised) }</td>
                    <td class="total">{ short(value) }</td>
                </tr>
            }
        };
        Some(html! {
            <tbody class={series(index)}>
                <tr class="plugin">
                    <th scope="rowgroup" colspan="3" title={column.help.clone()}>
                        <i class="swatch" />
                        { &column.name }
                    </th>
                    <td>{ format!("× {}", short(weight)) }</td>
                </tr>
                { for rows.into_iter().map(row) }
            </tbody>
        })
    };
    let heads = ["node", "raw", "normalised", "weighted"].map(|head| html! { <th scope="col">{ head }</th> });
    html! {
        <div class="scores stages" tabindex="0" role="group" aria-label="Stages of the scores">
            <table>
                <caption>{ "Raw, normalised and weighted" }</caption>
                <thead><tr>{ for heads }</tr></thead>
                { for why.columns.iter().enumerate().filter_map(plugin) }
            </table>
        </div>
    }
}
