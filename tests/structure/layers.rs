//! Imports run one way. The `mod` lines of a layered module list its layers from the bottom up, and a layer may name
//! only itself and the layers before it.
//!
//! Every way from one module into another starts with `crate`, `super` or `self`, so those are the paths that are
//! checked, whether they stand in a `use`, in code or in a macro.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenTree};

use crate::source::{files_under, folder_of, is_mark, is_word, place, repository, tokens_of};

/// The files, under `src`, whose `mod` lines are layers. A blank line between those lines keeps rustfmt from sorting
/// them.
const LAYERED: &[&str] = &["lib.rs", "client/mod.rs"];

/// The names of the modules that lead to an item from the root of the crate, and then the item's own.
type ItemPath = Vec<String>;

/// A path as it is written. A `use` tree has one for each of its leaves.
struct Mention {
    segments: Vec<String>,
    /// The name that follows `as`, or else the last segment.
    name: String,
    line: usize,
}

/// A module whose children are layers.
struct LayeredModule {
    path: ItemPath,
    layers: Vec<String>,
    /// What each name that the module imports or re-exports stands for.
    imports: HashMap<String, Mention>,
}

impl LayeredModule {
    fn read(src: &Path, file: &Path) -> Self {
        let tokens = tokens_of(file);
        let (mut layers, mut imports) = (Vec::new(), HashMap::new());
        for at in 0..tokens.len() {
            match &tokens[at..] {
                [keyword, name, end, ..] if is_word(keyword, "mod") && is_mark(end, ';') => {
                    layers.push(name.to_string());
                }
                [keyword, tree @ ..] if is_word(keyword, "use") => {
                    imports.extend(leaves(tree, &[]).into_iter().map(|leaf| (leaf.name.clone(), leaf)));
                }
                _ => {}
            }
        }
        Self { path: module_of(src, file), layers, imports }
    }

    /// The number of the layer that holds an item, counted from 0, or none if the item is outside this module.
    /// The module's own items come after every layer, since it uses them all. So does a glob of it.
    fn layer_of(&self, item: &[String]) -> Option<usize> {
        let within = item.strip_prefix(self.path.as_slice())?;
        let Some(name) = within.first() else { return Some(self.layers.len()) };
        if let Some(layer) = self.layers.iter().position(|layer| layer == name) {
            return Some(layer);
        }
        match self.imports.get(name).filter(|_| name != "*") {
            // `pub use glam;` names another crate.
            Some(import) if import.segments == [name.as_str()] => None,
            Some(import) if self.is_local(&import.segments[0]) => {
                self.layer_of(&resolve(&self.path, &import.segments))
            }
            Some(_) => None,
            None => Some(self.layers.len()),
        }
    }

    /// Whether a path that starts with this name stays within the crate.
    fn is_local(&self, name: &str) -> bool {
        is_anchor(name) || self.layers.iter().any(|layer| layer == name)
    }
}

/// Each place where a layer of the module in `root` names a later one, as `FILE:LINE: PATH`.
fn backward_imports(src: &Path, root: &str) -> Vec<String> {
    let root = src.join(root);
    let layered = LayeredModule::read(src, &root);
    assert!(layered.layers.len() > 1, "{} has no layers", root.display());

    let mut found = Vec::new();
    for file in files_under(root.parent().unwrap(), "rs") {
        let module = module_of(src, &file);
        let own_layer = layered.layer_of(&module);
        for (line, item) in items_named(&tokens_of(&file), &module) {
            if layered.layer_of(&item) > own_layer {
                found.push(format!("{}: {}", place(src, &file, line), item.join("::")));
            }
        }
    }
    found
}

/// The module that a file holds.
fn module_of(src: &Path, file: &Path) -> ItemPath {
    let relative: PathBuf = file.strip_prefix(src).unwrap().with_extension("");
    let mut names: ItemPath = relative.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    names.pop_if(|name| name == "mod" || name == "lib");
    names
}

/// Every item that the tokens of a module name by way of `crate`, `super` or `self`, with the line that names it.
fn items_named(tokens: &[TokenTree], module: &[String]) -> Vec<(usize, ItemPath)> {
    let mut items = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        match token {
            TokenTree::Group(group) => {
                let inner: Vec<TokenTree> = group.stream().into_iter().collect();
                let mut module = module.to_vec();
                if let [.., keyword, name] = before
                    && is_word(keyword, "mod")
                {
                    module.push(name.to_string());
                }
                items.extend(items_named(&inner, &module));
            }
            TokenTree::Ident(word) if is_anchor(&word.to_string()) => {
                let is_mid_path = before.last_chunk().is_some_and(is_separator);
                let is_path = after.first_chunk().is_some_and(is_separator);
                let is_alias = word != "self" && after.first().is_some_and(|next| is_word(next, "as"));
                if !is_mid_path && (is_path || is_alias) {
                    let mentions = leaves(&tokens[at..], &[]).into_iter();
                    items.extend(mentions.map(|leaf| (leaf.line, resolve(module, &leaf.segments))));
                }
            }
            _ => {}
        }
    }
    items
}

