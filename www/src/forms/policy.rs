//! The fields of a policy, made from what the catalog says of its preset.

use super::{Form, Value};
use crate::edit::policy::switched;
use placeground::catalog::{OptionInfo, OptionKind, PolicySpec, PresetInfo, Setting};
use placeground::yaml::parse_flag;

pub fn bind(form: &mut Form, policy: &mut PolicySpec, presets: &[PresetInfo]) {
    let mut chosen = presets
        .iter()
        .position(|preset| preset.name.eq_ignore_ascii_case(&policy.preset));
    let before = chosen;
    let names: Vec<_> = presets
        .iter()
        .enumerate()
        .map(|(index, it)| (it.name.as_str(), Some(index)))
        .collect();
    let field = form.choice("Preset", &mut chosen, &names).key("preset");
    let Some(preset) = chosen.map(|index| &presets[index]) else { return };
    field.hint(&preset.help);
    if chosen != before {
        *policy = switched(policy, preset);
    }
    for option in &preset.options {
        let before = policy.get(&option.key).or(option.default.as_ref()).cloned();
        let after = bind_option(form, option, before.as_ref());
        if form.fields.last().is_some_and(|field| field.changed) {
            policy.set(&option.key, after.filter(|after| Some(after) != option.default.as_ref()));
        }
    }
}

fn bind_option(form: &mut Form, option: &OptionInfo, setting: Option<&Setting>) -> Option<Setting> {
    let (label, mut written) = (option.label.as_str(), setting.map(text));
    let (field, setting) = match &option.kind {
        OptionKind::Flag => {
            let mut flag = written.as_deref().and_then(parse_flag) == Some(true);
            (form.field(label, &mut flag), (flag || setting.is_some()).then_some(Setting::Flag(flag)))
        }
        OptionKind::Choice(names) => {
            let unset = option.default.is_none().then_some(("not set", None));
            let named = names.iter().map(|name| (name.as_str(), Some(name.clone())));
            let choices: Vec<_> = unset.into_iter().chain(named).collect();
            written = written.map(|written| as_listed(written, names));
            (form.choice(label, &mut written, &choices), written.map(Setting::Text))
        }
        OptionKind::Order(names) => {
            let mut order = Vec::<String>::read(&written.unwrap_or_default()).unwrap_or_default();
            order = order.into_iter().map(|name| as_listed(name, names)).collect();
            let field = form.field(label, &mut order).picks(names);
            field.refuse_if(order.iter().any(|name| !names.contains(name)), "use only the names below");
            (
                field,
                (!order.is_empty()).then(|| Setting::List(order.into_iter().map(Setting::Text).collect())),
            )
        }
        OptionKind::Number { least, most, whole } => {
            let mut number = written.and_then(|text| text.parse::<f64>().ok());
            let field = form.field(label, &mut number);
            let wrong = number.is_some_and(|it| !(*least..=*most).contains(&it) || (*whole && it.fract() != 0.0));
            let kind = if *whole { "whole number" } else { "number" };
            (
                field.refuse_if(wrong, &format!("write a {kind} from {least} to {most}")),
                number.map(Setting::Number),
            )
        }
        OptionKind::Document => {
            written = setting.map(Setting::as_document);
            let field = form.field(label, &mut written);
            field.input = super::Input::Code;
            (field, written.map(Setting::Text))
        }
        OptionKind::Text => (form.field(label, &mut written), written.map(Setting::Text)),
    };
    field.key(&option.key).hint(&option.help).wide();
    setting
}

/// A file may write a name in any case.
fn as_listed(written: String, names: &[String]) -> String {
    names
        .iter()
        .find(|name| name.eq_ignore_ascii_case(&written))
        .cloned()
        .unwrap_or(written)
}

pub fn text(setting: &Setting) -> String {
    match setting {
        Setting::Flag(flag) => flag.to_string(),
        Setting::Number(number) => number.to_string(),
        Setting::Text(text) => text.clone(),
        Setting::List(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        Setting::Map(map) => map
            .iter()
            .map(|(key, it)| format!("{key}={}", text(it)))
            .collect::<Vec<_>>()
            .join(", "),
    }
}

/// The options that a policy sets, in words that are safe to export.
pub fn options_in_words(policy: &PolicySpec) -> Vec<String> {
    policy
        .options
        .iter()
        .flat_map(|(key, value)| option_in_words(key, value))
        .collect()
}

/// One `key: value` for each value in an option, by its dotted key.
fn option_in_words(key: &str, value: &Setting) -> Vec<String> {
    match value {
        // It is a whole file, and may hold secrets. The link has it without them.
        _ if key.eq_ignore_ascii_case("configuration") => vec!["with a KubeSchedulerConfiguration".into()],
        Setting::Map(inner) => inner
            .iter()
            .flat_map(|(name, value)| option_in_words(&format!("{key}.{name}"), value))
            .collect(),
        _ => vec![format!("{key}: {}", text(value))],
    }
}
