//! Runs a benchmark scene on Squishbox and on another engine, in one process and on one thread each.
//!
//! It prints a table, and then `ratio NAME N` for each comparison: the peer's time over ours.

mod fruit;
mod jelly;
mod mesh;
mod rapier;

use std::process::ExitCode;

fn main() -> ExitCode {
    let ratios = match std::env::args().skip(1).collect::<Vec<String>>().join(" ").as_str() {
        "fruit" => fruit::compare(),
        "jelly" => jelly::compare(),
        "mesh" => mesh::compare(),
        _ => {
            eprintln!(
                "usage: cargo run --release --manifest-path benches/peers/Cargo.toml -- fruit|jelly|mesh"
            );
            return ExitCode::from(2);
        }
    };
    for (name, ratio) in ratios {
        println!("ratio {name} {ratio:.1}");
    }
    ExitCode::SUCCESS
}
