//! The syntax that the tables of other games' blocks share: sections, comments, lists and alternatives.

use crate::world::Block;

/// The lines under the heading `[name]`, without comments.
pub fn section(table: &'static str, name: &str) -> impl Iterator<Item = &'static str> {
    let heading = format!("[{name}]");
    let lines = table.lines().skip_while(move |line| *line != heading).skip(1);
    lines.take_while(|line| !line.starts_with('[')).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// A line in which each name from the table's section `[lists]` has been replaced by what it stands for.
pub fn with_lists(table: &'static str, line: &str) -> String {
    let lists = section(table, "lists").filter_map(|list| list.split_once(' '));
    lists.fold(line.to_owned(), |line, (name, text)| line.replace(name, text.trim()))
}

/// The words of a text, with one for each choice among the alternatives in braces. The last braces change fastest.
pub fn expanded(text: &str) -> Vec<String> {
    let expand = |word: &str| {
        let Some((start, rest)) = word.split_once('{') else { return vec![word.to_owned()] };
        let (choices, end) = rest.split_once('}').expect("the table's braces are closed");
        choices.split(',').flat_map(|choice| expanded(&[start, choice, end].concat())).collect()
    };
    text.split_whitespace().flat_map(expand).collect()
}

pub fn our_block(text: &str) -> Block {
    Block::try_from(text.trim().to_owned()).expect("the table names our blocks")
}
