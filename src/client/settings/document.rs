//! A TOML text, taken one statement at a time. So a line that is wrong spoils no other, and a value can be changed
//! with every other byte left as its writer had it.

use std::ops::Range;

use toml_edit::{Document, Item, TableLike, Value};

/// A statement that is still open after this many lines has been left open by mistake.
const LONGEST: usize = 24;

pub struct Statement {
    /// From 1.
    pub line: usize,
    /// The tables that it is in, and its name: in lower case, with `_` for `-`.
    pub path: Vec<String>,
    /// Or why there is none.
    pub value: Result<Value, String>,
    /// Where its value is in the text.
    pub span: Range<usize>,
}

#[derive(Default)]
pub struct Outline {
    pub statements: Vec<Statement>,
    /// Each table's header, and where the line after it starts.
    headers: Vec<(Vec<String>, usize)>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let lines = text
            .split_inclusive('\n')
            .scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())..*end));
        let (lines, mut outline, mut at): (Vec<Range<usize>>, _, _) = (lines.collect(), Self::default(), 0);
        while let Some(first) = lines.get(at) {
            let mut tries =
                lines[at..].iter().take(LONGEST).map(|last| Document::parse(&text[first.start..last.end]));
            let whole = tries.by_ref().enumerate().find_map(|(more, document)| Some((more, document.ok()?)));
            let table = outline.headers.last().map_or(Vec::new(), |(table, _)| table.clone());
            let (line, written) = (at + 1, &text[first.clone()]);
            match &whole {
                Some((_, document)) if written.trim_start().starts_with('[') => {
                    outline.headers.push((header(document.as_table()), first.end))
                }
                Some((_, document)) => outline.gather(document.as_table(), &table, line, first.start),
                None => outline.salvage(written, table, line, first.start),
            }
            at += 1 + whole.map_or(0, |(more, _)| more);
        }
        outline
    }

    fn gather(&mut self, table: &dyn TableLike, within: &[String], line: usize, start: usize) {
        for (name, item) in table.iter() {
            let path = [within, &[plain(name)]].concat();
            match (item.as_table_like(), item.as_value().zip(item.span())) {
                (Some(inner), _) => self.gather(inner, &path, line, start),
                (None, Some((value, span))) => {
                    let span = start + span.start..start + span.end;
                    self.statements.push(Statement { line, path, value: Ok(value.clone()), span })
                }
                (None, None) => {}
            }
        }
    }

    /// Makes what it can of a line that is not TOML. Its value is taken for a word that lacks its quotes.
    fn salvage(&mut self, written: &str, table: Vec<String>, line: usize, start: usize) {
        let Some((name, rest)) = written.split_once('=').filter(|(name, _)| !name.contains('#')) else {
            let header = written
                .trim()
                .strip_prefix('[')
                .map(|name| vec![plain(name.split(']').next().unwrap_or(name))]);
            let advice =
                if header.is_some() { "a heading is written like [keys]" } else { "write name = value" };
            self.statements.push(Statement {
                line,
                path: Vec::new(),
                value: Err(advice.to_owned()),
                span: start..start,
            });
            return self.headers.extend(header.map(|header| (header, start + written.len())));
        };
        let value = rest.split('#').next().unwrap_or(rest).trim();
        let from = start + name.len() + 1 + rest.find(value).unwrap_or(0);
        let (span, word) = (from..from + value.len(), value.trim_matches(['“', '”', '‘', '’']));
        let path = table.into_iter().chain(name.split('.').map(plain)).collect();
        let value = if word.is_empty() { Err("the value is missing".to_owned()) } else { Ok(word.into()) };
        self.statements.push(Statement { line, path, value, span });
    }

    /// Where a new statement of a table can go, if the table has a header. With no table, that is the top.
    pub fn room_in(&self, table: Option<&str>) -> Option<usize> {
        table.map_or(Some(0), |table| {
            self.headers.iter().find(|(path, _)| *path == [table]).map(|&(_, after)| after)
        })
    }
}

fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}

fn header(table: &dyn TableLike) -> Vec<String> {
    let inner = |item: &Item| item.as_table_like().map_or(Vec::new(), header);
    table.iter().next().map_or(Vec::new(), |(name, item)| [vec![plain(name)], inner(item)].concat())
}
