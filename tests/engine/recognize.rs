//! Telling pasted and dropped texts apart.

use placeground::import::File;
use placeground::scenario::{Content, recognize};

fn content_of(texts: &[&str]) -> Option<Content> {
    let files: Vec<File> = texts
        .iter()
        .map(|text| File { name: "file".into(), text: text.to_string() })
        .collect();
    recognize(&files).ok()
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
        for text in texts {
            assert_eq!(content_of(&[text]), Some(content.clone()), "{text}");
        }
    }
    for text in ["", "a good job", "[1, 2]", "{}", "#very. good"] {
        assert_eq!(content_of(&[text]), None, "{text}");
    }
}

#[test]
fn only_manifests_and_exports_come_several_at_a_time() {
    assert_eq!(content_of(&[r#"{"ID": "a", "TaskGroups": []}"#, NODE, ""]), Some(Content::Export));
    assert_eq!(content_of(&[POD, POD]), Some(Content::Source("kubernetes".into())));
    assert_eq!([content_of(&[JOB, JOB]), content_of(&[JOB, POD])], [None, None]);
}
