#[global_allocator]
static MEMORY: placeground::cli::Limited = placeground::cli::Limited;

fn main() -> std::process::ExitCode {
    placeground::cli::main()
}
