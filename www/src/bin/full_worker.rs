//! The worker that takes over once a request needs a reader.

fn main() {
    placeground::readers::link();
    www::serve();
}
