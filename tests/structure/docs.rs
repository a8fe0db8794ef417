//! The docs name only files that exist.

use std::fs;

use crate::source::{files_under, place, repository};

/// Text in backticks that starts with one of these is a path in the repository.
const FOLDERS: [&str; 6] = ["src/", "tests/", "benches/", "assets/", "scripts/", "docs/"];

#[test]
fn every_path_in_the_docs_exists() {
    let root = repository();
    let (mut found, mut missing) = (0, Vec::new());
    for page in files_under(&root.join("docs"), "md").into_iter().chain([root.join("README.md")]) {
        for (number, line) in (1..).zip(fs::read_to_string(&page).unwrap().lines()) {
            let words = line.split('`').skip(1).step_by(2).flat_map(str::split_whitespace);
            for path in words.filter(|word| FOLDERS.iter().any(|folder| word.starts_with(folder))) {
                if root.join(path).exists() {
                    found += 1;
                } else {
                    missing.push(format!("{}: {path}", place(root, &page, number)));
                }
            }
        }
    }
    assert!(missing.is_empty(), "these paths do not exist:\n{}", missing.join("\n"));
    assert!(found > 0, "the docs name no paths at all");
}
