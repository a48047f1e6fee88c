//! What is known about provisioners: the kind of disk that each makes, and the CSI drivers behind the in-tree names.

use super::{ClaimSpec, Class, Reclaim, Replication};

/// The provisioner of a class whose volumes are all made by hand.
pub const NO_PROVISIONER: &str = "kubernetes.io/no-provisioner";
/// The provisioner of a class that is only assumed. It makes zonal disks, or shared ones where a claim asks for that.
pub const ASSUMED_PROVISIONER: &str = "placeground/assumed";

/// The in-tree plugins that have migrated: the provisioner, the key of a volume's source, and the CSI driver.
const IN_TREE: [(&str, &str, &str); 7] = [
    ("kubernetes.io/aws-ebs", "awsElasticBlockStore", "ebs.csi.aws.com"),
    ("kubernetes.io/gce-pd", "gcePersistentDisk", "pd.csi.storage.gke.io"),
    ("kubernetes.io/azure-disk", "azureDisk", "disk.csi.azure.com"),
    ("kubernetes.io/azure-file", "azureFile", "file.csi.azure.com"),
    ("kubernetes.io/cinder", "cinder", "cinder.csi.openstack.org"),
    ("kubernetes.io/vsphere-volume", "vsphereVolume", "csi.vsphere.vmware.com"),
    ("kubernetes.io/portworx-volume", "portworxVolume", "pxd.portworx.com"),
];

/// A provisioner makes this kind of disk if its name contains one of the words. Many are installed under a name of the
/// installer's choice, such as `rook-ceph.rbd.csi.ceph.com`. The first match counts.
const KNOWN: [(DiskKind, &str); 3] = [
    (
        DiskKind::Shared,
        "efs.csi aws-efs fsx. s3.csi filestore gcsfuse file.csi.azure blob.csi nfs smb.csi ceph kubernetes.io/rbd \
         longhorn gluster manila mayastor portworx trident juicefs nasplugin fss.csi minikube-hostpath \
         docker.io/hostpath",
    ),
    (
        DiskKind::Local,
        "local-path topolvm openebs.io/local local.csi.openebs zfs.csi.openebs hostpath directpv localdisk",
    ),
    (
        DiskKind::Zonal,
        "ebs.csi pd.csi.storage.gke disk.csi.azure cinder vsphere digitalocean hetzner linodebs scaleway \
         diskplugin.csi.alibabacloud blockvolume.csi.oraclecloud oracle.com/oci block.csi.ibm ibmc-block csi.cbs \
         block.csi.vultr exoscale upcloud csi.civo",
    ),
];

/// The nodes from which a new disk can be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DiskKind {
    /// Those of one zone.
    Zonal,
    /// One node.
    Local,
    /// All of them.
    Shared,
}

impl DiskKind {
    /// Returns the kind of disk that a driver makes, if the driver is known.
    pub fn of_driver(driver: &str) -> Option<Self> {
        let is_named = |words: &str| words.split(' ').any(|word| driver.contains(word));
        KNOWN.iter().find(|(_, words)| is_named(words)).map(|(kind, _)| *kind)
    }
}

/// Returns the keys under which a volume names an in-tree plugin that has migrated to a CSI driver.
pub fn in_tree_sources() -> impl Iterator<Item = &'static str> {
    IN_TREE.iter().map(|(_, source, _)| *source)
}

/// Returns the CSI driver that has taken over an in-tree source of volumes.
pub fn driver_of_source(source: &str) -> Option<&'static str> {
    IN_TREE
        .iter()
        .find(|(_, known, _)| *known == source)
        .map(|(.., driver)| *driver)
}

impl Class {
    /// Returns the class that stands in for all the storage that a scenario leaves out.
    pub fn assumed() -> Self {
        Self {
            name: String::new(),
            provisioner: ASSUMED_PROVISIONER.into(),
            waits: true,
            is_default: false,
            arrival: 0,
            topologies: Vec::new(),
            replication: Replication::OneZone,
            reclaim: Reclaim::Delete,
            assumes_claims: false,
            has_warned: false,
        }
    }

    pub fn provisions(&self) -> bool {
        self.provisioner != NO_PROVISIONER
    }

    /// Returns the CSI driver of the volumes that it makes.
    pub fn driver(&self) -> &str {
        let migrated = IN_TREE.iter().find(|(provisioner, ..)| *provisioner == self.provisioner);
        migrated.map_or(&self.provisioner, |(.., driver)| driver)
    }

    /// Returns the kind of disk that the class makes for a claim.
    ///
    /// An unknown provisioner is judged by its class. One waits for its consumer, or lists topologies, only if its
    /// disks have a place. And only a shared file system can serve many nodes.
    pub fn disk_kind(&self, claim: &ClaimSpec) -> DiskKind {
        let has_place = self.waits || !self.topologies.is_empty();
        match DiskKind::of_driver(self.driver()) {
            Some(DiskKind::Zonal) if self.replication == Replication::AllZones => DiskKind::Shared,
            Some(kind) => kind,
            None if !self.provisions() => DiskKind::Local,
            None if has_place && !claim.is_for_many_nodes() => DiskKind::Zonal,
            None => DiskKind::Shared,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::AccessMode::{ReadWriteMany, ReadWriteOnce};
    use super::DiskKind::{Local, Shared, Zonal};
    use super::*;

    #[test]
    fn the_kind_of_disk_that_a_class_makes() {
        let cases = [
            ("ebs.csi.aws.com", false, ReadWriteOnce, Zonal),
            ("kubernetes.io/gce-pd", true, ReadWriteOnce, Zonal),
            ("dobs.csi.digitalocean.com", false, ReadWriteOnce, Zonal),
            ("efs.csi.aws.com", true, ReadWriteOnce, Shared),
            ("kubernetes.io/azure-file", true, ReadWriteOnce, Shared),
            ("rook-ceph.rbd.csi.ceph.com", true, ReadWriteOnce, Shared),
            ("k8s.io/minikube-hostpath", false, ReadWriteOnce, Shared),
            ("rancher.io/local-path", true, ReadWriteOnce, Local),
            ("microk8s.io/hostpath", true, ReadWriteOnce, Local),
            ("example.com/disks", true, ReadWriteOnce, Zonal),
            ("example.com/disks", true, ReadWriteMany, Shared),
            ("example.com/disks", false, ReadWriteOnce, Shared),
        ];
        for (provisioner, waits, mode, kind) in cases {
            let class = Class { provisioner: provisioner.into(), waits, ..Class::assumed() };
            let claim = ClaimSpec { modes: vec![mode], ..ClaimSpec::default() };
            assert_eq!(class.disk_kind(&claim), kind, "{provisioner}, waits: {waits}, {mode:?}");
        }
    }
}
