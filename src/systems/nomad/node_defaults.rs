//! The attributes that a Nomad client reports by default: its own version, and Consul, Vault and CNI beside it.
//!
//! Jobspecs add implied constraints on these, so a node without them would refuse most real jobs.

use crate::model::NodeDefaults;

const SIGNALS: &str = "SIGABRT,SIGALRM,SIGBUS,SIGCONT,SIGFPE,SIGHUP,SIGILL,SIGINT,SIGIO,SIGIOT,SIGKILL,SIGNULL,SIGPIPE,\
                       SIGPROF,SIGQUIT,SIGSEGV,SIGSTOP,SIGSYS,SIGTERM,SIGTRAP,SIGTSTP,SIGTTIN,SIGTTOU,SIGUSR1,SIGUSR2,\
                       SIGWINCH,SIGXCPU,SIGXFSZ";

/// A `*` stands for the name of a cluster or of a plugin.
const ATTRIBUTES: &[(&str, &str)] = &[
    ("nomad.version", "1.11.3"),
    ("nomad.service_discovery", "true"),
    ("consul.version", "1.22.0"),
    ("consul.connect", "true"),
    ("consul.grpc", "8502"),
    ("consul.partition", "default"),
    ("vault.version", "1.21.0"),
    ("os.signals", SIGNALS),
    ("plugins.secrets.*", "1.0.0"),
    ("consul.*.grpc", "8502"),
    ("consul.*.version", "1.22.0"),
    ("vault.*.version", "1.21.0"),
    ("plugins.cni.version.*", "v1.8.0"),
];

pub(super) fn add_node_defaults(defaults: &mut NodeDefaults) {
    for (key, value) in ATTRIBUTES {
        defaults.add_attribute(key, value);
    }
}
