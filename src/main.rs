//! The `squishbox` program.

fn main() -> std::process::ExitCode {
    squishbox::cli::main()
}
