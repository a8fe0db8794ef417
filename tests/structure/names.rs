//! A type's name has one meaning in the whole crate.

use std::collections::BTreeMap;
use std::path::Path;

use proc_macro2::{Delimiter, Ident, TokenTree};

use crate::source::{files_under, folder_of, is_mark, is_word, place, repository, tokens_of};

/// Each name that more than one type in a folder has, as `NAME: FILE:LINE, FILE:LINE`.
fn repeated_names(src: &Path) -> Vec<String> {
    let mut places: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for file in files_under(src, "rs") {
        for name in types_defined(&tokens_of(&file), false) {
            places.entry(name.to_string()).or_default().push(place(src, &file, name.span().start().line));
        }
    }
    places.retain(|_, places| places.len() > 1);
    places.iter().map(|(name, places)| format!("{name}: {}", places.join(", "))).collect()
}

/// The structs, enums, unions, traits and aliases that some tokens define, at any depth. In the body of an `impl` or a
/// trait, `type` is an associated type, which does not count.
fn types_defined(tokens: &[TokenTree], is_associated: bool) -> Vec<Ident> {
    let mut names = Vec::new();
    let mut item_start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let defines = ["struct", "enum", "union", "trait"].iter().any(|word| is_word(token, word))
            || is_word(token, "type") && !is_associated;
        match (token, tokens.get(at + 1)) {
            (_, Some(TokenTree::Ident(name))) if defines => names.push(name.clone()),
            (TokenTree::Group(group), _) => {
                let inner: Vec<TokenTree> = group.stream().into_iter().collect();
                names.extend(types_defined(&inner, is_impl_or_trait(&tokens[item_start..at])));
                if group.delimiter() == Delimiter::Brace {
                    item_start = at + 1;
                }
            }
            _ if is_mark(token, ';') => item_start = at + 1,
            _ => {}
        }
    }
    names
}

/// Whether the head of an item is that of an `impl` or a trait. A function's may have `impl` in it too, after `fn`.
fn is_impl_or_trait(head: &[TokenTree]) -> bool {
    let mut before_fn = head.iter().take_while(|token| !is_word(token, "fn"));
    before_fn.any(|token| is_word(token, "impl") || is_word(token, "trait"))
}

#[test]
fn no_two_types_have_the_same_name() {
    let repeated = repeated_names(&repository().join("src"));
    assert!(repeated.is_empty(), "give each of these types a name of its own:\n{}", repeated.join("\n"));
}

#[test]
fn a_repeated_name_is_caught_but_an_associated_type_is_not() {
    let src = folder_of(&[
        (
            "a.rs",
            "struct Row; pub(crate) enum Side {} trait Add { type Output; }\nimpl Add for Row { type Output = u8; }",
        ),
        (
            "b.rs",
            "impl Add for u8 { type Output = u8; }\ntype Row = u8;\nfn f() -> impl Add { type Side = u8; }",
        ),
    ]);
    assert_eq!(repeated_names(src.path()), ["Row: a.rs:1, b.rs:2", "Side: a.rs:1, b.rs:3"]);
}
