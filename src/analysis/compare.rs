//! Several variants of a scenario on one timeline, and the first decision where they part.

use super::Replay;
use crate::engine::pipeline::Detail;
use crate::problem::Problem;
use crate::record::{Explanation, Moment, Picture, Timeline};
use crate::scenario::Scenario;
use serde::{Deserialize, Serialize};

const VARIANTS: std::ops::RangeInclusive<usize> = 2..=4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// A variant whose run ends in an error has its timeline up to there.
    pub timelines: Vec<Timeline>,
    /// The shared timeline. For each frame, how many of each variant's events have been applied.
    pub frames: Vec<Vec<u32>>,
    /// `None` if every placement lands alike.
    pub parting: Option<Parting>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parting {
    pub at: Moment,
    /// The first frame in which every variant has made that placement.
    pub frame: u32,
    /// `None` for a variant that makes no such placement.
    pub sides: Vec<Option<Side>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// Its event in the variant's timeline.
    pub event: u32,
    pub sentence: String,
    pub explanation: Explanation,
}

pub fn compare(variants: &[Scenario]) -> Result<Comparison, Problem> {
    if !VARIANTS.contains(&variants.len()) {
        return Err(Problem::new(format!(
            "a comparison takes two to four variants, and this has {}",
            variants.len()
        )));
    }
    let (mut replays, timelines): (Vec<Replay>, Vec<Timeline>) =
        variants.iter().map(Replay::record).collect::<Result<_, _>>()?;
    let frames = frames(&timelines);
    let Some(at) = first_difference(&timelines) else {
        return Ok(Comparison { timelines, frames, parting: None });
    };
    let mut sides = Vec::new();
    for (replay, timeline) in replays.iter_mut().zip(&timelines) {
        let side = |event: usize| {
            let mut picture = Picture::at_start(timeline);
            picture.seek(timeline, event);
            let sentence = picture.narrate(&timeline.events[event]);
            Ok::<_, Problem>(Side {
                event: event as u32,
                sentence,
                explanation: replay.explain(at, Detail::Full(None))?,
            })
        };
        sides.push(timeline.find(at).map(side).transpose()?);
    }
    let made = |frame: &Vec<u32>| {
        frame
            .iter()
            .zip(&sides)
            .all(|(applied, side)| side.as_ref().is_none_or(|it| it.event < *applied))
    };
    let frame = frames.iter().position(made).unwrap_or(0) as u32;
    Ok(Comparison { timelines, frames, parting: Some(Parting { at, frame, sides }) })
}

/// Keeps the variants abreast by step and then by simulated time within it. In each frame, all those that are
/// furthest behind take one event.
fn frames(timelines: &[Timeline]) -> Vec<Vec<u32>> {
    let mut frames = vec![vec![0; timelines.len()]];
    loop {
        let mut frame = frames[frames.len() - 1].clone();
        let next = |(timeline, applied): (&Timeline, &u32)| {
            let event = timeline.events.get(*applied as usize)?;
            let began = timeline.events[timeline.steps[event.step as usize].events.start].time;
            Some((event.step, event.time.0 - began.0))
        };
        let due: Vec<_> = timelines.iter().zip(&frame).map(next).collect();
        let Some(earliest) = due.iter().flatten().min() else { return frames };
        frame
            .iter_mut()
            .zip(&due)
            .for_each(|(applied, due)| *applied += u32::from(due.as_ref() == Some(earliest)));
        frames.push(frame);
    }
}

fn first_difference(timelines: &[Timeline]) -> Option<Moment> {
    let choices = |timeline: &Timeline| -> Vec<(Moment, String, Option<String>)> {
        let mut picture = Picture::at_start(timeline);
        picture.seek(timeline, usize::MAX);
        let decided = timeline
            .events
            .iter()
            .filter_map(|event| event.moment().zip(event.decision()));
        let name = |(_, node)| picture.node(node).node.name.clone();
        decided
            .map(|(at, it)| (at, picture.job(it.job).name.clone(), it.landed.map(name)))
            .collect()
    };
    let choices: Vec<_> = timelines.iter().map(choices).collect();
    let longest = choices.iter().map(Vec::len).max()?;
    let turn = (0..longest).find(|turn| choices.iter().any(|each| each.get(*turn) != choices[0].get(*turn)))?;
    choices.iter().filter_map(|each| Some(each.get(turn)?.0)).min()
}
