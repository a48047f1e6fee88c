//! Telling pasted and dropped texts apart.

use placeground::import::File;
use placeground::scenario::{Content, recognize};

fn of(texts: &[&str]) -> Option<Content> {
    recognize(
        &texts
            .iter()
            .map(|text| File { name: "file".into(), text: text.to_string() })
            .collect::<Vec<_>>(),
    )
    .ok()
}

const JOB: &str = "job \"web\" {\n  group \"web\" {}\n}";
const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}";
const NODE: &str = r#"{"ID": "1", "Name": "a", "Datacenter": "dc1", "Status": "ready"}"#;

#[test]
fn each_text_is_known_by_its_outline_even_when_broken() {
    let cases: [(Content, &[&str]); 6] = [
        (Content::Link, &["https://example.org/x/#v1.abc.end", "#v1.abc"]),
        (
            Content::Scenario,
            &[
                "# job \"a\" {\nsteps:\n- submit:\n    nomad: |\n      job \"web\" {\n      }",
                "steps:\n- submit:\n    kubernetes: |\n      kind: Pod",
                "{nodes: [], steps: []}",
                r#"{"steps": [{"submit": {"job": "a"}}]}"#,
                "nodes: [",
            ],
        ),
        (
            Content::Source("nomad".into()),
            &[
                JOB,
                "\u{feff}```hcl\nvariable \"a\" {}\n  job web {\n```",
                "job \"a\" {\n  template {\n    data = <<EOF\nkind: Pod\nnodes: 3\nEOF",
                r#"{"Job": {"ID": "a", "Datacenters": ["dc1"]}}"#,
                "```json\n{\"ID\": \"a\", \"TaskGroups\": []}\n```",
                r#"{"job": {"a": {}}}"#,
                r#"{"Job": {"ID": "a", "#,
            ],
        ),
        (
            Content::Source("kubernetes".into()),
            &[POD, "---\n# Source: a\n  kind: Node\n  metadata: {name: a}", r#"{"apiVersion": "v1", "kind": "Pod"}"#],
        ),
        (
            Content::Configuration,
            &["apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration"],
        ),
        (
            Content::Export,
            &[
                NODE,
                &format!("[]{NODE}"),
                &format!("[{NODE}"),
                r#"{"ID": "a", "NodeID": "1", "Job": {}}"#,
                "apiVersion: v1\nitems:\n- kind: Node\n  metadata: {resourceVersion: '1'}\nkind: List",
            ],
        ),
    ];
    for (content, texts) in cases {
        texts
            .iter()
            .for_each(|text| assert_eq!(of(&[text]), Some(content.clone()), "{text}"));
    }
    ["", "a good job", "[1, 2]", "{}", "#very. good"]
        .iter()
        .for_each(|text| assert_eq!(of(&[text]), None, "{text}"));
}

#[test]
fn only_manifests_and_exports_come_several_at_a_time() {
    assert_eq!(of(&[r#"{"ID": "a", "TaskGroups": []}"#, NODE, ""]), Some(Content::Export));
    assert_eq!(of(&[POD, POD]), Some(Content::Source("kubernetes".into())));
    assert_eq!([of(&[JOB, JOB]), of(&[JOB, POD])], [None, None]);
}
