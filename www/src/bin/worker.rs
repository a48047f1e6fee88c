fn main() {
    www::serve();
}
