//! The commands that export all that an import reads. The page shows them, and a test holds the docs to them.

pub const NOMAD: &str = r#"for p in 'allocations?resources=true&task_states=false&namespace=*' 'deployments?namespace=*' \
    operator/scheduler/configuration node/pools $(nomad node status -t '{{range .}}node/{{.ID}} {{end}}') \
    $(nomad job inspect -namespace '*' -t '{{range .}}job/{{.ID}}?namespace={{.Namespace}} {{end}}')
do nomad operator api -X GET "/v1/$p" </dev/null; done >cluster.json"#;

pub const KUBERNETES: &str = "kubectl get nodes,namespaces,priorityclasses,pods,deployments,replicasets,statefulsets,\
                              daemonsets,jobs,cronjobs,pdb,services -A -o json >cluster.json";
