//! The replies that grow with the cluster travel as bytes. As JavaScript objects, a large run takes seconds to pass
//! from the worker to the page.

use super::message::WorkerMessage;
use placeground::analysis::Comparison;
use placeground::api::Reply;
use placeground::record::{Explanation, Timeline};
use serde::{Deserialize, Serialize};

/// It is generic so that it can be written from references and read into owned values.
#[derive(Serialize, Deserialize)]
enum LargeReply<T, E, C> {
    Timeline(T),
    Explanation(E),
    Comparison(C),
}

/// Returns the reply to the request with this id as bytes, or `None` if it is not a kind that travels as bytes.
pub fn pack(id: u32, reply: &Reply) -> Option<Vec<u8>> {
    let large: LargeReply<&Timeline, &Explanation, &Comparison> = match reply {
        Reply::Timeline(timeline) => LargeReply::Timeline(timeline),
        Reply::Explanation(explanation) => LargeReply::Explanation(explanation),
        Reply::Comparison(comparison) => LargeReply::Comparison(comparison),
        _ => return None,
    };
    postcard::to_extend(&(id, large), Vec::new()).ok()
}

pub fn unpack(bytes: &[u8]) -> Option<WorkerMessage> {
    let (id, large) = postcard::from_bytes(bytes).ok()?;
    let reply = match large {
        LargeReply::Timeline(timeline) => Reply::Timeline(timeline),
        LargeReply::Explanation(explanation) => Reply::Explanation(explanation),
        LargeReply::Comparison(comparison) => Reply::Comparison(comparison),
    };
    Some(WorkerMessage::Answered(id, reply))
}

/// The byte format does not name its fields, so a field that is sometimes left out would shift all that follow it.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::EXAMPLES;
    use crate::state::fixtures::parse;
    use placeground::api::{Request, Server};
    use placeground::scenario::Scenario;

    /// A scenario with the optional fields that no example uses.
    const UNUSUAL_NODES: &str = "nodes:
  - {name: a, cpu: 900, memory: 900, devices: [{name: a/gpu/b}, {name: a/gpu/c, attributes: {memory: 1 GiB}}]}
  - {name: b, cpu: 900, memory: 900, volumes: [data], taints: [a=b:NoSchedule], reserved_ports: [80]}
steps: [submit: {job: web, count: 2, cpu: 100, memory: 100}";

    /// Checks that a reply is the same after packing and unpacking. It fails for a refusal, which is not packed.
    fn assert_arrives_whole(reply: &Reply) {
        let bytes = pack(7, reply).unwrap_or_else(|| panic!("this reply was not packed: {reply:?}"));
        assert!(matches!(unpack(&bytes), Some(WorkerMessage::Answered(7, arrived)) if arrived == *reply));
    }

    #[test]
    fn runs_explanations_and_comparisons_arrive_whole() {
        let examples = EXAMPLES.iter().filter(|example| example.name != "large");
        let mut scenarios: Vec<Scenario> = examples.map(|example| parse(example.text)).collect();
        scenarios.push(parse(&format!("{UNUSUAL_NODES}]")));
        let mut explained = 0;
        for scenario in &scenarios {
            let mut server = Server::default();
            let loaded = server.answer(Request::Load { scenario: scenario.clone(), text: None });
            assert_arrives_whole(&loaded);

            let Reply::Timeline(timeline) = loaded else { panic!("{loaded:?}") };
            if let Some(at) = timeline.events.iter().find_map(|event| event.moment()) {
                assert_arrives_whole(&server.answer(Request::Explain { at, focus: None }));
                explained += 1;
            }

            let reseeded = Scenario { seed: 99, ..scenario.clone() };
            assert_arrives_whole(&server.answer(Request::Compare { variants: vec![scenario.clone(), reseeded] }));
        }
        assert!(explained > scenarios.len() / 2, "only {explained} scenarios had a placement to explain");
    }

    #[test]
    fn a_run_that_ends_with_an_error_arrives_whole() {
        let scenario = parse(&format!("{UNUSUAL_NODES}, promote: none]"));
        let loaded = Server::default().answer(Request::Load { scenario, text: None });
        assert!(matches!(&loaded, Reply::Timeline(timeline) if timeline.error.is_some()));
        assert_arrives_whole(&loaded);
    }
}
