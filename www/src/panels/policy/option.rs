//! One option of a policy, with the control that suits its kind.

use super::{Sheet, changed};
use crate::edit::policy::setting_text;
use crate::forms::{Value, items};
use crate::state::{Action, Cue, Dialog};
use crate::ui::{Inline, button, prose, select, switch};
use placeground::catalog::{OptionInfo, OptionKind, PolicyInfo, PolicySpec, Setting};
use yew::prelude::*;

/// Choices with no more letters than this in all stand side by side.
const SIDE_BY_SIDE: usize = 24;

/// Sets an option. If it chose a part, such as the search, the options that only that part read go with their fields.
fn set_option(policy: &mut PolicySpec, info: &PolicyInfo, option: &OptionInfo, value: Option<Setting>) {
    let in_force = |policy: &PolicySpec| policy.get(&option.key).or(option.default.as_ref()).map(setting_text);
    let before = in_force(policy);
    crate::edit::policy::set(policy, &option.key, value, option.default.as_ref());
    if in_force(policy) != before {
        let orphans = info.readers.iter().filter(|(_, reader)| **reader == option.key);
        orphans.for_each(|(key, _)| policy.set(key, None));
    }
}

pub fn view(sheet: &Sheet, option: &OptionInfo) -> Html {
    let (own, preset) = (sheet.policy().get(&option.key), option.default.as_ref());
    let (value, label) = (own.or(preset).map(setting_text).unwrap_or_default(), AttrValue::from(option.label.clone()));
    let (info, own_option) = (sheet.info.clone(), option.clone());
    let set = move |value: Option<Setting>| {
        let (info, option) = (info.clone(), own_option.clone());
        Action::edit(Cue::Stay, move |doc| set_option(&mut doc.policy, &info, &option, value.clone()))
    };
    let chip = |name: &str, label: String, pressed: bool, next| {
        let onclick = sheet.store.on(set(next));
        html! { <button key={name} aria-pressed={pressed.to_string()} {onclick}>{ label }</button> }
    };
    let control = match &option.kind {
        OptionKind::Flag => {
            let on = placeground::yaml::parse_flag(&value) == Some(true);
            switch(label.clone(), on, sheet.store.on(set(Some(Setting::Flag(!on)))))
        }
        OptionKind::Choice(names) if names.iter().map(String::len).sum::<usize>() <= SIDE_BY_SIDE => {
            let choice = |name: &String| {
                chip(name, name.clone(), name.eq_ignore_ascii_case(&value), Some(Setting::Text(name.clone())))
            };
            html! { <div class="segments" role="group" aria-label={&label}>{ for names.iter().map(choice) }</div> }
        }
        OptionKind::Choice(names) => {
            let chosen = names
                .iter()
                .find(|name| name.eq_ignore_ascii_case(&value))
                .unwrap_or(&value);
            let choices = names.iter().map(|name| (name.clone(), name.clone()));
            select(
                label.clone(),
                chosen,
                choices,
                sheet.store.with(move |_, name| Some(set(Some(Setting::Text(name))))),
            )
        }
        OptionKind::Order(names) => {
            let order: Vec<String> = items(&value).map(str::to_uppercase).collect();
            let choice = |name: &String| {
                let place = order.iter().position(|it| it.eq_ignore_ascii_case(name));
                let label = place.map_or(name.clone(), |place| format!("{}. {name}", place + 1));
                let others = order.iter().filter(|it| !it.eq_ignore_ascii_case(name));
                let next: Vec<_> = place
                    .is_none()
                    .then_some(name)
                    .into_iter()
                    .chain(others)
                    .cloned()
                    .map(Setting::Text)
                    .collect();
                chip(name, label, place.is_some(), (!next.is_empty()).then_some(Setting::List(next)))
            };
            html! {
                <div class="segments order" role="group" aria-label={&label}>{ for names.iter().map(choice) }</div>
            }
        }
        &OptionKind::Number { least, most, whole } => {
            let name = option.label.clone();
            let onchange = sheet.store.with(move |_, typed: String| {
                let fits = |it: f64| (least..=most).contains(&it) && (!whole || it.fract() == 0.0);
                let kind = if whole { "whole number" } else { "number" };
                Some(match Option::<f64>::read(typed.trim()) {
                    Ok(number) if number.is_none_or(fits) => set(number.map(Setting::Number)),
                    _ => Action::say(format!("{name} takes a {kind} from {least} to {most}.")),
                })
            });
            html! { <Inline class="amount" label={&label} placeholder="not set" value={value.clone()} {onchange} /> }
        }
        OptionKind::Document => {
            let open = Action::open(Dialog::Configuration(own.map(Setting::as_document).unwrap_or_default().into()));
            let label = if own.is_some() {
                "Edit the configuration"
            } else {
                "Paste a configuration"
            };
            button("small", None, label, sheet.store.on(open))
        }
        OptionKind::Text => {
            let onchange = sheet.store.with(move |_, typed: String| {
                Some(set(Some(typed.trim())
                    .filter(|it| !it.is_empty())
                    .map(|it| Setting::Text(it.into()))))
            });
            html! { <Inline class="amount" label={&label} placeholder="not set" value={value.clone()} {onchange} /> }
        }
    };
    let term = format!("{}.{value}", option.key);
    let help = sheet
        .info
        .choices
        .iter()
        .find(|it| it.name.eq_ignore_ascii_case(&term))
        .map_or(&option.help, |it| &it.help);
    let refusal = sheet.store.refusal().filter(|_| sheet.is_refused(&option.key));
    html! {
        <div key={option.key.clone()} class="option">
            <span class="name">{ label }{ " " }{ changed(own.is_some() && own != preset) }</span>
            { control }
            if let Some(problem) = refusal {
                <p class="callout bad">{ super::outcome::said(&problem.problem) }</p>
            } else {
                <p class="help">{ prose(help) }</p>
            }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::parse;

    #[test]
    fn a_search_takes_its_own_options_with_it() {
        let mut policy = parse("policy: {preset: nomad, search_limit: 3, release: 1.9.7}").policy;
        let info = placeground::catalog::describe(&policy).unwrap();
        let search = info.structure.iter().find(|option| option.key == "search").unwrap();
        set_option(&mut policy, &info, search, search.default.clone());
        assert!(policy.get("search_limit").is_some());
        set_option(&mut policy, &info, search, Some(Setting::Text("all".into())));
        assert_eq!(policy, parse("policy: {preset: nomad, search: all, release: 1.9.7}").policy);
    }

    #[test]
    fn an_option_that_is_set_keeps_its_field_when_nothing_reads_it() {
        let policy = parse("policy: {preset: nomad, search: all, search_limit: 3}").policy;
        let info = placeground::catalog::describe(&policy).unwrap();
        assert!(info.options.iter().any(|option| option.key == "search_limit"));
        assert!(!info.readers.contains_key("search_limit"), "it stands by itself, under no part");
    }
}
