//! The worker that a visit starts with. It has no readers of jobspecs, manifests or exports.

fn main() {
    www::serve();
}
