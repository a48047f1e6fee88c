//! The program that runs in each worker.

fn main() {
    www::serve();
}