/// The leaves of the path or `use` tree at the start of some tokens, each after `prefix`.
fn leaves(tokens: &[TokenTree], prefix: &[String]) -> Vec<Mention> {
    match tokens {
        [] => Vec::new(),
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            let inner: Vec<TokenTree> = group.stream().into_iter().collect();
            inner.split(|token| is_mark(token, ',')).flat_map(|branch| leaves(branch, prefix)).collect()
        }
        [segment, rest @ ..] => {
            let segments = [prefix, &[segment.to_string()]].concat();
            let name = match rest.split_first_chunk() {
                Some((pair, rest)) if is_separator(pair) => return leaves(rest, &segments),
                Some(([keyword, alias], _)) if is_word(keyword, "as") => alias.to_string(),
                _ => segment.to_string(),
            };
            vec![Mention { segments, name, line: segment.span().start().line }]
        }
    }
}

/// The item that a path names when it is written in a module.
fn resolve(module: &[String], segments: &[String]) -> ItemPath {
    let mut item = module.to_vec();
    for segment in segments {
        match segment.as_str() {
            "crate" => item.clear(),
            "super" => drop(item.pop()),
            "self" => {}
            _ => item.push(segment.clone()),
        }
    }
    item
}

fn is_anchor(word: &str) -> bool {
    matches!(word, "crate" | "super" | "self")
}

/// Whether two tokens are `::`.
fn is_separator(pair: &[TokenTree; 2]) -> bool {
    pair.iter().all(|token| is_mark(token, ':'))
}

#[test]
fn no_layer_names_a_later_one() {
    for root in LAYERED {
        let found = backward_imports(&repository().join("src"), root);
        assert!(found.is_empty(), "these go against the order of src/{root}:\n{}", found.join("\n"));
    }
}

/// What is found in a crate of three layers when a file of the middle one has some code.
fn found_in_middle_layer(code: &str) -> Vec<String> {
    let root = "mod low; mod middle; #[cfg(windows)] pub mod high; struct Own;
        pub use glam; pub use glam::Vec3; pub use low::Stone; pub use high::{Game, deep::Score as Points};";
    let src = folder_of(&[
        ("lib.rs", root),
        ("low.rs", ""),
        ("middle/mod.rs", "mod part;"),
        ("middle/part.rs", code),
        ("high.rs", "use crate::{low, middle::part};"),
    ]);
    backward_imports(src.path(), "lib.rs")
}

#[test]
fn a_backward_import_is_caught_however_it_is_written() {
    for (code, item) in [
        ("use crate::high::Game;", "high::Game"),
        ("use crate::{low::Stone, high::{deep::Score}};", "high::deep::Score"),
        ("use {std::fmt, crate::high};", "high"),
        ("use super::super::high::Game;", "high::Game"),
        ("use self::super::{super::high};", "high"),
        ("mod tests { use super::super::super::high; }", "high"),
        ("fn f(game: crate::high::Game) {}", "high::Game"),
        ("fn f() { assert!(crate::high::is_on()) }", "high::is_on"),
        ("macro_rules! m { () => { $crate::high::Game } }", "high::Game"),
        ("use crate::Game;", "Game"),
        ("type T = Vec<crate::Points>;", "Points"),
        ("use crate::Own;", "Own"),
        ("use crate::*;", "*"),
        ("use crate as root;", ""),
    ] {
        assert_eq!(
            found_in_middle_layer(&format!("\n{code}")),
            [format!("middle/part.rs:2: {item}")],
            "{code}"
        );
    }
}

#[test]
fn a_forward_import_a_comment_and_a_string_are_let_through() {
    let code = "use crate::{Stone, Vec3, glam::Quat, low::high, middle}; use super::*;
        /// See [`crate::high`].
        pub(crate) fn f(&self) -> &str { self as u8; \"crate::high\" } // crate::high
        mod tests { use super::super::high; }";
    assert_eq!(found_in_middle_layer(code), [""; 0]);
}

#[test]
fn any_folder_can_have_layers() {
    let src = folder_of(&[
        ("client/mod.rs", "mod input; mod ui; use crate::game::Game; use ui::Panel;"),
        ("client/input.rs", "use super::{Game, Panel};\nuse crate::{client::ui, script};"),
        ("client/ui/mod.rs", "use super::input;"),
    ]);
    let found = backward_imports(src.path(), "client/mod.rs");
    assert_eq!(found, ["client/input.rs:1: client::Panel", "client/input.rs:2: client::ui"]);
}
