//! Runs a benchmark scene on Squishbox and on other engines, in one process and on one thread each.
//!
//! It prints a table, and then `ratio NAME N` for each comparison: the fastest valid peer's time over ours.

mod box3d;
mod fruit;
mod jelly;
mod joints;
mod mesh;
mod props;
mod rapier;
mod scenes;
mod soft_props;

use std::process::ExitCode;

fn main() -> ExitCode {
    let ratios = match std::env::args().skip(1).collect::<Vec<String>>().join(" ").as_str() {
        "fruit" => fruit::compare(),
        "jelly" => jelly::compare(),
        "joints" => joints::compare(),
        "mesh" => mesh::compare(),
        "props" => props::compare(),
        "soft-props" => soft_props::compare(),
        _ => {
            eprintln!(
                "usage: cargo run --release --manifest-path benches/peers/Cargo.toml -- fruit|jelly|joints|mesh|props|soft-props"
            );
            return ExitCode::from(2);
        }
    };
    for (name, ratio) in ratios {
        println!("ratio {name} {ratio:.1}");
    }
    ExitCode::SUCCESS
}
