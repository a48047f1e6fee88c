//! A pod's containers, and what their requests and limits add up to.

use super::{Amounts, CPU, DISK, MEMORY, Requests, STANDARD_RESOURCES};
use crate::model::{GroupExtension, GroupSpec, MEBIBYTE};
use std::borrow::Cow;

// The NodeResourcesFit score assumes these requests for a container that gives none.
const DEFAULT_MILLICORES: u64 = 100;
const DEFAULT_MEMORY_BYTES: u64 = 200 * MEBIBYTE;

/// A pod's request is cut off here. That is more than any node can offer, and leaves room to add requests up.
const MAX_REQUEST: u64 = 1 << 57;

/// All that decides a pod's size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Containers {
    /// The init containers in the order in which they start, and then the main ones.
    pub list: Vec<Container>,
    /// The pod's own `resources`, which override those of its containers.
    pub own: Sizes,
    pub overhead: Amounts,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    pub name: String,
    /// The name under which a node would list the image. It may be private, so it is compared but never shown.
    pub image: String,
    pub role: Role,
    pub sizes: Sizes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Main,
    Init,
    /// An init container that keeps running.
    Sidecar,
}

/// The `resources` of a container or a pod.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sizes {
    pub requests: Amounts,
    pub limits: Amounts,
}

impl Sizes {
    pub fn is_empty(&self) -> bool {
        self.requests.is_empty() && self.limits.is_empty()
    }
}

impl Containers {
    /// Returns the pod's requests for the standard resources.
    pub fn requests(&self) -> Requests {
        Requests {
            cpu: self.request(CPU, 0),
            memory: self.request(MEMORY, 0),
            disk: self.request(DISK, 0),
            padded_cpu: self.request(CPU, DEFAULT_MILLICORES),
            padded_memory: self.request(MEMORY, DEFAULT_MEMORY_BYTES),
        }
    }

    /// Returns the padded CPU and memory that the pod would have without its own `resources`, if it has any.
    pub fn by_containers(&self) -> Option<(u64, u64)> {
        if self.own.is_empty() {
            return None;
        }
        let without_own = Self { own: Sizes::default(), ..self.clone() }.requests();
        Some((without_own.padded_cpu, without_own.padded_memory))
    }

    /// Returns the pod's requests for extended resources, by name.
    pub fn extended(&self) -> Amounts {
        let mut extended = self.total(|sizes| &sizes.requests);
        for (name, overhead) in &self.overhead {
            let amount = extended.entry(name.clone()).or_default();
            *amount = amount.saturating_add(*overhead).min(MAX_REQUEST);
        }
        extended.retain(|name, amount| *amount > 0 && !STANDARD_RESOURCES.contains(&name.as_str()));
        extended
    }

    /// Returns the requests and limits of the pod as a whole, without its overhead.
    pub fn totals(&self) -> Sizes {
        Sizes {
            requests: self.total(|sizes| &sizes.requests),
            limits: self.total(|sizes| &sizes.limits),
        }
    }

    /// Returns the pod's request for one resource. A container that gives none counts as `default`.
    fn request(&self, name: &str, default: u64) -> u64 {
        let mut peak = Peak::default();
        for container in &self.list {
            peak.add(container.role, container.sizes.requests.get(name).copied().unwrap_or(default));
        }
        let requested = self.own.requests.get(name).copied().unwrap_or(peak.highest);
        let overhead = self.overhead.get(name).copied().unwrap_or(0);
        requested.saturating_add(overhead).min(MAX_REQUEST)
    }

    /// Adds up the requests, or the limits, of each resource that any container names.
    fn total(&self, part: fn(&Sizes) -> &Amounts) -> Amounts {
        let mut lasting = Amounts::new();
        let mut total = Amounts::new();
        for container in &self.list {
            for (name, &amount) in part(&container.sizes) {
                let lasting = lasting.entry(name.clone()).or_default();
                let highest = total.entry(name.clone()).or_default();
                let mut peak = Peak { lasting: *lasting, highest: *highest };
                peak.add(container.role, amount);
                *lasting = peak.lasting;
                *highest = peak.highest.min(MAX_REQUEST);
            }
        }
        total.extend(part(&self.own).clone());
        total
    }
}

/// The most of one resource that some containers need at any one time.
///
/// Init containers run one after another, each beside the sidecars that started before it. Then the main containers
/// run together, beside all the sidecars.
#[derive(Default)]
struct Peak {
    /// What the containers so far hold for as long as the pod runs.
    lasting: u64,
    highest: u64,
}

impl Peak {
    fn add(&mut self, role: Role, amount: u64) {
        let together = self.lasting.saturating_add(amount);
        self.highest = self.highest.max(together);
        if role != Role::Init {
            self.lasting = together;
        }
    }
}

/// An allocation of a job with no manifest has this extension if a LimitRange has given it defaults.
impl GroupExtension for Containers {
    fn survives_update_to(&self, _spec: &GroupSpec) -> bool {
        true
    }
}

impl GroupSpec {
    /// Returns the containers of the group's pods. A job with no manifest has one, with requests and no limits.
    pub fn containers(&self) -> Cow<'_, Containers> {
        if let Some(containers) = self.pod().map(|pod| &*pod.containers).or_else(|| self.extension()) {
            return Cow::Borrowed(containers);
        }
        let asked = Requests::from(self.ask);
        let mut container = Container { name: self.name.clone(), ..Container::default() };
        for (name, amount) in [(CPU, asked.cpu), (MEMORY, asked.memory), (DISK, asked.disk)] {
            if amount > 0 {
                container.sizes.requests.insert(name.into(), amount);
            }
        }
        Cow::Owned(Containers { list: vec![container], ..Containers::default() })
    }
}

/// Returns an image's name as a node would list it, which is with the tag `latest` if it has none.
pub fn tagged_image(image: &str) -> String {
    let last_part = image.rsplit('/').next().unwrap_or_default();
    if image.is_empty() || last_part.contains(':') {
        image.into()
    } else {
        format!("{image}:latest")
    }
}
