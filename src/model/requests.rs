//! Amounts that are finer than whole MiB.

use super::Resources;

pub const MEBIBYTE: u64 = 1 << 20;

/// Amounts to the millicore and the byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requests {
    pub cpu: u64,
    pub memory: u64,
    pub disk: u64,
    /// With a stand-in for each request that a container leaves out.
    pub padded_cpu: u64,
    pub padded_memory: u64,
}

impl Requests {
    /// Combines two amounts, each field by itself.
    #[must_use]
    pub fn zip(self, other: Self, each: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            cpu: each(self.cpu, other.cpu),
            memory: each(self.memory, other.memory),
            disk: each(self.disk, other.disk),
            padded_cpu: each(self.padded_cpu, other.padded_cpu),
            padded_memory: each(self.padded_memory, other.padded_memory),
        }
    }

    /// In whole MiB, rounded up.
    pub fn rounded(self) -> Resources {
        Resources {
            cpu: self.cpu,
            memory: self.memory.div_ceil(MEBIBYTE),
            disk: self.disk.div_ceil(MEBIBYTE),
        }
    }
}

impl From<Resources> for Requests {
    fn from(Resources { cpu, memory, disk }: Resources) -> Self {
        let (memory, disk) = (memory.saturating_mul(MEBIBYTE), disk.saturating_mul(MEBIBYTE));
        Self { cpu, memory, disk, padded_cpu: cpu, padded_memory: memory }
    }
}
