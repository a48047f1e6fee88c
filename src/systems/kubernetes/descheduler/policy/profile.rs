//! Reads one profile of a policy: the arguments of its plugins, and which of them are enabled.

use super::{Fields, Surroundings};
use crate::format::ProfileSummary;
use crate::problem::Problem;
use crate::systems::kubernetes::descheduler::evictor::{self, Evictor};
use crate::systems::kubernetes::descheduler::plugins::{self, Definition, Plugin, Stage};
use std::rc::Rc;

pub struct Profile {
    pub name: String,
    pub evictor: Evictor,
    /// The enabled plugins, in the order in which they run.
    pub plugins: Vec<Configured>,
}

/// A plugin with its arguments.
#[derive(Clone)]
pub struct Configured {
    pub definition: &'static Definition,
    pub plugin: Rc<dyn Plugin>,
}

impl Profile {
    pub fn read(fields: &mut Fields, surroundings: &Surroundings) -> Result<Self, Problem> {
        let name = fields.text("name")?.into();
        let mut evictor = None;
        let mut configured: Vec<Configured> = Vec::new();
        // Of two entries for one plugin the first counts, but both must be valid.
        fields.each("pluginConfig", &mut |config| {
            let name = config.text("name")?;
            let mut args = config.enter("args")?;
            args.ignore(&["apiVersion", "kind"]);
            if name == evictor::NAME {
                let read = Evictor::read(&mut args, surroundings)?;
                evictor.get_or_insert(read);
            } else {
                let definition = definition_of(name).map_err(|message| config.problem("name", message))?;
                let plugin = (definition.read)(&mut args, surroundings)?;
                if find(&configured, name).is_none() {
                    configured.push(Configured { definition, plugin });
                }
            }
            config.leave("args", args)
        })?;

        let plugins = read_enabled(fields, &configured)?;
        for Configured { definition, .. } in &configured {
            if find(&plugins, definition.name).is_none() {
                let Definition { name, stage, .. } = definition;
                let message = format!("{name} never runs, since `plugins.{}.enabled` does not list it", stage.key());
                fields.warn("pluginConfig", message);
            }
        }
        Ok(Self { name, evictor: evictor.unwrap_or_default(), plugins })
    }

    pub fn summary(&self) -> ProfileSummary {
        let definitions = self.plugins.iter().map(|plugin| plugin.definition);
        let plugins = definitions.map(|definition| (definition.name.into(), definition.help.into()));
        ProfileSummary { name: self.name.clone(), plugins: plugins.collect() }
    }
}

fn definition_of(name: &str) -> Result<&'static Definition, String> {
    let known = plugins::ALL.iter().map(|definition| definition.name);
    let found = plugins::ALL.iter().find(|definition| definition.name == name);
    found.ok_or_else(|| Problem::unknown("plugin", name, known.chain([evictor::NAME])).message)
}

fn find<'a>(plugins: &'a [Configured], name: &str) -> Option<&'a Configured> {
    plugins.iter().find(|plugin| plugin.definition.name == name)
}

fn read_enabled(profile: &mut Fields, configured: &[Configured]) -> Result<Vec<Configured>, Problem> {
    let mut headings = profile.enter("plugins")?;
    let mut enabled = Vec::new();
    for stage in Stage::IN_ORDER {
        let mut heading = headings.enter(stage.key())?;
        for (index, name) in heading.texts("enabled")?.iter().enumerate() {
            let plugin = enable(name, stage, configured);
            enabled.push(plugin.map_err(|message| heading.item_problem("enabled", index, message))?);
        }
        warn_of_disabled(&mut heading)?;
        headings.leave(stage.key(), heading)?;
    }
    // The descheduler's documentation spells the second of these in camel case, and its code does not.
    for key in ["filter", "preevictionfilter", "preEvictionFilter"] {
        let mut heading = headings.enter(key)?;
        heading.choices("enabled", "filter plugin", &[evictor::NAME])?;
        warn_of_disabled(&mut heading)?;
        headings.leave(key, heading)?;
    }
    headings.ignore(&["presort", "sort"]);
    profile.leave("plugins", headings)?;
    Ok(enabled)
}

fn enable(name: &str, stage: Stage, configured: &[Configured]) -> Result<Configured, String> {
    if name == evictor::NAME {
        return Err(format!("{name} is always on, and cannot go under `{}`", stage.key()));
    }
    let own_stage = definition_of(name)?.stage;
    if own_stage != stage {
        return Err(format!("{name} goes under `{}`, and not under `{}`", own_stage.key(), stage.key()));
    }
    let plugin = find(configured, name).cloned();
    plugin.ok_or_else(|| format!("{name} is enabled, so `pluginConfig` needs `- name: {name}`, even with no `args`"))
}

fn warn_of_disabled(heading: &mut Fields) -> Result<(), Problem> {
    if !heading.texts("disabled")?.is_empty() {
        let message = "the descheduler ignores `disabled`: it runs what is `enabled`, and always the DefaultEvictor";
        heading.warn("disabled", message);
    }
    Ok(())
}
