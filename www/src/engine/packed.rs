//! The replies that grow with the cluster travel as bytes. As JavaScript objects, a large run takes seconds to pass.

use super::Report;
use placeground::api::Reply;
use placeground::record::{Explanation, Timeline};
use placeground::run::Comparison;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
enum Bulk<T, E, C> {
    Timeline(T),
    Explanation(E),
    Comparison(C),
}

/// The answer to a request as bytes, if it is of a kind that travels so.
pub fn pack(id: u32, reply: &Reply) -> Option<Vec<u8>> {
    let bulk: Bulk<&Timeline, &Explanation, &Comparison> = match reply {
        Reply::Timeline(it) => Bulk::Timeline(it),
        Reply::Explanation(it) => Bulk::Explanation(it),
        Reply::Comparison(it) => Bulk::Comparison(it),
        _ => return None,
    };
    postcard::to_extend(&(id, bulk), Vec::new()).ok()
}

pub fn unpack(bytes: &[u8]) -> Option<Report> {
    let (id, bulk) = postcard::from_bytes(bytes).ok()?;
    let reply = match bulk {
        Bulk::Timeline(it) => Reply::Timeline(it),
        Bulk::Explanation(it) => Reply::Explanation(it),
        Bulk::Comparison(it) => Reply::Comparison(it),
    };
    Some(Report::Answered(id, reply))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::parse;
    use placeground::api::{Request, Server};

    /// The format names no field, so one that is sometimes left out would shift all that follows it.
    #[test]
    fn runs_explanations_and_comparisons_arrive_whole() {
        let odd = "nodes:
  - {name: a, cpu: 900, memory: 900, devices: [{name: a/gpu/b}, {name: a/gpu/c, attributes: {memory: 1 GiB}}]}
  - {name: b, cpu: 900, memory: 900, volumes: [data], taints: [a=b:NoSchedule], reserved_ports: [80]}
steps: [submit: {job: web, count: 2, cpu: 100, memory: 100}, promote: none]";
        let small = crate::examples::EXAMPLES
            .iter()
            .filter(|it| it.name != "large")
            .map(|it| it.text);
        for scenario in small.chain([odd]).map(parse) {
            let other = placeground::scenario::Scenario { seed: 99, ..scenario.clone() };
            let mut server = Server::default();
            for request in [
                Request::Load { scenario: scenario.clone(), text: None },
                Request::Explain { at: "1.1".parse().unwrap(), focus: None },
                Request::Compare { variants: vec![scenario, other] },
            ] {
                let reply = server.answer(request);
                if !matches!(reply, Reply::Refused(_)) {
                    let report = unpack(&pack(7, &reply).unwrap());
                    assert!(matches!(report, Some(Report::Answered(7, arrived)) if arrived == reply));
                }
            }
        }
    }
}
