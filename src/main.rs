//! The `squishbox` program.

// `scripts/package` sets this for the copy that players start on Windows.
#![cfg_attr(no_console, windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    squishbox::cli::main()
}
