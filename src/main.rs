fn main() -> std::process::ExitCode {
    placeground::cli::main()
}
